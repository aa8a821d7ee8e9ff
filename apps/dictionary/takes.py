"""Loads clips as the planner's takes. A word may have hundreds, so only the ranking columns are read."""

import json
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from django.db.models import BooleanField, QuerySet

from apps.core.compiled_queries import BindParameter, CompiledQuery, equals_any
from apps.dictionary.models import Clip, Signer
from sanketvaani.engine.selection import lexicon

WHOLE_SENTENCE_GLOSS = "WHOLE-SENTENCE"  # the placeholder gloss of a clip that has no sense

SenseNames = Mapping[int | None, tuple[str, str]]  # each sense's gloss and label

_COLUMNS = (
    *("id", "sense_id", "type__role", "type__tag", "recording__signer_id", "recording__signer__name"),
    *("position", "context", "rests_before", "rests_after", "preferred", "region_id", "face", "previous_id"),
    *("entry", "exit"),
)
_ROLES = {role.value: role for role in lexicon.Role}


def get_usable_clips() -> QuerySet[Clip]:
    """Return the clips in use, for a compiled query with the boolean bind parameter `practice`."""
    return Clip.objects.filter_in_use().filter(
        recording__signer__is_practice=BindParameter("practice", BooleanField())
    )


def load_sense_takes(names: SenseNames, practice: bool) -> Iterator[tuple[int | None, lexicon.Take]]:
    """Yield the sense id and take of each usable clip of the senses in `names`. Recipe keys are blank."""
    return _build_takes(_query_by_sense(senses=list(names), practice=practice), names)


def load_takes_by_id(ids: Collection[int], practice: bool) -> dict[int, lexicon.Take]:
    """Return a take for each usable clip among `ids`, by clip id."""
    rows = _query_by_id(ids=list(ids), practice=practice)
    names = {sense: (gloss or WHOLE_SENTENCE_GLOSS, label or "") for gloss, label, _, sense, *_ in rows}
    return {take.clip: take for _, take in _build_takes([row[2:] for row in rows], names)}


@CompiledQuery
def _query_by_sense() -> QuerySet[Any, Any]:
    return get_usable_clips().filter(equals_any("sense", "senses")).values_list(*_COLUMNS)


@CompiledQuery
def _query_by_id() -> QuerySet[Any, Any]:
    clips = get_usable_clips().filter(equals_any("id", "ids"))
    return clips.values_list("sense__gloss__name", "sense__label", *_COLUMNS)


def _build_takes(rows: list[tuple[Any, ...]], names: SenseNames) -> Iterator[tuple[int | None, lexicon.Take]]:
    """Yield the sense id and take for each of `rows`, which have the columns in `_COLUMNS`."""
    rows.sort()
    signers = {pk: lexicon.Signer(pk, name or str(Signer(pk=pk))) for pk, name in {row[4:6] for row in rows}}
    # One JSON parse for all rows is much faster than one per row.
    hands = map(tuple, json.loads(f"[{','.join([text for row in rows for text in row[-2:]])}]"))
    for row, entry, exit in zip(rows, hands, hands, strict=True):
        clip, sense, role, tag, signer, _, position, context = row[:8]
        leading_fields = clip, "", *names[sense], _ROLES[role], signers[signer], entry, exit
        yield sense, lexicon.Take._make(leading_fields + row[8:14] + (position, context, tag))
