"""Deletes rows that record finished work, as they can hold users' texts and addresses."""

from datetime import datetime, timedelta

from axes.models import AccessAttempt
from django.conf import settings
from django.contrib.sessions.models import Session
from django.db.models import Exists, ForeignObjectRel, OuterRef, QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone
from django_q.models import Task

from apps.api.models import Delivery
from apps.api.webhooks import queueing
from apps.jobs.models import ACTIVE_STATES, Job, Part
from apps.studio.search import look_alikes

JOB_RETENTION = timedelta(days=30)


def delete_expired_rows() -> int:
    """Delete the rows that are past their retention period, and return how many there were."""
    now = timezone.now()
    querysets = (
        Part.objects.filter(job__finished_at__lt=now - JOB_RETENTION).exclude(job__state__in=ACTIVE_STATES),
        _get_expired_jobs(now - JOB_RETENTION),
        Task.objects.filter(stopped__lt=now - JOB_RETENTION),
        Delivery.objects.filter(created_at__lt=now - queueing.RETENTION, due_at=None),
        AccessAttempt.objects.filter(attempt_time__lt=now - settings.AXES_COOLOFF_TIME),
        Session.objects.filter(expire_date__lt=now),
    )
    return sum(queryset.delete()[0] for queryset in querysets)


def _get_expired_jobs(cutoff: datetime) -> QuerySet[Job]:
    """Return the jobs that ended before `cutoff`, except those that something still reads."""
    jobs = (
        Job.objects.alias(ended_at=Coalesce("finished_at", "created_at"))
        .filter(ended_at__lt=cutoff)
        .exclude(state__in=ACTIVE_STATES)
        .exclude(pk__in=look_alikes.get_comparison_jobs().filter(state=Job.State.DONE).values("pk")[:1])
    )
    # A request, lesson or the like shows its job's state. Such a job's arguments are only that row's id.
    for relation in Job._meta.get_fields(include_hidden=True):
        if isinstance(relation, ForeignObjectRel) and relation.related_model not in (Job, Part):
            referrers = relation.field.model._base_manager.filter(**{relation.field.name: OuterRef("pk")})
            jobs = jobs.exclude(Exists(referrers))
    return jobs.only("pk")
