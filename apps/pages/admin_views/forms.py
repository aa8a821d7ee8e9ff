"""Forms for the signing, review and wanted-signs screens."""

import json
from typing import Any

from django import forms

from apps.core.forms import IdField, RawTextField, validate_form
from sanketvaani.engine.language.lexical.keys import make_key
from sanketvaani.errors import InputError

_MAX_SEARCH_WORDS = 8


class StepForm(forms.Form):
    """A button press on the signing screen."""

    revision = IdField()  # the draft that the screen showed
    step = forms.CharField()


class RerenderForm(forms.Form):
    page = IdField()


class SuggestionForm(forms.Form):
    accept = RawTextField()  # a button submits one value, so it is "SENSE_ID WORD"

    def clean_accept(self) -> tuple[str, int]:
        """Return the word and the sense id, which is 0 if malformed."""
        sense_id, _, word = self.cleaned_data["accept"].partition(" ")
        return word, int(sense_id[:18]) if sense_id.isdecimal() else 0


class TakeSearchForm(forms.Form):
    q = forms.Field(required=False, widget=forms.MultipleHiddenInput)

    def clean_q(self) -> list[str]:
        """Return the dictionary key of each word, or one empty key if there are no words."""
        words = self.cleaned_data["q"][:_MAX_SEARCH_WORDS]
        return [make_key(word.replace("\0", "")) for word in words if word.strip()] or [""]


class SentenceSearchForm(forms.Form):
    q = RawTextField()


class _JsonValueField(forms.Field):
    """A decoded JSON value that must already have `value_type`. Nothing is coerced."""

    def __init__(self, value_type: type = int, description: str = "an integer id") -> None:
        super().__init__()
        self.value_type, self.description = value_type, description

    def clean(self, value: Any) -> Any:
        if not isinstance(value, self.value_type):
            raise forms.ValidationError(f"The value must be {self.description}.")
        return value


class _CorrectionForm(forms.Form):
    video = _JsonValueField()
    base = _JsonValueField()
    items = _JsonValueField(list, "a list of glosses")


class _RevertForm(forms.Form):
    video = _JsonValueField()
    earlier = _JsonValueField()


class _ReportsForm(forms.Form):
    reports = _JsonValueField(list, "a list of report ids")  # those that the screen showed

    def clean_reports(self) -> list[int]:
        report_ids: list[Any] = self.cleaned_data["reports"]
        if not all(isinstance(pk, int) for pk in report_ids):
            raise forms.ValidationError("The value must be a list of report ids.")
        return report_ids


class _ApprovalForm(_ReportsForm):
    video = _JsonValueField()
    reason = _JsonValueField(str, "a string")
    share = forms.Field(required=False)

    def clean_share(self) -> bool:
        return self.cleaned_data["share"] is not False


class _AcceptanceForm(forms.Form):
    word = _JsonValueField(str, "a string")
    sense = _JsonValueField()


_DECISION_FORMS: dict[str, type[forms.Form]] = {
    "correct": _CorrectionForm,
    "back": _RevertForm,
    "approve": _ApprovalForm,
    "close-reports": _ReportsForm,
    "accept": _AcceptanceForm,
    "withdraw": forms.Form,
}


def parse_decision(body: bytes) -> tuple[str, dict[str, Any]]:
    """Return the name (`do`) and the cleaned fields of a JSON review decision, or raise InputError."""
    try:
        decision = json.loads(body)
    except (ValueError, RecursionError) as error:
        raise InputError("The request is not JSON.") from error
    name = decision.get("do") if isinstance(decision, dict) else None
    if not isinstance(name, str) or name not in _DECISION_FORMS:
        raise InputError(f"“do” must be one of: {', '.join(_DECISION_FORMS)}.")
    return name, validate_form(_DECISION_FORMS[name]({"reports": []} | decision))
