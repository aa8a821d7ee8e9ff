from django.db import migrations


def fill_scheduled_by(apps, schema_editor):
    """Take the user who scheduled each pending publication from the audit trail."""
    entries = apps.get_model("admin", "LogEntry").objects.filter(
        content_type__app_label="pages", content_type__model="page"
    )
    pages = apps.get_model("pages", "Page").objects
    for page_id, revision_id in pages.exclude(waiting=None).values_list("pk", "waiting"):
        requests = entries.filter(
            object_id=str(page_id), change_message__startswith=f"Asked for revision {revision_id} "
        )
        user_id = requests.order_by("pk").values_list("user", flat=True).last()
        pages.filter(pk=page_id).update(scheduled_by=user_id)


class Migration(migrations.Migration):
    dependencies = [
        ("admin", "0003_logentry_add_action_flag_choices"),
        ("contenttypes", "0002_remove_content_type_name"),
        ("pages", "0006_notices"),
    ]

    operations = [migrations.RunPython(fill_scheduled_by, migrations.RunPython.noop)]
