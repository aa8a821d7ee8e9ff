"""Views for the review screen and the JSON requests of its script."""

from typing import Any

from django.db.models import Case, Q, When
from django.http import HttpResponse, JsonResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.views.decorators.gzip import gzip_page

from apps.core.admin_views import admin_permission_required, render_admin_screen
from apps.core.forms import get_valid_fields
from apps.dictionary.lexicon import Dictionary
from apps.dictionary.models import EnglishWord, Sense
from apps.dictionary.sentence_search import find_similar_sentences
from apps.dictionary.suggestions import accept_suggestion
from apps.pages import wanted_list
from apps.pages.actions import correct, review
from apps.pages.admin_views.forms import SentenceSearchForm, TakeSearchForm, parse_decision
from apps.pages.models import Line, Page
from apps.pages.review_queue import build_review_queue, describe_changes, describe_line
from apps.pages.screen_links import ScreenLink, reverse_screen_link
from apps.signing.models import SentenceVideo
from apps.signing.sentence_videos import get_video_path
from sanketvaani.engine.selection.lexicon import Role
from sanketvaani.errors import InputError
from sanketvaani.runtime.file_responses import send_file

_MAX_RESULTS = 24
_MAX_SUGGESTED_TAKES = 3  # for each suggested sense
_TAKE_FIELDS = ("id", "sense__gloss__name", "sense__label", "recording__signer__name")


@admin_permission_required("pages.review_page")
@gzip_page
def show_review_screen(request: Any, pk: int) -> HttpResponse:
    page = get_object_or_404(Page.objects.select_related("draft", "live"), pk=pk)
    return render_admin_screen(
        request,
        "pages/review.html",
        f"Review: {page}",
        page=page,
        lines=build_review_queue(page),
        practice=Dictionary().practice,
        webcam_url=reverse_screen_link(ScreenLink.WEBCAM),
        recall_url=reverse_screen_link(ScreenLink.RECALL_CLIP, 0),  # the script substitutes the clip id
    )


@admin_permission_required("pages.review_page")
def review_line(request: Any, pk: int) -> JsonResponse:
    """Return line `pk` as JSON. A POST first applies the decision in its body."""
    line = get_object_or_404(Line, pk=pk)
    result: dict[str, Any] = {}
    if request.method == "POST":
        try:
            result = _apply_decision(request.user, line, *parse_decision(request.body))
        except InputError as error:
            result = {"error": str(error)}
    return JsonResponse(result | {"line": describe_line(pk)}, status=400 if "error" in result else 200)


def _apply_decision(user: Any, line: Line, name: str, fields: dict[str, Any]) -> dict[str, Any]:
    """Call the action for a decision from `parse_decision`, and return extra keys for the response."""
    match name:
        case "correct":
            job = correct.request_correction(user, line, fields["video"], fields["base"], fields["items"])
            return {"job": job.progress_url}
        case "back":
            correct.revert_video(user, line, fields["video"], fields["earlier"])
        case "approve":
            changes = review.approve_line(
                user, line, fields["video"], fields["reason"], fields["reports"], fields["share"]
            )
            return {"reached": describe_changes(changes)}
        case "close-reports":
            review.close_reports(user, line, fields["reports"])
        case "accept":
            accept_suggestion(user, fields["word"], fields["sense"])
        case "withdraw":
            return {"reached": describe_changes(review.withdraw_approval(user, line))}
    return {}


@admin_permission_required("pages.review_page")
def serve_video(request: Any, pk: int) -> HttpResponseBase:
    """Serve the valid sentence video `pk`, approved or not."""
    return send_file(
        request, get_video_path(get_object_or_404(SentenceVideo.objects.filter_valid(), pk=pk)), "video/mp4"
    )


@admin_permission_required("pages.review_page")
def search_takes(request: Any) -> JsonResponse:
    """Return clips for the words in `q`: exact matches, then prefix matches, then suggested senses."""
    keys = get_valid_fields(TakeSearchForm(request.GET))["q"]
    word_senses = EnglishWord.objects.filter(text__in=keys).values("sense")
    exact = Q(sense__gloss__name__in=keys) | Q(sense__in=word_senses)
    prefix_senses = Sense.objects.filter(Q(gloss__name__in=keys) | Q(gloss__name__startswith=keys[0]))
    usable = Dictionary().clips.exclude(type__role=Role.LETTER)
    clips = (
        usable.filter(sense__in=word_senses.union(prefix_senses.order_by().values("pk")))
        .annotate(rank=Case(When(exact, then=0), default=1))
        .order_by("rank", "sense__gloss__name", "id")
        .values_list(*_TAKE_FIELDS)
    )
    results = {row[0]: _serialize_take(*row) for row in clips[:_MAX_RESULTS]}
    for sense in wanted_list.get_sense_suggestions(keys[:1]).get(keys[0], []):
        for row in (
            usable.filter(sense=sense)
            .order_by("-preferred", "id")
            .values_list(*_TAKE_FIELDS)[:_MAX_SUGGESTED_TAKES]
        ):
            suggestion = {"suggestion": {"word": keys[0], "sense": sense.pk}}
            results[row[0]] = _serialize_take(*row, f"suggested for {keys[0]}") | suggestion
    return JsonResponse({"results": list(results.values())})


@admin_permission_required("pages.review_page")
def search_sentences(request: Any) -> JsonResponse:
    """Return the recorded sentences that are most similar to `q`, as JSON."""
    query = get_valid_fields(SentenceSearchForm(request.GET))["q"]
    matches = find_similar_sentences(query).values_list("id", "text", "recording__signer__name")
    results = [
        {"sentence": pk, "gloss": text, "detail": signer} for pk, text, signer in matches[:_MAX_RESULTS]
    ]
    return JsonResponse({"results": results})


def _serialize_take(clip: int, gloss: str, *details: str) -> dict[str, Any]:
    """Return a clip as a search result, with its poster and video URLs."""
    previews = {name: reverse(f"admin:dictionary_clip_{name}", args=[clip]) for name in ("poster", "video")}
    return {"choice": clip, "gloss": gloss, "detail": " · ".join(filter(None, details))} | previews
