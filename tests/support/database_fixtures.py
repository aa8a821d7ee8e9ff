"""The tests' database: migrated once in a run, and reset after each test that commits."""

import shutil

import pytest
from django.apps import apps
from django.conf import settings
from django.contrib.contenttypes.models import ContentType
from django.core.management.color import no_style
from django.db import connection, transaction
from django.test import TransactionTestCase

from sanketvaani.runtime import postgres
from sanketvaani.system import paths
from tests.support.sites import copy_migrated_database


def dump_rows(models):
    """Return every row of each of `models`, by the model's table."""
    return {model._meta.db_table: list(model._base_manager.values()) for model in models}


@transaction.atomic
def load_rows(rows_by_table):
    """Replace the contents of each table in `rows_by_table` with its rows, and advance its sequence."""
    models = [model for model in list_models() if rows_by_table.get(model._meta.db_table)]
    with connection.cursor() as cursor:
        cursor.execute("; ".join(f'DELETE FROM "{table}"' for table in rows_by_table))
        for model in models:
            model._base_manager.bulk_create(model(**row) for row in rows_by_table[model._meta.db_table])
        cursor.execute("".join(connection.ops.sequence_reset_sql(no_style(), models)))


def list_models():
    return [model for model in apps.get_models(include_auto_created=True) if not model._meta.proxy]


@pytest.fixture(scope="session")
def django_db_modify_db_settings():
    """Start the embedded database. pytest-django requests this only when a test uses the database."""
    copy_migrated_database(paths.get_state_directory().parent)
    connection.settings_dict["TEST"]["TEMPLATE"] = connection.settings_dict["NAME"]
    with postgres.run_server():
        yield


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup, django_db_blocker):
    """Replace Django's flush, which takes over a second and loses the rows that migrations create."""
    with django_db_blocker.unblock():
        initial_rows = dump_rows(list_models())

    def reset_database(test_case):
        load_rows(initial_rows)
        ContentType.objects.clear_cache()

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(TransactionTestCase, "_fixture_teardown", reset_database)
        yield


@pytest.fixture(autouse=True)
def withdrawal_records_removed():
    """Delete the withdrawal records that a test leaves, or later tests could not import that footage."""
    directory = settings.MEDIA_ROOT / "withdrawals"
    yield
    shutil.rmtree(directory, ignore_errors=True)
