"""Loads the clips of a plan, with the related rows that their recipes need, in compiled queries."""

import json
from collections.abc import Collection, Iterator
from itertools import islice
from typing import Any

from django.db import DEFAULT_DB_ALIAS
from django.db.models import IntegerField, JSONField, QuerySet

from apps.core.compiled_queries import BindParameter, CompiledQuery, equals_any
from apps.dictionary.models import Clip, Recording, Sentence, Signer, SignType
from apps.dictionary.takes import get_usable_clips


def _get_fields(model: Any, *names: str) -> list[Any]:
    """Return the primary key and the fields in `names`, or all fields, in the model's order.

    Django defers the other fields.
    """
    return [field for field in model._meta.concrete_fields if not names or field.name in ("id", *names)]


_FIELDS_BY_PATH = {
    "": _get_fields(Clip, "type", "recording", "sentence", "start", "core_start", "core_end", "end"),
    "type__": _get_fields(SignType, "role"),
    "recording__": _get_fields(Recording, "signer", "digest", "scene"),
    "recording__signer__": _get_fields(Signer),
    "sentence__": _get_fields(Sentence, "scene"),
}


def load_clips(ids: Collection[int]) -> list[Clip]:
    """Return the clips with these `ids`, with the fields that a recipe needs, in one query."""
    return [_build_clip(row) for row in _query_clips_by_id(ids=list(ids))]


def load_rest_clip(signer: Signer, practice: bool) -> Clip | None:
    """Return the signer's chosen rest clip, or else their first usable clip that starts at rest."""
    parameters = {"signer": signer.pk, "practice": practice}
    rows = (
        signer.rest_clip_id and _query_chosen_rest_clip(ids=[signer.rest_clip_id], **parameters)
    ) or _query_first_rest_clip(**parameters)
    return _build_clip(rows[0]) if rows else None


@CompiledQuery
def _query_clips_by_id() -> QuerySet[Any, Any]:
    return _select_columns(Clip.objects.filter(equals_any("id", "ids")))


@CompiledQuery
def _query_chosen_rest_clip() -> QuerySet[Any, Any]:
    return _select_columns(_get_rest_clips().filter(equals_any("id", "ids")))


@CompiledQuery
def _query_first_rest_clip() -> QuerySet[Any, Any]:
    return _select_columns(_get_rest_clips().order_by("id"))[:1]


def _get_rest_clips() -> QuerySet[Clip]:
    """Return the usable clips that start at rest, for the bind parameter `signer`."""
    return get_usable_clips().filter(
        recording__signer=BindParameter("signer", IntegerField()), rests_before=True
    )


def _select_columns(clips: QuerySet[Clip]) -> QuerySet[Any, Any]:
    """Return `clips` as rows of the columns in `_FIELDS_BY_PATH`."""
    return clips.values_list(
        *(path + field.name for path, fields in _FIELDS_BY_PATH.items() for field in fields)
    )


def _build_clip(row: tuple[Any, ...]) -> Clip:
    """Build a clip and its related instances from a raw `row`."""
    values = iter(row)
    clip, sign_type, recording, signer, sentence = (
        _build_instance(fields, values) for fields in _FIELDS_BY_PATH.values()
    )
    recording.signer = signer
    clip.type, clip.recording, clip.sentence = sign_type, recording, sentence if sentence.pk else None
    return clip


def _build_instance(fields: list[Any], values: Iterator[Any]) -> Any:
    """Build a model instance from the next `values`, one for each of `fields`."""
    field_values = [
        json.loads(value) if value and isinstance(field, JSONField) else value
        for field, value in zip(fields, islice(values, len(fields)), strict=True)
    ]
    return fields[0].model.from_db(DEFAULT_DB_ALIAS, [field.attname for field in fields], field_values)
