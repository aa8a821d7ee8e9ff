"""The import and export tasks. Each result has `lines`, which the job screen shows."""

from typing import Any

from django.contrib.auth.models import User
from django.db import transaction

from apps.jobs.claims import JobCancelled, complete_job, current_claim
from apps.jobs.task_names import TaskName
from apps.studio.exchange.archive_exports import write_export
from apps.studio.exchange.importing import import_file
from apps.studio.exchange.recording_matching import get_available_recordings
from apps.studio.exchange.sign_uploads import import_upload
from apps.studio.exchange.uploads import discard_upload, fetch_annotation_file, lease_upload_directory
from apps.studio.models import Export
from sanketvaani.errors import InputError
from sanketvaani.system.thread_pool import Progress

TASK_NAMES = (TaskName.STORE_ANNOTATIONS, TaskName.IMPORT_UPLOADED_SIGNS, TaskName.EXPORT_ARCHIVE)


def store_annotations(
    progress: Progress, by: int, upload: str, recording: int | None, **choices: Any
) -> dict[str, Any]:
    """Import the uploaded annotation file as the user with the id `by`. `choices` go to `import_file`."""
    target = get_available_recordings().filter(pk=recording).first() if recording else None
    if recording and not target:
        raise InputError(f"Recording {recording} has been deleted, or its signer has withdrawn.")
    user = User.objects.filter(pk=by).first()
    with transaction.atomic():
        result = import_file(user, fetch_annotation_file(upload), target, progress=progress, **choices)
        lines = []
        for plan in result.plans:
            lines += [f"{plan.recording}: {plan.describe_changes()}.", *plan.describe_details()]
        return complete_job({"lines": lines, "failed": result.unplaced})


def import_signs(progress: Progress, upload: str, signer: str) -> dict[str, Any]:
    """Import the signs under the token `upload`, and delete the upload. `signer` is the default signer."""
    try:
        with lease_upload_directory(upload) as directory:
            report = import_upload(directory, signer, progress)
    except InputError, JobCancelled:
        discard_upload(upload)
        raise
    lines = [f"{report.imported} imported, {report.unchanged} unchanged, {len(report.failed)} failed."]
    if report.unnamed_count:
        lines.append(f"No signer is named for {report.unnamed_count}, so each counts as a different person.")
    with transaction.atomic():
        result = complete_job(
            {"lines": lines, "failed": ["{file}: {reason}".format(**f) for f in report.failed]}
        )
    discard_upload(upload)  # no signer refers to these files, so erasure would miss them
    return result


def export_archive(progress: Progress, kind: str, **options: bool) -> dict[str, Any]:
    """Write the archive of the running job's export. `kind` and `options` only make the job unique."""
    claim = current_claim.get()
    assert claim, "export_archive must run as a job."
    return {"lines": write_export(Export.objects.get(job=claim.job_id), progress)}
