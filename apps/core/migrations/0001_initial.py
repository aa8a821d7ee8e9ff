import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [("admin", "0003_logentry_add_action_flag_choices")]

    operations = [
        migrations.CreateModel(
            name="AuditAction",
            fields=[
                (
                    "entry",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="action",
                        serialize=False,
                        to="admin.logentry",
                    ),
                ),
                ("code", models.CharField(db_index=True, max_length=100, verbose_name="action")),
            ],
            options={"default_permissions": ()},
        ),
    ]
