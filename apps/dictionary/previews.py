"""Creates the preview video and poster image of a single clip."""

from pathlib import Path

import av
from django.conf import settings

from apps.core.storage import get_derived_store
from apps.dictionary.models import Clip
from apps.dictionary.preparation import build_recipe, prepare_missing_clips
from sanketvaani.engine.video.clip_file import ClipFile
from sanketvaani.engine.video.packets import decode_packets
from sanketvaani.engine.video.splice import splice_packets
from sanketvaani.storage.store import compute_fingerprint, write_atomically


def build_clip_video(clip: Clip) -> Path:
    """Return the path of the clip's preview MP4, creating it if it is not cached."""
    recipe, profile = build_recipe(clip), settings.PROFILE
    credit = clip.recording.signer.public_credit
    if not get_derived_store().is_cached(
        path := get_derived_store().get_path(
            "previews", f"{recipe.key}-{compute_fingerprint(credit)}", ".mp4"
        )
    ):
        prepare_missing_clips([recipe])
        file = ClipFile(get_derived_store(), recipe.key)
        splice_packets(
            [file.read_lead_in(profile.full), file.read_body(profile.full)],
            path,
            profile.full,
            profile.fps,
            {"comment": credit},
        )
    return path


def build_clip_poster(clip: Clip) -> Path:
    """Return the path of a JPEG of the middle frame of the clip's core, creating it if it is not cached."""
    recipe = build_recipe(clip)
    if not get_derived_store().is_cached(
        path := get_derived_store().get_path("previews", recipe.key, ".jpg")
    ):
        prepare_missing_clips([recipe])
        file = ClipFile(get_derived_store(), recipe.key)
        middle = file.core_length // 2
        (frame,) = decode_packets(file.read_body(settings.PROFILE.renditions[-1])[: middle + 1], skip=middle)
        with write_atomically(path) as temporary_path:
            av.VideoFrame.from_ndarray(frame, "yuv420p").to_image(src_colorspace="ITU709").save(
                temporary_path, quality=80
            )
    return path
