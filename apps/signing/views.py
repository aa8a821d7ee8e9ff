"""The "Sign a text" page, on which a signed-in user types text and watches its video."""

from typing import Any
from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache

from apps.accounts.submissions import submit_once
from apps.core.storage import get_media_store
from apps.dictionary.importing.queueing import get_active_imports
from apps.dictionary.models import Clip
from apps.signing.forms import TextForm
from apps.signing.json_output import get_caption_cues
from apps.signing.models import TypedText
from apps.signing.typed import request_video
from sanketvaani.engine.video.captions import format_webvtt
from sanketvaani.errors import InputError
from sanketvaani.runtime.file_responses import send_file


@login_required
@submit_once
def compose_text(request: Any) -> HttpResponse:
    """Show the text form, and enqueue the rendering job when it is submitted."""
    form = TextForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            return redirect(request_video(request.user, form.cleaned_data["text"]))
        except InputError as error:
            form.add_error("text", str(error))
    return _render_page(request, form, None)


@never_cache
@login_required
def show_result(request: Any, pk: UUID) -> HttpResponse:
    """Show the user's typed text `pk` with its video, or with its job's progress."""
    typed = _get_own_text(request, pk)
    return _render_page(request, TextForm(initial={"text": typed.text}), typed)


@login_required
def serve_video(request: Any, pk: UUID) -> HttpResponseBase:
    """Serve the typed text's MP4, or 404 if one of its clips was recalled or withdrawn."""
    if (typed := _get_own_text(request, pk)).pulled:
        raise Http404
    return send_file(request, get_media_store().get_local_path(typed.video_path), "video/mp4")


@login_required
def serve_captions(request: Any, pk: UUID) -> HttpResponse:
    """Serve the typed text's WebVTT captions, or 404 if it has not been rendered."""
    if (outcome := _get_own_text(request, pk).outcome) is None:
        raise Http404
    return HttpResponse(format_webvtt(get_caption_cues(outcome)), content_type="text/vtt; charset=utf-8")


def _get_own_text(request: Any, pk: UUID) -> TypedText:
    """Return the typed text `pk`. Raise Http404 unless it belongs to the request's user."""
    return get_object_or_404(request.user.typed_texts.select_related("job"), pk=pk)


def _render_page(request: Any, form: TextForm, typed: TypedText | None) -> HttpResponse:
    practice = (
        typed.outcome["practice"] if typed and typed.outcome else not Clip.objects.filter_real().exists()
    )
    context = {
        "form": form,
        "typed": typed,
        "practice": practice,
        "importing": get_active_imports().first(),
        "recent": request.user.typed_texts.defer("outcome")[:6],
    }
    return render(request, "signing/typed.html", context)
