"""Serializers for requests that create, edit, publish and filter pages."""

from typing import Any

from rest_framework import serializers

from apps.api.editing import SOURCE_FIELDS
from apps.pages.models import Section


class ContentSerializer(serializers.Serializer):
    title = serializers.CharField(required=False, help_text="If left out, the source's own.")
    summary = serializers.CharField(required=False, allow_blank=True)
    markdown = serializers.CharField(required=False, trim_whitespace=False)
    html = serializers.CharField(required=False)
    body = serializers.ListField(child=serializers.DictField(), required=False, help_text="Blocks.")
    source_url = serializers.CharField(required=False, max_length=2000, help_text="On an allowed host.")
    signed_parts = serializers.ListField(
        child=serializers.CharField(),
        required=False,
        allow_null=True,
        help_text="`summary`, `opening` and the ids of headings. Null signs all.",
    )
    wordings = serializers.DictField(
        child=serializers.CharField(), required=False, help_text="From a sentence to its wording for signing."
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if unknown := sorted(set(self.initial_data) - set(self.fields)):
            raise serializers.ValidationError(dict.fromkeys(unknown, "This field cannot be set here."))
        if sum(source in attrs for source in SOURCE_FIELDS) > 1:
            raise serializers.ValidationError(f"Give only one of {', '.join(SOURCE_FIELDS)}.")
        return attrs


class NewPageSerializer(ContentSerializer):
    section = serializers.SlugRelatedField("slug", queryset=Section.objects.all())
    slug = serializers.SlugField(required=False, max_length=100)


class EditSerializer(ContentSerializer):
    base = serializers.IntegerField(help_text="The `draft.revision` that you began from.")


class PublishSerializer(serializers.Serializer):
    revision = serializers.IntegerField(help_text="Named, so that nobody's later edit goes live unseen.")


class PageFilterSerializer(serializers.Serializer):
    section = serializers.SlugField(required=False)
    q = serializers.CharField(required=False, max_length=200, help_text="Searches published text.")
