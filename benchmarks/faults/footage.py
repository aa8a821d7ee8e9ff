"""Clips of the drawn practice figure."""

import struct
from pathlib import Path

from sanketvaani.engine.footage import practice
from sanketvaani.engine.footage.track import Track
from sanketvaani.engine.formats.entries import Entry


def build_unique_clip(gloss: str, signer: str, cache_directory: Path) -> bytes:
    """Return an MP4 of `gloss` whose digest is unique to `signer`, by appending a `free` box."""
    if not (drawn := cache_directory / f"{gloss}.mp4").exists():
        practice.write_practice_clip(gloss, drawn)
    label = signer.encode()
    return drawn.read_bytes() + struct.pack(">I4s", 8 + len(label), b"free") + label


def get_known_track(importer: object, entry: Entry) -> Track:
    """Return the drawn figure's exact track, in place of pose estimation."""
    return practice.generate_practice_track(entry.gloss)
