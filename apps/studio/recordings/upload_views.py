"""The screens and endpoints for uploading or filming recordings, and the prompt sheet."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from django.db import transaction
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_http_methods, require_POST

from apps.core.admin_views import admin_permission_required, render_admin_screen
from apps.core.forms import validate_form
from apps.dictionary.models import Signer
from apps.dictionary.recordings import get_or_create_signer
from apps.studio.models import Upload
from apps.studio.recordings import uploads
from apps.studio.recordings.forms import (
    SHEET_SIZES,
    SPLITS,
    PromptSheetForm,
    UploadForm,
    UploadPartForm,
    WebcamForm,
)
from apps.studio.recordings.prompts import build_prompt_sheet
from sanketvaani.engine.formats.script import Prompt, write_script_workbook
from sanketvaani.errors import InputError

requires_recorder = admin_permission_required("dictionary.add_recording")


@requires_recorder
def show_upload_screen(request: Any) -> HttpResponse:
    """Show the upload form and the user's pending uploads."""
    pending_uploads = Upload.objects.filter(user=request.user, signer__withdrawn_at=None).select_related(
        "job"
    )
    return render_admin_screen(
        request,
        "studio/recordings/add.html",
        "Add recordings",
        signers=_list_signer_names(),
        splits=SPLITS,
        uploads=pending_uploads,
    )


@requires_recorder
def show_prompt_sheet(request: Any) -> HttpResponse:
    """Show the prompt sheet, or return it as a workbook if the query has `download`."""
    sign_count = validate_form(PromptSheetForm(request.GET))["signs"]
    rows = build_prompt_sheet(sign_count)
    if "download" in request.GET:
        headers = {"Content-Disposition": content_disposition_header(True, "prompt-sheet.xlsx")}
        content_type = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
        return HttpResponse(
            write_script_workbook([Prompt(r.text, r.domain) for r in rows]), content_type, headers=headers
        )
    covered_count = len({gloss for row in rows for gloss in row.glosses})
    return render_admin_screen(
        request,
        "studio/recordings/prompts.html",
        "Prompt sheet",
        rows=rows,
        covered=covered_count,
        signs=sign_count,
        sizes=SHEET_SIZES,
    )


@requires_recorder
def show_webcam_screen(request: Any) -> HttpResponse:
    """Show the recorder for the query's `gloss` or `text`, or else for the prompt sheet."""
    query = validate_form(WebcamForm(request.GET))
    gloss, text = query["gloss"], query["text"]
    if gloss or text:
        serialized_prompts = [asdict(Prompt(gloss or text))]
    else:
        serialized_prompts = [asdict(row) for row in build_prompt_sheet(query["signs"])]
    title = "Record a sign" if gloss else "Record a sentence" if text else "Record the prompt sheet"
    return render_admin_screen(
        request,
        "studio/recordings/webcam.html",
        title,
        prompts=serialized_prompts,
        gloss=gloss,
        signers=_list_signer_names(),
    )


@requires_recorder
@require_POST
def start_upload(request: Any) -> JsonResponse:
    """Start or resume an upload, and return its status as JSON."""

    @transaction.atomic
    def create_upload() -> Upload:
        arguments = UploadForm(request.POST, request.FILES).get_upload_arguments()
        return uploads.begin_upload(request.user, get_or_create_signer(arguments.pop("signer")), **arguments)

    return _build_upload_response(create_upload)


@requires_recorder
@require_http_methods(["PUT"])
def upload_part(request: Any, pk: int) -> JsonResponse:
    """Append the request body to upload `pk`, and return its status as JSON."""

    def store_part() -> Upload:
        upload = Upload.objects.filter(pk=pk, user=request.user).first()
        if not upload:
            raise InputError("This upload has been imported or discarded.")
        uploads.receive_part(upload, validate_form(UploadPartForm(request.GET))["from"], request)
        return upload

    return _build_upload_response(store_part)


@requires_recorder
@require_POST
def cancel_upload(request: Any, pk: int) -> HttpResponse:
    """Delete upload `pk` and cancel its import."""
    uploads.abandon_upload(get_object_or_404(Upload, pk=pk, user=request.user))
    return redirect("recording:add")


def _build_upload_response(update_upload: Callable[[], Upload]) -> JsonResponse:
    """Call `update_upload`, and return JSON with the next part's URL, the import job's URL, or the error."""
    try:
        upload = update_upload()
    except InputError as error:
        return JsonResponse({"error": str(error)}, status=400)
    if upload.job_id:
        return JsonResponse({"job": reverse("jobs:progress", args=[upload.job_id])})
    received_bytes = upload.received
    url = reverse("recording:part", args=[upload.pk], query={"from": received_bytes})
    return JsonResponse({"next": url, "received": received_bytes, "part": uploads.PART_BYTES})


def _list_signer_names() -> list[str]:
    """Return the names of the real signers who have not withdrawn."""
    signers = Signer.objects.filter(withdrawn_at=None, is_practice=False).exclude(name="")
    return list(signers.values_list("name", flat=True))
