"""Deactivation, password changes, the last administrator and account recovery."""

import re
from importlib import import_module
from io import StringIO

import pytest
from django.apps import apps
from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import Group, User
from django.contrib.sessions.models import Session
from django.core.management import call_command
from django.test import Client

from apps.accounts.administrators import ensure_administrator, get_administrators
from apps.api.models import Token
from apps.api.tokens import issue_token
from sanketvaani.errors import InputError
from tests.support.staff import PASSWORD

NEW_PASSWORD = "another password for tests"
LOCKED, SIGNED_IN = 429, 302


def create_api_client(user):
    return Client(headers={"Authorization": f"Bearer {issue_token(user, user, 'CMS')[1]}"})


def get_statuses(browser_client, api_client):
    return browser_client.get("/sign/").status_code, api_client.get("/api/v1/requests/").status_code


def post_sign_in(username, password):
    return Client().post("/accounts/login/", {"username": username, "password": password}).status_code


def post_user_form(client, user, **changes):
    fields = {"username": user.username, "is_active": True, "groups": [role.pk for role in user.groups.all()]}
    return client.post(f"/admin/auth/user/{user.pk}/change/", fields | changes, follow=True)


def reset_in_admin(people, monkeypatch):
    fields = {"password1": NEW_PASSWORD, "password2": NEW_PASSWORD}
    people.get_client(people.administrator).post(f"/admin/auth/user/{people.editor.pk}/password/", fields)


def reset_by_command(people, monkeypatch):
    monkeypatch.setattr("getpass.getpass", lambda prompt: NEW_PASSWORD)
    call_command("changepassword", "editor", stdout=StringIO())


def change_own_password(people, monkeypatch):
    fields = {"old_password": PASSWORD, "new_password1": NEW_PASSWORD, "new_password2": NEW_PASSWORD}
    people.get_client(people.editor).post("/admin/password_change/", fields)


@pytest.mark.parametrize("is_bulk_update", [False, True])
def test_reactivation_revives_no_session_or_token(people, is_bulk_update):
    admin_client = people.get_client(people.administrator)
    clients = people.get_client(people.editor), create_api_client(people.editor)
    other_clients = people.get_client(people.interpreter), create_api_client(people.interpreter)
    post_user_form(admin_client, people.editor, first_name="Asha")
    assert get_statuses(*clients) == (200, 200)
    if is_bulk_update:
        User.objects.filter(username="editor").update(is_active=False)
    else:
        post_user_form(admin_client, people.editor, is_active=False)
        assert people.editor.api_tokens.get().revoked_at
    post_user_form(admin_client, people.editor)
    assert get_statuses(*clients) == (302, 401)
    assert get_statuses(*other_clients) == (200, 200)
    assert post_sign_in("editor", PASSWORD) == SIGNED_IN


def test_the_upgrade_ends_the_sessions_and_tokens_of_inactive_users(people):
    clients = people.get_client(people.editor), create_api_client(people.editor)
    other_clients = people.get_client(people.interpreter), create_api_client(people.interpreter)
    User.objects.filter(username="editor").update(is_active=False)
    import_module("apps.accounts.migrations.0003_existing_accounts").secure_existing_accounts(apps, None)
    migration = import_module("apps.api.migrations.0002_revoke_tokens_of_inactive_users")
    migration.revoke_tokens_of_inactive_users(apps, None)
    User.objects.update(is_active=True)
    assert (get_statuses(*clients), get_statuses(*other_clients)) == ((302, 401), (200, 200))


@pytest.mark.parametrize("change_password", [reset_in_admin, reset_by_command, change_own_password])
def test_a_password_change_revokes_tokens_and_lifts_the_lock_out(people, monkeypatch, change_password):
    clients = people.get_client(people.editor), create_api_client(people.editor)
    for username in ("editor", "interpreter"):
        assert [post_sign_in(username, "guess") for _ in range(5)][-1] == LOCKED
    change_password(people, monkeypatch)
    assert get_statuses(*clients) == (302, 401)
    assert (post_sign_in("editor", NEW_PASSWORD), post_sign_in("interpreter", PASSWORD)) == (
        SIGNED_IN,
        LOCKED,
    )


def test_rehashing_a_password_at_sign_in_keeps_tokens(people):
    outdated_hash = make_password(PASSWORD, salt="short")
    User.objects.filter(username="editor").update(password=outdated_hash)
    api_client = create_api_client(people.editor)
    assert post_sign_in("editor", PASSWORD) == SIGNED_IN
    assert User.objects.get(username="editor").password != outdated_hash
    assert api_client.get("/api/v1/requests/").status_code == 200


def test_no_screen_removes_the_last_administrator(people):
    user, client = people.administrator, people.get_client(people.administrator)
    api_client, role = create_api_client(user), user.groups.get()
    user_fields = {"username": user.username, "is_active": True, "groups": role.pk}
    attempts = [
        (f"user/{user.pk}/change/", user_fields | {"is_active": False}),
        (f"user/{user.pk}/change/", user_fields | {"groups": []}),
        (f"user/{user.pk}/change/", user_fields | {"groups": Group.objects.get(name="Editor").pk}),
        (f"user/{user.pk}/password/", {"usable_password": "false", "unset-password": "1"}),
        (f"group/{role.pk}/change/", {"name": role.name}),
        (f"group/{role.pk}/delete/", {"post": "yes"}),
        ("group/", {"action": "delete_selected", "_selected_action": role.pk, "post": "yes"}),
    ]
    for path, fields in attempts:
        response = client.post(f"/admin/auth/{path}", fields, follow=True)
        (message,) = map(str, response.context["messages"])
        assert message.startswith("Nothing was saved. This would leave no administrator"), path
        assert list(get_administrators()) == [user]
        assert get_statuses(client, api_client) == (200, 200)

    post_user_form(client, people.editor, groups=role.pk)
    post_user_form(client, user, is_active=False)
    assert list(get_administrators()) == [people.editor]


def test_the_only_superuser_cannot_deactivate_themselves(admin_client, admin_user):
    assert "would leave no administrator" in post_user_form(admin_client, admin_user, is_active=False).text
    assert User.objects.get().is_active


def test_the_start_up_message_names_a_command_that_recovers_the_account(admin_user, client):
    client.force_login(admin_user)
    create_api_client(admin_user)
    User.objects.update(is_active=False, is_staff=False, is_superuser=False)
    Group.objects.filter(name="Administrator").delete()
    assert [post_sign_in("admin", "guess") for _ in range(5)][-1] == LOCKED

    assert ensure_administrator() == "No administrator can sign in. Run: sanketvaani recover_account admin"
    call_command("recover_account", "admin", stdout=(output := StringIO()), stderr=StringIO())
    assert not Session.objects.exists() and Token.objects.get().revoked_at
    password = re.search(r"with the password (\S+)", output.getvalue())[1]
    client.post("/admin/login/", {"username": "admin", "password": password})
    assert client.get("/admin/auth/user/").status_code == 200


def test_recovery_gives_no_role_while_there_is_an_administrator(people):
    call_command("recover_account", "editor", stdout=StringIO())
    assert list(get_administrators()) == [people.administrator]
    with pytest.raises(InputError, match="no user named 'absent'"):
        call_command("recover_account", "absent")
