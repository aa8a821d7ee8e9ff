import os

import pytest
from django.conf import settings

from sanketvaani.system import downloads

pytest_plugins = [
    f"tests.support.{name}"
    for name in (
        *("api_fixtures", "backup_fixtures", "browser_fixtures", "database_fixtures", "dictionary_fixtures"),
        *("document_servers", "storage_fixtures", "synthetic_site", "worker_fixtures"),
    )
]

# Tests that use one of these costly fixtures run in one process, and before all others.
SHARED_FIXTURES = ("real_signs", "s3")


def pytest_configure():
    # This process has read the tests' settings by now. Commands that it starts get the real ones.
    os.environ["DJANGO_SETTINGS_MODULE"] = "sanketvaani.settings"
    if "PYTEST_XDIST_WORKER" in os.environ:
        os.environ["OMP_NUM_THREADS"] = "1"  # torch's threads would spin while another test has the core


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(items):
    """Group the tests by shared fixture or by module, and put the longest groups first."""
    ranks = {}
    for item in items:
        fixture = next((name for name in SHARED_FIXTURES if name in item.fixturenames), None)
        item.add_marker(pytest.mark.xdist_group(fixture or item.path.stem))
        is_site_test = item.path.parent.name == "runtime"
        ranks[item] = SHARED_FIXTURES.index(fixture) if fixture else len(SHARED_FIXTURES) + (not is_site_test)
    yield
    items.sort(key=ranks.get)


@pytest.fixture(scope="session")
def nlp():
    import spacy

    return spacy.load(downloads.fetch_english_parser())


@pytest.fixture(scope="session")
def shared():
    if not settings.TEST_DATA.is_dir():
        pytest.skip(f"No test data in {settings.TEST_DATA}: set SANKETVAANI_TEST_DATA")
    return settings.TEST_DATA


@pytest.fixture
def behind_proxy(settings):
    """Take the visitor's address from the last entry of X-Forwarded-For."""
    settings.PROXY_COUNT = 1
