"""Cache landmarks between runs, as detection takes nearly all of the benchmarks' time."""

from collections.abc import Callable

from benchmarks import harness
from sanketvaani.engine.recognition.embedding import VERSION
from sanketvaani.engine.recognition.landmarks import Landmarks
from sanketvaani.storage.store import compute_fingerprint, write_atomically


def get_cached_landmarks(find: Callable[[], Landmarks], *inputs: object) -> Landmarks:
    """Return the landmarks cached under the hash of `inputs`, calling `find` on a miss."""
    path = harness.DATA_DIRECTORY / "poses" / compute_fingerprint(VERSION, *inputs)
    if not path.exists():
        with write_atomically(path) as temporary_path:
            temporary_path.write_bytes(find().to_bytes())
    return Landmarks.from_bytes(path.read_bytes())
