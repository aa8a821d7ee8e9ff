"""The screen that takes a page from draft to public: estimate, request, review and publish."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db.models import Exists, OuterRef, Q
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from apps.accounts.submissions import submit_once
from apps.core.admin_views import admin_permission_required, render_admin_screen
from apps.core.forms import get_valid_fields
from apps.jobs.cluster_heartbeats import get_live_clusters
from apps.jobs.models import ACTIVE_STATES
from apps.pages.actions import publish, request_signing
from apps.pages.admin_views.forms import StepForm
from apps.pages.models import Page, Report, Request
from apps.pages.review_status import (
    Stage,
    count_gaps,
    count_stages,
    get_current_keys,
    get_lines_without_gpu_version,
    get_revision_lines,
    get_usable_videos,
    get_video_signers,
)
from apps.pages.uncertain_lines import get_uncertain_passages
from sanketvaani.errors import InputError


@admin_permission_required("pages.view_page")
@submit_once
def show_signing_screen(request: Any, pk: int) -> HttpResponse:
    """Show the signing status of page `pk`, and queue an estimate if needed. POST performs a step."""
    page = get_object_or_404(Page.objects.select_related("draft", "live", "signer"), pk=pk)
    draft = page.draft
    assert draft
    requests = Request.objects.filter(revision__page=page).select_related("job")
    latest = requests.filter(gpu=False).first()
    gpu = requests.filter(Q(revision=draft) | Q(job__state__in=ACTIVE_STATES), gpu=True).first()
    if request.method == "POST":
        fields = get_valid_fields(StepForm(request.POST))
        # A step must apply to the revision that the user saw.
        if fields["revision"] != draft.pk:
            messages.error(
                request, "The page has been edited since you opened this screen. Nothing was done."
            )
        else:
            try:
                _build_step_handlers(request.user, page, latest, gpu).get(
                    fields["step"], _reject_unknown_step
                )()
            except InputError as error:
                messages.error(request, str(error))
        return redirect("pages:signing", pk)

    stages = count_stages(draft)
    is_rendering = latest and latest.job and latest.job.is_active
    videos = get_revision_lines(draft).values("video")
    needs_video = (
        get_revision_lines(draft)
        .filter(~Exists(get_usable_videos(page).filter(pk=OuterRef("video"))))
        .exists()
    )
    estimate_job = (
        request_signing.request_estimate(request.user, draft) if needs_video and not is_rendering else None
    )
    draft.refresh_from_db(fields=["estimate"])
    entries = LogEntry.objects.filter(content_type=ContentType.objects.get_for_model(Page), object_id=str(pk))
    return render_admin_screen(
        request,
        "pages/signing.html",
        f"Signed version: {page}",
        page=page,
        latest=latest if latest and (is_rendering or latest.revision_id == draft.pk) else None,
        is_rendering=is_rendering,
        needs_video=needs_video,
        estimate_job=estimate_job,
        gpu=gpu,
        has_gpu_worker="gpu" in get_live_clusters(),
        cpu_video_count=get_lines_without_gpu_version(draft).count(),
        total=stages.total(),
        in_review=stages[Stage.IN_REVIEW],
        approved=stages[Stage.APPROVED],
        gaps=count_gaps(draft),
        signers_without_permission=get_video_signers(videos).filter_lacking_permission(),
        uncertain=get_uncertain_passages(draft),
        report_count=Report.objects.filter(
            line__page=page, line__key__in=get_current_keys(page), closed_at=None
        ).count(),
        audit_entries=entries.select_related("user")[:12],
    )


def _build_step_handlers(
    user: Any, page: Page, latest: Request | None, gpu: Request | None
) -> dict[str, Callable[[], object]]:
    """Map each button's `step` value to its action. `latest` and `gpu` are the page's newest requests."""
    draft = page.draft
    assert draft
    return {
        "request": lambda: request_signing.request_signing(user, page),
        "allow-spelling": lambda: request_signing.allow_spelling(user, page),
        "cancel": lambda: latest and request_signing.cancel_request(user, latest),
        "retry": lambda: latest and request_signing.retry_request(user, latest),
        "request-gpu": lambda: request_signing.request_gpu_version(user, page),
        "cancel-gpu": lambda: gpu and request_signing.cancel_request(user, gpu),
        "publish": lambda: publish.publish_revision(user, draft),
        "publish-when-approved": lambda: publish.publish_when_approved(user, draft),
        "unpublish": lambda: publish.unpublish_page(user, page),
    }


def _reject_unknown_step() -> None:
    raise Http404
