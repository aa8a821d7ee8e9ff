"""Forms for creating and opening a study, and for a rater's answers."""

from collections.abc import Mapping, Sequence
from typing import Any

from django import forms
from django.db.models import Exists, OuterRef, QuerySet
from unfold.widgets import (
    UnfoldAdminCheckboxSelectMultipleWidget,
    UnfoldAdminRadioSelectWidget,
    UnfoldAdminSelectWidget,
    UnfoldAdminTextareaWidget,
    UnfoldAdminTextInputWidget,
)

from apps.dictionary.lexicon import Dictionary
from apps.dictionary.models import Signer
from apps.studies.actions import MAX_CHARACTERS, MAX_SENTENCES, get_unavailable_engines
from apps.studies.models import Engine, Item, Study
from apps.studies.rating import SCORES
from apps.studies.statistics import SCALES


class StudyForm(forms.Form):
    title = forms.CharField(
        max_length=200, help_text="Raters do not see it.", widget=UnfoldAdminTextInputWidget
    )
    sentences = forms.CharField(
        help_text=f"In English, one on each line: up to {MAX_SENTENCES}, of {MAX_CHARACTERS} characters.",
        widget=UnfoldAdminTextareaWidget({"rows": 6}),
    )
    engines = forms.MultipleChoiceField(
        label="Join engines",
        initial=[Engine.DEFAULT, Engine.HARD_CUT, Engine.CROSS_FADE],
        widget=UnfoldAdminCheckboxSelectMultipleWidget,
    )
    kind = forms.ChoiceField(
        label="Raters watch",
        choices=Study.Kind,
        initial=Study.Kind.SENTENCES,
        widget=UnfoldAdminRadioSelectWidget,
    )
    signer = forms.ModelChoiceField(
        Signer.objects.none(),
        required=False,
        empty_label="Whoever suits each sentence",
        help_text="Raters see only signers whose consent or licence is on record.",
        widget=UnfoldAdminSelectWidget,
    )

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        fields: dict[str, Any] = self.fields
        unavailable = get_unavailable_engines()
        fields["engines"].choices = [choice for choice in Engine.choices if choice[0] not in unavailable]
        fields["engines"].help_text = " ".join(["Two or more.", *unavailable.values()])
        signs = Dictionary().clips.filter(recording__signer=OuterRef("pk"))
        permitted = Signer.objects.filter_selectable().exclude(permission=Signer.Permission.NONE)
        fields["signer"].queryset = permitted.filter(Exists(signs))


class OpeningForm(forms.Form):
    """The items that a reviewer has watched, and the reason for accepting their problems."""

    watched = forms.TypedMultipleChoiceField(coerce=int, required=False)
    reason = forms.CharField(max_length=1000, required=False)

    def __init__(self, study: Study, *arguments: Any) -> None:
        super().__init__(*arguments)
        fields: dict[str, Any] = self.fields
        fields["watched"].choices = study.items.values_list("pk", "text")


class StepForm(forms.Form):
    """The button that was pressed on a study's admin screen."""

    step = forms.ChoiceField(choices=[(step, step) for step in ("open", "close", "stop", "resume")])


class RatingTargetForm(forms.Form):
    """The rater and the item to which a submitted rating form belongs."""

    def __init__(self, study: Study, items: QuerySet[Item], data: Mapping[str, Any]) -> None:
        super().__init__(data)
        self.fields["rater"] = forms.ModelChoiceField(study.raters.all(), to_field_name="key")
        self.fields["item"] = forms.ModelChoiceField(items)


class RatingForm(forms.Form):
    """A rater's scores and ranking of one item's videos.

    Scores have field names such as `A-fluency`. `place-1`, `place-2` and so on each hold a video's letter.
    """

    def __init__(self, letters: Sequence[str], data: Mapping[str, Any] | None = None) -> None:
        super().__init__(data)
        self.letters = letters
        for rank, letter in enumerate(letters, 1):
            self.fields[f"place-{rank}"] = forms.ChoiceField(choices=[(each, each) for each in letters])
            for scale in SCALES:
                self.fields[f"{letter}-{scale}"] = forms.TypedChoiceField(
                    choices=[(score, score) for score in SCORES], coerce=int
                )

    def clean(self) -> dict[str, Any]:
        """Report the first fault as the only non-field error, in words for raters with little English."""
        for letter in self.letters:
            if any(f"{letter}-{scale}" not in self.cleaned_data for scale in SCALES):
                raise forms.ValidationError(f"Give 3 scores to video {letter}.")
        ranked = {self.cleaned_data.get(f"place-{rank}") for rank in range(1, len(self.letters) + 1)}
        if ranked != set(self.letters):
            raise forms.ValidationError("Put the videos in order. Use each letter 1 time.")
        return self.cleaned_data
