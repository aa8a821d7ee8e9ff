"""Recognition's use of footage. It stores no files: model weights are in the database."""

from apps.core.file_registry import AppFiles
from apps.dictionary.models import Signer
from apps.recognition.models import TranslatorModel


class RecognitionFiles(AppFiles):
    def delete_footage_rows(self, signer: Signer) -> dict[str, int]:
        TranslatorModel.objects.filter_derived_from(signer).defer("weights").delete()
        return {}


FILES = RecognitionFiles()
