"""The export screen, its downloads, and the screen of an import or export job."""

from io import BytesIO
from pathlib import PurePosixPath
from typing import Any

from django.http import FileResponse, Http404, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect

from apps.accounts.submissions import submit_once
from apps.core.admin_views import admin_permission_required, render_admin_screen
from apps.core.audit import record_action
from apps.core.forms import validate_form
from apps.core.permissions import require_permission
from apps.dictionary.models import Sentence
from apps.jobs.models import Job
from apps.jobs.task_names import TaskName
from apps.studio.exchange import archives, tasks
from apps.studio.exchange.archive_exports import fetch_archive, request_export
from apps.studio.exchange.exporting import FORMATS, export_annotations, export_sign_list
from apps.studio.exchange.forms import AnnotationExportForm, ArchiveForm, RecordingQueryForm
from apps.studio.exchange.recording_matching import (
    MAX_RECORDING_CHOICES,
    get_available_recordings,
    get_recording_choices,
)
from apps.studio.models import Export
from sanketvaani.engine.formats.tiers import clean_value, get_file_name
from sanketvaani.errors import InputError


@admin_permission_required("dictionary.view_recording")
@submit_once
def show_export_screen(request: Any) -> HttpResponse:
    """Show the export options, or queue the posted archive export and redirect to its job."""
    if (form := ArchiveForm(request.POST)).is_valid():
        return redirect("exchange:job", request_export(request.user, **form.cleaned_data).job_id)
    selected_id = validate_form(RecordingQueryForm(request.GET))["recording"]
    annotated = get_available_recordings().filter(
        pk__in=Sentence.objects.filter(dropped=False).values("recording")
    )
    return render_admin_screen(
        request,
        "studio/exchange/export.html",
        "Export",
        offered=MAX_RECORDING_CHOICES,
        recordings=get_recording_choices(annotated, selected_id),
        selected_id=selected_id,
        formats=FORMATS.items(),
        originals=request.user.has_perm(archives.PERMISSION),
        left_out=archives.describe_excluded_signers(),
        jobs=[row.job for row in Export.objects.select_related("job")[:4]],
    )


@admin_permission_required("dictionary.view_recording")
def download_annotations(request: Any) -> HttpResponseBase:
    """Return a recording's annotation as an ELAN or VIA file."""
    if not (form := AnnotationExportForm(request.GET)).is_valid():
        raise Http404
    suffix = form.cleaned_data["format"]
    recording = get_object_or_404(get_available_recordings(), pk=form.cleaned_data["recording"])
    name = clean_value(PurePosixPath(get_file_name(recording.name)).stem[:100]) or "annotations"
    return _build_attachment(export_annotations(recording, suffix), f"{name}.{suffix}")


@admin_permission_required("dictionary.view_clip")
def download_sign_list(request: Any) -> HttpResponseBase:
    return _build_attachment(export_sign_list(), "signs.csv")


def _build_attachment(data: bytes, file_name_with_suffix: str) -> FileResponse:
    content_type = {"eaf": "application/xml", "json": "application/json", "csv": "text/csv"}[
        file_name_with_suffix.rsplit(".")[-1]
    ]
    return FileResponse(
        BytesIO(data), as_attachment=True, filename=file_name_with_suffix, content_type=content_type
    )


@admin_permission_required("dictionary.view_clip")
def show_job(request: Any, pk: int) -> HttpResponse:
    """Show the progress or the result of import or export job `pk`."""
    job = get_object_or_404(Job, pk=pk, task__in=tasks.TASK_NAMES)
    if is_export := job.task == TaskName.EXPORT_ARCHIVE:
        require_permission(request.user, archives.PERMISSION)
    return render_admin_screen(request, "studio/exchange/job.html", job.title, job=job, is_export=is_export)


@admin_permission_required(archives.PERMISSION)
def download_archive(request: Any, pk: int) -> HttpResponseBase:
    """Serve the archive of export job `pk`, or answer 410 if it is deleted or consent has changed."""
    exports = Export.objects.select_related("job")
    finished_export = get_object_or_404(exports, job=pk, job__state=Job.State.DONE)
    job = finished_export.job
    try:
        path = fetch_archive(finished_export)
    except InputError as error:
        response = render_admin_screen(
            request, "studio/exchange/job.html", job.title, refusal=str(error), is_export=True
        )
        response.status_code = 410
        return response
    record_action(request.user, job, "Downloaded an export of originals.", action="export.download")
    return FileResponse(path.open("rb"), as_attachment=True, filename=f"{finished_export.kind}.zip")
