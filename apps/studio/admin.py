"""The Clips admin, with the bulk curation actions and the recall endpoint."""

from collections.abc import Callable
from typing import Any

from django.contrib import admin, messages
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.urls import URLPattern, path
from django.views.decorators.http import require_POST

from apps.consent.actions.recall_clip import recall_clip
from apps.dictionary.admin.clips import ClipAdmin
from apps.dictionary.models import Clip
from apps.dictionary.models.clips import SHOWS_WRONG_SIGN, build_recall_condition
from apps.signing.models import Approval
from apps.studio import dictionary_admin  # noqa: F401  (registers its model admins)
from apps.studio.curation import takes
from apps.studio.curation.save_clip import save_clip
from sanketvaani.errors import InputError


def _build_bulk_action(
    name: str,
    update_clips: Callable[[User, QuerySet[Clip]], int],
    title: str,
    result_label: str,
    skip_reason: str,
) -> Any:
    """Return an admin action that calls `update_clips` and reports how many clips it changed.

    `skip_reason` is shown if some selected clips were not changed.
    """

    @admin.action(description=title, permissions=["change"])
    def run_action(model_admin: ClipAdmin, request: Any, clips: QuerySet[Clip]) -> None:
        selected_count = clips.count()
        has_withdrawn_signer = clips.filter(recording__signer__withdrawn_at__isnull=False).exists()
        overlaps_recall = clips.filter(SHOWS_WRONG_SIGN).exclude(status=Clip.Status.WRONG).exists()
        try:
            changed_count = update_clips(request.user, clips)
        except InputError as error:
            messages.error(request, str(error))
            return
        if changed_count == selected_count:
            messages.success(request, f"{result_label}: {changed_count:,}.")
        else:
            note = " A withdrawn signer’s clips cannot be used." if has_withdrawn_signer else ""
            if overlaps_recall:
                note += " A clip that shares frames with a wrong sign cannot be used."
            messages.warning(
                request, f"{result_label}: {changed_count:,} of {selected_count:,}. {skip_reason}{note}"
            )

    run_action.__name__ = name  # the value that the changelist form posts
    return run_action


@admin.register(Clip)
class StudioClipAdmin(ClipAdmin):
    actions = [
        _build_bulk_action(
            "approve",
            takes.approve_clips,
            "Approve selected drafts",
            "Approved",
            "Only drafts with a sense can be.",
        ),
        _build_bulk_action(
            "prefer",
            takes.prefer_clips,
            "Prefer selected takes",
            "Preferred",
            "The others already are, or have no sense.",
        ),
        _build_bulk_action(
            "retire",
            takes.retire_clips,
            "Retire selected clips",
            "Retired",
            "The others were out of use already.",
        ),
        _build_bulk_action(
            "restore",
            takes.restore_clips,
            "Put selected clips back in use",
            "Put back in use",
            "Only wrong clips, and retired ones with a sense, can be.",
        ),
        _build_bulk_action(
            "make_public",
            takes.make_public,
            "Show selected clips in the public dictionary",
            "Made public",
            "The others already are, or have no sense.",
        ),
        _build_bulk_action(
            "make_private",
            takes.make_private,
            "Take selected clips out of the public dictionary",
            "Made private",
            "The others already were.",
        ),
        "mark_wrong",
    ]

    def save_model(self, request: Any, obj: Any, form: Any, change: bool) -> None:
        save_clip(request.user, obj, form.changed_data)

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(require_POST(self._recall_clip_view))
        return [path("<int:pk>/recall", view, name="dictionary_clip_recall"), *super().get_urls()]

    def has_review_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("pages.review_page")

    @admin.action(description="Mark selected clips as wrong signs", permissions=["review"])
    def mark_wrong(self, request: Any, clips: QuerySet[Clip]) -> HttpResponse | None:
        """Show what a recall of `clips` affects, and recall them once the form is confirmed."""
        if "sure" not in request.POST:
            affected = Clip.objects.filter(build_recall_condition(Clip.objects.filter(pk__in=clips)))
            approved = Approval.objects.filter_active().filter(video__clips__in=affected).distinct().count()
            context = {
                "title": "Mark as wrong signs",
                "opts": self.opts,
                "clips": clips,
                "overlapping": affected.exclude(pk__in=clips),
                "approved": approved,
            }
            return render(
                request, "admin/studio/recall.html", self.admin_site.each_context(request) | context
            )
        pages = {str(page) for clip in clips for page in recall_clip(request.user, clip)}
        self.message_user(
            request, f"Marked as wrong. Pages to review again: {'; '.join(sorted(pages)) or 'none'}."
        )
        return None

    def _recall_clip_view(self, request: Any, pk: int) -> JsonResponse:
        """Recall clip `pk`, and return the number of pages that need review again as JSON."""
        return JsonResponse({"pages": len(recall_clip(request.user, get_object_or_404(Clip, pk=pk)))})
