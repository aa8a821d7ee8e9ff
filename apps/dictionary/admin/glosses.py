"""The model admins of glosses and senses."""

import re
from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Prefetch, Q, QuerySet
from django.http import HttpRequest
from django.utils.html import format_html
from unfold.admin import TabularInline

from apps.dictionary.admin import previews
from apps.dictionary.admin.base import DictionaryAdmin
from apps.dictionary.admin.relabelling import invalidate_annotations
from apps.dictionary.annotation_status import filter_senses_without_example
from apps.dictionary.models import Clip, EnglishWord, Gloss, Sense, SenseExample
from apps.jobs.queue import enqueue_job
from apps.jobs.task_names import TaskName
from sanketvaani.engine.formats.entries import normalize_gloss

_MAX_THUMBNAILS = 4
_ISLRTC_ID = re.compile(r"(?:\S*(?:[?&]v=|youtu\.be/))?([\w-]{11})(?:[?&]\S*)?", re.ASCII)


def search_senses(term: str) -> QuerySet[Sense]:
    """Return the senses whose gloss, label, English words or ISLRTC id match `term`."""
    key = normalize_gloss(term) or term
    word_senses = EnglishWord.objects.filter(text__contains=key).values("sense")
    condition = (
        Q(gloss__name__contains=key) | Q(label__icontains=term) | Q(islrtc_id=term) | Q(pk__in=word_senses)
    )
    return Sense.objects.filter(condition)


def _prefetch_first_clips(lookup: str) -> Prefetch:
    """Return a prefetch of each sense's first clips, preferred ones first, into its `shown` attribute."""
    clips = previews.select_display_fields(Clip.objects.order_by("-preferred", "id"))
    return Prefetch(lookup, clips[:_MAX_THUMBNAILS], to_attr="shown")


class SenseForm(forms.ModelForm):
    def clean_islrtc_id(self) -> str:
        """Return the YouTube video id from the id or URL that was entered."""
        if not (value := self.cleaned_data["islrtc_id"]):
            return ""
        if not (match := _ISLRTC_ID.fullmatch(value)):
            raise forms.ValidationError("Give the 11-character id of ISLRTC’s YouTube video, or its link.")
        return match[1]

    def save(self, commit: bool = True) -> Sense:
        if self.instance.pk and "label" in self.changed_data:
            invalidate_annotations(self.instance.clips.all())
        return super().save(commit)


class SenseInline(TabularInline):
    model = Sense
    form = SenseForm
    extra = 0
    show_change_link = True


class WordInline(TabularInline):
    model = EnglishWord
    extra = 0


class ExampleInline(TabularInline):
    model = SenseExample
    extra = 0
    readonly_fields = ["reading"]

    @admin.display(description="The word in it")
    def reading(self, example: SenseExample) -> str:
        if not example.model:
            return "Not read yet"
        if example.start is None:
            return format_html("<strong>{}</strong>", "Not found, so this example is not used")
        return example.text[example.start : example.end]


class ExampleFilter(admin.SimpleListFilter):
    title, parameter_name = "work left", "todo"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("example", "Needs an example")]

    def queryset(self, request: HttpRequest, senses: QuerySet[Sense]) -> QuerySet[Sense]:
        return filter_senses_without_example(senses) if self.value() else senses


@admin.register(Gloss)
class GlossAdmin(DictionaryAdmin):
    list_display = ["name", "sense_labels", "thumbnails"]
    search_fields = ["name", "senses__words__text"]
    inlines = [SenseInline]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Gloss]:
        return super().get_queryset(request).prefetch_related(_prefetch_first_clips("senses__clips"))

    def get_fields(self, request: HttpRequest, obj: Gloss | None = None) -> Any:
        return self.get_readonly_fields(request, obj) or ["name"]

    def get_readonly_fields(self, request: HttpRequest, obj: Gloss | None = None) -> list[str]:
        return ["name", "links", "thumbnails"] if obj else []

    def get_links(self, gloss: Gloss) -> list[previews.Link]:
        """Return the links on the gloss's form. The studio's subclass adds its own."""
        return [previews.build_clips_link("sense__gloss", gloss.pk)]

    @admin.display(description="Links")
    def links(self, gloss: Gloss) -> str:
        return previews.render_links(*self.get_links(gloss))

    @admin.display(description="Senses")
    def sense_labels(self, gloss: Gloss) -> str:
        return ", ".join(sense.label for sense in gloss.senses.all() if sense.label)

    @admin.display(description="Clips")
    def thumbnails(self, gloss: Any) -> str:
        return previews.render_gallery(
            [clip for sense in gloss.senses.all() for clip in sense.shown][: 2 * _MAX_THUMBNAILS]
        )


@admin.register(Sense)
class SenseAdmin(DictionaryAdmin):
    form = SenseForm
    list_display = ["__str__", "part_of_speech", "other_words", "example", "islrtc", "thumbnails"]
    list_filter = [ExampleFilter, "part_of_speech", ("islrtc_id", admin.EmptyFieldListFilter)]
    search_fields = ["gloss__name"]
    autocomplete_fields = ["gloss"]
    inlines = [WordInline, ExampleInline]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Sense]:
        examples = Prefetch("examples", SenseExample.objects.defer("vector").order_by("id"))
        senses = super().get_queryset(request).select_related("gloss")
        return senses.prefetch_related("words", examples, _prefetch_first_clips("clips"))

    def get_search_results(self, request: HttpRequest, senses: QuerySet, term: str) -> tuple[QuerySet, bool]:
        return senses.filter(pk__in=search_senses(term.strip())) if term.strip() else senses, False

    def get_fields(self, request: HttpRequest, obj: Sense | None = None) -> Any:
        return ["gloss", "label", "part_of_speech", "islrtc_id", *(["thumbnails", "links"] if obj else [])]

    def get_readonly_fields(self, request: HttpRequest, obj: Sense | None = None) -> list[str]:
        """Make `gloss` read-only: only a merge may change it, as a merge keeps the old name as a word."""
        return ["gloss", "thumbnails", "links"] if obj else []

    def save_related(self, request: Any, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        # A new word can change where the word is found, just as a new text does.
        if form.instance.examples.update(model="", vector=None):
            title = f"Read the examples of {form.instance}"
            enqueue_job(TaskName.EMBED_EXAMPLES, title=title, cluster="interactive", user=request.user)

    @admin.display(description="English words")
    def other_words(self, sense: Sense) -> str:
        return ", ".join(word.text.lower() for word in sense.words.all())

    def example(self, sense: Sense) -> str:
        return next((example.text for example in sense.examples.all()), "")

    @admin.display(description="ISLRTC id", ordering="islrtc_id")
    def islrtc(self, sense: Sense) -> str:
        url = f"https://www.youtube.com/watch?v={sense.islrtc_id}"
        return previews.render_links((url, sense.islrtc_id)) if sense.islrtc_id else ""

    @admin.display(description="Links")
    def links(self, sense: Sense) -> str:
        return previews.render_links(previews.build_clips_link("sense", sense.pk))

    @admin.display(description="Clips")
    def thumbnails(self, sense: Any) -> str:
        return previews.render_gallery(sense.shown)
