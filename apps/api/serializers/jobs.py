"""Serializers for background work: signing requests, estimates and glossing."""

from rest_framework import serializers

from apps.api.glossing import MAX_CHARACTERS
from apps.jobs.models import Job
from apps.pages.models import Page, Request


class ProgressSerializer(serializers.Serializer):
    done = serializers.SerializerMethodField()
    total = serializers.IntegerField(help_text="Zero until it is known.")
    note = serializers.CharField()

    def get_done(self, job: Job) -> int:
        # A task reports before each step, and so never after its last.
        return job.total if job.state == Job.State.DONE else job.done


class NewRequestSerializer(serializers.Serializer):
    page = serializers.SlugRelatedField("slug", queryset=Page.objects.all())
    gpu = serializers.BooleanField(
        default=False, help_text="Join the videos that it has again, with FramePack."
    )


class RequestFilterSerializer(serializers.Serializer):
    slug = serializers.SlugField(required=False, help_text="Only this page's.")


class SigningRequestSerializer(serializers.Serializer):
    url = serializers.HyperlinkedIdentityField("api:request-detail")
    id = serializers.IntegerField()
    page = serializers.SlugField(source="revision.page.slug")
    revision = serializers.IntegerField(source="revision_id")
    gpu = serializers.BooleanField()
    state = serializers.ChoiceField([*Job.State.values, Request.HELD])
    progress = ProgressSerializer(source="job")
    error = serializers.CharField(source="job.error")
    created_at = serializers.DateTimeField()


class PendingSerializer(serializers.Serializer):
    url = serializers.URLField(help_text="GET this until it answers 200.")
    state = serializers.CharField(help_text="`queued` or `running`.")


class TextSerializer(serializers.Serializer):
    text = serializers.CharField(
        trim_whitespace=False, help_text=f"English, up to {MAX_CHARACTERS:,} characters."
    )


class ProblemSerializer(serializers.Serializer):
    code = serializers.CharField()
    message = serializers.CharField()
    blocking = serializers.BooleanField()


class DropSerializer(serializers.Serializer):
    word = serializers.CharField()
    rule = serializers.CharField()


class GlossedSentenceSerializer(serializers.Serializer):
    paragraph = serializers.IntegerField()
    text = serializers.CharField()
    glosses = serializers.ListField(child=serializers.CharField())
    glosser = serializers.CharField(required=False, help_text="`llm` or `trained`, if one made the glosses.")
    dropped = DropSerializer(many=True)
    problems = ProblemSerializer(many=True)


class GlossesSerializer(serializers.Serializer):
    sentences = GlossedSentenceSerializer(many=True)
