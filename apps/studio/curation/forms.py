"""Request data of the rename and merge screens."""

from typing import Any

from django import forms
from django.db.models import QuerySet

from apps.core.forms import OptionalIdField


class IdListField(forms.Field):
    """Row ids in a repeated query parameter. Malformed ids are ignored."""

    widget = forms.MultipleHiddenInput

    def to_python(self, value: Any) -> list[int]:
        return [pk for pk in map(OptionalIdField().clean, value or ()) if pk is not None]


class SelectionForm(forms.Form):
    id = IdListField(required=False)


class OldNameForm(forms.Form):
    keep = forms.TypedChoiceField(
        label="Should the old name go on finding these signs?",
        choices=[("yes", "Yes: it means the same"), ("no", "No: it is a misspelling or a wrong label")],
        coerce=lambda answer: answer == "yes",
        widget=forms.RadioSelect,
        initial="yes",
    )


class RenameForm(OldNameForm):
    name = forms.CharField(label="New name", max_length=100)
    field_order = ["name", "keep"]


class MergeForm(OldNameForm):
    target: forms.Field = forms.ModelChoiceField(None, label="Which one stays?", widget=forms.RadioSelect)
    field_order = ["target", "keep"]

    def __init__(self, candidates: QuerySet, data: Any) -> None:
        super().__init__(data)
        self.fields["target"].queryset = candidates  # type: ignore[attr-defined]
