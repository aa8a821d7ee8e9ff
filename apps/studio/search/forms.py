"""Request data of the search screen."""

from django import forms

from apps.core.forms import OptionalTextField

_NO_VIDEO = "Choose a video of one sign."


class TextSearchForm(forms.Form):
    q = OptionalTextField(strip=True)


class VideoSearchForm(forms.Form):
    video = forms.FileField(error_messages=dict.fromkeys(["required", "empty", "invalid"], _NO_VIDEO))
