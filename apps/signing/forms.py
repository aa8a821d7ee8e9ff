"""Forms for signing a typed text and for training a join model."""

from django import forms
from django.db.models import Count
from unfold.widgets import UnfoldAdminSelectWidget

from apps.signing.training.joins import get_signers_in_use
from apps.signing.typed import MAX_CHARACTERS
from sanketvaani.engine.language.segmentation.validation import check_text
from sanketvaani.errors import InputError


class TextForm(forms.Form):
    text = forms.CharField(
        label="English text",
        required=False,  # check_text has the clearer message
        help_text=f"Up to {MAX_CHARACTERS:,} characters. Short, plain sentences sign best.",
        widget=forms.Textarea({"rows": 4}),
    )

    def clean_text(self) -> str:
        text = self.cleaned_data["text"].replace("\r\n", "\n")
        try:
            check_text(text, MAX_CHARACTERS)
        except InputError as error:
            raise forms.ValidationError(str(error)) from error
        return text


class TrainingForm(forms.Form):
    """Selects the signer on whose footage a join model is trained."""

    # Importing a single file creates an unnamed signer, who has too few recordings to train on.
    _trainable = get_signers_in_use().alias(files=Count("recordings")).exclude(name="", files__lt=2)
    signer = forms.ModelChoiceField(_trainable, empty_label=None, widget=UnfoldAdminSelectWidget)
