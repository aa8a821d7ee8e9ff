from django.db import migrations

TYPES = [
    ("lexical", "", "word"),
    ("letter", "", "letter"),
    ("number", "", "number"),
    ("pointing", "*P", "word"),
    ("fingerspelling", "*FS", "word"),
    ("mouthing", "*MTH", ""),
    ("no sign", "*NS", ""),
]


def add_types(apps, schema_editor):
    model = apps.get_model("dictionary", "SignType")
    model.objects.bulk_create(model(name=name, tag=tag, role=role) for name, tag, role in TYPES)


class Migration(migrations.Migration):
    dependencies = [("dictionary", "0001_initial")]
    operations = [migrations.RunPython(add_types, migrations.RunPython.noop)]
