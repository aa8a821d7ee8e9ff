"""The model admins of clips, sign types and regions."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import URLPattern, path
from django.utils.decorators import method_decorator
from unfold.decorators import action, display

from apps.accounts.submissions import submit_once
from apps.dictionary import previews
from apps.dictionary.admin import previews as admin_previews
from apps.dictionary.admin.base import ClipParentAdmin, DictionaryAdmin, SignerFilter
from apps.dictionary.admin.glosses import search_senses
from apps.dictionary.admin.relabelling import invalidate_annotations
from apps.dictionary.admin.sentences import SentenceAdmin
from apps.dictionary.clip_deletion import delete_clips
from apps.dictionary.importing.queueing import enqueue_import
from apps.dictionary.models import Clip, Recording, Region, Sentence, SignType
from apps.dictionary.models.clips import SHOWS_WRONG_SIGN
from apps.dictionary.preview_serving import STAFF_WAIT_POLICY, send_preview
from apps.jobs.task_names import TaskName
from sanketvaani.errors import InputError

TIME_FIELDS = ["start", "core_start", "core_end", "end"]

_OVERLAPS_WRONG_SIGN = "Overlaps a wrong sign"


@admin.register(SignType)
class SignTypeAdmin(DictionaryAdmin):
    list_display = ["name", "tag", "role"]


@admin.register(Region)
class RegionAdmin(DictionaryAdmin):
    list_display = ["name", "variants"]
    search_fields = ["name"]

    @admin.display(description="Clips")
    def variants(self, region: Region) -> str:
        return admin_previews.render_links(admin_previews.build_clips_link("region__id__exact", region.pk))


class IdFirstPaginator(Paginator):
    """Selects a page's ids first, so that Postgres sorts ids instead of fully joined rows."""

    def page(self, number: Any) -> Any:
        page: Any = super().page(number)
        ids = list(page.object_list.values_list("pk", flat=True))
        page.object_list = cast(QuerySet, self.object_list).filter(pk__in=ids)
        return page


