"""Serializers for searching the dictionary."""

from typing import Any

from django.urls import reverse
from rest_framework import serializers


class SignSearchSerializer(serializers.Serializer):
    q = serializers.CharField(
        default="", allow_blank=True, max_length=100, help_text="A gloss or English word."
    )


class SignSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    gloss = serializers.CharField(source="sense.gloss.name")
    sense = serializers.CharField(source="sense.label")
    part_of_speech = serializers.CharField(source="sense.part_of_speech")
    words = serializers.StringRelatedField(source="sense.words", many=True)
    type = serializers.CharField(source="type.name")
    credit = serializers.SerializerMethodField()
    video = serializers.SerializerMethodField(help_text="Null unless the sign is public.")
    poster = serializers.SerializerMethodField()

    def get_credit(self, clip: Any) -> str:
        return clip.recording.signer.public_credit

    def get_video(self, clip: Any) -> str | None:
        return self._get_public_url("public:clip-video", clip)

    def get_poster(self, clip: Any) -> str | None:
        return self._get_public_url("public:clip-poster", clip)

    def _get_public_url(self, url_name: str, clip: Any) -> str | None:
        """Return the absolute URL named `url_name` for `clip`, or None unless the clip is public."""
        return (
            self.context["request"].build_absolute_uri(reverse(url_name, args=[clip.pk]))
            if clip.is_shown
            else None
        )
