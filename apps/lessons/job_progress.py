"""Lets users who may view a lesson read the progress of its latest job."""

from django.shortcuts import get_object_or_404

from apps.jobs.progress import register_progress
from apps.jobs.task_names import TaskName
from apps.lessons.models import Lesson

register_progress(
    TaskName.EXPORT_LESSON,
    permission="lessons.view_lesson",
    check_access=lambda user, job: get_object_or_404(Lesson.objects.only("pk"), job=job),
)
