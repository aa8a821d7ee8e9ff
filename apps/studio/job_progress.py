"""Register who may read the progress of the studio's jobs, and the extra JSON of each task."""

from django.contrib.auth.models import User
from django.shortcuts import get_object_or_404
from django.template.loader import render_to_string
from django.urls import reverse

from apps.core.permissions import require_permission
from apps.jobs.models import Job
from apps.jobs.progress import register_progress, require_job_owner
from apps.jobs.task_names import TaskName
from apps.studio.annotation.sentences import get_available_sentences
from apps.studio.exchange import archives
from apps.studio.search import by_mark
from apps.studio.search.closest import describe_index_gap, load_visible_clips


def _require_available_sentence(user: User, job: Job) -> None:
    """Raise Http404 if the job's sentence is deleted or its signer has withdrawn."""
    get_object_or_404(get_available_sentences(), pk=job.arguments["sentence"])


def _require_own_mark_search(user: User, job: Job) -> None:
    require_job_owner(user, job)
    _require_available_sentence(user, job)


def _require_export_permission(user: User, job: Job) -> None:
    require_permission(user, archives.PERMISSION)


def _get_result(job: Job) -> dict[str, object]:
    return {"result": job.result}


def _describe_mark_matches(job: Job) -> dict[str, object]:
    return {"result": None if job.result is None else by_mark.describe_matches(job.result)}


def _render_video_matches(job: Job) -> dict[str, object]:
    if job.state != Job.State.DONE:
        return {}
    context = {"clips": load_visible_clips(job.result or []).values(), "gap": describe_index_gap()}
    return {"html": render_to_string("studio/search/found.html", context)}


def _get_imported_url(job: Job) -> dict[str, object]:
    """Return the URL of the recording or clip that `job` imported. It is blank until the job is done."""
    match job.result:
        case {"recording": int(recording_id)}:
            return {"url": reverse("recording:sentences", args=[recording_id])}
        case {"clip": int(clip_id)}:
            return {"url": reverse("admin:dictionary_clip_change", args=[clip_id])}
    return {"url": ""}


register_progress(
    TaskName.RENDER_ANNOTATION_VIDEO,
    TaskName.PROPOSE_MARKS,
    TaskName.PREPARE_SENTENCE_CLIPS,
    permission="dictionary.change_clip",
    check_access=_require_available_sentence,
    get_extra_json=_get_result,
)
register_progress(
    TaskName.SEARCH_BY_MARK,
    permission="dictionary.change_clip",
    check_access=_require_own_mark_search,
    get_extra_json=_describe_mark_matches,
)
register_progress(
    TaskName.SEARCH_BY_SIGNING,
    permission="dictionary.view_clip",
    check_access=require_job_owner,
    get_extra_json=_render_video_matches,
)
register_progress(
    TaskName.FIND_LOOK_ALIKES,
    TaskName.STORE_ANNOTATIONS,
    TaskName.IMPORT_UPLOADED_SIGNS,
    permission="dictionary.view_clip",
)
register_progress(
    TaskName.EXPORT_ARCHIVE, permission="dictionary.view_clip", check_access=_require_export_permission
)
register_progress(
    TaskName.IMPORT_RECORDING,
    permission="dictionary.add_recording",
    check_access=require_job_owner,
    get_extra_json=_get_imported_url,
)
