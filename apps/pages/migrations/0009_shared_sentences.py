import django.contrib.postgres.indexes
import django.db.models.functions.text
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("pages", "0008_page_imports"),
    ]

    operations = [
        migrations.AddField(
            model_name="report",
            name="submission_id",
            field=models.UUIDField(db_index=True, editable=False, null=True),
        ),
        migrations.AddIndex(
            model_name="line",
            index=django.contrib.postgres.indexes.HashIndex(
                django.db.models.functions.text.Concat(
                    models.Case(
                        models.When(lead_in="", then=models.Value("")), default=models.Value("do not ")
                    ),
                    models.Func(
                        django.db.models.functions.text.Lower("wording"),
                        models.Value(".!,;: "),
                        function="rtrim",
                        output_field=models.TextField(),
                    ),
                    output_field=models.TextField(),
                ),
                name="line_sentence_key",
            ),
        ),
    ]
