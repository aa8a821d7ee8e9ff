"""Infer the use of each tier of an annotation file."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from sanketvaani.engine.formats.tiers import Tier


class Use(StrEnum):
    """What a tier's values are imported as."""

    GLOSS = "gloss"
    COMBINED = "combined"
    SENTENCE = "sentence"
    SENSE = "sense"
    TYPE = "type"
    FACE = "face"
    DOMAIN = "domain"
    NONE = "none"


_EXPORTED_TIER_NAME = re.compile(
    r"(?i)(?:(?:gloss|combined|sign|sentence)[ _-])?(sense|type|face|domain)|(combined|sentence)"
)
_HAND_NAMES = (
    r"(?<![a-z])(?:[rl]h|right|left|hands?|(?:non[ _-]?)?dominant|strong|weak)(?![a-z])"
    r"|दा[यएई]\S*|दाहिन\S*|बा[यएई]\S*|हाथ"
)
_GLOSS_NAMES = [
    r"gloss|lexem|ग्ल[ॉो]स",
    rf"(?<![a-z])(?:signs?|words?|labels?)(?![a-z])|संकेत|साइन|शब्द|{_HAND_NAMES}",
]
_SENTENCE_NAMES = [r"transl|freetrans|अनुवाद", r"sentence|english|वाक्य|अंग्रे", r"utterance|subtitle|text"]
_IGNORED_TIER_NAME = re.compile(
    r"(?i)marker|comment|note|language|mouth|gaze|brow|shape|remark|टिप्पण|नोट|भाषा"
)
_HAND = re.compile(rf"{_HAND_NAMES}|(?<![a-z])[rl](?![a-z])")
# "GlossR S1", "RH-IDgloss Signer 2", "Person1 (Utterance)", "gloss@A", "Gloss B"
_SIGNER = re.compile(r"(?<![a-z])(?:(?:s|p|signer|person|participant|speaker) ?\d+|(?:signer )?[ab]$)|@.+")
_OTHER_LANGUAGE = re.compile(r"hindi|(?<![a-z])hin?(?![a-z])|हिन्दी|हिंदी")
_MAX_MEAN_GLOSS_WORDS = 2.5  # on average, at most


@dataclass
class TierMapping:
    uses: dict[str, Use]
    # By use, the names of tiers that fit it equally well. None of them is mapped.
    ambiguous: dict[Use, list[str]]


def guess_uses(tiers: Sequence[Tier]) -> dict[str, Use]:
    """Return the inferred use of each tier, by tier name."""
    return guess_mapping(tiers).uses


def guess_mapping(tiers: Sequence[Tier]) -> TierMapping:
    """Guess each tier's use from its name and values, and report the uses that remain ambiguous."""
    mapping = TierMapping({tier.name: Use.NONE for tier in tiers}, {})
    for tier in tiers:
        if match := _EXPORTED_TIER_NAME.fullmatch(tier.name):
            mapping.uses[tier.name] = Use((match[1] or match[2]).lower())
    unassigned = [
        tier
        for tier in tiers
        if mapping.uses[tier.name] == Use.NONE and not _IGNORED_TIER_NAME.search(tier.name)
    ]
    glosses = _find_gloss_candidates(unassigned)
    # A recording has one signer, so the tiers of other participants are ignored.
    attributed = [tier for tier in glosses if tier.spans and (tier.participant or _get_signer(tier))]
    reference = min(attributed, key=_get_signer, default=None)
    unassigned = [tier for tier in unassigned if not reference or _has_same_signer(tier, reference)]
    unassigned_names, gloss_names = {tier.name for tier in unassigned}, {tier.name for tier in glosses}
    _assign_use(mapping, Use.GLOSS, [tier for tier in glosses if tier.name in unassigned_names])
    if Use.SENTENCE not in mapping.uses.values():
        rest = [tier for tier in unassigned if tier.name not in gloss_names and tier.spans]
        prose_tiers = [
            tier
            for tier in rest
            if _compute_mean_word_count(tier) > _MAX_MEAN_GLOSS_WORDS and "gloss" not in tier.name.lower()
        ]
        _assign_use(mapping, Use.SENTENCE, _filter_by_name(rest, _SENTENCE_NAMES) or prose_tiers)
    return mapping


