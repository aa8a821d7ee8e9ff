"""Upload files to the studio's import screen."""

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from apps.jobs.models import Job
from tests.support.jobs import run_jobs


def import_uploaded_files(client, files, signer=""):
    files = [SimpleUploadedFile(*file) for file in files.items()]
    client.post(reverse("exchange:import"), {"files": files, "signer": signer})
    run_jobs()
    return Job.objects.first()
