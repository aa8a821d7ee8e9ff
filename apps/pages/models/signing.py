"""Models for lines, signing requests, spelled words, learned examples and viewers' reports."""

from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import HashIndex
from django.db import models
from django.db.models import Case, Func, Value, When
from django.db.models.functions import Concat, Lower

from apps.dictionary.models import SenseExample
from apps.jobs.models import Job
from apps.pages.models.content import Page, Revision
from apps.signing.models import Approval, SentenceVideo

PROHIBITION_PREFIX = "do not "  # how the glosser reads every lead-in


def build_sentence_key(path: str = "") -> Func:
    """Build the expression by which two lines or videos hold the same sentence.

    It ignores case and closing punctuation other than "?", so a list item matches the full sentence.
    `path` is the lookup prefix of the model that has `wording` and `lead_in`.
    """
    text = models.TextField()
    prefix = Case(When(**{f"{path}lead_in": ""}, then=Value("")), default=Value(PROHIBITION_PREFIX))
    wording = Func(Lower(f"{path}wording"), Value(".!,;: "), function="rtrim", output_field=text)
    return Concat(prefix, wording, output_field=text)


class Line(models.Model):
    """A passage of a page that is to be signed. Revisions that have the same passage share its line."""

    page = models.ForeignKey(Page, models.CASCADE, related_name="lines")
    key = models.CharField(max_length=40)
    text = models.TextField()
    wording = models.TextField()
    lead_in = models.TextField(blank=True)
    video = models.ForeignKey(SentenceVideo, models.PROTECT, null=True, related_name="lines")  # the latest
    # While a correction awaits review, this is still the earlier video's.
    approval = models.ForeignKey(Approval, models.PROTECT, null=True, related_name="lines")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["page", "key"], name="one_line_a_key")]
        indexes = [HashIndex(build_sentence_key(), name="line_sentence_key")]

    def __str__(self) -> str:
        return self.text


class Request(models.Model):
    """An editor's request for the signed version of a revision."""

    HELD = "needs-signs"

    revision = models.ForeignKey(Revision, models.CASCADE, related_name="requests")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    job = models.OneToOneField(Job, models.PROTECT, null=True, related_name="+")
    redo = models.JSONField(default=list)  # ids of videos to make again although they are valid
    gpu = models.BooleanField(default=False)  # re-render the existing videos with GPU joins
    held = models.BooleanField(default=False)  # not rendered, as it exceeds MAX_SPELLED_PERCENT
    created_at = models.DateTimeField("requested", auto_now_add=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"{'GPU' if self.gpu else 'Signed'} version of “{self.revision}”"

    @property
    def state(self) -> str:
        """HELD, or else its job's state."""
        assert self.job
        return self.HELD if self.held and self.job.state == Job.State.DONE else self.job.state


class SpelledWord(models.Model):
    """A word of a line that has no sign. The wanted-signs list sums these over all pages."""

    line = models.ForeignKey(Line, models.CASCADE, related_name="spelled")
    gloss = models.TextField(db_index=True)
    forms = ArrayField(models.TextField())  # dictionary keys that would match it, but had no sign
    uses = models.PositiveIntegerField()
    is_name = models.BooleanField(default=False)

    class Meta:
        verbose_name = "wanted sign"

    def __str__(self) -> str:
        return self.gloss


class LearnedExample(SenseExample):
    """A sense example from an approved sentence. It is deleted when the approval is revoked."""

    approval = models.ForeignKey(Approval, models.CASCADE, related_name="examples")

    class Meta:
        default_permissions = ()


class Report(models.Model):
    """A viewer's report that a sentence is signed wrongly."""

    line = models.ForeignKey(Line, models.CASCADE, related_name="reports")
    gloss = models.CharField(max_length=100, blank=True)  # the sign that was on screen
    message = models.TextField(max_length=500, blank=True)
    # An HMAC of the sender's IP address, for the rate limit.
    sender = models.CharField(max_length=64, db_index=True, editable=False)
    # From the form, so that sending it again after a lost response makes no duplicate.
    submission_id = models.UUIDField(null=True, db_index=True, editable=False)
    created_at = models.DateTimeField("sent", auto_now_add=True)
    closed_at = models.DateTimeField("closed", null=True, editable=False)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"Report on “{self.line}”"
