"""The confirmation form of the withdrawal screen."""

from typing import Any

from django import forms

from apps.dictionary.models import Signer


class WithdrawalForm(forms.Form):
    """Confirms a withdrawal or an erasure by the signer's name."""

    name = forms.CharField()
    step = forms.CharField(required=False)  # "withdraw" if the signer had not withdrawn when it was shown

    def __init__(self, signer: Signer, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.signer = signer

    def clean_name(self) -> str:
        name = self.cleaned_data["name"]
        if name.lower() != str(self.signer).lower():
            raise forms.ValidationError(f"The name “{name}” is not this signer's.")
        return name
