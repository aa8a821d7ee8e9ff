"""Lock-outs, privilege escalation and tokens."""

import hashlib
from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Group, Permission, User
from django.core.management import call_command
from django.db.models import F
from django.test import Client

from apps.accounts.lockout import AGGREGATE_FAILURE_LIMIT
from apps.api.models import Token
from tests.support.staff import PASSWORD

LOGIN_URLS = ["/accounts/login/", "/admin/login/"]
LOCKED, REJECTED, SIGNED_IN = 429, 200, 302


@pytest.fixture
def sign_in(client, behind_proxy):
    def post_sign_in(password=PASSWORD, address="192.0.2.1", form=LOGIN_URLS[0], name="editor"):
        client.cookies.clear()
        credentials = {"username": name, "password": password}
        return client.post(form, credentials, headers={"X-Forwarded-For": address}).status_code

    return post_sign_in


@pytest.mark.parametrize("form", LOGIN_URLS)
def test_five_wrong_passwords_lock_a_name_at_an_address_for_a_while(people, sign_in, form):
    # The proxy adds the last address. The visitor wrote the others.
    statuses = [sign_in("guess", f"198.51.100.{number}, 192.0.2.1", form) for number in range(5)]
    assert statuses == [REJECTED] * 4 + [LOCKED]
    assert [sign_in(form=each) for each in LOGIN_URLS] == [LOCKED, LOCKED]
    assert "guess" not in AccessAttempt.objects.get().post_data
    assert sign_in(name="interpreter") == sign_in(address="192.0.2.2") == SIGNED_IN
    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=14))
    assert sign_in() == LOCKED
    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=1))
    assert sign_in() == SIGNED_IN


@pytest.mark.parametrize("address", ["2001:db8::{}", "not an address {}"])
def test_varying_the_address_does_not_evade_the_lock_out(people, sign_in, address):
    assert [sign_in("guess", address.format(number)) for number in range(5)][-1] == LOCKED


def test_guesses_spread_over_addresses_or_names_are_locked_out_too(people, sign_in):
    for number in range(AGGREGATE_FAILURE_LIMIT // 4 + 1):
        for name, address in (("editor", f"198.51.100.{number}"), (f"user{number}", "192.0.2.9")):
            assert sign_in() == SIGNED_IN or number == AGGREGATE_FAILURE_LIMIT // 4
            AccessAttempt.objects.create(username=name, ip_address=address, failures_since_start=4)
    assert sign_in() == sign_in(name="interpreter", address="192.0.2.9") == LOCKED
    assert sign_in(name="interpreter") == SIGNED_IN


def test_an_administrator_or_a_command_lifts_a_lock_out(people, sign_in):
    def lift_in_the_admin():
        fields = {"action": "lift", "_selected_action": AccessAttempt.objects.get().pk}
        people.get_client(people.administrator).post("/admin/axes/accessattempt/", fields)

    for lift in (lift_in_the_admin, lambda: call_command("axes_reset_username", "editor")):
        assert [sign_in("guess") for _ in range(5)][-1] == LOCKED
        lift()
        assert sign_in() == SIGNED_IN
    assert LogEntry.objects.get().change_message == "Lifted the lock-out of editor at 192.0.2.1."


def test_an_administrator_cannot_become_or_change_a_superuser(people):
    owner, client = User.objects.create_superuser("owner"), people.get_client(people.administrator)
    fields = {"username": "administrator", "is_active": "on", "is_superuser": "on"}
    fields["groups"] = people.administrator.groups.get().pk
    assert client.post(f"/admin/auth/user/{people.administrator.pk}/change/", fields).status_code == 302
    assert list(User.objects.filter(is_superuser=True)) == [owner]
    for screen in ("change", "password"):
        assert client.post(f"/admin/auth/user/{owner.pk}/{screen}/", {"username": "x"}).status_code == 403
    client.post("/admin/api/token/add/", {"name": "Theirs", "user": owner.pk})
    assert not Token.objects.exists()


def test_an_account_manager_grants_only_their_own_permissions(people):
    clerks, permissions = (
        Group.objects.create(name="Clerk"),
        Permission.objects.filter(content_type__app_label="auth"),
    )
    clerks.permissions.set(permissions)
    people.editor.groups.add(clerks)
    client, administrator_role = people.get_client(people.editor), people.administrator.groups.get()
    user_fields = {"username": "editor", "is_active": "on", "groups": [clerks.pk, administrator_role.pk]}
    client.post(f"/admin/auth/user/{people.editor.pk}/change/", user_fields)
    role_fields = {"name": "Clerk", "permissions": Permission.objects.get(codename="review_page").pk}
    client.post(f"/admin/auth/group/{clerks.pk}/change/", role_fields)
    assert not User.objects.get(username="editor").has_perm("pages.review_page")
    for url in (
        f"user/{people.interpreter.pk}/password",
        f"group/{administrator_role.pk}/change",
        f"group/{administrator_role.pk}/delete",
    ):
        assert client.post(f"/admin/auth/{url}/", {"post": "yes"}).status_code == 403

    new_user_fields = {"username": "new", "password1": PASSWORD, "password2": PASSWORD}
    client.post("/admin/auth/user/add/", new_user_fields | {"groups": Group.objects.get(name="Editor").pk})
    assert User.objects.get(username="new").has_perm("pages.add_page")


def test_a_token_is_stored_only_as_its_hash_and_stops_when_revoked(people):
    admin = people.get_client(people.administrator)
    text = (
        admin.post("/admin/api/token/add/", {"name": "CMS", "user": people.editor.pk}).context["token"].text
    )
    token, caller = Token.objects.get(), Client(headers={"Authorization": f"Bearer {text}"})
    assert token.digest == hashlib.sha256(text.encode()).hexdigest()
    assert text not in str([*Token.objects.values(), *LogEntry.objects.values()])
    assert caller.get("/api/v1/requests/").status_code == 200
    admin.post("/admin/api/token/", {"action": "revoke", "_selected_action": token.pk})
    assert caller.get("/api/v1/requests/").status_code == 401
