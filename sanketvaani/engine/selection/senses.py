"""Select the sense of each word. The word determines the candidates; the embedding only ranks them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from sanketvaani.engine.language.records import Kind, PartOfSpeech, Word
from sanketvaani.engine.problems import Code, Problem
from sanketvaani.engine.selection.ambiguity import HOMONYMS, is_ambiguous_word
from sanketvaani.engine.selection.fit import GOOD_FIT, POOR_FIT, find_top_indexes
from sanketvaani.engine.selection.lexicon import Lexicon, Role, Sense, Take

# A noun's sense rarely fits the adjective ("a cold"). Verb tags are too unreliable to compare.
_NOUN_AND_ADJECTIVE = {PartOfSpeech.NOUN, PartOfSpeech.ADJECTIVE}

# A clip labelled only MAY or CAN is as likely to be the month or the tin.
_MODALS_THAT_ARE_NOUNS = {"MAY", "CAN", "WILL", "MIGHT"}


@dataclass(frozen=True)
class SenseSelection:
    """The takes that may sign a word, each with the difference between its sense's fit and the best fit."""

    takes: tuple[tuple[Take, float], ...] = ()
    problem: Problem | None = None
    chosen: bool = False  # by a reviewer


def select_senses(
    words: Sequence[tuple[str, Word]], senses_by_key: Mapping[str, Sequence[Sense]], lexicon: Lexicon
) -> list[SenseSelection]:
    """Return a selection for each (English sentence, word) pair of `words`."""
    candidates = [_find_candidates(word, senses_by_key) for _, word in words]
    questions = {
        index: ((text, word.span), ranked)
        for index, ((text, word), senses) in enumerate(zip(words, candidates, strict=True))
        if (ranked := _get_senses_to_rank(word, senses))
    }
    fits = (
        dict(zip(questions, lexicon.compute_fits(list(questions.values())), strict=True)) if questions else {}
    )
    return [
        _select_sense(word, senses, fits.get(index))
        for index, ((_, word), senses) in enumerate(zip(words, candidates, strict=True))
    ]


def _find_candidates(word: Word, senses_by_key: Mapping[str, Sequence[Sense]]) -> list[Sense]:
    """Return the compatible senses of the first form of `word` that has a take other than a letter."""
    if word.kind is not Kind.WORD:
        return []
    letter = Role.LETTER
    for form in word.forms:
        senses = [
            replace(sense, takes=tuple([take for take in sense.takes if take.role is not letter]))
            for sense in senses_by_key.get(form, ())
            if _is_compatible(word, sense)
        ]
        if any(sense.takes for sense in senses):
            # A sense with no clip still counts, or its word would always get the other sense's sign.
            return [sense for sense in senses if sense.takes or sense.has_example]
    return []


def _is_compatible(word: Word, sense: Sense) -> bool:
    """Return whether the part of speech of `sense` allows it to sign `word`."""
    is_modal = word.part_of_speech is PartOfSpeech.MODAL
    if not sense.part_of_speech:
        return not (is_modal and word.gloss in _MODALS_THAT_ARE_NOUNS)
    if sense.part_of_speech == PartOfSpeech.NAME and word.part_of_speech is PartOfSpeech.VERB:
        return False
    return is_modal == (sense.part_of_speech == PartOfSpeech.MODAL)


def _get_senses_to_rank(word: Word, senses: list[Sense]) -> list[Sense]:
    """Return the senses that the use of `word` must be compared with. For most words there are none."""
    with_examples = [sense for sense in senses if sense.has_example]
    is_ambiguous = len(senses) == 1 and is_ambiguous_word(word.forms, senses[0].gloss, senses[0].label)
    return with_examples if is_ambiguous or len(senses) > 1 else []


def _select_sense(word: Word, senses: list[Sense], fits: list[float] | None) -> SenseSelection:
    """Choose among `senses`, with a problem if the choice is uncertain. `fits` cover the senses that have
    an example.
    """
    if not senses:
        return SenseSelection()
    if len(senses) == 1:
        return SenseSelection(
            tuple((take, 0.0) for take in senses[0].takes), _check_only_sense(word, senses[0], fits)
        )
    with_examples = [sense for sense in senses if sense.has_example]
    if not with_examples:
        return SenseSelection(
            (),
            _make_sense_problem(word, f"none of {_format_senses(senses)} has an example to tell them apart"),
        )
    assert fits
    indexes = find_top_indexes(fits)
    best, problem = with_examples[indexes[0]], None
    without_examples = [sense for sense in senses if not sense.has_example]
    if without_examples and (max(fits) < GOOD_FIT or _has_other_part_of_speech(word, best)):
        reason = f"there is no example of {_format_senses(without_examples)}, and {best} does not fit well"
        fallback_takes = without_examples[0].takes if len(without_examples) == 1 else ()
        return SenseSelection(
            tuple((take, 0.0) for take in fallback_takes), _make_sense_problem(word, reason)
        )
    if len(indexes) > 1:
        problem = _make_sense_problem(
            word, f"{_format_senses([with_examples[index] for index in indexes])} fit about equally"
        )
    elif without_examples:
        problem = _make_sense_problem(
            word, f"{best} was taken, as there is no example of {_format_senses(without_examples)}"
        )
    elif not best.takes:
        problem = _make_sense_problem(word, f"{best} fits best, and has no clip")
    takes = tuple((take, max(fits) - fits[index]) for index in indexes for take in with_examples[index].takes)
    return SenseSelection(takes if best.takes else (), problem)


def _check_only_sense(word: Word, sense: Sense, fits: list[float] | None) -> Problem | None:
    """Return a problem if `sense`, the only one recorded, may be wrong for `word`; else None."""
    if sense.gloss in _MODALS_THAT_ARE_NOUNS and not sense.part_of_speech:
        return _make_sense_problem(word, f"{sense} has no part of speech, so its sign may be the modal's")
    is_homonym = not HOMONYMS.isdisjoint(word.forms)
    minimum_fit = GOOD_FIT if is_homonym else POOR_FIT
    if fits and (fits[0] < minimum_fit or _has_other_part_of_speech(word, sense)):
        return _make_sense_problem(word, f"only {sense} is recorded, and it fits badly")
    if fits or not is_homonym:
        return None
    reason = f"the word has several meanings, and no example says when {sense} is the right sign"
    return _make_sense_problem(word, f"{reason}. Approving this sentence makes it one")


def _has_other_part_of_speech(word: Word, sense: Sense) -> bool:
    return {word.part_of_speech, sense.part_of_speech} == _NOUN_AND_ADJECTIVE


def _make_sense_problem(word: Word, reason: str) -> Problem:
    return Problem(Code.SENSE, f"The sense of {word.gloss} is unsure: {reason}.")


def _format_senses(senses: Sequence[Sense]) -> str:
    return " and ".join(map(str, senses))
