"""Load a revision with the video that the visitor may watch."""

from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.shortcuts import get_object_or_404
from django.urls import reverse

from apps.pages.models import Page, Revision
from apps.pages.playlist import Playlist, get_preview_playlist, get_public_playlist


@dataclass(frozen=True)
class PagePlayback:
    """A revision and its playlist, with the URLs of its videos, posters and captions."""

    page: Page
    revision: Revision
    playlist: Playlist
    is_preview: bool = False

    @property
    def videos(self) -> dict[str, str]:
        names = [rendition.name for rendition in settings.PROFILE.renditions]
        return {name: self._reverse_url("video", self.playlist.version, name) for name in names}

    @property
    def posters(self) -> dict[str, str]:
        digest = self.playlist.videos[0].digest
        return {
            each.name: self._reverse_url("poster", digest, each.name) for each in settings.PROFILE.renditions
        }

    @property
    def captions(self) -> dict[str, str]:
        return {
            kind: self._reverse_url("captions", self.playlist.version, kind) for kind in ("english", "gloss")
        }

    def _reverse_url(self, name: str, *args: str) -> str:
        """Reverse the public URL `name`, or its preview variant."""
        if self.is_preview:
            return reverse(f"public:preview-{name}", args=[self.revision.pk, *args])
        return reverse(f"public:{name}", args=[self.page.slug, *args])


def get_live_playback(slug: str, with_body: bool = False) -> PagePlayback:
    """Return the public playback of the live page `slug`, or raise Http404."""
    pages = (
        Page.objects.filter_live()
        .select_related("live__cover", "section")
        .defer("live__text", "live__search")
    )
    page = get_object_or_404(pages if with_body else pages.defer("live__body"), slug=slug)
    assert page.live
    return PagePlayback(page, page.live, get_public_playlist(page))


def get_preview_playback(user: Any, revision_id: int) -> PagePlayback:
    """Return the preview of `revision_id`. Raise Http404 if it is missing or `user` may not view drafts."""
    visible = Revision.objects.all() if can_view_drafts(user) else Revision.objects.none()
    revision = get_object_or_404(visible.select_related("page__section", "cover"), pk=revision_id)
    return PagePlayback(revision.page, revision, get_preview_playlist(revision), is_preview=True)


def can_view_drafts(user: Any) -> bool:
    return user.is_staff and user.has_perm("pages.view_page")
