"""Imports signs from a local path, from the starter dictionary, or from the practice figure."""

import string
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from apps.core.storage import get_derived_store
from apps.dictionary.importing.importer import Importer
from apps.dictionary.importing.report import ImportReport
from apps.dictionary.models import Signer
from sanketvaani.engine.footage import practice
from sanketvaani.engine.formats.entries import Entry
from sanketvaani.engine.formats.shards import unpack_shard
from sanketvaani.engine.formats.sign_list import read_entries
from sanketvaani.errors import InputError
from sanketvaani.storage.store import compute_fingerprint
from sanketvaani.system.thread_pool import Progress, map_in_threads

STARTER = "bridgeconn/sign-dictionary-isl"
STARTER_SHARDS = [f"shard_{number:05}-train.tar" for number in range(1, 8)]
_STARTER_SIGNERS = {
    "permission": Signer.Permission.LICENCE,
    "terms": "CC BY-SA 4.0",
    "credit": "Indian Sign Language dictionary by Bridge Connectivity Solutions",
}

PRACTICE_WORDS = (
    *("CHILD", "CLEAN", "DAY", "DOCTOR", "DRINK", "EAT", "HAND", "HELP", "HUNDRED", "MEDICINE", "NOT"),
    *("READ", "SCHOOL", "TAKE", "WASH", "WATER", "WHERE", "YOU"),
)
_PRACTICE_SIGNER = {
    "is_practice": True,
    "permission": Signer.Permission.LICENCE,
    "terms": "Drawn by SanketVaani",
    "credit": "Practice figure: not sign language",
}


def import_path(path: Path, signer: str, progress: Progress) -> ImportReport:
    """Import the directory, clip or sign list at `path`. `signer` is the name for entries without one."""
    entries = [
        replace(entry, signer=entry.signer or " ".join(signer.split())) for entry in read_entries(path)
    ]
    return Importer(str(path.resolve()), progress).import_entries(entries)


def import_starter(path: Path | None, progress: Progress) -> ImportReport:
    """Import the starter dictionary from the shard or directory at `path`. Download it if `path` is None."""
    importer = Importer(STARTER, progress, _STARTER_SIGNERS)
    for shard in _download_shards(progress) if path is None else _find_shards(path):
        with tempfile.TemporaryDirectory() as directory:
            entries = unpack_shard(shard, Path(directory))
            importer.import_entries(
                [replace(e, signer=e.signer and f"Starter signer {e.signer}") for e in entries]
            )
    return importer.report


def import_practice(progress: Progress) -> ImportReport:
    """Draw the practice figure's clips, and import them."""
    entries = [
        Entry(
            gloss,
            get_derived_store().get_path("practice", compute_fingerprint(practice.VERSION, gloss), ".mp4"),
            gloss,
            "Practice figure",
        )
        for gloss in (*string.ascii_uppercase, *string.digits, *PRACTICE_WORDS)
    ]
    missing = [entry for entry in entries if not entry.path.exists()]
    drawn = map_in_threads(lambda entry: practice.write_practice_clip(entry.gloss, entry.path), missing)
    for done, (_, outcome) in enumerate(drawn, 1):
        outcome.result()
        progress(done, len(missing), "Drawing the practice figure")
    importer = Importer(
        "practice", progress, _PRACTICE_SIGNER, lambda entry: practice.generate_practice_track(entry.gloss)
    )
    return importer.import_entries(entries)


def _find_shards(path: Path) -> list[Path]:
    """Return `path` if it is a file, or else the .tar files in it. Raise InputError if there are none."""
    if shards := [path] if path.is_file() else sorted(path.glob("*.tar")):
        return shards
    raise InputError(f"There are no shards (.tar files) at {path}.")


def _download_shards(progress: Progress) -> Iterator[Path]:
    """Download each shard of the starter dictionary, and yield its path."""
    from huggingface_hub import hf_hub_download

    for index, name in enumerate(STARTER_SHARDS):
        progress(index, len(STARTER_SHARDS), f"Downloading {name} (about 1 GB)")
        try:
            yield Path(hf_hub_download(STARTER, name, repo_type="dataset"))
        except OSError as error:
            raise InputError(f"Could not download {name} of {STARTER} from huggingface.co.") from error
