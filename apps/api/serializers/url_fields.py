"""A serializer field for absolute URLs."""

from typing import Any

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers


@extend_schema_field(OpenApiTypes.URI)
class AbsoluteURLField(serializers.ReadOnlyField):
    """Serializes a path on this site as an absolute URL."""

    def to_representation(self, value: Any) -> str:
        return self.context["request"].build_absolute_uri(value)
