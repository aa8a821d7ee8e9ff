"""The model shared by ELAN and VIA files: named tiers of timed text for each video."""

import re
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from sanketvaani.engine.formats.marks import Mark
from sanketvaani.errors import InputError
from sanketvaani.storage.hashing import stored_as

MAX_TEXT = 10_000  # characters in a name or a value

# ELAN and VIA keep the ids of annotations when they save, so an id can name the export that it came from.
EXPORTED_KEY = re.compile(r"sv-(?P<export_id>[0-9a-f]{16})-[sm]\d+$")

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")  # in Postgres


@dataclass(frozen=True)
class Span:
    """One annotation on a tier."""

    start: float  # seconds
    end: float
    text: str
    key: str  # shared by the spans on several tiers that describe one thing


@dataclass
class Tier:
    """An ELAN tier, or a VIA attribute."""

    name: str
    kind: str = ""
    participant: str = ""
    dependent: bool = False  # it has no times of its own
    spans: list[Span] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)  # its annotations that have no usable times
    estimated: int = 0  # the count of spans with interpolated times


@dataclass
class Video:
    """The tiers that an annotation file holds for one video."""

    name: str
    origin: float = 0.0  # the video time, in seconds, of the file's time zero
    tiers: dict[str, Tier] = field(default_factory=dict)
    segments: list[Span] = field(default_factory=list)  # VIA's, which may have a value on no tier
    faults: list[str] = field(default_factory=list)
    export_id: str = ""  # from the file's header
    document_id: str = ""  # the URN that ELAN gives a file when it first saves it
    saved_at: float = 0.0  # the Unix time of ELAN's last save, if known

    def collect_keys(self) -> set[str]:
        spans = [*self.segments, *(span for tier in self.tiers.values() for span in tier.spans)]
        return {span.key for span in spans}

    def find_export_id(self) -> str:
        """Return the id of the export that the annotations came from, or "" if there is none."""
        matches = (EXPORTED_KEY.fullmatch(key) for key in sorted(self.collect_keys()))
        if re.fullmatch("[0-9a-f]{16}", self.export_id):
            return self.export_id
        return next((match["export_id"] for match in matches if match), "")

    def has_export_layout(self) -> bool:
        """Return whether the tiers or keys are those that `Annotation.group_by_tier` writes."""
        has_elan_tiers = {"sentence domain", "gloss sense", "combined face"} <= self.tiers.keys()
        return has_elan_tiers or any(re.fullmatch(r"1_[sm]\d+", span.key) for span in self.segments)


@dataclass
class AnnotationFile:
    """A parsed ELAN or VIA file."""

    videos: list[Video]
    notes: list[str] = field(default_factory=list)
    one_scene: bool = False  # whether its videos show one event and share their tiers

    def merge_tiers(self) -> list[Tier]:
        """Return one tier per name, holding the spans of every video."""
        merged: dict[str, Tier] = {}
        for video in self.videos[: 1 if self.one_scene else None]:
            for name, tier in video.tiers.items():
                merged_tier = merged.setdefault(name, Tier(name, tier.kind, tier.participant, tier.dependent))
                merged_tier.spans += tier.spans
        return list(merged.values())


@stored_as("Utterance", "start", "end", "text", "domain")
@dataclass(frozen=True)
class Utterance:
    """A sentence, as a file gives it."""

    start: float
    end: float
    text: str = ""
    domain: str = ""


@dataclass
class Annotation:
    """One video's sentences and marks."""

    video: str
    sentences: list[Utterance] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    export_id: str = ""
    # The id in the file of each of `sentences` and `marks`. Only readers fill these.
    sentence_keys: list[str] = field(default_factory=list)
    mark_keys: list[str] = field(default_factory=list)

    def group_by_tier(self) -> dict[str, list[tuple[Span, dict[str, str]]]]:
        """Return the (span, detail values) rows to export, by tier name."""
        tiers: dict[str, list[tuple[Span, dict[str, str]]]] = {name: [] for name in DETAILS}
        for number, sentence in enumerate(self.sentences):
            span = Span(sentence.start, sentence.end, sentence.text, format_key(self.export_id, "s", number))
            tiers["sentence"].append((span, {"domain": sentence.domain}))
        for number, mark in enumerate(self.marks):
            span = Span(mark.start, mark.end, mark.gloss, format_key(self.export_id, "m", number))
            details = {name: getattr(mark, name) for name in DETAILS["gloss"]}
            tiers["combined" if mark.combined else "gloss"].append((span, details))
        return tiers


DETAILS = {"sentence": ["domain"], "gloss": ["sense", "type", "face"], "combined": ["sense", "type", "face"]}


def format_key(export_id: str, prefix: str, index: int) -> str:
    """Return the id of an exported sentence (`prefix` "s") or mark (`prefix` "m")."""
    return f"sv-{export_id}-{prefix}{index}" if export_id else f"{prefix}{index}"


def get_file_name(location: str) -> str:
    """Return the last component of a Windows path, POSIX path or URL."""
    return PurePosixPath(_UNSTORABLE.sub("", location[-MAX_TEXT:]).replace("\\", "/")).name


def clean_value(text: str) -> str:
    """Return `text` with whitespace collapsed and unstorable characters removed. Raises InputError over
    MAX_TEXT characters.
    """
    if len(text) > MAX_TEXT:
        raise InputError(f"“{clean_value(text[:40])}…” is longer than the limit of {MAX_TEXT:,} characters.")
    return " ".join(_UNSTORABLE.sub("", text).split())
