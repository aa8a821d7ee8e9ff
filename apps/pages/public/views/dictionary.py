"""Views of the public dictionary."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, render

from apps.core.forms import get_valid_fields
from apps.dictionary.models import Clip
from apps.dictionary.preview_serving import VISITOR_WAIT_POLICY, send_preview
from apps.dictionary.previews import build_clip_poster, build_clip_video
from apps.pages.public.forms import DictionaryForm
from apps.pages.public.signs import INITIALS, get_public_glosses, get_public_initials, get_public_senses
from apps.pages.public.views.caching import require_revalidation

GLOSSES_PER_PAGE = 24
_LOOKAHEAD_PAGES = 49  # result pages counted after the current one; a full count reads every clip


@require_revalidation
def list_glosses(request: HttpRequest) -> HttpResponse:
    """List the public glosses, filtered by `letter` and `q`."""
    fields = get_valid_fields(DictionaryForm(request.GET))
    words, initial, page_number = fields["q"], fields["letter"], fields["page"]
    max_page_count = max(page_number or 0, 1) + _LOOKAHEAD_PAGES
    result_page = Paginator(
        get_public_glosses(initial, words)[: max_page_count * GLOSSES_PER_PAGE], GLOSSES_PER_PAGE
    ).get_page(page_number)
    context = {"words": words, "initial": initial, "initials": INITIALS, "in_use": get_public_initials()}
    return render(
        request, "public/dictionary.html", context | {"screen": result_page, "counted": max_page_count}
    )


@require_revalidation
def show_gloss(request: HttpRequest, pk: int) -> HttpResponse:
    """Show the public takes of gloss `pk`, and the glosses that follow it alphabetically."""
    gloss = get_object_or_404(get_public_glosses(), pk=pk)
    following = get_public_glosses().filter(name__gt=gloss.name).order_by("name")[:6]
    context = {"gloss": gloss, "senses": get_public_senses(gloss), "glosses": following}
    return render(request, "public/gloss.html", context)


def serve_clip_video(request: HttpRequest, pk: int) -> HttpResponseBase:
    return send_preview(request, _get_public_clip(pk), build_clip_video, "video/mp4", VISITOR_WAIT_POLICY)


def serve_clip_poster(request: HttpRequest, pk: int) -> HttpResponseBase:
    return send_preview(request, _get_public_clip(pk), build_clip_poster, "image/jpeg", VISITOR_WAIT_POLICY)


def _get_public_clip(pk: int) -> Clip:
    """Return the public clip `pk`, or raise Http404."""
    clips = Clip.objects.filter_public().select_related("recording__signer", "type").defer("recording__track")
    return get_object_or_404(clips, pk=pk)
