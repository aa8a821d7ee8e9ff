"""The model admin of recorded sentences."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.text import Truncator
from unfold.decorators import display

from apps.dictionary.admin import previews
from apps.dictionary.admin.base import ClipParentAdmin, SignerFilter
from apps.dictionary.annotation_status import (
    AnnotationStatus,
    annotate_progress,
    filter_unfinished_sentences,
    filter_usable_sentences,
)
from apps.dictionary.marks import reassign_marks
from apps.dictionary.models import Sentence
from apps.dictionary.recordings import require_not_withdrawn, set_sentence_range


class WorkFilter(admin.SimpleListFilter):
    title, parameter_name = "work left", "todo"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("annotate", "To annotate"), ("doubt", "In doubt")]

    def queryset(self, request: HttpRequest, sentences: QuerySet[Sentence]) -> QuerySet[Sentence]:
        querysets = {
            "annotate": filter_unfinished_sentences(sentences),
            "doubt": filter_usable_sentences(sentences).exclude(doubt=""),
        }
        return querysets.get(self.value() or "", sentences)


@admin.register(Sentence)
class SentenceAdmin(ClipParentAdmin):
    clip_lookup, deletion_alternative = (
        "sentence",
        "Mark a sentence as dropped to keep it and its clips out of new video.",
    )
    list_display = ["wording", "domain", "signer", "length", "annotation", "state", "editor"]
    list_filter = [WorkFilter, "domain", "dropped", ("recording__signer", SignerFilter)]
    search_fields = ["text", "recording__name"]
    autocomplete_fields = ["recording"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Sentence]:
        sentences = super().get_queryset(request).select_related("recording__signer")
        return annotate_progress(sentences.defer("recording__track", "recording__script"))

    def get_fields(self, request: HttpRequest, obj: Sentence | None = None) -> Any:
        fields = ["recording", "text", "domain", ("start", "end"), "dropped", "doubt"]
        return ["editor", "annotation", *fields] if obj else fields

    def get_readonly_fields(self, request: HttpRequest, obj: Sentence | None = None) -> list[str]:
        return ["editor", "annotation", "recording"] if obj else []

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        if change and not {"start", "end"} & set(form.changed_data):
            obj.save(update_fields=form.changed_data)
            return
        require_not_withdrawn(obj.recording.signer)
        start, end = obj.start, obj.end
        if change:  # a move is detected by comparing with the stored times
            obj.refresh_from_db(
                fields=["start", "end", "version"], from_queryset=Sentence.objects.select_for_update()
            )
        set_sentence_range(obj, start, end)
        reassign_marks(obj.recording)

    def get_editor_links(self, sentence_id: int) -> list[previews.Link]:
        """Return the links to annotation editors. The studio's subclass supplies them."""
        return []

    @admin.display(description="Sentence", ordering="text")
    def wording(self, sentence: Sentence) -> str:
        return Truncator(str(sentence)).chars(120)

    @admin.display(ordering="recording__signer__name")
    def signer(self, sentence: Sentence) -> str:
        return str(sentence.recording.signer)

    def length(self, sentence: Sentence) -> str:
        return f"{sentence.end - sentence.start:.1f} s"

    @display(
        description="Annotation",
        ordering="progress",
        label={AnnotationStatus.PARTLY.label: "info", AnnotationStatus.FULLY.label: "success"},
    )
    def annotation(self, sentence: Any) -> str:
        return AnnotationStatus(sentence.progress).label

    @admin.display(description="Not used because")
    def state(self, sentence: Sentence) -> str:
        return "It is dropped." if sentence.dropped else Truncator(sentence.doubt).chars(80)

    @admin.display(description="Links")
    def editor(self, sentence: Sentence) -> str:
        if sentence.recording.signer.withdrawn_at:
            return "The signer has withdrawn."
        return previews.render_links(
            *self.get_editor_links(sentence.pk), previews.build_clips_link("sentence", sentence.pk)
        )
