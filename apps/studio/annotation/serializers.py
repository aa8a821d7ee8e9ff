"""Validate the JSON bodies that the annotation editor sends. Times are frames of the original."""

import json
import reprlib
from typing import Any

from rest_framework import serializers
from rest_framework.settings import api_settings

from sanketvaani.engine.footage.track import SAMPLE_RATE
from sanketvaani.engine.formats.marks import Mark
from sanketvaani.errors import InputError

_FRAME_LIMIT = 2**31


class StrictField(serializers.Field):
    """A JSON value of `value_type`. DRF's own fields convert between types, such as "9" to 9."""

    def __init__(self, value_type: type, *, allow_null: bool = False) -> None:
        super().__init__(allow_null=allow_null)
        self.value_type = value_type

    def to_internal_value(self, data: Any) -> Any:
        if not isinstance(data, self.value_type):
            raise serializers.ValidationError(
                f"Expected {self.value_type.__name__}, but received {reprlib.repr(data)}."
            )
        return data


class FrameRangeSerializer(serializers.Serializer):
    start = StrictField(int)
    end = StrictField(int)


class MarkSerializer(FrameRangeSerializer):
    gloss = StrictField(str)
    sense = StrictField(str)
    type = StrictField(str)
    combined = StrictField(bool)
    face = StrictField(str)
    id = StrictField(int, allow_null=True)

    def validate(self, attrs: dict[str, Any]) -> Mark:
        start, end = attrs["start"], attrs["end"]
        if abs(start) + abs(end) >= _FRAME_LIMIT:
            raise serializers.ValidationError(
                f"The frames {reprlib.repr(start)} to {reprlib.repr(end)} are out of range."
            )
        return Mark(**attrs | {"start": start / SAMPLE_RATE, "end": end / SAMPLE_RATE})


class AnnotationSerializer(serializers.Serializer):
    marks = MarkSerializer(many=True)
    version = StrictField(int)
    finish = StrictField(bool)
    overrule = StrictField(bool)


def validate_json(serializer_class: type[serializers.Serializer], body: bytes) -> dict[str, Any]:
    """Return the validated data of the JSON `body`, or raise InputError naming its first invalid field."""
    try:
        serializer = serializer_class(data=json.loads(body))
    except (ValueError, RecursionError) as error:
        raise InputError("The request is not JSON text.") from error
    if not serializer.is_valid():
        raise InputError(_describe_first_error(serializer.errors, "body"))
    return serializer.validated_data


def _describe_first_error(errors: Any, path: str) -> str:
    """Return the first message in DRF's nested `errors`, after the dotted path of its field."""
    items = errors.items() if isinstance(errors, dict) else enumerate(errors)
    key, detail = next((key, detail) for key, detail in items if detail)
    if isinstance(detail, str):
        return f"{path}: {detail}"
    return _describe_first_error(
        detail, path if key == api_settings.NON_FIELD_ERRORS_KEY else f"{path}.{key}"
    )
