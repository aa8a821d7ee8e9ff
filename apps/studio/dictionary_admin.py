"""Adds links to the studio's screens, and its merge actions, to the dictionary's model admins."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from apps.dictionary.admin.glosses import GlossAdmin, SenseAdmin
from apps.dictionary.admin.previews import Link
from apps.dictionary.admin.recordings import RecordingAdmin
from apps.dictionary.admin.sentences import SentenceAdmin
from apps.dictionary.models import Gloss, Recording, Sense, Sentence

_MAX_MERGE_IDS = 100  # more than a merge accepts, so that its screen can report too large a selection

admin.site.unregister([Gloss, Recording, Sense, Sentence])


def _redirect_to_merge(url_name: str, selection: QuerySet) -> HttpResponse:
    ids = list(selection.values_list("pk", flat=True)[:_MAX_MERGE_IDS])
    return redirect(reverse(url_name, query={"id": ids}))


@admin.register(Gloss)
class StudioGlossAdmin(GlossAdmin):
    actions = ["merge"]

    def get_links(self, gloss: Gloss) -> list[Link]:
        return [(reverse("curating:rename", args=[gloss.pk]), "Rename"), *super().get_links(gloss)]

    @admin.action(description="Merge selected glosses", permissions=["delete"])
    def merge(self, request: HttpRequest, glosses: QuerySet[Gloss]) -> HttpResponse:
        return _redirect_to_merge("curating:merge_glosses", glosses)


@admin.register(Sense)
class StudioSenseAdmin(SenseAdmin):
    actions = ["merge"]

    @admin.action(description="Merge selected senses", permissions=["delete"])
    def merge(self, request: HttpRequest, senses: QuerySet[Sense]) -> HttpResponse:
        return _redirect_to_merge("curating:merge_senses", senses)


@admin.register(Recording)
class StudioRecordingAdmin(RecordingAdmin):
    list_before_template: Any = "studio/recording_links.html"

    def get_links(self, recording: Recording) -> list[Link]:
        return [
            (reverse("recording:sentences", args=[recording.pk]), "Sentences"),
            *super().get_links(recording),
            (reverse("exchange:import", query={"recording": recording.pk}), "Import"),
            (reverse("exchange:export", query={"recording": recording.pk}), "Export"),
        ]


@admin.register(Sentence)
class StudioSentenceAdmin(SentenceAdmin):
    def get_editor_links(self, sentence_id: int) -> list[Link]:
        return [(reverse("annotating:editor", args=[sentence_id]), "Annotate")]
