"""Forms for the page editor, the import and revision screens, notices and allowed hosts."""

from typing import Any
from uuid import uuid4

from django import forms
from django.utils.http import url_has_allowed_host_and_scheme

from apps.core.forms import IdField, RawTextField, validate_form
from apps.dictionary.models import Region, Signer
from apps.pages.actions.edit_page import Resolution
from apps.pages.actions.save_draft import Content, SaveOptions
from apps.pages.merging import SETTING_LABELS, SettingEdit, serialize_setting
from apps.pages.models import Page, Section
from sanketvaani.engine.documents.fetching import parse_host
from sanketvaani.engine.documents.runs import MAX_REASON_LENGTH, clean_text
from sanketvaani.engine.documents.uncertainty import Flag
from sanketvaani.errors import InputError


class SettingsForm(forms.Form):
    """A page's settings, with the revision that the edit is based on."""

    # With the hidden initial values, a save does not undo a signer that was chosen in the meantime.
    section = forms.ModelChoiceField(Section.objects.all(), empty_label=None, show_hidden_initial=True)
    slug = forms.SlugField(label="Address", max_length=100, show_hidden_initial=True)
    signer = forms.ModelChoiceField(Signer.objects.all(), required=False, show_hidden_initial=True)
    region = forms.ModelChoiceField(
        Region.objects.all(), required=False, empty_label="No preference", show_hidden_initial=True
    )
    base = IdField(widget=forms.HiddenInput)
    creation_key = forms.UUIDField(
        required=False, initial=uuid4, widget=forms.HiddenInput(attrs={"autocomplete": "off"})
    )

    def __init__(self, page: Page | None, data: Any = None) -> None:
        initial = {name: page.serializable_value(name) for name in SETTING_LABELS if page}
        super().__init__(data, initial=initial | {"base": page and page.draft_id}, label_suffix="")
        self.fields["slug"].required = self.fields["base"].required = page is not None
        signers = Signer.objects.filter_selectable([page.signer_id] if page else [])
        self.fields["signer"].widget.choices = [("", "Automatic"), *((s.pk, str(s)) for s in signers)]

    def get_setting_edits(self) -> dict[str, SettingEdit]:
        """Return the settings that the editor changed, each with the value that the form opened with."""
        return {
            name: SettingEdit(
                self.data.get(self[name].html_initial_name, serialize_setting(self.initial[name])),
                self.cleaned_data[name],
            )
            for name in self.changed_data
            if name in SETTING_LABELS
        }


class ContentForm(forms.Form):
    title = forms.CharField(required=False)
    summary = forms.CharField(required=False)
    body = forms.JSONField(required=False)
    cover = IdField(required=False)
    signed_parts = forms.JSONField(required=False)
    wordings = forms.JSONField(required=False)

    def get_content(self) -> Content:
        """Return the submitted content, or raise InputError if a field is malformed."""
        data = validate_form(self)
        parts, wordings = data["signed_parts"], data["wordings"] or {}
        if not (
            isinstance(parts, list | None)
            and isinstance(wordings, dict)
            and all(isinstance(text, str) for text in [*(parts or []), *wordings.values()])
        ):
            raise InputError("The signed parts and plainer wordings must be text.")
        cleaned_wordings = {own: clean_text(wording) for own, wording in wordings.items()}
        title, summary = clean_text(data["title"]), clean_text(data["summary"])
        return Content(title, summary, data["body"] or [], data["cover"], parts, cleaned_wordings)


class SaveOptionsForm(forms.Form):
    confirmed_flags = forms.JSONField(required=False)  # a list of [text, reason]
    keep_scheduled = forms.BooleanField(required=False)
    then = RawTextField()  # "signing" to open the signing screen after the save

    def get_next_url_name(self) -> str:
        """Return the name of the URL to open after the save."""
        return "pages:signing" if validate_form(self)["then"] == "signing" else "admin:pages_page_change"

    def get_options(self) -> SaveOptions:
        """Return the submitted options, or raise InputError if `confirmed_flags` is malformed."""
        data = validate_form(self)
        pairs = data["confirmed_flags"] or []
        if not isinstance(pairs, list) or not all(
            isinstance(pair, list) and list(map(type, pair)) == [str, str] for pair in pairs
        ):
            raise InputError("“confirmed_flags” must be a list of [text, reason] pairs.")
        flags = [Flag(clean_text(text), clean_text(reason)[:MAX_REASON_LENGTH]) for text, reason in pairs]
        return SaveOptions(flags, data["keep_scheduled"])


class ResolutionForm(forms.Form):
    conflicts = forms.CharField(required=False)  # the digests of those shown, separated by spaces
    keep = forms.ChoiceField(choices=[("mine", "mine"), ("theirs", "theirs")], required=False)

    def get_resolution(self) -> Resolution:
        """Return the editor's decision. Without `keep`, it covers no conflict."""
        data = validate_form(self)
        return Resolution(set(data["conflicts"].split()) if data["keep"] else (), data["keep"] == "theirs")


class RestoreForm(ResolutionForm):
    base = IdField()


class RevisionComparisonForm(forms.Form):
    revision = forms.IntegerField(required=False, min_value=0)
    against = forms.IntegerField(required=False, min_value=0)


class UploadForm(forms.Form):
    # A missing or empty file is refused by the action, after its permission check.
    file = forms.FileField(required=False, allow_empty_file=True)


class SourceForm(UploadForm):
    """A document to read into the editor: `file`, or else `url`."""

    url = RawTextField()
    pages = RawTextField()  # page ranges of a PDF


class ImportForm(forms.Form):
    section = forms.ModelChoiceField(Section.objects.all(), empty_label=None)
    pages = forms.CharField(label="Pages of each PDF", required=False, max_length=200)
    file = forms.FileField()


class DismissNoticeForm(forms.Form):
    notice = IdField()
    next = RawTextField()

    def clean_next(self) -> str:
        path: str = self.cleaned_data["next"]
        if not (path.startswith("/") and url_has_allowed_host_and_scheme(path, allowed_hosts=None)):
            raise forms.ValidationError("The value must be a path on this site.")
        return path


class AllowedHostForm(forms.ModelForm):
    def clean_name(self) -> str:
        """Return the host, with its port if any, of a host name or a URL."""
        name = self.cleaned_data["name"]
        if "*" in name:
            raise forms.ValidationError("Name each host in full: there are no wildcards.")
        try:
            return parse_host(name if "://" in name else f"https://{name}")
        except InputError as error:
            raise forms.ValidationError(str(error)) from error
