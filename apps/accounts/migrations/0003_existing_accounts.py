from django.conf import settings
from django.db import migrations

from apps.accounts.sessions import delete_sessions


def secure_existing_accounts(apps, schema_editor):
    """Mark the first administrator's password as possibly printed, and end sessions that must not resume."""
    users = apps.get_model("auth", "User").objects
    user_ids = list(users.filter(is_active=False).values_list("pk", flat=True))
    if first := users.filter(is_superuser=True).order_by("pk").first():
        apps.get_model("accounts", "TemporaryPassword").objects.get_or_create(user=first)
        if settings.PUBLIC_HOSTS:
            user_ids.append(first.pk)
    delete_sessions(apps.get_model("sessions", "Session").objects.all(), user_ids)


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0002_temporary_password"),
        ("auth", "0012_alter_user_first_name_max_length"),
        ("sessions", "0001_initial"),
    ]

    operations = [migrations.RunPython(secure_existing_accounts, migrations.RunPython.noop)]
