"""The annotation editor's screen and JSON endpoints."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse, JsonResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_POST

from apps.core.admin_views import admin_permission_required, render_admin_screen
from apps.dictionary.marks import get_marks
from apps.dictionary.models import Sentence
from apps.jobs.queue import enqueue_unique
from apps.jobs.task_names import TaskName
from apps.studio.annotation.editor_state import describe_marks, describe_senses, describe_sentence
from apps.studio.annotation.saving import save_annotation
from apps.studio.annotation.sentences import find_next_unfinished_sentence, get_available_sentences
from apps.studio.annotation.serializers import AnnotationSerializer, FrameRangeSerializer, validate_json
from apps.studio.annotation.video import get_or_render_video, get_video_path, request_video_job
from apps.studio.search import by_mark
from sanketvaani.errors import EditConflictError, InputError
from sanketvaani.runtime.file_responses import send_file

requires_annotator = admin_permission_required("dictionary.change_clip")


@requires_annotator
def show_editor(request: Any, pk: int) -> HttpResponse:
    """Show the editor for sentence `pk`, or a progress screen while its video is rendered."""
    sentence = get_object_or_404(get_available_sentences(), pk=pk)
    if job := request_video_job(request.user, sentence):
        return render_admin_screen(
            request, "studio/annotation/waiting.html", "Annotate", sentence=sentence, job=job
        )
    return render_admin_screen(
        request,
        "studio/annotation/editor.html",
        "Annotate",
        sentence=sentence,
        described=describe_sentence(sentence),
        onward=_get_next_url(sentence),
    )


@admin_permission_required("dictionary.view_sentence")
def serve_video(request: Any, pk: int) -> HttpResponseBase:
    """Serve the editor's video of sentence `pk`, or answer 202 while a job renders it."""
    sentence = get_object_or_404(get_available_sentences(), pk=pk)
    # An open editor must not be given other frames under the same numbers after the sentence has moved.
    if request.GET.get("cut") not in (None, get_video_path(sentence).stem):
        raise Http404
    if job := request_video_job(request.user, sentence):
        return JsonResponse(job.to_progress_json(), status=202)
    try:
        return send_file(request, get_or_render_video(sentence), "video/mp4")
    except InputError as error:
        return JsonResponse({"error": f"The stored original cannot be read. {error}"}, status=404)


@requires_annotator
@require_POST
def save_posted_marks(request: Any, pk: int) -> JsonResponse:
    """Save the posted marks of sentence `pk`. On an edit conflict, answer 409 with the stored marks."""
    sentence = get_object_or_404(get_available_sentences(), pk=pk)
    try:
        return JsonResponse(_save_request_body(request, sentence))
    except EditConflictError as error:
        stored_marks = describe_marks(sentence, get_marks(sentence))
        return JsonResponse({"error": str(error), "theirs": stored_marks}, status=409)
    except InputError as error:
        return JsonResponse({"error": str(error)}, status=400)
    except UnicodeError:  # JSON can encode a lone surrogate, which the database refuses
        return JsonResponse({"error": "A mark contains text that is not valid Unicode."}, status=400)


def _save_request_body(request: Any, sentence: Sentence) -> dict[str, Any]:
    """Validate and save the posted annotation, and return the response data."""
    data = validate_json(AnnotationSerializer, request.body)
    saved = save_annotation(request.user, sentence, **data)
    if not data["finish"]:
        return describe_marks(sentence, saved)
    messages.success(request, f"Finished: {' '.join(mark.gloss or '?' for mark in saved)[:200]}")
    return describe_marks(sentence, saved) | {"onward": _get_next_url(sentence)}


def _get_next_url(sentence: Sentence) -> str:
    """Return the editor URL of the next unfinished sentence, or else the recording's sentence list."""
    if next_sentence := find_next_unfinished_sentence(sentence):
        return reverse("annotating:editor", args=[next_sentence.pk])
    return reverse("recording:sentences", args=[sentence.recording_id])


@requires_annotator
@require_POST
def request_proposal(request: Any, pk: int) -> JsonResponse:
    """Queue a proposal of marks for sentence `pk`, and return the job's progress URL as JSON."""
    get_object_or_404(get_available_sentences(), pk=pk)
    title = f"Propose glosses for sentence {pk}"
    job, _ = enqueue_unique(
        TaskName.PROPOSE_MARKS, title=title, cluster="interactive", user=request.user, sentence=pk
    )
    return JsonResponse({"job": job.progress_url})


@requires_annotator
@require_POST
def request_closest_signs(request: Any, pk: int) -> JsonResponse:
    """Queue a search for the signs closest to the posted frame range, and return its progress URL as JSON."""
    sentence = get_object_or_404(get_available_sentences(), pk=pk)
    try:
        job = by_mark.request_search(
            request.user, sentence, **validate_json(FrameRangeSerializer, request.body)
        )
        return JsonResponse({"job": job.progress_url})
    except InputError as error:
        return JsonResponse({"error": str(error)}, status=400)


@requires_annotator
@gzip_page
def list_senses(request: Any) -> JsonResponse:
    """Return every sense as JSON, so that autocompletion needs no request per keystroke."""
    return JsonResponse({"senses": describe_senses()})
