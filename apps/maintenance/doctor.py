"""Checks the database against storage, and repairs or rebuilds files."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from django.conf import settings

from apps.core.file_registry import (
    get_directory,
    get_required_files,
    list_files,
    verify_file_integrity,
)
from apps.core.storage import get_derived_store, get_media_store, get_store_name
from apps.dictionary.models import Clip
from apps.dictionary.preparation import build_recipe, prepare_missing_clips
from apps.maintenance.backup_format import Backup
from apps.maintenance.restoration import restore_file
from apps.pages.models import Page
from apps.pages.playlist import ensure_playlist_file, get_public_playlist
from apps.signing.pinned import get_pinned_path, lock_pinning_exclusive
from sanketvaani.engine.video.clip_file import get_clip_path
from sanketvaani.errors import InputError
from sanketvaani.storage.shared_store import map_concurrently
from sanketvaani.storage.store import StoredFile
from sanketvaani.system.thread_pool import Progress

ORPHAN_MIN_AGE_SECONDS = 24 * 60 * 60  # a file is stored before its row is

_BATCH_SIZE = 64


@dataclass
class Findings:
    """The result of a storage check."""

    checked: int = 0
    missing: dict[Path, str] = field(default_factory=dict)  # with each file's description
    corrupt: dict[Path, str] = field(default_factory=dict)
    orphaned: list[Path] = field(default_factory=list)
    corrupt_derived: list[Path] = field(default_factory=list)
    unprepared: list[Clip] = field(default_factory=list)


def check_storage(progress: Progress, quick: bool = False) -> Findings:
    """Find missing, corrupt and orphaned files and unprepared clips, without changing anything.

    If `quick`, no file is read, so none is reported as corrupt.
    """
    store, required_before = get_media_store(), get_required_files()
    stored = {file.path: file for file in _list_stored_files()}
    derived_paths = {file.path for file in store.list_files(get_derived_store().root)}
    # Read again, so that a row created or deleted during the listing is not reported.
    required = get_required_files()
    findings = Findings(
        len(required),
        {path: required[path] for path in (required.keys() & required_before.keys()) - stored.keys()},
    )
    findings.orphaned = _find_orphans(stored.values(), required)
    clips = Clip.objects.filter_in_use().select_related("recording__signer", "type", "sentence")
    for clip in clips.defer("recording__track").iterator():
        if get_clip_path(get_derived_store(), build_recipe(clip).key) not in derived_paths:
            findings.unprepared.append(clip)
    if not quick:
        findings.corrupt = {
            path: required[path]
            for path in _find_corrupt_files(list(required.keys() & stored.keys()), progress)
        }
        verifiable = [
            p for p in derived_paths if p.suffix in (".safetensors", ".mp4") and get_directory(p).verify
        ]
        findings.corrupt_derived = _find_corrupt_files(verifiable, progress)
    return findings


def repair_from_backup(backup: Backup, findings: Findings) -> int:
    """Restore missing and corrupt files from `backup`, remove them from `findings`, and return their
    count.
    """
    names = {path: get_store_name(path) for path in findings.missing | findings.corrupt}
    repairable = [
        p
        for p, name in names.items()
        if backup.is_intact(name) and verify_file_integrity(p, backup.directory / name)
    ]
    get_media_store().delete_files(repairable)  # this also invalidates every cache
    for path in repairable:
        restore_file(backup, path)
        findings.missing.pop(path, None)
        findings.corrupt.pop(path, None)
    return len(repairable)


def rebuild_derived_files(findings: Findings, progress: Progress) -> tuple[int, list[str]]:
    """Rebuild the clips in use and the videos of published pages.

    Return the number of rebuilt clips, and a message for each failure.
    """
    get_derived_store().delete_files(findings.corrupt_derived)
    unusable, failures = findings.missing | findings.corrupt, []
    clips = (
        check_storage(progress, quick=True).unprepared if findings.corrupt_derived else findings.unprepared
    )
    recipes = {build_recipe(clip) for clip in clips if clip.recording.path not in unusable}
    try:
        prepare_missing_clips(recipes, progress)
        get_derived_store().publish_files(
            get_clip_path(get_derived_store(), recipe.key) for recipe in recipes
        )
    except InputError as error:
        failures.append(str(error))
    pages = Page.objects.filter_live().select_related("live")
    for index, page in enumerate(pages.iterator()):
        progress(index, 0, "Splicing published pages")
        playlist = get_public_playlist(page)
        names = (name for video in playlist.videos for names in video.pieces.values() for name in names)
        if any(get_pinned_path(name) in unusable for name in names):
            failures.append(f"The published page {page.slug} cannot be spliced.")
        elif playlist.videos and not settings.BUCKET:  # with a bucket, each web machine splices its own
            for rendition in settings.PROFILE.renditions:
                ensure_playlist_file(playlist, rendition)
    return len(recipes), failures


def remove_orphans() -> int:
    """Delete the orphaned files, and return their count."""
    with lock_pinning_exclusive():
        get_media_store().delete_files(orphans := _find_orphans(_list_stored_files(), get_required_files()))
    return len(orphans)


def _list_stored_files() -> list[StoredFile]:
    """Return every file in the directories that hold required files."""
    return list_files(get_media_store(), lambda directory: directory.holds_required_files)


def _find_orphans(files: Iterable[StoredFile], required: dict[Path, str]) -> list[Path]:
    """Return the paths of the `files` that are not required, derived or too new to have a row yet."""
    cutoff = time.time() - ORPHAN_MIN_AGE_SECONDS
    old = (file.path for file in files if file.path not in required and file.modified < cutoff)
    return sorted(path for path in old if not _is_derived(path))


def _is_derived(path: Path) -> bool:
    pattern = get_directory(path).derived_pattern
    return bool(pattern) and path.match(pattern)


def _find_corrupt_files(paths: Sequence[Path], progress: Progress) -> list[Path]:
    """Read each of `paths` from storage, and return those that fail the integrity check."""

    def is_corrupt(path: Path) -> bool:
        try:
            with get_media_store().fetch_uncached(path) as copy:
                return not verify_file_integrity(path, copy)
        except FileNotFoundError:  # deleted meanwhile
            return False

    corrupt = []
    for start in range(0, len(paths), _BATCH_SIZE):
        progress(start, len(paths), "Reading files")
        batch = paths[start : start + _BATCH_SIZE]
        corrupt += [
            path for path, failed in zip(batch, map_concurrently(is_corrupt, batch), strict=True) if failed
        ]
    return corrupt
