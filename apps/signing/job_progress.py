"""Lets only the author of a typed text read the progress of its job."""

from django.contrib.auth.models import User
from django.shortcuts import get_object_or_404

from apps.jobs.models import Job
from apps.jobs.progress import register_progress
from apps.jobs.task_names import TaskName
from apps.signing.models import TypedText


def _require_author(user: User, job: Job) -> None:
    get_object_or_404(TypedText.objects.only("pk"), user=user, job=job)


register_progress(
    TaskName.RENDER_TYPED_TEXT, permission=None, check_access=_require_author, is_staff_only=False
)
