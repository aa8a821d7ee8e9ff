"""The task that renders a GPU request. A retry renders only the remaining sentences."""

from django.db import transaction

from apps.dictionary.lexicon import Dictionary
from apps.jobs.claims import complete_job
from apps.pages.events import Event, send_page_event
from apps.pages.models import Request
from apps.pages.rendering import filter_unchanged_line
from apps.pages.review_status import get_lines_without_gpu_version
from apps.signing.gpu_videos import render_gpu_version
from sanketvaani.system.thread_pool import Progress


def render_gpu_request(progress: Progress, pk: int) -> dict[str, int]:
    """Task: give each video of request `pk` GPU joins, and return the counts `made` and `left`."""
    revision = Request.objects.select_related("revision__page").get(pk=pk).revision
    lines, rendered_count = list(get_lines_without_gpu_version(revision).order_by("id")), 0
    for done, line in enumerate(lines):
        # Query again: the job runs for hours, in which a line may be corrected or a clip recalled.
        if (
            current := get_lines_without_gpu_version(revision)
            .filter(pk=line.pk)
            .select_related("video")
            .first()
        ):
            assert current.video
            video = render_gpu_version(
                current.video,
                Dictionary(),
                lambda *_, done=done: progress(done, len(lines), "Generating joins, sentence by sentence"),
            )
            rendered_count += filter_unchanged_line(current).update(video=video) if video else 0
    with transaction.atomic():
        if rendered_count:
            send_page_event(Event.READY_FOR_REVIEW, revision.page)
        return complete_job({"made": rendered_count, "left": len(lines) - rendered_count})