def _find_gloss_candidates(tiers: Sequence[Tier]) -> list[Tier]:
    short = [tier for tier in tiers if _compute_mean_word_count(tier) <= _MAX_MEAN_GLOSS_WORDS]
    if named := _filter_by_name(short, _GLOSS_NAMES):
        return named
    timed = [tier for tier in short if not tier.dependent and tier.spans and not _is_prose(tier)]
    translations = {tier.name for tier in _filter_by_name(timed, _SENTENCE_NAMES[:2])}
    return [tier for tier in timed if tier.name not in translations]


def _assign_use(mapping: TierMapping, use: Use, candidates: Sequence[Tier]) -> None:
    """Map the best of `candidates` to `use`. Gloss tiers whose names differ only by hand count as one."""
    groups: dict[str, list[Tier]] = defaultdict(list)
    for tier in candidates:
        name = _split_name(tier)
        groups[re.sub(r"[\W_]", "", _HAND.sub("", name)) if use == Use.GLOSS else tier.name].append(tier)
    ranks = {name: max(_rank_tier(tier, use) for tier in group) for name, group in groups.items()}
    best_rank = max(ranks.values(), default=())
    best = [groups[name] for name, rank in ranks.items() if rank == best_rank]
    names = [tier.name for group in best for tier in group]
    if len(best) > 1 and any(tier.spans for group in best for tier in group):
        mapping.ambiguous[use] = names
    else:
        mapping.uses |= dict.fromkeys(names, use)


def _rank_tier(tier: Tier, use: Use) -> tuple[bool, ...]:
    """Return the preferences that `tier` satisfies, the most important first."""
    name, text = _split_name(tier), "".join(span.text for span in tier.spans)
    letters = [character for character in text if character.isalpha()]
    is_english = 2 * sum(map(str.isascii, letters)) >= len(letters) and not _OTHER_LANGUAGE.search(name)
    content_rank = bool(tier.spans), bool(text), is_english
    is_named_english = bool(re.search(r"\b(en|eng|english)\b", name))
    if use == Use.GLOSS:
        return *content_rank, is_named_english, not tier.dependent, bool(re.search(r"\bid ?gloss", name))
    is_literal = bool(re.search(r"\b(lit|literal|narrow)\b", name))
    return *content_rank, not is_literal, is_named_english, "free" in name


def _split_name(tier: Tier) -> str:
    """Return the tier's name as lower-case words: "GlossR_S1" gives "gloss r s1"."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[_-]", " ", tier.name).lower()


def _get_signer(tier: Tier) -> str:
    match = _SIGNER.search(_split_name(tier))
    return match[0].replace(" ", "") if match else ""


def _has_same_signer(tier: Tier, reference: Tier) -> bool:
    pairs = (tier.participant, reference.participant), (_get_signer(tier), _get_signer(reference))
    return all(first == second for first, second in pairs if first and second)


def _filter_by_name(tiers: Sequence[Tier], patterns: Sequence[str]) -> list[Tier]:
    """Return the tiers that match the first of `patterns` that any tier matches, by name or else by
    linguistic type.
    """
    for pattern in patterns:
        for field in ("name", "kind"):
            if matches := [tier for tier in tiers if re.search(pattern, getattr(tier, field).lower())]:
                return matches
    return []


def _compute_mean_word_count(tier: Tier) -> float:
    counts = [len(re.sub(r"\*\w+|\(.*\)", "", span.text).split()) for span in tier.spans if span.text]
    return sum(counts) / max(len(counts), 1)


def _is_prose(tier: Tier) -> bool:
    ends = [span for span in tier.spans if " " in span.text and span.text.endswith((".", "?", "!"))]
    return len(ends) > len(tier.spans) / 5
