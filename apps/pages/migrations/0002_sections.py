from django.db import migrations


def add_sections(apps, schema_editor):
    model = apps.get_model("pages", "Section")
    model.objects.create(name="Health", slug="health", symbol="health", order=1)
    model.objects.create(name="Education", slug="education", symbol="school", order=2)


class Migration(migrations.Migration):
    dependencies = [("pages", "0001_initial")]
    operations = [migrations.RunPython(add_sections, migrations.RunPython.noop)]
