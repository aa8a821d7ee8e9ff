"""Separate the speech in subtitles from sound descriptions and speaker labels."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from sanketvaani.engine.language.lexical.inflection import get_stems
from sanketvaani.engine.language.lexical.medicines import is_medicine
from sanketvaani.engine.language.lexical.word_classes import (
    CONDITIONS,
    FUNCTION_WORDS,
    INSTRUCTIONS,
    MONTHS,
    NEGATORS,
    WEEKDAYS,
    make_word_set,
)
from sanketvaani.engine.language.tokenization.numerals import NUMBER_WORDS

_NOTES = "♩♪♫♬🎵🎶"
_ENCLOSED = re.compile(
    rf"\[[^\[\]]{{1,80}}\]|\([^()]{{1,80}}\)|\*[^*]{{1,80}}\*|[{_NOTES}][^{_NOTES}\[(]{{1,80}}[{_NOTES}]"
)
_LABEL = re.compile(
    r"(?:^|(?<=[.!?] ))((?:(?:Dr|Mrs?|Ms|DR|MRS?|MS)\. )?[A-Z][A-Za-z']*(?: [A-Z\d#][\w']*){0,2}) ?:(?= |$)"
)
_SENTENCE_ENDS = tuple(f".!?:…।]){_NOTES}")

# These are almost never bracketed speech, so they describe a sound even inside a sentence.
_UNAMBIGUOUS_SOUNDS = make_word_set(
    """applause laughter laughs laughing chuckles chuckling giggles giggling sighs gasps clears inaudible
    indistinct unintelligible crosstalk whispers whispering stammers"""
)
_SOUNDS = _UNAMBIGUOUS_SOUNDS | make_word_set(
    """music instrumental theme song sing hum tune melody jingle drum piano guitar flute laugh sigh clap cheer
    cough sneeze sniff cry sob scream shout yell groan grunt yawn snore murmur chatter mumble pant exhale
    inhale bell ring beep buzz alarm siren horn honk knock bang crash thud click tick whistle rustle splash
    creak rumble thunder footstep bark chirp roar door noise sound audio silence static pause speaking playing
    foreign"""
)
_NO_SOUND = re.compile(r"no (audio|sound|speech|dialogue)|(speaking )?in (hindi|english)")
_SPEAKERS = make_word_set(
    """narrator speaker teacher host presenter interviewer instructor announcer voice voiceover voice-over
    doctor nurse dr mr mrs ms sir madam"""
)
# These also head instructions: "Child: half a tablet".
_AUDIENCES = make_word_set(
    "child adult baby infant man woman boy girl mother father parent student patient all both"
)
_TOPICS = (WEEKDAYS | set(MONTHS)) | make_word_set(
    """warning caution danger note important remember tip step rule question answer example exercise activity
    lesson chapter part unit topic summary fact myth true false dose dosage age weight symptom sign cause
    treatment prevention emergency helpline morning afternoon evening night day week first second third next
    finally fever pain malaria dengue cholera typhoid diabetes diarrhoea asthma measles tb hiv aids"""
)


@dataclass(frozen=True)
class CueText:
    speech: str
    non_speech: tuple[str, ...]  # the sound descriptions and speaker labels, as written


def separate_speech(texts: Sequence[str]) -> list[CueText]:
    """Split each of a file's cue `texts`. Where it is unsure, the words count as speech."""
    without_sounds = [_remove_sounds(text) for text in texts]
    label_counts = Counter(label for cue in without_sounds for label in _LABEL.findall(cue.speech))
    return [_remove_labels(cue, label_counts) for cue in without_sounds]


def _split_words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+(?:['’-][^\W_]+)*", text.lower())


def _is_critical(word: str) -> bool:
    """Return whether `word` is a number, negator, condition or medicine, which must never be removed."""
    is_number = word[0].isnumeric() or word in NUMBER_WORDS or word in ("half", "once", "twice")
    return is_number or word in NEGATORS | CONDITIONS or word.endswith(("n't", "n’t")) or is_medicine(word)


def _remove_sounds(text: str) -> CueText:
    removed = []

    def replace_match(match: re.Match[str]) -> str:
        if not _is_sound_description(match):
            return match[0]
        removed.append(match[0])
        return ""

    speech = _ENCLOSED.sub(replace_match, text).translate(dict.fromkeys(map(ord, _NOTES), " "))
    speech = " ".join(speech.split())
    if removed:
        speech = re.sub(r" (?=[,.!?](?: |$))", "", speech).lstrip(": ")
    return CueText(speech, tuple(removed))


def _is_sound_description(match: re.Match[str]) -> bool:
    opener, content = match[0][0], match[0][1:-1].strip()
    before, after = match.string[: match.start()].strip(" -"), match.string[match.end() :].strip()
    words = _split_words(content)
    if _NO_SOUND.fullmatch(content.lower()) or re.fullmatch(
        r"(speaker|student|man|woman) \d", content.lower()
    ):
        return True
    if not words or len(words) > 6 or any(map(_is_critical, words)):
        return False
    if words[0] in INSTRUCTIONS - {"cough", "sneeze", "click", "water", "light", "phone"}:
        return False
    if opener in _NOTES:  # anything else between notes is a song's words
        return bool({"music", "instrumental"} & set(words)) and FUNCTION_WORDS.isdisjoint(words)
    is_listed = any(get_stems(word) & (_SOUNDS | _SPEAKERS) for word in words)
    is_outside_sentence = not before or before.endswith(_SENTENCE_ENDS)
    is_marked = opener == "[" or (content.isupper() and not match.string.isupper())
    if not is_outside_sentence:
        return not _UNAMBIGUOUS_SOUNDS.isdisjoint(words) or (is_listed and is_marked)
    if (
        opener == "["
        and words[0] not in FUNCTION_WORDS
        and not any(get_stems(word) & _TOPICS for word in words)
    ):
        return is_listed or not after[:1].islower()
    return is_listed and words[0] not in FUNCTION_WORDS - {"all", "a", "the"}


def _remove_labels(cue: CueText, label_counts: Counter[str]) -> CueText:
    removed = []

    def replace_match(match: re.Match[str]) -> str:
        if not _is_speaker_label(match, label_counts[match[1]]):
            return match[0]
        removed.append(match[0])
        return ""

    speech = " ".join(_LABEL.sub(replace_match, cue.speech).split())
    return CueText(speech, (*cue.non_speech, *removed))


def _is_speaker_label(match: re.Match[str], use_count: int) -> bool:
    """Return whether the label `match`, which occurs `use_count` times in the file, names a speaker."""
    words, utterance = _split_words(match[1]), match.string[match.end() :].strip()
    if words[0] in _SPEAKERS:
        return True
    opening = _split_words(utterance)[:1]
    if not opening or not utterance[0].isupper():
        return False
    if get_stems(words[0]) & _AUDIENCES:
        return opening[0] not in INSTRUCTIONS | {"do", "don't", "don’t"} and not _is_critical(opening[0])
    if any(
        get_stems(word) & _TOPICS or word in FUNCTION_WORDS | INSTRUCTIONS or _is_critical(word)
        for word in words
    ):
        return False
    return use_count > 1 or (match[1].isupper() and not utterance.isupper())
