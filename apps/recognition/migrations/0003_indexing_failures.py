import django.db.models.deletion
from django.db import migrations, models


def delete_empty_poses(apps, schema_editor):
    """A clip that could not be read was stored with an empty pose. Without that row it is indexed again."""
    apps.get_model("reading", "ClipPose").objects.filter(vector__isnull=True).delete()


class Migration(migrations.Migration):
    dependencies = [("reading", "0002_translators")]

    operations = [
        migrations.CreateModel(
            name="IndexingFailure",
            fields=[
                (
                    "clip",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="indexing_failure",
                        serialize=False,
                        to="dictionary.clip",
                    ),
                ),
                ("failed_at", models.DateTimeField(auto_now=True)),
            ],
            options={"default_permissions": ()},
        ),
        migrations.RunPython(delete_empty_poses, migrations.RunPython.noop),
    ]
