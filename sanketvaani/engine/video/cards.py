"""Render text into frames: placeholder cards and the practice watermark."""

from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from sanketvaani.engine.video.clip_file import get_clip_path, write_clip
from sanketvaani.engine.video.frames import Frame, PosedFrame, from_rgb, get_planes
from sanketvaani.engine.video.profile import Profile, get_format_inputs
from sanketvaani.storage.store import Store, compute_fingerprint

PRACTICE_MARK = "PRACTICE FIGURE - NOT SIGN LANGUAGE"
MISSING_WORD = "A word is missing here.\nPlease read the caption."
NOT_SIGNED = "This part is not signed yet.\nPlease read the text."

_CARD_SECONDS = 1.6


def draw_practice_watermark(frame: Frame) -> None:
    """Draw the practice banner over the top of `frame`, in place."""
    luma = get_planes(frame)[0]
    banner = _render_text(PRACTICE_MARK, luma.shape[1], len(luma) // 24 * 2, "#9a1b1b", len(luma) // 20)
    for source, target in zip(get_planes(banner), get_planes(frame), strict=True):
        target[: len(source)] = source


def get_card_frame_count(profile: Profile) -> int:
    return round(_CARD_SECONDS * profile.fps)


def compute_card_key(text: str, profile: Profile, practice: bool) -> str:
    """Return the storage key of the card clip that shows `text`."""
    return compute_fingerprint("gap", text, _CARD_SECONDS, *get_format_inputs(profile), practice)


def get_or_create_card(text: str, store: Store, profile: Profile, practice: bool) -> str:
    """Return the key of a clip that shows `text` in place of missing signing, encoding it if needed."""
    key = compute_card_key(text, profile, practice)
    if not store.fetch_file(path := get_clip_path(store, key)):
        size, count = profile.full, get_card_frame_count(profile)
        frame = _render_text(text, size.width, size.height, "#33373d", size.height // 12).copy()
        if practice:
            draw_practice_watermark(frame)
        write_clip(path, [], [PosedFrame(frame, np.empty((0, 2)))] * count, [], profile)
        store.publish_files([path])
    return key


@lru_cache(maxsize=4)
def _render_text(text: str, width: int, height: int, background: str, font_size: int) -> Frame:
    """Return a frame with `text` centred on `background`. It is cached, so do not modify it."""
    image = Image.new("RGB", (width, height), background)
    font = ImageFont.load_default(font_size)
    ImageDraw.Draw(image).text((width / 2, height / 2), text, "white", font, "mm", font_size // 2, "center")
    return from_rgb(np.asarray(image))