class ClipAdmin(ClipParentAdmin):
    """The base admin of clips. The studio registers a subclass with actions and the rules for saving."""

    clip_lookup, deletion_alternative = "pk", "Retire a clip to keep it out of new video."
    list_display = ["picture", "label", "type", "signer", "variant", "length", "state", "is_public"]
    list_display_links = ["picture", "label"]
    list_filter = [
        *("status", "type", "extent", ("recording__signer", SignerFilter), "region", "face"),
        *("sentence__domain", "position", "preferred", "is_public"),
    ]
    ordering = ["sense__gloss__name", "sense__label", "id"]
    search_fields = ["sense__gloss__name"]
    search_help_text = "Gloss, word, sentence or file"
    autocomplete_fields = ["sense", "recording"]
    actions_list: Any = ["fetch_starter"]
    paginator = IdFirstPaginator

    def get_queryset(self, request: HttpRequest) -> QuerySet[Clip]:
        clips = admin_previews.select_display_fields(super().get_queryset(request)).select_related(
            "type", "region"
        )
        return clips.annotate(shows_wrong_sign=SHOWS_WRONG_SIGN)

    def get_search_results(self, request: HttpRequest, clips: QuerySet, term: str) -> tuple[QuerySet, bool]:
        if not (term := term.strip()):
            return clips, False
        sentences = Sentence.objects.filter(text__icontains=term)
        recordings = Recording.objects.filter(name__icontains=term)
        condition = Q(sense__in=search_senses(term)) | Q(sentence__in=sentences) | Q(recording__in=recordings)
        return clips.filter(condition), False

    def lookup_allowed(self, lookup: str, value: str, request: Any = None) -> bool:
        return lookup == "sense__gloss" or super().lookup_allowed(lookup, value, request)

    def get_fieldsets(self, request: HttpRequest, obj: Clip | None = None) -> Any:
        fields = ["video", "sense", "type", "state", "region", "face", "preferred", "is_public"]
        fieldsets = [
            (None, {"fields": fields if obj else [f for f in fields if f not in ("video", "state")]}),
            ("Seconds of the original", {"fields": ["recording", TIME_FIELDS[:2], TIME_FIELDS[2:]]}),
        ]
        if obj and obj.sentence_id:
            fieldsets.append(("In a sentence", {"fields": ["sentence", "editor", "position", "context"]}))
        return fieldsets

    def get_readonly_fields(self, request: HttpRequest, obj: Clip | None = None) -> list[str]:
        readonly = ["video", "state", "sentence", "editor", "position", "context"]
        if obj and obj.extent == Clip.Extent.SENTENCE:  # it is not a mark, so the editor does not show it
            return [*readonly, "recording", "sense", "type", "preferred", "is_public"]
        if obj and (obj.sentence_id or obj.recording.signer.withdrawn_at):
            return [*readonly, "recording", *TIME_FIELDS]
        # Another recording would hide the first signer's frames in this clip's videos from a withdrawal.
        return [*readonly, "recording"] if obj else readonly

    def delete_model(self, request: HttpRequest, obj: Clip) -> None:
        self.delete_queryset(request, Clip.objects.filter(pk=obj.pk))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Clip]) -> None:
        invalidate_annotations(queryset)
        delete_clips(queryset)

    def get_urls(self) -> list[URLPattern]:
        files = {
            "video": (previews.build_clip_video, "video/mp4"),
            "poster": (previews.build_clip_poster, "image/jpeg"),
        }
        view = self.admin_site.admin_view(self._serve_preview, cacheable=True)
        preview_urls = [
            path(
                f"<int:pk>/{name}",
                view,
                {"build_preview": build, "content_type": content_type},
                name=f"dictionary_clip_{name}",
            )
            for name, (build, content_type) in files.items()
        ]
        return preview_urls + super().get_urls()

    def _serve_preview(
        self, request: HttpRequest, pk: int, build_preview: Callable[[Clip], Path], content_type: str
    ) -> HttpResponseBase:
        """Respond with the clip's preview file, which `build_preview` creates."""
        if not self.has_view_permission(request):
            raise PermissionDenied
        clips = Clip.objects.select_related("recording__signer", "sentence", "type").defer("recording__track")
        clip = get_object_or_404(clips, pk=pk, recording__signer__withdrawn_at=None)
        try:
            return send_preview(request, clip, build_preview, content_type, STAFF_WAIT_POLICY)
        except InputError as error:
            raise Http404(str(error)) from error

    @admin.display(description="Clip")
    def picture(self, clip: Clip) -> str:
        return admin_previews.render_thumbnail(clip)

    @admin.display(description="Sense", ordering="sense__gloss__name")
    def label(self, clip: Clip) -> str:
        if clip.extent == Clip.Extent.SENTENCE:
            return f"Whole sentence: {str(clip.sentence or 'since moved')[:60]}"
        return f"{clip.sense or 'Unlabelled'}{', combined' if clip.extent == Clip.Extent.COMBINED else ''}"

    @admin.display(description="Preview")
    def video(self, clip: Clip) -> str:
        return admin_previews.render_player(clip)

    @admin.display(description="Times and neighbours")
    def editor(self, clip: Clip) -> str:
        sentence_admin = cast(SentenceAdmin, self.admin_site.get_model_admin(Sentence))
        return admin_previews.render_links(*sentence_admin.get_editor_links(clip.sentence_id or 0))

    @admin.display(ordering="recording__signer__name")
    def signer(self, clip: Clip) -> str:
        return str(clip.recording.signer)

    @admin.display(description="Take", ordering="preferred")
    def variant(self, clip: Clip) -> str:
        traits = ["★ Preferred" if clip.preferred else "", clip.region, clip.get_face_display()]
        return ", ".join(str(trait) for trait in traits if trait)

    @admin.display(description="Core")
    def length(self, clip: Clip) -> str:
        return f"{clip.core_end - clip.core_start:.1f} s"

    @display(
        description="Status",
        ordering="status",
        label={"Draft": "info", "In use": "success", "Retired": "warning"}
        | dict.fromkeys(["Wrong sign", _OVERLAPS_WRONG_SIGN], "danger"),
    )
    def state(self, clip: Any) -> str:
        if clip.shows_wrong_sign and clip.status != Clip.Status.WRONG:
            return _OVERLAPS_WRONG_SIGN
        return str(clip.get_status_display())

    @action(
        description="Fetch the starter dictionary", url_path="starter", permissions=["add"], icon="download"
    )
    @method_decorator(submit_once)
    def fetch_starter(self, request: Any) -> HttpResponse:
        """Ask for confirmation, and on POST enqueue the import of the starter dictionary."""
        if request.method == "POST":
            job = enqueue_import(TaskName.IMPORT_STARTER, "Fetch the starter dictionary", request.user)
            return redirect("admin:jobs_job_change", job.pk)
        context = self.admin_site.each_context(request) | {"title": "Fetch the starter dictionary"}
        return render(request, "admin/dictionary/starter.html", context | {"opts": self.opts})
