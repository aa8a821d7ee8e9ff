"""Request data of the import and export screens."""

from collections.abc import Sequence

from django import forms
from django.http import QueryDict

from apps.core.forms import OptionalIdField, OptionalTextField
from apps.studio.exchange.exporting import FORMATS
from apps.studio.models import Export
from sanketvaani.engine.formats.tier_roles import Use

TIER_USES = {
    Use.NONE: "Leave out",
    Use.GLOSS: "Glosses",
    Use.COMBINED: "Combined glosses",
    Use.SENTENCE: "Sentences",
    Use.SENSE: "Senses",
    Use.TYPE: "Sign types",
    Use.FACE: "Facial grammar",
    Use.DOMAIN: "Domains",
}


class RecordingQueryForm(forms.Form):
    """The recording that a screen preselects."""

    recording = OptionalIdField()


class ArchiveForm(forms.Form):
    kind = forms.ChoiceField(choices=Export.Kind.choices)
    with_sound = forms.BooleanField(required=False)
    with_dropped_takes = forms.BooleanField(required=False)


class AnnotationExportForm(forms.Form):
    recording = forms.IntegerField(min_value=0)
    format = forms.ChoiceField(choices=list(FORMATS.items()))


class SignUploadForm(forms.Form):
    signer = OptionalTextField()


class PreviewQueryForm(RecordingQueryForm):
    upload = OptionalTextField()
    video = OptionalTextField()
    prefer_file = forms.BooleanField(required=False)


class TierMappingForm(forms.Form):
    """The use of each tier of a file, in the fields `tier0`, `tier1` and so on."""

    def __init__(self, data: QueryDict, tier_names: Sequence[str]) -> None:
        super().__init__(data)
        self._tier_names = {f"tier{index}": name for index, name in enumerate(tier_names)}
        for field in self._tier_names:
            self.fields[field] = forms.ChoiceField(choices=list(TIER_USES.items()))

    def get_mapping(self) -> dict[str, str]:
        """Return the selected use by tier name, without the tiers whose field is missing or invalid."""
        self.full_clean()
        return {self._tier_names[field]: use for field, use in self.cleaned_data.items()}


class ImportConfirmationForm(forms.Form):
    partly = forms.BooleanField(required=False)
    previewed = OptionalTextField()

    def clean_previewed(self) -> str:
        # An empty key would skip the comparison with the preview.
        return self.cleaned_data["previewed"] or "nothing"
