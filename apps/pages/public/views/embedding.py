"""Views that embed the player in other sites."""

from urllib.parse import urlsplit

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import resolve, reverse
from django.utils.html import format_html
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.csp import csp_override
from django.views.decorators.vary import vary_on_headers

from apps.core.forms import get_valid_fields
from apps.pages.public.forms import OEmbedForm
from apps.pages.public.playback import get_live_playback
from apps.pages.public.views.caching import require_revalidation
from apps.pages.public.views.watching import build_player_context

_DEFAULT_WIDTH = 560
_CONTROLS_HEIGHT = 280  # pixels of captions, controls and credit


@xframe_options_exempt
@csp_override({name: sources for name, sources in settings.SECURE_CSP.items() if name != "frame-ancestors"})
@require_revalidation
@vary_on_headers("Save-Data")
def show_embedded_player(request: HttpRequest, slug: str) -> HttpResponse:
    """Render the player alone, in a document that any site may frame."""
    try:
        playback = get_live_playback(slug)
    except Http404:
        # The default 404 page forbids framing, so the other site would show an empty iframe.
        return render(request, "public/embed.html", status=404)
    return render(request, "public/embed.html", build_player_context(request, playback))


@require_revalidation
def serve_oembed(request: HttpRequest) -> HttpResponse:
    """Return the oEmbed JSON for the live page at `url`."""
    fields = get_valid_fields(OEmbedForm(request.GET))
    if fields["format"] != "json":
        return HttpResponse("The format parameter must be json.", "text/plain", status=501)
    playback = get_live_playback(_parse_page_slug(request, fields["url"]))
    width = min(_DEFAULT_WIDTH, fields["maxwidth"] or _DEFAULT_WIDTH)
    height = width * 3 // 4 + _CONTROLS_HEIGHT
    height = min(height, fields["maxheight"] or height)
    iframe = format_html(
        '<iframe src="{}" width="{}" height="{}" title="{} in Indian Sign Language" '
        'allow="fullscreen" loading="lazy" frameborder="0"></iframe>',
        request.build_absolute_uri(reverse("public:embed", args=[playback.page.slug])),
        width,
        height,
        playback.revision.title,
    )
    payload = {
        "version": "1.0",
        "type": "video",
        "provider_name": "SanketVaani",
        "provider_url": request.build_absolute_uri(reverse("public:home")),
        "title": playback.revision.title,
        "html": iframe,
        "width": width,
        "height": height,
    }
    return JsonResponse(payload, headers={"Access-Control-Allow-Origin": "*"})


def _parse_page_slug(request: HttpRequest, page_url: str) -> str:
    """Return the slug in `page_url`. Raise Http404 unless it is a page or embed URL of this host."""
    try:
        url = urlsplit(page_url)
    except ValueError as error:
        raise Http404 from error
    match = resolve(url.path)
    if url.netloc.lower() != request.get_host().lower() or match.view_name not in (
        "public:page",
        "public:embed",
    ):
        raise Http404
    return match.kwargs["slug"]
