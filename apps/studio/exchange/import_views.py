"""The screens for importing annotations and sign lists."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse

from apps.accounts.submissions import submit_once
from apps.core.admin_views import admin_permission_required, render_admin_screen
from apps.core.audit import record_action
from apps.core.forms import validate_form
from apps.core.permissions import require_permission
from apps.jobs.queue import enqueue_job
from apps.jobs.task_names import TaskName
from apps.studio.exchange import sign_uploads
from apps.studio.exchange.forms import (
    TIER_USES,
    ImportConfirmationForm,
    PreviewQueryForm,
    RecordingQueryForm,
    SignUploadForm,
    TierMappingForm,
)
from apps.studio.exchange.importing import build_preview, resolve_tier_uses
from apps.studio.exchange.recording_matching import (
    MAX_RECORDING_CHOICES,
    get_available_recordings,
    get_recording_choices,
)
from apps.studio.exchange.uploads import fetch_annotation_file, store_upload
from sanketvaani.engine.formats.annotation_files import read_annotation_file
from sanketvaani.engine.formats.text_file import MAX_BYTES
from sanketvaani.errors import InputError


@admin_permission_required("dictionary.add_clip")
@submit_once
def show_import_screen(request: Any) -> HttpResponse:
    """Show the import forms, or accept a posted annotation file or sign list."""
    error = ""
    if request.method == "POST":
        try:
            return (
                _handle_sign_upload(request)
                if "signer" in request.POST
                else _handle_annotation_upload(request)
            )
        except InputError as input_error:
            error = str(input_error)
    return render_admin_screen(request, "studio/exchange/import.html", "Import", error=error)


def _handle_annotation_upload(request: Any) -> HttpResponse:
    """Store and parse the uploaded annotation file, and redirect to its preview."""
    token = store_upload(request.FILES.getlist("files"), MAX_BYTES)
    read_annotation_file(fetch_annotation_file(token))
    recording_id = validate_form(RecordingQueryForm(request.GET))["recording"]
    return redirect(reverse("exchange:preview", query={"upload": token, "recording": recording_id or ""}))


def _handle_sign_upload(request: Any) -> HttpResponse:
    """Store the uploaded signs, queue their import, and redirect to the job."""
    require_permission(request.user, "dictionary.add_recording")
    job = enqueue_job(
        TaskName.IMPORT_UPLOADED_SIGNS,
        title="Import signs",
        user=request.user,
        upload=store_upload(request.FILES.getlist("files"), sign_uploads.MAX_BYTES),
        signer=validate_form(SignUploadForm(request.POST))["signer"],
    )
    record_action(request.user, job, "Uploaded signs to import.", action="sign_list.upload")
    return redirect("exchange:job", job.pk)


@admin_permission_required("dictionary.change_clip")
@submit_once
def show_preview(request: Any) -> HttpResponse:
    """Preview the import of an uploaded annotation file, or queue it on POST.

    The options are in the query string, so the POST carries exactly the options that were previewed.
    """
    query = validate_form(PreviewQueryForm(request.GET))
    token, video, pk, prefer_file = query["upload"], query["video"], query["recording"], query["prefer_file"]
    try:
        path = fetch_annotation_file(token)
        file = read_annotation_file(path)
    except InputError as input_error:
        return render_admin_screen(request, "studio/exchange/import.html", "Import", error=str(input_error))
    recording = None if pk is None else get_object_or_404(get_available_recordings(), pk=pk)
    tiers, import_preview, error = file.merge_tiers(), None, ""
    tier_mapping = TierMappingForm(request.GET, [tier.name for tier in tiers]).get_mapping()
    try:
        import_preview = build_preview(file, recording, video, tier_mapping, prefer_file)
    except InputError as input_error:
        error = str(input_error)
    if import_preview and request.method == "POST":
        job = enqueue_job(
            TaskName.STORE_ANNOTATIONS,
            title=f"Import {path.name}",
            user=request.user,
            by=request.user.pk,
            upload=token,
            recording=recording and recording.pk,
            video=video,
            chosen=tier_mapping,
            prefer_file=prefer_file,
            **validate_form(ImportConfirmationForm(request.POST)),
        )
        return redirect("exchange:job", job.pk)
    uses = resolve_tier_uses(file, tier_mapping)
    rows = [
        (tier, uses[tier.name], list(dict.fromkeys(span.text for span in tier.spans if span.text))[:4])
        for tier in tiers
    ]
    return render_admin_screen(
        request,
        "studio/exchange/preview.html",
        f"Import {path.name}",
        upload=token,
        videos=file.videos,
        video=video,
        offered=MAX_RECORDING_CHOICES,
        recordings=get_recording_choices(get_available_recordings(), pk),
        recording=recording,
        tiers=rows,
        uses=TIER_USES.items(),
        preview=import_preview,
        prefer_file=prefer_file,
        error=error,
    )
