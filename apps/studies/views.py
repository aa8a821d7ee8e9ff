"""The raters' screens. No response reveals which engine made a video."""

from collections.abc import Callable
from datetime import timedelta
from functools import wraps
from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from apps.core.storage import get_media_store
from apps.dictionary.models import Signer
from apps.signing.rendering import build_notice
from apps.studies import rating
from apps.studies.forms import RatingForm, RatingTargetForm
from apps.studies.models import Item, Rater, Study
from apps.studies.statistics import SCALES
from sanketvaani.errors import InputError
from sanketvaani.runtime.file_responses import send_file

_COOKIE = "rater"
_COOKIE_MAX_AGE = timedelta(days=90)
_QUESTIONS = dict(zip(SCALES, ("Easy to understand?", "Smooth?", "Like a real person?"), strict=True))


def _add_privacy_headers(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    """Decorate `view` so that its responses are not cached or indexed, and send no cross-site referrer."""

    @wraps(view)
    def wrapper(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        response = view(request, **arguments)
        response["X-Robots-Tag"] = "noindex, nofollow"
        # With no-referrer, a browser would send the form with no origin, and the CSRF check would refuse it.
        response["Referrer-Policy"] = "same-origin"
        return response

    return never_cache(wrapper)


@_add_privacy_headers
def rate_study(request: HttpRequest, key: str) -> HttpResponse:
    """Show the rater's next screen of the study with the secret `key`, or handle its submitted form."""
    items = Item.objects.filter_public().filter(study__key=key)
    if not (first := items.select_related("study").first()):
        return render(request, "studies/closed.html", status=404)
    study = first.study
    if request.method == "POST":
        return (
            _submit_ratings(request, study, items)
            if "item" in request.POST
            else _start_rating(request, study, items)
        )
    if not (rater := _find_rater(study, request.COOKIES.get(_COOKIE, ""))):
        return _render_screen(request, "start", study, items)
    if unrated := rating.get_unrated_items(rater):
        return _render_rating_form(
            request, rater, unrated[0], RatingForm(list(rating.get_videos_by_letter(rater, unrated[0])))
        )
    return render(request, "studies/thanks.html")


@_add_privacy_headers
@require_safe
def serve_video(request: HttpRequest, key: str, rater: str, item: int, letter: str) -> HttpResponseBase:
    """Serve the video of `item` that has `letter` for the rater whose key is `rater`."""
    participant = get_object_or_404(Rater, study__key=key, key=rater)
    videos = rating.get_videos_by_letter(
        participant, get_object_or_404(Item.objects.filter_public(), study=participant.study_id, pk=item)
    )
    if letter not in videos:
        raise Http404
    response = send_file(request, get_media_store().get_local_path(videos[letter].path), "video/mp4")
    # Both contain the file's mtime, which reveals the order in which the engines ran.
    del response["ETag"], response["Last-Modified"]
    return response


def _start_rating(request: HttpRequest, study: Study, items: QuerySet[Item]) -> HttpResponse:
    """Create a rater and set their cookie, or respond with 429 if a limit has been reached."""
    try:
        rater = rating.create_rater(study)
    except InputError as error:
        return _render_screen(request, "start", study, items, status=429, problem=error)
    response = redirect(study.link)
    secure = settings.SESSION_COOKIE_SECURE
    response.set_cookie(
        _COOKIE, rater.key, _COOKIE_MAX_AGE, path=study.link, secure=secure, httponly=True, samesite="Lax"
    )
    return response


def _submit_ratings(request: HttpRequest, study: Study, items: QuerySet[Item]) -> HttpResponse:
    """Save a submitted rating form, or show it again with its error.

    The rater comes from the form, not the cookie: another rater, whose letters differ, may have started in
    another tab.
    """
    if (target := RatingTargetForm(study, items, request.POST)).is_valid():
        rater, item = target.cleaned_data["rater"], target.cleaned_data["item"]
        form = RatingForm(list(rating.get_videos_by_letter(rater, item)), request.POST)
        if not form.is_valid():
            return _render_rating_form(request, rater, item, form)
        rating.save_ratings(rater, item, form.cleaned_data)
    return redirect(study.link)


def _find_rater(study: Study, key: str) -> Rater | None:
    """Return the study's rater with the cookie value `key`, or None."""
    return study.raters.filter(key=key).first() if key.isascii() and key.isalnum() else None


def _render_rating_form(request: HttpRequest, rater: Rater, item: Item, form: RatingForm) -> HttpResponse:
    """Render the rating form of `item`, with status 400 if `form` has errors."""
    rated_count = rater.ratings.values("video__item").distinct().count()
    context: dict[str, Any] = {
        "rater": rater.key,
        "item": item,
        "done": rated_count,
        "total": rated_count + len(rating.get_unrated_items(rater)),
        "scores": rating.SCORES,
        "videos": {
            letter: [
                (scale, question, form[f"{letter}-{scale}"].value()) for scale, question in _QUESTIONS.items()
            ]
            for letter in form.letters
        },
        "ranks": [(rank, form[f"place-{rank}"].value()) for rank in range(1, len(form.letters) + 1)],
    }
    if form.errors:
        context |= {"status": 400, "problem": form.non_field_errors()[0]}
    return _render_screen(request, "sheet", rater.study, Item.objects.filter(pk=item.pk), **context)


def _render_screen(
    request: HttpRequest, name: str, study: Study, items: QuerySet[Item], status: int = 200, **context: Any
) -> HttpResponse:
    """Render `studies/<name>.html` with the notice and credits for the signers of `items`."""
    signers = list(Signer.objects.filter(recordings__clips__study_uses__item__in=items).distinct())
    practice = any(signer.is_practice for signer in signers)
    context |= {"key": study.key, "joins": study.kind == Study.Kind.JOINS, "practice": practice}
    context["notice"] = build_notice(signers, practice)
    return render(request, f"studies/{name}.html", context, status=status)
