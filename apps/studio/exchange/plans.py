"""The changes that an import would make to one recording."""

from dataclasses import dataclass, field

from apps.dictionary.models import Recording, Sentence
from apps.studio.exchange.snapshots import FileHistory, FileVersion
from sanketvaani.engine.formats.marks import Mark
from sanketvaani.engine.formats.tiers import Utterance, Video
from sanketvaani.storage.hashing import stored_as

_OUTCOMES = ("added", "changed", "removed", "kept", "unchanged", "left")


@stored_as("MarkStep", "before", "after", "outcome", "vouched")
@dataclass(frozen=True)
class MarkStep:
    before: Mark | None
    after: Mark
    outcome: str  # of _OUTCOMES: kept if it differs from the file, left if the file does not cover it
    should_approve: bool = False  # the file labels the mark, or only moves an approved one


@stored_as("SentenceStep", "before", "after", "outcome")
@dataclass(frozen=True)
class SentenceChange:
    """The part of a `SentenceStep` that the key of a preview covers."""

    before: Utterance | None
    after: Utterance
    outcome: str


@dataclass(frozen=True)
class SentenceStep(SentenceChange):
    stored: Sentence | None = None


@dataclass
class Plan:
    recording: Recording
    video: Video
    history: FileHistory
    unplaced: list[str]
    notes: list[str]
    sentences: list[SentenceStep] = field(default_factory=list)
    marks: list[MarkStep] = field(default_factory=list)
    conflicts: list[str] = field(default_factory=list)
    next_base: FileVersion = field(default_factory=FileVersion)  # with no row id for what is added

    def count_outcomes(self) -> dict[str, dict[str, int]]:
        """Return the number of steps with each outcome, for "marks" and for "sentences"."""
        outcomes = {
            "marks": [s.outcome for s in self.marks],
            "sentences": [s.outcome for s in self.sentences],
        }
        return {
            kind: {name: step_outcomes.count(name) for name in _OUTCOMES}
            for kind, step_outcomes in outcomes.items()
        }

    def get_hash_input(self) -> tuple[object, ...]:
        """Return the values that the key of a preview covers."""
        sentences = [SentenceChange(step.before, step.after, step.outcome) for step in self.sentences]
        return self.recording.pk, sentences, self.marks, self.unplaced

    def describe_details(self) -> list[str]:
        """Return a line for each conflict and note."""
        return [*(f"Conflict. {conflict}" for conflict in self.conflicts), *self.notes]

    def describe_changes(self) -> str:
        """Return one line such as "marks: 2 added; sentences: 1 unchanged"."""
        conflicts = f"; conflicts: {len(self.conflicts)}" if self.conflicts else ""
        return (
            "; ".join(
                f"{kind}: " + (", ".join(f"{n} {name}" for name, n in counts.items() if n) or "none")
                for kind, counts in self.count_outcomes().items()
            )
            + conflicts
        )
