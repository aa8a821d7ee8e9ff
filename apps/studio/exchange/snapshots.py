"""Versions of annotation files as they were exported or imported: the base of each three-way merge."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from apps.dictionary.models import Recording
from apps.studio.exchange.pairing import score_marks, score_sentences
from apps.studio.exchange.three_way_merge import FileOrigin, VersionEntry, match_entries
from apps.studio.models import AnnotationSnapshot
from sanketvaani.engine.formats.marks import Mark
from sanketvaani.engine.formats.tiers import Utterance, Video
from sanketvaani.storage.hashing import from_stored_json, to_stored_json

_UNMATCHED_COST = 2  # as much as changing both the times and the label


@dataclass
class FileVersion:
    """The sentences and marks of one version of an annotation file."""

    sentences: list[VersionEntry[Utterance]] = field(default_factory=list)
    marks: list[VersionEntry[Mark]] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.sentences) + len(self.marks)

    def collect_entries(self) -> set[VersionEntry[Utterance] | VersionEntry[Mark]]:
        return {*self.sentences, *self.marks}

    @classmethod
    def from_json(cls, content: dict[str, Any]) -> FileVersion:
        return cls(
            [
                VersionEntry(key, from_stored_json(Utterance, value), row_id)
                for key, value, row_id in content["sentences"]
            ],
            [
                VersionEntry(key, from_stored_json(Mark, value), row_id)
                for key, value, row_id in content["marks"]
            ],
        )

    def to_json(self) -> dict[str, Any]:
        return {
            "sentences": [[entry.key, to_stored_json(entry.value), entry.row_id] for entry in self.sentences],
            "marks": [[entry.key, to_stored_json(entry.value), entry.row_id] for entry in self.marks],
        }


@dataclass
class FileHistory:
    """The earlier versions of an imported file. `ThreeWayMerge` describes the shared fields."""

    origin: FileOrigin
    snapshot: AnnotationSnapshot | None = None  # of `base`
    base: FileVersion = field(default_factory=FileVersion)
    ancestors: list[FileVersion] = field(default_factory=list)
    is_older_than_base: bool = False
    can_remove: bool = True


def load_history(recording: Recording, video: Video, version: FileVersion) -> FileHistory:
    """Find the snapshot that `version`, the content of `video`, was edited from.

    That is the last import of the same ELAN document, or else the most similar snapshot. Ties go to the
    earlier snapshot, which turns two people's edits of one mark into a conflict.
    """
    export_id = video.find_export_id()
    snapshots = recording.annotation_snapshots.filter(export_id=export_id).order_by("pk").in_bulk()
    versions = {pk: FileVersion.from_json(snapshot.content) for pk, snapshot in snapshots.items()}
    has_export = any(snapshot.is_export for snapshot in snapshots.values())
    is_export = bool(export_id) or video.has_export_layout()
    fallback = FileOrigin.UNTRACKED_EXPORT if is_export else FileOrigin.EXTERNAL
    same_document = [
        pk for pk in snapshots if video.document_id and snapshots[pk].document_id == video.document_id
    ]
    distances = {}
    for pk, candidate in versions.items():
        distance, equal_count = _compare_versions(version, candidate)
        is_similar = equal_count and 2 * equal_count >= min(len(version), len(candidate))
        if has_export or is_similar or pk in same_document:
            distances[pk] = distance
    if not distances:
        return FileHistory(fallback)
    nearest = min(distances, key=lambda pk: (distances[pk], pk not in same_document[-1:], pk))
    snapshot = snapshots[same_document[-1] if same_document else nearest]
    history = FileHistory(FileOrigin.TRACKED, snapshot, versions[snapshot.pk])
    if is_export and not has_export:
        history.origin = FileOrigin.UNTRACKED_EXPORT
    # A small part of a file that was made elsewhere says nothing about the rest.
    history.can_remove = (
        has_export or bool(same_document) or distances[nearest] < _UNMATCHED_COST * len(version)
    )
    history.is_older_than_base = bool(same_document) and video.saved_at < snapshot.saved_at
    is_next_save = bool(same_document) and video.saved_at > snapshot.saved_at and nearest == snapshot.pk
    while snapshot.parent_id and not is_next_save:
        snapshot = snapshots[snapshot.parent_id]
        history.ancestors.append(versions[snapshot.pk])
    return history


def save_imported_version(
    recording: Recording, video: Video, history: FileHistory, version: FileVersion
) -> None:
    """Store `version` as a base for later imports, unless it adds nothing to `history`."""
    if history.is_older_than_base or version.collect_entries() == history.base.collect_entries():
        return
    recording.annotation_snapshots.create(
        export_id=video.find_export_id(),
        parent=history.snapshot,
        document_id=video.document_id,
        saved_at=video.saved_at,
        content=version.to_json(),
    )


def _compare_versions(first: FileVersion, second: FileVersion) -> tuple[int, int]:
    """Return the edit distance between two versions, and the number of entries that are equal in both."""
    costs = [
        *_compute_match_costs(first.sentences, second.sentences, score_sentences),
        *_compute_match_costs(first.marks, second.marks, score_marks),
    ]
    unmatched_count = len(first) + len(second) - 2 * len(costs)
    return sum(costs) + _UNMATCHED_COST * unmatched_count, costs.count(0)


def _compute_match_costs[Value: (Mark, Utterance)](
    entries: Sequence[VersionEntry[Value]],
    base: Sequence[VersionEntry[Value]],
    score: Callable[[Value, Value], float],
) -> list[int]:
    """Return a cost for each entry that matches `base`: 1 for changed times, plus 1 for a changed label."""
    pairs = [(entries[index], match) for index, match in match_entries(entries, base, score).items()]
    return [((a.start, a.end) != (b.start, b.end)) + (a.label != b.label) for a, b in pairs]
