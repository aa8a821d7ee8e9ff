"""Run real workers on the tests' own database, so that their jobs can be watched."""

import os
from pathlib import Path

import pytest
from django.db import connection

from apps.jobs import queue
from apps.jobs.models import Job
from sanketvaani.runtime import postgres
from tests.support.sites import (
    LIGHT_SITE_ENV,
    build_site_env,
    wait_until,
)


@pytest.fixture
def site_environment(transactional_db):
    """Return the environment of a site on the tests' database.

    It shares this process's data directory for the secret key, which signs the queue's messages.
    """
    url = f"{postgres.get_url().rpartition('/')[0]}/{connection.settings_dict['NAME']}"
    return build_site_env(Path(os.environ["SANKETVAANI_DATA"]), DATABASE_URL=url, **LIGHT_SITE_ENV)


def enqueue_test_job(name, **arguments):
    return queue.enqueue_job(f"tests.apps.jobs.tasks.{name}", title=name, **arguments)


def wait_for_job_fields(job, **fields):
    """Block until the row of `job` matches `fields`, and return that row."""
    return wait_until(Job.objects.filter(pk=job.pk, **fields).first)
