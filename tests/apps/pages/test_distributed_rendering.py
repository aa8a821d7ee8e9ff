"""Rendering one page on several workers."""

from concurrent.futures import ThreadPoolExecutor

from django.db import connections

from apps.api.models import Delivery, Webhook
from apps.jobs.models import Part
from apps.jobs.runner import run_job
from apps.jobs.subtasks import run_next_subtask
from apps.pages import rendering
from apps.pages.actions import request_signing
from apps.pages.review_status import count_stages
from tests.support.small_dictionary import SMALL, import_signs
from tests.support.staff import Staff


def test_a_distributed_request_is_cancelled_retried_and_reported_as_one(
    transactional_db, settings, tmp_path, monkeypatch
):
    settings.PROFILE, settings.MEDIA_ROOT = SMALL, tmp_path / "media"
    import_signs(tmp_path, "Figure", "WATER", "SCHOOL", "DOCTOR")
    Webhook.objects.create(url="http://127.0.0.1/", events=["request.ready"])
    staff, words = Staff(), ("water", "school", "doctor")
    sentences = [f"{a} {b}{end}".capitalize() for a in words for b in words for end in ".!"]
    page = staff.create_page("# Water\n\n" + "\n\n".join(sentences))
    request = request_signing.request_signing(staff.editor, page)
    make_videos = rendering.render_videos

    def run_subtask_on_other_worker():
        with ThreadPoolExecutor(1) as other:
            helped = other.submit(run_next_subtask, "cpu").result()
            other.submit(connections.close_all)
        return helped

    def run_subtask_then_cancel(*batch):
        monkeypatch.setattr(rendering, "render_videos", make_videos)
        assert run_subtask_on_other_worker()
        assert count_stages(page.draft) == {"in-review": 4, "unsigned": 15}
        assert request_signing.cancel_request(staff.editor, request)
        assert not run_subtask_on_other_worker()
        return make_videos(*batch)

    monkeypatch.setattr(rendering, "render_videos", run_subtask_then_cancel)
    run_job(request.job_id)
    request.job.refresh_from_db()
    assert request.state == "cancelled" and not Delivery.objects.exists() and not Part.objects.exists()

    assert request_signing.retry_request(staff.editor, request)
    run_job(request.job_id)
    request.job.refresh_from_db()
    assert request.state == "done" and request.job.result["kept"] >= 8
    assert request.job.done == request.job.total == request.job.result["made"]
    assert count_stages(page.draft) == {"in-review": 19}
    assert Delivery.objects.count() == 1
