"""The search and look-alike screens."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from apps.core.admin_views import admin_permission_required, render_admin_screen
from apps.core.forms import validate_form
from apps.dictionary.models import Clip
from apps.dictionary.sentence_search import MAX_QUERY_LENGTH, find_similar_sentences
from apps.jobs.models import Job
from apps.recognition.search import MAX_SECONDS
from apps.studio.annotation.video import can_serve_video_inline
from apps.studio.search import by_signing
from apps.studio.search.closest import MAX_RESULTS, describe_index_gap, load_visible_clips
from apps.studio.search.forms import TextSearchForm, VideoSearchForm
from apps.studio.search.look_alikes import Pair, classify_pairs, get_comparison_jobs, request_comparison
from sanketvaani.errors import InputError

_PAIRS_PER_PAGE = 10

requires_viewer = admin_permission_required("dictionary.view_clip")


@requires_viewer
def show_search_screen(request: Any) -> HttpResponse:
    """Show the search forms, and the recorded sentences that match the query `q`."""
    query = validate_form(TextSearchForm(request.GET))
    text = query["q"] if request.user.has_perm("dictionary.view_sentence") else ""
    return render_admin_screen(
        request,
        "studio/search/search.html",
        "Search",
        text=text,
        sentences=[
            (sentence, can_serve_video_inline(sentence))
            for sentence in find_similar_sentences(text)[:MAX_RESULTS]
        ],
        gap=describe_index_gap(),
        most={"bytes": by_signing.MAX_BYTES, "seconds": MAX_SECONDS, "letters": MAX_QUERY_LENGTH},
    )


@requires_viewer
@require_POST
def start_video_search(request: Any) -> JsonResponse:
    """Queue a search with the posted video, and return the job's progress URL as JSON."""
    if not (form := VideoSearchForm(request.POST, request.FILES)).is_valid():
        return JsonResponse({"error": form.errors["video"][0]}, status=400)
    try:
        job = by_signing.request_search(request.user, form.cleaned_data["video"])
    except InputError as error:
        return JsonResponse({"error": str(error)}, status=400)
    return JsonResponse({"job": job.progress_url})


@requires_viewer
def show_look_alikes(request: Any) -> HttpResponse:
    """Show a page of the latest comparison's pairs, or queue a new comparison on POST."""
    if request.method == "POST":
        try:
            request_comparison(request.user)
        except InputError as error:
            messages.error(request, str(error))
        return redirect("searching:alike")
    context: dict[str, Any] = {
        "latest": get_comparison_jobs().defer("result").first(),
        "gap": describe_index_gap(),
    }
    if (completed_job := get_comparison_jobs().filter(state=Job.State.DONE).first()) and completed_job.result:
        pairs, kind = (
            classify_pairs(completed_job.result),
            "duplicates" if "duplicates" in request.GET else "mislabelled",
        )
        result_page = Paginator(getattr(pairs, kind), _PAIRS_PER_PAGE).get_page(request.GET.get(kind))
        context |= {
            "done": completed_job,
            "pairs": pairs,
            "kind": kind,
            "part": result_page,
            "rows": _load_clip_pairs(list(result_page)),
        }
    return render_admin_screen(request, "studio/search/alike.html", "Look-alikes", **context)


def _load_clip_pairs(pairs: list[Pair]) -> list[list[Clip]]:
    """Return the clips of each of `pairs` whose two clips are both still visible."""
    clips = load_visible_clips([pk for pair in pairs for pk in pair])
    return [[clips[pk] for pk in pair] for pair in pairs if clips.keys() >= set(pair)]
