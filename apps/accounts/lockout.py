"""Decides who is locked out after failed sign-ins, which django-axes counts."""

from typing import Any

from axes.models import AccessAttempt
from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q, QuerySet, Sum
from django.utils import timezone

from apps.accounts.addresses import get_client_address
from apps.core import audit
from apps.core.permissions import require_permission

# Far above AXES_FAILURE_LIMIT, the limit for one name at one address: a whole hospital may share
# an address, and anyone who knows a name could otherwise lock its owner out.
AGGREGATE_FAILURE_LIMIT = 50


def get_lockout_parameters(request: Any, credentials: dict[str, str] | None) -> list[str | list[str]]:
    """Return the fields by which django-axes counts this request's failures.

    That is the pair of username and address, and also either one alone once its recent failures reach
    AGGREGATE_FAILURE_LIMIT.
    """
    recent_attempts = AccessAttempt.objects.filter(
        attempt_time__gt=timezone.now() - settings.AXES_COOLOFF_TIME
    )
    totals = recent_attempts.aggregate(
        by_username=_sum_failures(username=(credentials or {}).get("username")),
        by_ip_address=_sum_failures(ip_address=get_client_address(request)),
    )
    exceeded_fields = [
        name.removeprefix("by_") for name, total in totals.items() if total >= AGGREGATE_FAILURE_LIMIT
    ]
    return [["username", "ip_address"], *exceeded_fields]


@transaction.atomic
def lift_lockouts(actor: User, attempts: QuerySet[AccessAttempt]) -> None:
    """Delete the failed sign-ins `attempts`, with an audit entry for each."""
    require_permission(actor, "axes.delete_accessattempt")
    for attempt in attempts:
        message = f"Lifted the lock-out of {attempt.username} at {attempt.ip_address}."
        audit.record_action(actor, attempt, message, action="lockout.lift")
    attempts.delete()


def _sum_failures(**filters: str | None) -> Sum:
    """Return an aggregate of the failures in rows that match `filters`."""
    return Sum("failures_since_start", filter=Q(**filters), default=0)
