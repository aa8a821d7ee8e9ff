"""Assemble a page's video from its sentences' videos, with a card for each gap."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import groupby
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.cache import cache as recent
from django.db.models import BigIntegerField, Expression

from apps.core.compiled_queries import BindParameter, CompiledQuery
from apps.core.storage import get_derived_store, get_media_store
from apps.pages.models import Line, Page, Revision
from apps.pages.review_status import get_video_signers
from apps.signing.models import Approval, SentenceVideo
from apps.signing.models.sentences import current_profile
from apps.signing.pinned import get_pinned_path, read_pinned_pieces
from apps.signing.rendering import build_notice
from sanketvaani.engine.video.cards import NOT_SIGNED, get_card_frame_count, get_or_create_card
from sanketvaani.engine.video.clip_file import ClipFile
from sanketvaani.engine.video.packets import PacketRun
from sanketvaani.engine.video.profile import Rendition
from sanketvaani.engine.video.splice import splice_packets
from sanketvaani.storage.scratch import translate_disk_full_errors
from sanketvaani.storage.store import compute_fingerprint
from sanketvaani.system import file_locks

# In the model's field order, as `from_db` requires. `plan` and `pieces` are large, so they are deferred.
_VIDEO_FIELDS = ("id", "digest", "frames", "practice")
_VIDEO_LOOKUPS = [f"video__{field}" for field in _VIDEO_FIELDS]
_PATH_CACHE_SECONDS = 10


@dataclass(frozen=True)
class PlaylistItem:
    """A signed passage, with its start and end in the page's video, in seconds."""

    index: int  # in `Revision.passages`
    key: str  # `Line.key`
    text: str
    video: SentenceVideo | None  # None in a gap; neighbouring gaps share one card and its times
    start: float
    end: float


@dataclass(frozen=True)
class Playlist:
    """The sequence of a revision's videos that `audience` ("public" or "preview") may watch."""

    page: int
    audience: str
    title: str
    items: list[PlaylistItem]
    notice: str  # says that the video was assembled from recordings, with the footage's credit and licence

    @cached_property
    def videos(self) -> list[SentenceVideo]:
        """The items' videos in order, without gaps. If it is empty, there is nothing to play."""
        return [item.video for item in self.items if item.video]

    @property
    def practice(self) -> bool:
        return any(video.practice for video in self.videos)

    @property
    def seconds(self) -> float:
        return self.items[-1].end if self.videos else 0.0

    @cached_property
    def version(self) -> str:
        """A hash that changes whenever the spliced file would."""
        return compute_fingerprint(
            self.title, self.notice, [item.video and item.video.digest for item in self.items]
        )

    def load_video_values(self, expression: str | Expression) -> dict[int, Any]:
        """Return the value of the lookup or `expression` for each video, by video id, in one query."""
        videos = SentenceVideo.objects.filter(pk__in=[video.pk for video in self.videos])
        return dict(videos.values_list("pk", expression))


def get_public_playlist(page: Page) -> Playlist:
    """Return the live revision's playlist of public videos.

    Do not cache it across requests: an approval or a consent can end at any time.
    """
    assert page.live
    return _build_playlist(page.live, "public", _compile_public_lines_query(current_profile())(page=page.pk))


def get_public_file(page: Page, version: str, rendition: Rendition) -> Path | None:
    """Return the path of the page's spliced video, or None unless `version` is the public version now.

    Every range request queries which videos are public. While those are the same, only a changed credit could
    change the version, so the path is cached for _PATH_CACHE_SECONDS.
    """
    rows = _compile_public_lines_query(current_profile())(page=page.pk)
    cache_key = compute_fingerprint(page.live_id, version, rendition, sorted(rows))
    if (path := recent.get(cache_key)) and get_derived_store().is_cached(path):
        return path
    live = Revision.objects.only("page", "title", "passages").filter(pk=page.live_id or 0).first()
    if (
        not live
        or not (playlist := _build_playlist(live, "public", rows)).videos
        or playlist.version != version
    ):
        return None
    recent.set(cache_key, path := ensure_playlist_file(playlist, rendition), _PATH_CACHE_SECONDS)
    return path


@cache
def _compile_public_lines_query(profile: str) -> CompiledQuery:
    """Compile the query for a page's public lines. `profile` is only the cache key of the compiled SQL."""
    approvals = Approval.objects.filter_public().filter(lines__page=BindParameter("page", BigIntegerField()))
    return CompiledQuery(lambda: approvals.values_list("lines__key", *_VIDEO_LOOKUPS))


def get_preview_playlist(revision: Revision) -> Playlist:
    """Return a playlist of each line's latest video, approved or not. The caller checks permission."""
    lines = Line.objects.filter(page=revision.page_id, video__in=SentenceVideo.objects.filter_valid())
    return _build_playlist(revision, "preview", lines.values_list("key", *_VIDEO_LOOKUPS))


def ensure_playlist_file(playlist: Playlist, rendition: Rendition) -> Path:
    """Return the path of the playlist's MP4. If it is missing, splice it and delete the previous version."""
    directory = (
        get_derived_store().root / "pages" / str(playlist.page) / f"{playlist.audience}-{rendition.name}"
    )
    if not get_derived_store().is_cached(path := directory / f"{playlist.version}.mp4"):
        with translate_disk_full_errors():
            directory.mkdir(parents=True, exist_ok=True)
        with translate_disk_full_errors(), file_locks.lock_exclusively(directory / "lock"):
            if not path.exists():
                for previous_file in directory.glob("*.mp4"):
                    previous_file.unlink()
                metadata = {"title": playlist.title, "comment": playlist.notice}
                splice_packets(
                    _iterate_pieces(playlist, rendition), path, rendition, settings.PROFILE.fps, metadata
                )
    return path


def _build_playlist(revision: Revision, audience: str, rows: Iterable[tuple[Any, ...]]) -> Playlist:
    """Build the playlist of `revision` from `rows`, each a line key followed by _VIDEO_FIELDS."""
    keys = set(revision.keys)
    videos = {key: SentenceVideo.from_db(None, _VIDEO_FIELDS, row) for key, *row in rows if key in keys}
    items: list[PlaylistItem] = []
    start = end = 0
    fps = settings.PROFILE.fps
    for index, passage in enumerate(revision.passages):
        if not passage["signed"]:
            continue
        video = videos.get(passage["key"])
        if video or not items or items[-1].video:
            start, end = end, end + (video.frames if video else get_card_frame_count(settings.PROFILE))
        items.append(PlaylistItem(index, passage["key"], passage["text"], video, start / fps, end / fps))
    signers = list(get_video_signers([video.pk for video in videos.values()]))
    practice = any(video.practice for video in videos.values())
    return Playlist(revision.page_id, audience, revision.title, items, build_notice(signers, practice))


def _iterate_pieces(playlist: Playlist, rendition: Rendition) -> Iterator[PacketRun]:
    """Yield the encoded pieces to splice, with one card for each run of gaps."""
    pieces = playlist.load_video_values(f"pieces__{rendition.name}")
    get_media_store().prefetch_files(get_pinned_path(name) for names in pieces.values() for name in names)
    for _, (item, *_) in groupby(playlist.items, lambda item: item.start):
        if item.video:
            yield from read_pinned_pieces(pieces[item.video.pk])
        else:
            yield ClipFile(
                get_derived_store(),
                get_or_create_card(NOT_SIGNED, get_derived_store(), settings.PROFILE, playlist.practice),
            ).read_body(rendition)
