from functools import partial

import pytest
from django.core.cache import cache

from sanketvaani.runtime import environment
from tests.support.s3_server import run_s3_server
from tests.support.small_dictionary import SMALL, import_signs
from tests.support.staff import Staff


@pytest.fixture(scope="session")
def s3(tmp_path_factory):
    with run_s3_server(tmp_path_factory.mktemp("s3")) as server:
        yield server


@pytest.fixture
def machine(settings, tmp_path, monkeypatch):
    """Return a function that gives this process the data directory of a named machine."""

    def switch_machine(name):
        monkeypatch.setenv("SANKETVAANI_DATA", str(tmp_path / name))
        settings.MEDIA_ROOT = tmp_path / name / "media"
        settings.MEDIA_ROOT.mkdir(parents=True, exist_ok=True)
        cache.clear()
        return settings.MEDIA_ROOT

    settings.PROFILE = SMALL
    switch_machine("first")
    return switch_machine


@pytest.fixture
def use_bucket(s3, settings, machine):
    """Return a function that points the site at a new bucket."""

    def create_bucket():
        with pytest.MonkeyPatch.context() as patch:
            for name, value in s3.create_bucket().items():
                patch.setenv(name, value)
            settings.BUCKET = environment.read_bucket_options()
        return settings.BUCKET["bucket_name"]

    return create_bucket


@pytest.fixture(scope="session")
def figures(tmp_path_factory):
    return tmp_path_factory.mktemp("figures")


@pytest.fixture
def add_signs(db, machine, figures):
    return partial(import_signs, figures)


@pytest.fixture
def team(add_signs):
    return Staff()
