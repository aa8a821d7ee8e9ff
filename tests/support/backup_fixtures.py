"""Back up and restore the tests' database, and open the site that format version 1 stored."""

import io
import tarfile
from pathlib import Path

import pytest
from django.conf import global_settings
from django.core.cache import cache
from django.core.management import call_command
from django.db import connection

ARCHIVE_PATH = Path(__file__).parents[1] / "upgrade/version_1_site.tar.xz"


@pytest.fixture
def stopped_site(transactional_db):
    """Close the connections to the test database that earlier tests' threads have left open."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() "
            "AND backend_type = 'client backend' AND pid <> pg_backend_pid()"
        )


def capture_command(*arguments):
    call_command(*map(str, arguments), stdout=(out := io.StringIO()))
    return out.getvalue()


@pytest.fixture
def archive_directory(tmp_path, stopped_site, settings):
    settings.PASSWORD_HASHERS = global_settings.PASSWORD_HASHERS
    with tarfile.open(ARCHIVE_PATH) as archive:
        archive.extractall(tmp_path, filter="data")
    cache.clear()
    return tmp_path


@pytest.fixture
def use_data_directory(settings, monkeypatch):
    def set_directory(data_directory):
        monkeypatch.setenv("SANKETVAANI_DATA", str(data_directory))
        settings.MEDIA_ROOT = data_directory / "media"
        settings.MEDIA_ROOT.mkdir(parents=True, exist_ok=True)

    return set_directory
