"""Who may read a job's progress."""

import pytest
from django.contrib.auth.models import Permission, User

from apps.jobs.progress import register_progress, require_job_owner
from apps.jobs.queue import enqueue_job

register_progress("tests.for_staff", permission="jobs.view_job", get_extra_json=lambda job: {"id": job.pk})
register_progress("tests.for_owner", permission=None, check_access=require_job_owner, is_staff_only=False)


def test_each_task_has_its_own_readers_and_keys(db, client):
    owner, staff = User.objects.create(username="owner"), User.objects.create(username="a", is_staff=True)
    viewer = User.objects.create(username="viewer", is_staff=True)
    for user in owner, viewer:
        user.user_permissions.add(Permission.objects.get(codename="view_job"))
    jobs = [
        enqueue_job(f"tests.{name}", title=name, user=owner) for name in ("for_staff", "for_owner", "other")
    ]

    def get_statuses(user):
        if user:
            client.force_login(user)
        return [client.get(job.progress_url).status_code for job in jobs]

    assert get_statuses(None) == [302, 302, 302]
    assert get_statuses(owner) == [302, 200, 404]
    assert get_statuses(staff) == [403, 404, 404]
    assert get_statuses(viewer) == [200, 404, 404]
    expected = {"active": True, "done": 0, "total": 0, "note": "", "error": "", "id": jobs[0].pk}
    assert client.get(jobs[0].progress_url).json() == expected


def test_a_task_cannot_have_two_rules():
    with pytest.raises(ValueError, match="already registered"):
        register_progress("tests.for_staff", permission=None)
