from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("dictionary", "0012_erasure_requested_at")]

    operations = [
        migrations.AddField(
            "clip",
            "moved_clip",
            models.ForeignKey(
                "dictionary.clip", models.SET_NULL, editable=False, null=True, related_name="+"
            ),
        ),
        migrations.AddField("recording", "deleted_rows", models.JSONField(default=list, editable=False)),
    ]
