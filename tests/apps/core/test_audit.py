"""Action codes and the command account."""

import pytest
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Group, User

from apps.accounts.administrators import ensure_administrator
from apps.core import audit


def test_the_audit_screen_filters_by_code_and_opens_entries_without_one(admin_client, admin_user):
    first, second = Group.objects.create(name="First"), Group.objects.create(name="Second")
    audit.record_bulk_action(admin_user, [first, second], "Renamed it.", action="role.rename")
    audit.record_action(admin_user, first, "Copied it.", action="role.copy")
    admin_client.post("/admin/auth/group/add/", {"name": "Third"})

    def get_subjects(query):
        entries = admin_client.get(f"/admin/admin/logentry/?{query}").context["cl"].result_list
        return sorted(entry.object_repr for entry in entries)

    assert get_subjects("") == ["First", "First", "Second", "Third"]
    assert get_subjects("action__code=role.rename") == ["First", "Second"]
    uncoded = LogEntry.objects.get(action=None)
    assert "Third" in admin_client.get(f"/admin/admin/logentry/{uncoded.pk}/change/").text


def test_commands_share_one_account_that_is_not_the_first_administrator(db):
    role = Group.objects.create(name="Clerk")
    for _ in range(2):
        audit.record_action(None, role, "Copied it.", action="role.copy")
    user = User.objects.get()
    assert LogEntry.objects.filter(user=user).count() == 2
    assert not (user.is_active or user.is_staff or user.is_superuser or user.has_usable_password())
    assert "with the password" in ensure_administrator()


def test_a_malformed_code_is_refused(admin_user):
    with pytest.raises(ValueError, match="not 'Copied'"):
        audit.record_action(admin_user, admin_user, "Copied it.", action="Copied")
