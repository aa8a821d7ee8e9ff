from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    operations = [
        migrations.CreateModel(
            name="DecisionSnapshot",
            fields=[
                ("kind", models.CharField(max_length=40, primary_key=True, serialize=False)),
                ("states", models.JSONField(null=True)),
            ],
            options={"default_permissions": ()},
        ),
    ]
