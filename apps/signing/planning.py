"""Plans sentences, applying interpreters' corrections and recordings of whole sentences."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from apps.dictionary import language
from apps.dictionary.lexicon import WHOLE_SENTENCE_GLOSS, Dictionary
from apps.dictionary.models import Sentence
from apps.dictionary.sentence_clips import find_sentence_clips
from apps.signing.glossers import apply_model_glosser
from apps.signing.models import SentenceVideo
from apps.signing.stored_plan import SPELL, Choice
from sanketvaani.engine.language.checks.gloss_editing import replace_words
from sanketvaani.engine.language.checks.wording import check_wording
from sanketvaani.engine.language.records import GlossedSentence, Word
from sanketvaani.engine.problems import Code, Problem
from sanketvaani.engine.selection.lexicon import Signer, Take
from sanketvaani.engine.selection.plan import Plan
from sanketvaani.engine.selection.planner import plan_sentences

Edit = Sequence[tuple[Word, Choice]]


@dataclass(frozen=True)
class Wording:
    """The text to sign, with its list lead-in and any correction by an interpreter."""

    text: str
    lead_in: str = ""
    edit: Edit = ()  # an interpreter's glosses, which override the glosser's
    original: str = ""  # the text for which `text` is a plainer wording, if it is one


def extract_edit(video: SentenceVideo) -> Edit:
    """Return the word and clip choice of each token of `video`, from which it can be planned again."""
    return [(token.word, token.choice) for token in video.stored_plan.tokens]


def plan_wordings(
    wordings: Sequence[Wording],
    dictionary: Dictionary,
    signer: Signer | None,
    region: int | None,
    use_recorded_sentences: bool = True,
) -> list[Plan]:
    """Gloss each wording and choose its clips, preferring `signer` and the variants of `region`.

    If `use_recorded_sentences` is false, a recording of a whole sentence is used only where an edit chooses
    it.
    """
    if not wordings:
        return []
    passages = [(wording.text, wording.lead_in) for wording in wordings]
    sentences = language.get_glosser().gloss_passages(
        passages, dictionary.get_phrases(*(w.text for w in wordings))
    )
    edits = [wording.edit for wording in wordings]
    if use_recorded_sentences:
        edits = [
            correction or recorded
            for correction, recorded in zip(
                edits, find_recorded_sentence_edits(sentences, dictionary, signer), strict=True
            )
        ]
    plans = plan_edited_sentences(apply_model_glosser(sentences, edits), edits, dictionary, signer, region)
    return [_add_wording_problems(plan, wording) for plan, wording in zip(plans, wordings, strict=True)]


def _add_wording_problems(plan: Plan, wording: Wording) -> Plan:
    """Return `plan` with a problem for each change of meaning from `wording.original`."""
    problems = check_wording(wording.original, wording.text, wording.lead_in) if wording.original else []
    return replace(plan, problems=(*problems, *plan.problems))


def find_recorded_sentence_edits(
    sentences: Sequence[GlossedSentence], dictionary: Dictionary, signer: Signer | None
) -> list[Edit]:
    """Return, for each sentence, an edit that selects its whole recording, or an empty edit."""
    clips = find_sentence_clips(
        [s.meaning for s in sentences], dictionary.practice, signer.id if signer else None
    )
    return [
        [(Word(WHOLE_SENTENCE_GLOSS, (0, len(sentence.text))), clip)] if clip else []
        for sentence, clip in zip(sentences, clips, strict=True)
    ]


def plan_edited_sentences(
    sentences: list[GlossedSentence],
    edits: Sequence[Edit],
    dictionary: Dictionary,
    signer: Signer | None = None,
    region: int | None = None,
) -> list[Plan]:
    """Plan `sentences`, applying the edit at the same index in `edits`. `sentences` is modified.

    If a chosen clip is no longer in use, the planner chooses another.
    """
    takes = dictionary.get_takes([choice for edit in edits for _, choice in edit if isinstance(choice, int)])
    choices: dict[int, Take | None] = {}
    first_word_index = 0
    for index, requested_edit in enumerate(edits):
        edit = [
            (word, choice)
            for word, choice in requested_edit
            if word.gloss != WHOLE_SENTENCE_GLOSS or choice in takes
        ]
        if edit:
            sentences[index] = _apply_edit(sentences[index], edit)
        for offset, (_, choice) in enumerate(edit):
            if choice == SPELL or choice in takes:
                choices[first_word_index + offset] = takes[choice] if isinstance(choice, int) else None
        first_word_index += len(sentences[index].words)
    return plan_sentences(sentences, dictionary, signer, choices, region)


def _apply_edit(sentence: GlossedSentence, edit: Edit) -> GlossedSentence:
    """Return `sentence` with the words of `edit`.

    If the edit selects a recorded sentence whose text differs, add a meaning problem.
    """
    (first, choice), *others = edit
    if others or first.gloss != WHOLE_SENTENCE_GLOSS or not isinstance(choice, int):
        return replace_words(sentence, [word for word, _ in edit])
    recorded = Sentence.objects.get(clips=choice).text
    problems: tuple[Problem, ...] = ()
    if _normalize_words(recorded) != _normalize_words(sentence.meaning):
        problems = (Problem(Code.MEANING, f"The recording says “{recorded}”."),)
    return replace(sentence, words=(first,), drops=(), problems=problems)


def _normalize_words(text: str) -> list[str]:
    """Return the words of `text`, ignoring case and final full stops or exclamation marks."""
    return text.casefold().rstrip(".!").split()
