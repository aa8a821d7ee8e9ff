"""The liveness and readiness probes."""

import socket
from contextlib import closing

import pytest
from django.db import connection

from apps.health import readiness

RESULT_KEYS = {"ready", "database", "migrations", "storage", "workers"}


@pytest.fixture
def probe(db, client, monkeypatch):
    checks = [readiness.Check(function) for function in (readiness._check_database, readiness._check_storage)]
    monkeypatch.setattr(readiness, "_CHECKS", checks)
    monkeypatch.setattr(readiness, "CACHE_SECONDS", 0)
    monkeypatch.setattr(readiness, "TIMEOUT_SECONDS", 60)

    def get_failed_checks():
        response = client.get("/health/ready", headers={"Host": "10.1.2.3:8000"})
        results = response.json()
        assert results.keys() == RESULT_KEYS
        assert response.status_code == (200 if results["ready"] else 503)
        assert client.get("/health/live", headers={"Host": "10.1.2.3"}).json() == {"live": True}
        return {name for name, value in results.items() if value is False}

    return get_failed_checks


@pytest.fixture
def committed(db):
    """Yield a function that runs SQL in autocommit: the probes cannot see the test's transaction."""
    with closing(connection.copy()) as other, other.cursor() as cursor:
        yield cursor.execute


def test_only_the_probes_take_any_host_and_plain_http(probe, client, settings):
    settings.SECURE_SSL_REDIRECT = True
    assert probe() == {"workers"}
    assert client.get("/", headers={"Host": "10.1.2.3"}, secure=True).status_code == 400
    assert client.get("/health/ready/../../").status_code == 301
    assert client.post("/health/ready").status_code == 405


def test_workers_are_reported(probe, committed):
    insert_sql = "INSERT INTO jobs_presence (cluster, process, seen_at) VALUES (%s, 'here:1', now())"
    try:
        for cluster in "interactive", "cpu", "webhooks":  # reading only advises
            assert probe() == {"workers"}
            committed(insert_sql, [cluster])
        assert probe() == set()
    finally:
        committed("DELETE FROM jobs_presence")


def test_an_unapplied_migration_fails_readiness(probe, committed):
    committed("UPDATE django_migrations SET app = 'hidden' WHERE app = 'pages'")
    try:
        assert probe() == {"ready", "migrations", "workers"}
    finally:
        committed("UPDATE django_migrations SET app = 'pages' WHERE app = 'hidden'")


def test_a_database_error_appears_only_in_the_log(probe, monkeypatch, caplog):
    with monkeypatch.context() as patch:
        patch.setitem(connection.settings_dict, "NAME", "absent")
        assert probe() == {"ready", "database", "migrations", "workers"}
    assert '"absent" does not exist' in caplog.text
    assert probe() == {"workers"}


def test_an_unwritable_media_directory_fails_readiness(probe, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "a file"
    settings.MEDIA_ROOT.touch()
    assert probe() == {"ready", "storage", "workers"}


def test_an_unresponsive_bucket_times_out_and_gets_one_request(probe, settings, monkeypatch):
    monkeypatch.setattr(readiness, "TIMEOUT_SECONDS", 0.1)
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"http://127.0.0.1:{server.getsockname()[1]}"
        settings.BUCKET = {"bucket_name": "b", "endpoint_url": address, "access_key": "k", "secret_key": "s"}
        assert probe() >= {"ready", "storage"}
        server.settimeout(60)
        with server.accept()[0]:
            assert probe() >= {"ready", "storage"}
            server.setblocking(False)
            with pytest.raises(BlockingIOError):
                server.accept()
