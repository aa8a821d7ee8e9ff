"""On a public site, a password that was printed serves only to choose another."""

import re
import secrets
from datetime import timedelta
from importlib import import_module

import pytest
from django.apps import apps
from django.contrib.auth.models import User
from django.db.models import F
from django.test import Client

from apps.accounts.administrators import ensure_administrator
from apps.accounts.models import TemporaryPassword

FORM_URL = "/accounts/choose-password/"
NEW_PASSWORD = "not in any log"


@pytest.fixture
def printed_password(db):
    return re.search(r"with the password (\S+)", ensure_administrator())[1]


@pytest.fixture
def public_site(settings):
    settings.PUBLIC_HOSTS = ["signs.example.org"]


def post_sign_in(client, password, url="/accounts/login/", **options):
    return client.post(url, {"username": "admin", "password": password}, **options)


def post_new_password(client, password=NEW_PASSWORD, url=FORM_URL):
    return client.post(url, {"new_password1": password, "new_password2": password})


@pytest.mark.parametrize("login_url", ["/accounts/login/", "/admin/login/"])
def test_the_printed_password_must_be_replaced(public_site, printed_password, client, login_url):
    log_reader = Client()
    post_sign_in(log_reader, printed_password)
    form_url = post_sign_in(client, printed_password, f"{login_url}?next=/admin/jobs/job/").url
    assert form_url.startswith(FORM_URL)
    assert [client.get(url).status_code for url in ("/admin/", "/sign/")] == [302, 302]
    assert "must differ" in post_new_password(client, printed_password).text
    assert "too short" in post_new_password(client, "short").text

    assert post_new_password(client, url=form_url).url == "/admin/jobs/job/"
    assert client.get("/admin/jobs/job/").status_code == 200
    assert post_new_password(log_reader, "chosen by another").url == "/accounts/login/"
    assert post_sign_in(log_reader, printed_password).status_code == 200
    assert post_sign_in(Client(), NEW_PASSWORD).url == "/sign/"


def test_only_a_direct_local_request_signs_in_with_the_printed_password(printed_password):
    assert post_sign_in(Client(), printed_password).url == "/sign/"
    assert post_sign_in(Client(), printed_password, REMOTE_ADDR="192.0.2.1").url == FORM_URL
    assert post_sign_in(Client(), printed_password, headers={"X-Forwarded-For": "::1"}).url == FORM_URL


def test_an_unused_printed_password_expires(public_site, printed_password, client):
    TemporaryPassword.objects.update(created_at=F("created_at") - timedelta(days=8))
    post_sign_in(client, printed_password)
    assert "sanketvaani recover_account admin" in post_new_password(client).text
    assert not User.objects.get().check_password(NEW_PASSWORD)


def test_the_form_does_not_redirect_to_another_site(public_site, printed_password, client):
    post_sign_in(client, printed_password)
    assert post_new_password(client, url=f"{FORM_URL}?next=https://other.example/").url == "/sign/"


@pytest.mark.parametrize(
    ("password", "expected_url"),
    [(secrets.token_urlsafe(15), FORM_URL), (NEW_PASSWORD, "/sign/")],
    ids=["printed", "chosen"],
)
def test_an_upgraded_site_recognises_a_printed_password(db, public_site, client, password, expected_url):
    client.force_login(User.objects.create_superuser("admin", password=password))
    import_module("apps.accounts.migrations.0003_existing_accounts").secure_existing_accounts(apps, None)
    assert client.get("/sign/").status_code == 302
    assert post_sign_in(client, password).url == expected_url
