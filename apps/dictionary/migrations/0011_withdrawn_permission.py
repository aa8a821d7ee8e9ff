from django.db import migrations


def clear_permission(apps, schema_editor):
    """The admin used to let a withdrawn signer be given consent, which put them back in exports."""
    apps.get_model("dictionary", "Signer").objects.exclude(withdrawn_at=None).update(permission="none")


class Migration(migrations.Migration):
    dependencies = [("dictionary", "0010_sentence_words")]

    operations = [migrations.RunPython(clear_permission, migrations.RunPython.noop)]
