"""Forms for the public site. Views ignore an invalid field, so that a mistyped URL still shows a page."""

from django import forms

from apps.core.forms import RawTextField
from apps.pages.public.signs import INITIALS

_MAX_QUERY_LENGTH = 100
_MAX_PAGE_NUMBER = 10**9


class SearchForm(forms.Form):
    q = RawTextField()

    def clean_q(self) -> str:
        """Return the query with single spaces and no NUL characters, truncated."""
        return " ".join(self.cleaned_data["q"].replace("\0", "").split())[:_MAX_QUERY_LENGTH]


class DictionaryForm(SearchForm):
    letter = RawTextField()
    page = forms.IntegerField(required=False)

    def clean_letter(self) -> str:
        """Return one of INITIALS, or "" for all."""
        letter: str = self.cleaned_data["letter"].upper()
        return letter if letter in INITIALS else ""

    def clean_page(self) -> int:
        page_number: int | None = self.cleaned_data["page"]
        return 1 if page_number is None else min(page_number, _MAX_PAGE_NUMBER)


class OEmbedForm(forms.Form):
    url = RawTextField()
    format = RawTextField()
    maxwidth = forms.IntegerField(required=False, min_value=1)
    maxheight = forms.IntegerField(required=False, min_value=1)

    def clean_format(self) -> str:
        return self.cleaned_data["format"] if "format" in self.data else "json"


class ReportForm(forms.Form):
    """A viewer's report. `report_sign` checks the text fields against the video that is public now."""

    line = RawTextField()
    gloss = RawTextField()
    message = RawTextField()
    submission_id = forms.UUIDField(required=False)
