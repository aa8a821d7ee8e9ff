"""Connects the receiver that deletes a recording's original with its row."""

from django.apps import AppConfig
from django.db.models.signals import pre_delete


class DictionaryConfig(AppConfig):
    name = "apps.dictionary"

    def ready(self) -> None:
        from apps.dictionary.originals import delete_original_on_commit

        pre_delete.connect(delete_original_on_commit, sender=self.get_model("Recording"))
