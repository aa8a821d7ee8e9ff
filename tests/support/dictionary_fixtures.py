"""The practice figure's whole dictionary, imported once in a test run and copied into each test."""

import pickle
import shutil

import pytest
from django.db import transaction
from django.test import override_settings

from apps.dictionary.importing.sources import import_practice
from apps.dictionary.models import Clip, Gloss, Recording, Sense, Signer, SignType
from sanketvaani.system.thread_pool import ignore_progress
from tests.support.database_fixtures import dump_rows, load_rows
from tests.support.run_cache import build_directory_once
from tests.support.small_dictionary import SMALL
from tests.support.staff import Staff


def export_practice_dictionary(directory):
    """Import the practice figure into `directory`, save its rows there, and roll the database back."""
    with override_settings(MEDIA_ROOT=directory / "media"), transaction.atomic():
        import_practice(ignore_progress)
        rows = dump_rows([SignType, Signer, Recording, Gloss, Sense, Clip])
        transaction.set_rollback(True)
    (directory / "rows").write_bytes(pickle.dumps(rows))


@pytest.fixture
def practice_signs(db, settings):
    """Add the practice figure's dictionary, in the small video profile."""
    settings.PROFILE = SMALL
    directory = build_directory_once("practice", export_practice_dictionary)
    for source in (directory / "media").rglob("*"):
        target = settings.MEDIA_ROOT / source.relative_to(directory / "media")
        if source.is_file() and not target.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(source, target)
    load_rows(pickle.loads((directory / "rows").read_bytes()))


@pytest.fixture
def people(db):
    """Return a user in each role, on a site with no signs."""
    return Staff()


@pytest.fixture
def staff(practice_signs, people):
    """Return a user in each role, on a site with the practice figure's dictionary."""
    return people
