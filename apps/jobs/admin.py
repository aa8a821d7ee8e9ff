"""The admin screen for jobs."""

import json
from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils.html import format_html
from django_q.models import Failure, OrmQ, Schedule, Success
from unfold.admin import ModelAdmin
from unfold.decorators import display

from apps.jobs import queue
from apps.jobs.models import Job

# django-q's own screens would only repeat Job's, and its schedules can call any function.
admin.site.unregister([Failure, OrmQ, Schedule, Success])

STATE_COLOURS = {"Running": "info", "Done": "success", "Failed": "danger", "Cancelled": "warning"}


@admin.register(Job)
class JobAdmin(ModelAdmin):
    list_display = ["title", "status", "progress", "error", "user", "created_at"]
    list_filter = ["state", "cluster"]
    list_select_related = ["user"]
    search_fields = ["title", "error"]
    actions = ["cancel", "retry"]
    fieldsets = [
        (None, {"fields": ["title", "status", "progress", "error", "formatted_result", "user"]}),
        ("Times", {"fields": ["created_at", "started_at", "heartbeat_at", "finished_at"]}),
        (
            "Work",
            {
                "fields": [
                    "task",
                    "formatted_arguments",
                    "cluster",
                    "worker",
                    "attempts",
                    "waits",
                    "due_at",
                    "after",
                ]
            },
        ),
    ]

    def get_queryset(self, request: Any) -> QuerySet[Job]:
        """Return all jobs to those who may control them, and to others only their own and the system's.

        A job's arguments and result can hold a text that only its author may read.
        """
        jobs = super().get_queryset(request)
        return (
            jobs if self.has_control_permission(request) else jobs.filter(Q(user=request.user) | Q(user=None))
        )

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Job | None = None) -> bool:
        return False

    def has_control_permission(self, request: HttpRequest) -> bool:
        """Return whether the user may cancel and retry jobs."""
        return request.user.has_perm("jobs.change_job")

    @display(description="State", ordering="state", label=STATE_COLOURS)
    def status(self, job: Job) -> str:
        return job.get_state_display()

    @admin.display(description="Progress")
    def progress(self, job: Job) -> str:
        """Return the job's progress bar and note as HTML."""
        if not job.total:
            return job.note
        return format_html(
            '<progress value="{0}" max="{1}"></progress> {0} of {1} {2}', job.done, job.total, job.note
        )

    @admin.display(description="Result")
    def formatted_result(self, job: Job) -> str:
        return _format_json(job.result)

    @admin.display(description="Arguments")
    def formatted_arguments(self, job: Job) -> str:
        return _format_json(job.arguments)

    @admin.action(description="Cancel selected jobs", permissions=["control"])
    def cancel(self, request: HttpRequest, jobs: QuerySet[Job]) -> None:
        count = sum(queue.cancel_job(job) for job in jobs)
        self.message_user(request, f"Cancelled {count} of {len(jobs)}. Jobs that had ended are unchanged.")

    @admin.action(description="Retry selected jobs", permissions=["control"])
    def retry(self, request: HttpRequest, jobs: QuerySet[Job]) -> None:
        count = sum(queue.retry_job(job) for job in jobs)
        self.message_user(
            request, f"Queued {count} of {len(jobs)}. Only failed or cancelled jobs are retried."
        )


def _format_json(value: Any) -> str:
    """Return `value` as indented JSON in a `pre` element, or a dash for None."""
    if value is None:
        return "-"
    text = json.dumps(value, indent=2, ensure_ascii=False)
    return format_html('<pre style="white-space: pre-wrap">{}</pre>', text)
