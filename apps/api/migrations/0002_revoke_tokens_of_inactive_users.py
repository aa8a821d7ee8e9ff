from django.db import migrations
from django.utils import timezone


def revoke_tokens_of_inactive_users(apps, schema_editor):
    tokens = apps.get_model("api", "Token").objects.filter(user__is_active=False, revoked_at=None)
    tokens.update(revoked_at=timezone.now())


class Migration(migrations.Migration):
    dependencies = [("api", "0001_initial")]

    operations = [migrations.RunPython(revoke_tokens_of_inactive_users, migrations.RunPython.noop)]
