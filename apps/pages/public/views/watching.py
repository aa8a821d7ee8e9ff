"""Views that show a page with its player."""

import json
from typing import Any

from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.templatetags.static import static
from django.views.decorators.cache import never_cache
from django.views.decorators.vary import vary_on_headers

from apps.pages.public.playback import PagePlayback, can_view_drafts, get_live_playback, get_preview_playback
from apps.pages.public.text import render_page_text
from apps.pages.public.timeline import build_timeline, format_duration
from apps.pages.public.views.caching import require_revalidation


@require_revalidation
@vary_on_headers("Save-Data")
def show_page(request: HttpRequest, slug: str) -> HttpResponse:
    return _render_page(request, get_live_playback(slug, with_body=True))


@never_cache
@login_required
def show_preview(request: HttpRequest, revision: int) -> HttpResponse:
    """Show any revision to staff, with its latest videos whether or not they are approved."""
    if not can_view_drafts(request.user):
        raise PermissionDenied
    response = _render_page(request, get_preview_playback(request.user, revision))
    response["X-Robots-Tag"] = "noindex, nofollow"
    return response


def build_player_context(request: HttpRequest, playback: PagePlayback) -> dict[str, Any]:
    """Return the player's template context. A `Save-Data: on` header selects the low rendition."""
    playlist = playback.playlist
    context = {"playback": playback, "practice": playlist.practice}
    if not playlist.videos:
        return context
    rendition = "low" if request.headers.get("Save-Data", "").lower() == "on" else "full"
    return context | {
        "rendition": rendition,
        "source": playback.videos[rendition],
        "poster": playback.posters[rendition],
        "timeline": json.dumps(build_timeline(playback), ensure_ascii=False, separators=(",", ":")),
        "length": format_duration(playlist.seconds),
    }


def _render_page(request: HttpRequest, playback: PagePlayback) -> HttpResponse:
    items = playback.playlist.items
    context = build_player_context(request, playback) | {
        "text": render_page_text(playback),
        "has_gaps": not all(item.video for item in items),
        "has_text_only": len(items) < len(playback.revision.passages),
        "address": request.build_absolute_uri(playback.page.get_absolute_url()),
        "embed_script": request.build_absolute_uri(static("embed.js")),
    }
    return render(request, "public/page.html", context)
