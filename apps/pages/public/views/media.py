"""Views that serve a page's media. Every request checks again what is public."""

from typing import Any

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils.cache import add_never_cache_headers

from apps.core.storage import get_media_store
from apps.pages.models import Page, Picture, Revision
from apps.pages.playlist import ensure_playlist_file, get_public_file
from apps.pages.public.playback import PagePlayback, can_view_drafts, get_live_playback, get_preview_playback
from apps.pages.public.thumbnails import ensure_poster, ensure_thumbnail
from apps.pages.public.timeline import build_english_cues, build_gloss_cues
from apps.pages.public.views.caching import require_revalidation
from sanketvaani.engine.video.captions import format_webvtt
from sanketvaani.engine.video.profile import Rendition
from sanketvaani.runtime.file_responses import send_file

_CUE_BUILDERS = {"english": build_english_cues, "gloss": build_gloss_cues}


def serve_video(request: HttpRequest, version: str, rendition: str, **url_kwargs: Any) -> HttpResponseBase:
    """Serve a page's spliced MP4. `url_kwargs` holds a live page's `slug` or a preview's `revision`."""
    if slug := url_kwargs.get("slug"):
        page = get_object_or_404(Page.objects.filter_live(), slug=slug)
        if not (public_path := get_public_file(page, version, _get_rendition(rendition))):
            raise Http404
        return send_file(request, public_path, "video/mp4")
    playback = _get_playback(request, version, **url_kwargs)
    path = ensure_playlist_file(playback.playlist, _get_rendition(rendition))
    return _disable_preview_caching(playback, send_file(request, path, "video/mp4"))


@require_revalidation
def serve_captions(request: HttpRequest, version: str, kind: str, **url_kwargs: Any) -> HttpResponseBase:
    """Serve the WebVTT captions of `kind`, "english" or "gloss"."""
    if kind not in _CUE_BUILDERS:
        raise Http404
    playback = _get_playback(request, version, **url_kwargs)
    return _disable_preview_caching(
        playback, HttpResponse(format_webvtt(_CUE_BUILDERS[kind](playback)), "text/vtt; charset=utf-8")
    )


def serve_poster(request: HttpRequest, digest: str, rendition: str, **url_kwargs: Any) -> HttpResponseBase:
    """Serve a frame of the sentence video `digest`. The URL has no version, so lists need no playlists."""
    playback = _get_playback(request, None, **url_kwargs)
    if not (
        poster_video := next((video for video in playback.playlist.videos if video.digest == digest), None)
    ):
        raise Http404
    return _disable_preview_caching(
        playback, send_file(request, ensure_poster(poster_video, _get_rendition(rendition)), "image/webp")
    )


def serve_picture(request: HttpRequest, digest: str, small: bool = False) -> HttpResponseBase:
    """Serve a picture or its thumbnail, if a live revision shows it or the user may view drafts."""
    picture = get_object_or_404(Picture, digest=digest)
    is_live = Revision.objects.filter(pictures=picture, live_page__isnull=False).exists()
    if not (is_live or can_view_drafts(request.user)):
        raise Http404
    return send_file(
        request,
        ensure_thumbnail(picture) if small else get_media_store().get_local_path(picture.path),
        "image/webp",
    )


def _get_playback(
    request: HttpRequest, version: str | None, slug: str = "", revision: int = 0
) -> PagePlayback:
    """Return the playback of `slug` or `revision`. Raise Http404 if it has no video or another `version`."""
    playback = get_live_playback(slug) if slug else get_preview_playback(request.user, revision)
    if not playback.playlist.videos or version not in (None, playback.playlist.version):
        raise Http404
    return playback


def _get_rendition(name: str) -> Rendition:
    """Return the configured rendition `name`, or raise Http404."""
    for rendition in settings.PROFILE.renditions:
        if rendition.name == name:
            return rendition
    raise Http404


def _disable_preview_caching(playback: PagePlayback, response: HttpResponseBase) -> HttpResponseBase:
    """Return `response`, marked as uncacheable if `playback` is a preview."""
    if playback.is_preview:
        add_never_cache_headers(response)
    return response
