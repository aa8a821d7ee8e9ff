"""Forms for uploading a lesson, replacing its subtitles and exporting it."""

from django import forms
from unfold.widgets import (
    UnfoldAdminFileFieldWidget,
    UnfoldAdminSelectWidget,
    UnfoldAdminTextInputWidget,
)

from apps.lessons.models import Lesson
from apps.lessons.uploading import MAX_GIGABYTES
from apps.pages.models import Section
from sanketvaani.engine.lesson_video import MAX_SECONDS


class SubtitlesForm(forms.Form):
    subtitles = forms.FileField(
        help_text="In English, as SubRip (.srt) or WebVTT (.vtt).",
        widget=UnfoldAdminFileFieldWidget({"accept": ".srt,.vtt"}),
    )


class UploadForm(SubtitlesForm):
    field_order = ["title", "section", "video"]

    title = forms.CharField(max_length=200, widget=UnfoldAdminTextInputWidget)
    section = forms.ModelChoiceField(
        Section.objects.all(),
        help_text="The subtitles become a page here, which stays unpublished.",
        widget=UnfoldAdminSelectWidget,
    )
    video = forms.FileField(
        help_text=f"Up to {MAX_SECONDS // 60} minutes and {MAX_GIGABYTES} GB.",
        widget=UnfoldAdminFileFieldWidget,
    )


class ExportForm(forms.Form):
    corner = forms.ChoiceField(label="Signer's corner", choices=Lesson.Corner, widget=UnfoldAdminSelectWidget)
    size = forms.TypedChoiceField(
        label="Signer's size", choices=Lesson.Size, coerce=int, widget=UnfoldAdminSelectWidget
    )
