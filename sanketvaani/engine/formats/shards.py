"""Unpack the starter dictionary's WebDataset shards: tar files with a KEY.mp4 and KEY.json per sign."""

import json
import shutil
import tarfile
from pathlib import Path

from sanketvaani.engine.formats.entries import Entry, split_label
from sanketvaani.errors import InputError

_MAX_METADATA_BYTES = 1_000_000  # bytes


def unpack_shard(shard: Path, directory: Path) -> list[Entry]:
    """Extract the videos of `shard` into `directory` under generated names, and return their entries."""
    try:
        with tarfile.open(shard, "r:") as archive:
            # Neither compressed nor sparse, it cannot unpack to more than its own size.
            members = {member.name: member for member in archive if member.isfile() and not member.issparse()}
            # KEY.pose-animation.mp4 and the pose files have no KEY.json of their own.
            keys = [name[:-4] for name in members if name.endswith(".mp4") and f"{name[:-4]}.json" in members]
            entries = []
            for number, key in enumerate(keys):
                video, metadata = (archive.extractfile(members[key + suffix]) for suffix in (".mp4", ".json"))
                assert video and metadata
                path = directory / f"{number}.mp4"
                with path.open("wb") as output_file:
                    shutil.copyfileobj(video, output_file)
                entries.append(_parse_entry(f"{key}.mp4", path, metadata.read(_MAX_METADATA_BYTES)))
    except (OSError, tarfile.TarError) as error:
        raise InputError(f"Cannot unpack {shard.name}: it is not a valid tar file.") from error
    if not entries:
        raise InputError(f"There are no clips in {shard.name}.")
    return entries


def _parse_entry(name: str, path: Path, data: bytes) -> Entry:
    """Return the entry that the JSON `data` describes. Its `fault` is set if there is no transcript."""
    try:
        metadata = json.loads(data)
        gloss, sense = split_label(metadata["transcript"]["text"])
    except ValueError, LookupError, TypeError, AttributeError, RecursionError:
        return Entry(name, path, "", fault="Its JSON has no transcript.text.")
    signer = metadata.get("signer")
    return Entry(name, path, gloss, signer="" if signer in (None, "") else str(signer), sense=sense)
