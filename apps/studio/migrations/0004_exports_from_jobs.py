from django.db import migrations

EXPORT_TASK = "apps.studio.exchange.tasks.export_archive"


def create_exports_from_jobs(apps, schema_editor):
    """Create an export for each export job, including those that are queued or can be retried."""
    exports = apps.get_model("studio", "Export").objects
    for job in apps.get_model("jobs", "Job").objects.filter(task=EXPORT_TASK).order_by("pk"):
        result = job.result or {}
        exports.create(
            job=job,
            kind=job.arguments["kind"],
            with_sound=job.arguments.get("with_sound", False),
            with_dropped_takes=job.arguments.get("with_dropped_takes", False),
            storage_key=result.get("key", ""),
            recording_ids=result.get("recordings", []),
            consent_hash=result.get("clearance", ""),
        )


def copy_exports_to_jobs(apps, schema_editor):
    """Write each finished export's fields back to the result of its job."""
    for export in apps.get_model("studio", "Export").objects.exclude(storage_key=""):
        export.job.result = (export.job.result or {}) | {
            "key": export.storage_key,
            "recordings": export.recording_ids,
            "clearance": export.consent_hash,
        }
        export.job.save(update_fields=["result"])


class Migration(migrations.Migration):
    dependencies = [("studio", "0003_exports")]

    operations = [migrations.RunPython(create_exports_from_jobs, copy_exports_to_jobs)]
