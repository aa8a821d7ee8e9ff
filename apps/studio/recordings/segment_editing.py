"""Edit the boundaries and texts of a recording's sentences."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import zip_longest

from django.contrib.auth.models import User
from django.db import transaction

from apps.core import audit
from apps.core.permissions import require_permission
from apps.dictionary.marks import discard_clips, reassign_marks
from apps.dictionary.models import Clip, Recording, Sentence
from apps.dictionary.recordings import require_not_withdrawn, set_sentence_range
from apps.studio.models import Cut
from apps.studio.recordings.importing import compute_sentence_hash
from sanketvaani.engine.formats.script import Prompt, clean_prompt
from sanketvaani.errors import InputError
from sanketvaani.storage.hashing import from_stored_json
from sanketvaani.storage.store import compute_fingerprint

_SHIFTED_DOUBT = "Its text was shifted from a neighbour."


def compute_version_hash(sentences: Sequence[Sentence]) -> str:
    """Hash the ids and editable fields of `sentences`, to detect concurrent edits."""
    return compute_fingerprint(*((sentence.pk, compute_sentence_hash(sentence)) for sentence in sentences))


@contextmanager
def lock_segments(user: User, recording: Recording, pk: int, version_hash: str) -> Iterator[SegmentEditor]:
    """Lock the sentences of `recording` in a transaction, and yield an editor for sentence `pk`.

    Raises InputError unless `version_hash` is their current `compute_version_hash`.
    """
    require_permission(user, "dictionary.change_sentence")
    require_not_withdrawn(recording.signer)
    with transaction.atomic():
        sentences = list(recording.sentences.order_by("start", "id").select_for_update())
        ids = [sentence.pk for sentence in sentences]
        if version_hash != compute_version_hash(sentences) or pk not in ids:
            raise InputError("These sentences have changed since you opened them. Check them and try again.")
        yield SegmentEditor(user, recording, sentences, ids.index(pk))


class SegmentEditor:
    """Audited edits to one sentence. Some also change the sentences after it."""

    def __init__(self, user: User, recording: Recording, sentences: list[Sentence], index: int) -> None:
        self.user, self.recording, self.sentence = user, recording, sentences[index]
        self.earlier, self.later = sentences[:index], sentences[index + 1 :]

    def update_fields(self, text: str, domain: str, start: float, end: float) -> None:
        """Set the sentence's text, domain and times (in seconds), where they differ."""
        sentence, prompt = self.sentence, clean_prompt(text, domain)
        if (start, end) != (sentence.start, sentence.end):
            self._set_boundaries(sentence, start, end)
            reassign_marks(self.recording)
            self._record_audit_entry("sentence.move", f"Moved a sentence to {start:.2f}-{end:.2f} s")
        if prompt != Prompt(sentence.text, sentence.domain):
            self._record_audit_entry(
                "sentence.edit",
                f"Changed “{sentence.text}” to “{prompt.text}” ({prompt.domain or 'no domain'})",
            )
            _set_text(sentence, prompt, sentence.doubt)

    def confirm_text(self, include_later: bool = False) -> None:
        """Clear the sentence's doubt, and protect it from re-imports. `include_later` does so for later
        ones too.
        """
        if not self.sentence.text:
            raise InputError("The sentence has no text. Enter its text before you confirm it.")
        selected = self._get_remaining_sentences() if include_later else [self.sentence]
        doubted_ids = [sentence.pk for sentence in selected if sentence.doubt and sentence.text]
        Sentence.objects.filter(pk__in=doubted_ids).update(doubt="")
        Cut.objects.filter(sentence__in=selected).delete()
        self._record_audit_entry(
            "sentence.confirm", f"Confirmed “{self.sentence}”{' and all after it' if include_later else ''}"
        )

    def set_dropped(self, dropped: bool) -> None:
        """Drop the sentence if `dropped`, or else restore it."""
        if not dropped:
            set_sentence_range(self.sentence, self.sentence.start, self.sentence.end)
        self.sentence.dropped = dropped
        self.sentence.save(update_fields=["dropped"])
        action, verb = ("sentence.drop", "Dropped") if dropped else ("sentence.restore", "Restored")
        self._record_audit_entry(action, f"{verb} “{self.sentence}”")

    def shift_texts(self, later: bool) -> None:
        """From this sentence on, give each the previous sentence's text if `later`, or else the next
        one's.
        """
        kept = self._get_remaining_sentences()
        texts = [Prompt(sentence.text, sentence.domain) for sentence in kept]
        if later:
            texts.insert(0, Prompt(""))
        else:
            texts = [*texts[1:], self._get_next_prompt(texts[-1] if texts else Prompt(""))]
        self._record_audit_entry(
            "sentence.shift_texts",
            f"Shifted the texts one {'later' if later else 'earlier'} from “{self.sentence}” on",
        )
        for sentence, prompt in zip(kept, texts, strict=False):
            _set_text(sentence, prompt, _SHIFTED_DOUBT)

    def merge_with_next(self) -> None:
        """Extend the sentence over the next one, appending its text and taking its marks."""
        if not self.later:
            raise InputError("There is no next sentence to merge with.")
        first, second = self.sentence, self.later.pop(0)
        if second.dropped and second.clips.exists():
            raise InputError("The next sentence is a dropped take with marks. Restore it first.")
        self._record_audit_entry("sentence.merge", f"Merged “{first}” with “{second}”")
        discard_clips(second.clips.filter(extent=Clip.Extent.SENTENCE))
        second.clips.update(sentence=first)
        second.delete()
        self._set_boundaries(first, first.start, max(first.end, second.end))
        text = " ".join(dict.fromkeys([first.text, second.text]))
        _set_text(first, clean_prompt(text, first.domain or second.domain), "It was merged from two pieces.")
        reassign_marks(self.recording)

    def split_sentence(self, time: float) -> None:
        """Split the sentence at `time` seconds. The first part keeps the text."""
        first, doubt = self.sentence, "It was split from a longer piece."
        if not first.start + 0.2 <= time <= first.end - 0.2:
            raise InputError(
                f"The playhead ({time:.2f} s) must be in the sentence, at least 0.2 s from either end."
            )
        self._record_audit_entry("sentence.split", f"Split “{first}” at {time:.2f} s")
        second = Sentence(recording=self.recording, domain=first.domain, dropped=first.dropped, doubt=doubt)
        set_sentence_range(second, time, first.end)
        first.doubt = doubt
        set_sentence_range(first, first.start, time)
        reassign_marks(self.recording)

    def _set_boundaries(self, sentence: Sentence, start: float, end: float) -> None:
        """Set the times of `sentence`. Raise InputError if it would overlap another or exclude a mark."""
        if not (math.isfinite(start) and math.isfinite(end)):
            raise InputError(f"Start and end must be numbers of seconds, not {start} and {end}.")
        for other in self.earlier + self.later:
            if not other.dropped and start < other.end and other.start < end:
                raise InputError(f"It would overlap “{other}”. Move that first, or merge the two.")
        signs = sentence.clips.exclude(extent=Clip.Extent.SENTENCE)
        if signs.filter(core_end__lte=start).exists() or signs.filter(core_start__gte=end).exists():
            raise InputError(f"A mark would lie outside {start:.2f}-{end:.2f} s. Remove that mark first.")
        set_sentence_range(sentence, start, end)

    def _get_remaining_sentences(self) -> list[Sentence]:
        """Return this sentence and the later ones, without those that are dropped."""
        return [sentence for sentence in [self.sentence, *self.later] if not sentence.dropped]

    def _get_next_prompt(self, prompt: Prompt) -> Prompt:
        """Return the script line after `prompt`, or an empty prompt."""
        script = [from_stored_json(Prompt, line) for line in self.recording.script]
        next_by_text = {line.text: after for line, after in zip_longest(script, script[1:])}
        return next_by_text.get(prompt.text) or Prompt("")

    def _record_audit_entry(self, action: str, message: str) -> None:
        audit.record_action(self.user, self.recording, f"{message}.", action=action)


def _set_text(sentence: Sentence, prompt: Prompt, doubt: str) -> None:
    """Save the text and domain of `prompt`, and `doubt`. A new text discards the whole-sentence clip."""
    if prompt.text != sentence.text:
        discard_clips(sentence.clips.filter(extent=Clip.Extent.SENTENCE))
    sentence.text, sentence.domain, sentence.doubt = prompt.text, prompt.domain, doubt
    sentence.save(update_fields=["text", "domain", "doubt"])
