"""Request data of the upload, webcam and sentence screens."""

import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

from django import forms
from django.http import QueryDict

from apps.core.forms import OptionalIdField, OptionalTextField, validate_form
from apps.dictionary.recordings import MAX_SECONDS
from sanketvaani.engine.footage.split.segments import Segment, SplitMethod
from sanketvaani.engine.formats.script import MAX_PROMPTS, MAX_TEXT, Prompt, clean_prompt, read_script
from sanketvaani.errors import InputError

SHEET_SIZES = (10, 25, 50, 100, 250, 500)
_DEFAULT_SHEET_SIZE = 50
_TIME_ERRORS = dict.fromkeys(["required", "invalid"], "Times must be numbers of seconds.")

SPLITS = [
    (SplitMethod.CLAPS.value, "A clap at each sentence's start and end"),
    (SplitMethod.SPEECH.value, "The pauses of a voice-over"),
    (SplitMethod.REST.value, "The hands resting between sentences"),
    (SplitMethod.NONE.value, "Nothing: it is one sentence"),
]


class UploadForm(forms.Form):
    """The metadata of a video, which the browser sends before its content."""

    signer = forms.CharField()
    name = forms.CharField(max_length=255)
    size = forms.IntegerField()
    modified = forms.IntegerField(min_value=-(2**53), max_value=2**53)
    split = forms.ChoiceField(choices=SPLITS)
    script = forms.FileField(required=False)
    cues = forms.JSONField(required=False)
    label = forms.CharField(max_length=200, required=False)

    def get_upload_arguments(self) -> dict[str, Any]:
        """Return the keyword arguments of `begin_upload`, with `signer` as a name. Raise InputError if
        invalid.
        """
        validate_form(self)
        script, cues = self.cleaned_data["script"], _parse_cues(self.cleaned_data["cues"] or [])
        cue_prompts = list(dict.fromkeys(Prompt(cue.text, cue.domain) for cue in cues))
        return self.cleaned_data | {
            "script": _read_uploaded_script(script) if script else cue_prompts,
            "cues": cues,
        }


class UploadPartForm(forms.Form):
    """The byte offset of an upload's part."""

    def __init__(self, data: QueryDict) -> None:
        super().__init__(data)
        # `from` is a Python keyword, so the field cannot be declared.
        self.fields["from"] = forms.IntegerField(min_value=0, max_value=2**63 - 1)


class PromptSheetForm(forms.Form):
    """The number of wanted signs to cover. A value outside `SHEET_SIZES` gives the default."""

    signs = OptionalTextField()

    def clean_signs(self) -> int:
        sizes = {str(size): size for size in SHEET_SIZES}
        return sizes.get(self.cleaned_data["signs"], _DEFAULT_SHEET_SIZE)


class WebcamForm(PromptSheetForm):
    gloss = OptionalTextField(truncate_to=100)
    text = OptionalTextField(truncate_to=MAX_TEXT)


class SentenceQueryForm(forms.Form):
    """The id of the selected sentence."""

    at = OptionalIdField()


class SegmentVersionForm(forms.Form):
    """The version hash of the sentences that the screen showed."""

    seen = OptionalTextField()


class SegmentEditForm(forms.Form):
    """The fields of one sentence, and the button that was pressed (`do`). Times are in seconds."""

    text = forms.CharField(required=False, strip=False)
    domain = forms.CharField(required=False, strip=False)
    start = forms.FloatField(error_messages=_TIME_ERRORS)
    end = forms.FloatField(error_messages=_TIME_ERRORS)
    playhead = forms.FloatField(required=False, error_messages=_TIME_ERRORS)
    do = OptionalTextField()

    def clean(self) -> None:
        if self.cleaned_data["do"] == "split" and self.cleaned_data.get("playhead") is None:
            self.add_error("playhead", _TIME_ERRORS["required"])


def _read_uploaded_script(uploaded_file: Any) -> list[Prompt]:
    """Parse `uploaded_file` as a script, through a temporary file with the same suffix."""
    with tempfile.TemporaryDirectory() as directory:
        suffix = Path(uploaded_file.name).suffix
        path = Path(directory, f"script{suffix if suffix[1:6].isalnum() and len(suffix) < 6 else ''}")
        with path.open("wb") as file:
            file.writelines(uploaded_file.chunks())
        return read_script(path)


def _parse_cues(cues: object) -> list[Segment]:
    """Validate the JSON `cues` and return them as segments. Of takes with equal text, all but the last
    are dropped.
    """
    if not isinstance(cues, list) or len(cues) > MAX_PROMPTS:
        raise InputError(f"Cues must be a list of at most {MAX_PROMPTS:,} takes.")
    takes: list[Segment] = []
    for cue in cues:
        match cue:
            case {
                "text": str(text),
                "domain": str(domain),
                "start": int() | float(),
                "end": int() | float(),
            } if (takes[-1].end if takes else 0) <= cue["start"] < cue["end"] <= MAX_SECONDS:
                prompt = clean_prompt(text, domain)
                takes.append(Segment(cue["start"], cue["end"], prompt.text, prompt.domain))
            case _:
                raise InputError(
                    f"Cue {len(takes) + 1} needs a text, a domain, and times that follow the previous cue's."
                )
    last_take_by_text = {take.text: take for take in takes}
    return [replace(take, dropped=take is not last_take_by_text[take.text]) for take in takes]
