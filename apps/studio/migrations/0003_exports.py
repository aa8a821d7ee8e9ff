import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("jobs", "0004_after"),
        ("studio", "0002_annotation_snapshots"),
    ]

    operations = [
        migrations.CreateModel(
            name="Export",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.CharField(choices=[("corpus", "the corpus"), ("signs", "the signs with their clips")], max_length=10)),
                ("with_sound", models.BooleanField(default=False)),
                ("with_dropped_takes", models.BooleanField(default=False)),
                ("storage_key", models.CharField(blank=True, max_length=40)),
                ("recording_ids", models.JSONField(default=list)),
                ("consent_hash", models.CharField(blank=True, max_length=40)),
                ("job", models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="jobs.job")),
            ],
            options={"ordering": ["-id"], "default_permissions": ()},
        ),
    ]
