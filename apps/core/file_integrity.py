"""Integrity checks for stored files. Each takes the file's `path` in the store and a local `copy` of it."""

import hashlib
from pathlib import Path

from sanketvaani.engine.video.packets import PacketFile


def compute_checksum(path: Path) -> str:
    """Return the SHA-256 hex digest of the local file at `path`."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def verify_content_hash(path: Path, copy: Path) -> bool:
    """Return whether the SHA-256 digest of `copy` is the file name of `path`."""
    return compute_checksum(copy) == path.stem


def verify_not_truncated(path: Path, copy: Path) -> bool:
    """Return whether `copy` has the length that its format declares, or else whether it is not empty."""
    match path.suffix:
        case ".safetensors":
            return bool(PacketFile(copy))  # opening it checks its length against its header
        case ".mp4":
            return _has_complete_boxes(copy)
        case _:
            return copy.stat().st_size > 0


def _has_complete_boxes(video_path: Path) -> bool:
    """Return whether the lengths of an MP4 file's top-level boxes add up to its size."""
    offset, size = 0, video_path.stat().st_size
    with video_path.open("rb") as file:
        while offset < size:
            file.seek(offset)
            header = file.read(16)
            length = int.from_bytes(header[8:] if header[:4] == b"\0\0\0\1" else header[:4])
            if length < 8:
                return False
            offset += length
    return offset == size > 0
