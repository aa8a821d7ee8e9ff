"""The URL of the progress endpoint."""

from django.urls import path

from apps.jobs.progress import get_progress

app_name = "jobs"
urlpatterns = [path("<int:pk>/progress/", get_progress, name="progress")]
