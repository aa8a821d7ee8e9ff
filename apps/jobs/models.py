"""Jobs, their subtasks and the heartbeats of clusters."""

from django.conf import settings
from django.db import models
from django.urls import reverse


class Job(models.Model):
    """One unit of background work. This row holds its state; the queue's message carries only its id."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    title = models.TextField()
    task = models.CharField(max_length=200, help_text="The dotted path of the function that does the work.")
    arguments = models.JSONField(default=dict)
    cluster = models.CharField(max_length=20)
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, on_delete=models.SET_NULL, null=True, blank=True, related_name="jobs"
    )

    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    done = models.PositiveBigIntegerField(default=0)
    total = models.PositiveBigIntegerField(default=0)
    note = models.TextField(blank=True)
    error = models.TextField(blank=True)
    result = models.JSONField(null=True, blank=True)

    attempts = models.PositiveSmallIntegerField(default=0)
    waits = models.PositiveSmallIntegerField(default=0, help_text="For storage or the database to return.")
    due_at = models.DateTimeField("next try", null=True, blank=True)
    after = models.ForeignKey(
        "self",
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        help_text="A job that must end first.",
    )
    worker = models.CharField(max_length=300, blank=True)
    created_at = models.DateTimeField("created", auto_now_add=True)
    started_at = models.DateTimeField("started", null=True, blank=True)
    heartbeat_at = models.DateTimeField("last heartbeat", null=True, blank=True)
    finished_at = models.DateTimeField("finished", null=True, blank=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.title

    @property
    def is_active(self) -> bool:
        return self.state in ACTIVE_STATES

    def to_progress_json(self) -> dict[str, object]:
        """Return the job's progress as the JSON that static/js/job_progress.js polls for."""
        return {
            "active": self.is_active,
            "done": self.done,
            "total": self.total,
            "note": self.note,
            "error": self.error,
        }

    @property
    def progress_url(self) -> str:
        return reverse("jobs:progress", args=[self.pk])

    @property
    def can_retry(self) -> bool:
        return self.state in RETRYABLE_STATES


class Part(models.Model):
    """A subtask of a running job, which any worker of its cluster may run. It is deleted once done."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="parts")
    task = models.CharField(max_length=200)
    item = models.TextField()  # pickled and signed, as django-q's messages are
    tried = models.BooleanField(default=False)  # by another worker than the job's own

    class Meta:
        ordering = ["id"]
        default_permissions = ()

    def __str__(self) -> str:
        return f"Part of {self.job}"


class Presence(models.Model):
    """A running cluster's heartbeat."""

    cluster = models.CharField(max_length=20)
    process = models.CharField(max_length=300)
    seen_at = models.DateTimeField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.cluster} on {self.process}"


ACTIVE_STATES = (Job.State.QUEUED, Job.State.RUNNING)
RETRYABLE_STATES = (Job.State.FAILED, Job.State.CANCELLED)
