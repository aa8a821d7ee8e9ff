from django.db import migrations, models


def copy_erasure_requests(apps, schema_editor):
    """Give each signer the creation time of their first erasure job."""
    signers = apps.get_model("dictionary", "Signer").objects
    jobs = apps.get_model("jobs", "Job").objects.filter(task="apps.studio.erasure.erase_signer")
    for pk, created_at in jobs.order_by("created_at").values_list("arguments__pk", "created_at"):
        signers.filter(pk=pk, erasure_requested_at=None).update(erasure_requested_at=created_at)


class Migration(migrations.Migration):
    dependencies = [("dictionary", "0011_withdrawn_permission"), ("jobs", "0004_after")]

    operations = [
        migrations.AddField(
            "signer", "erasure_requested_at", models.DateTimeField(editable=False, null=True)
        ),
        migrations.RunPython(copy_erasure_requests, migrations.RunPython.noop),
    ]
