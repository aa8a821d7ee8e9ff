"""Create and cache page thumbnails: a video frame, or a small copy of the cover."""

from pathlib import Path

import av
from django.conf import settings
from PIL import Image

from apps.core.storage import get_derived_store, get_media_store
from apps.pages.models import Picture
from apps.signing.models import SentenceVideo
from apps.signing.pinned import read_pinned_pieces
from sanketvaani.engine.selection.plan import Source
from sanketvaani.engine.video.packets import decode_packets
from sanketvaani.engine.video.profile import Rendition
from sanketvaani.storage.store import compute_fingerprint, write_atomically

_THUMBNAIL_SIZE = (640, 480)


def ensure_poster(video: SentenceVideo, rendition: Rendition) -> Path:
    """Return the path of a representative frame of `video` as WebP, creating it if needed."""
    if not get_derived_store().is_cached(path := _get_image_path(video.digest, rendition)):
        frame_index = min(_choose_poster_frame(video), video.frames - 1)
        for piece in read_pinned_pieces(video.pieces[rendition.name]):
            if frame_index < len(piece):
                break
            frame_index -= len(piece)
        (frame,) = decode_packets(piece[: frame_index + 1], skip=frame_index)
        _save_image(av.VideoFrame.from_ndarray(frame, "yuv420p").to_image(src_colorspace="ITU709"), path)
    return path


def ensure_thumbnail(picture: Picture) -> Path:
    """Return the path of a copy of `picture` that fits _THUMBNAIL_SIZE, creating it if needed."""
    if not get_derived_store().is_cached(path := _get_image_path(picture.digest, _THUMBNAIL_SIZE)):
        with Image.open(get_media_store().get_local_path(picture.path)) as image:
            image.thumbnail(_THUMBNAIL_SIZE)
            _save_image(image, path)
    return path


def _get_image_path(digest: str, size: object) -> Path:
    """Return the cache path for the video or picture `digest` at `size`."""
    return get_derived_store().get_path("stills", f"{digest}-{compute_fingerprint(size)}", ".webp")


def _choose_poster_frame(video: SentenceVideo) -> int:
    """Return the frame index in the middle of the first sign, preferring one that is not spelled."""
    tokens = video.stored_plan.tokens
    if not (token := min(tokens, key=lambda token: token.source is not Source.SIGN, default=None)):
        return video.frames // 2
    return int((token.start + token.end) / 2 * settings.PROFILE.fps)


def _save_image(image: Image.Image, path: Path) -> None:
    with write_atomically(path) as temporary_path:
        image.save(temporary_path, quality=72)
