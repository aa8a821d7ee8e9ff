"""Lets users who may view a study read the progress of its latest job."""

from django.shortcuts import get_object_or_404

from apps.jobs.progress import register_progress
from apps.jobs.task_names import TaskName
from apps.studies.models import Study

register_progress(
    TaskName.RENDER_STUDY,
    permission="studies.view_study",
    check_access=lambda user, job: get_object_or_404(Study.objects.only("pk"), job=job),
)
