"""Serializers for pages in API responses."""

from typing import Any

from django.urls import reverse
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from apps.api.serializers.url_fields import AbsoluteURLField
from apps.pages.models import Page, Revision, Section
from apps.pages.playlist import PlaylistItem, get_public_playlist
from apps.pages.public.playback import PagePlayback, can_view_drafts
from apps.pages.review_status import Stage, count_stages


class SectionSerializer(serializers.ModelSerializer):
    class Meta:
        model = Section
        fields = ["slug", "name", "symbol"]


class SentenceSerializer(serializers.Serializer):
    text = serializers.CharField()
    start = serializers.FloatField()
    end = serializers.FloatField()
    glosses = serializers.SerializerMethodField(help_text="Null in a gap, where the video shows a card.")

    def get_glosses(self, item: PlaylistItem) -> list[str] | None:
        return self.context["glosses"][item.video.pk] if item.video else None


class VideoSerializer(serializers.Serializer):
    renditions = serializers.DictField(child=AbsoluteURLField(), source="videos")
    posters = serializers.DictField(child=AbsoluteURLField())
    captions = serializers.DictField(child=AbsoluteURLField())
    seconds = serializers.FloatField(source="playlist.seconds")
    notice = serializers.CharField(source="playlist.notice", help_text="Show it wherever you show the video.")
    practice = serializers.BooleanField(source="playlist.practice", help_text="A drawn figure, and not ISL.")
    sentences = SentenceSerializer(source="playlist.items", many=True)


class RevisionBriefSerializer(serializers.Serializer):
    revision = serializers.IntegerField(source="pk")
    title = serializers.CharField()
    summary = serializers.CharField()


class LiveSerializer(RevisionBriefSerializer):
    body = serializers.ListField(child=serializers.DictField())
    pictures = serializers.SerializerMethodField(help_text="The URL for each picture's id.")

    def get_pictures(self, revision: Revision) -> dict[str, str]:
        build_absolute_uri = self.context["request"].build_absolute_uri
        return {
            str(p.pk): build_absolute_uri(reverse("public:picture", args=[p.digest]))
            for p in revision.pictures.all()
        }


class EstimateSerializer(serializers.Serializer):
    seconds = serializers.IntegerField()
    sentences = serializers.IntegerField()
    new_sentences = serializers.IntegerField()
    spelled_percent = serializers.IntegerField()
    limit_percent = serializers.IntegerField()
    too_much_spelling = serializers.BooleanField()
    spelled = serializers.ListField(child=serializers.ListField(), help_text="Each gloss, with its count.")


class DraftSerializer(LiveSerializer):
    signed_parts = serializers.ListField(child=serializers.CharField(), allow_null=True)
    wordings = serializers.DictField(child=serializers.CharField())
    estimate = EstimateSerializer(allow_null=True)
    stages = serializers.SerializerMethodField(help_text="How many sentences are at each stage.")
    publish_when_approved = serializers.SerializerMethodField()

    def get_stages(self, revision: Revision) -> dict[str, int]:
        counts = count_stages(revision)
        return {stage.value: counts[stage] for stage in Stage}

    def get_publish_when_approved(self, revision: Revision) -> bool:
        return revision.page.waiting_id == revision.pk


class PageBriefSerializer(serializers.Serializer):
    url = serializers.HyperlinkedIdentityField("api:page-detail", lookup_field="slug")
    slug = serializers.SlugField()
    section = serializers.SlugField(source="section.slug")
    public_url = AbsoluteURLField(source="get_absolute_url")
    published_at = serializers.DateTimeField(allow_null=True)
    live = RevisionBriefSerializer(allow_null=True)
    draft = RevisionBriefSerializer(required=False, help_text="Only for those who may view drafts.")

    def get_fields(self) -> dict[str, Any]:
        """Return the fields, without `draft` unless the user may view drafts."""
        fields = super().get_fields()
        is_schema_generation = getattr(self.context.get("view"), "swagger_fake_view", False)
        if not is_schema_generation and not can_view_drafts(self.context["request"].user):
            del fields["draft"]
        return fields


class PageSerializer(PageBriefSerializer):
    live = LiveSerializer(allow_null=True)
    draft = DraftSerializer(required=False, help_text="Only for those who may view drafts.")
    embed_url = serializers.HyperlinkedIdentityField("public:embed", lookup_field="slug")
    video = serializers.SerializerMethodField(help_text="What anyone may watch now.")

    @extend_schema_field(VideoSerializer(allow_null=True))
    def get_video(self, page: Page) -> dict[str, Any] | None:
        if not page.live or not (playlist := get_public_playlist(page)).videos:
            return None
        context = {**self.context, "glosses": playlist.load_video_values("plan__glosses")}
        return VideoSerializer(PagePlayback(page, page.live, playlist), context=context).data


class SavedPageSerializer(PageSerializer):
    notes = serializers.SerializerMethodField(help_text="What could not be imported, or needs checking.")
    cancelled_publication = serializers.SerializerMethodField(
        help_text="The revision that was to be published once approved, if this save cancelled that."
    )

    def get_cancelled_publication(self, page: Page) -> int | None:
        return self.context.get("cancelled_publication")

    def get_notes(self, page: Page) -> list[str]:
        return self.context["notes"]
