"""Per-minute rate limits, counted in the database so that all web processes share them."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import connection
from django.utils import timezone
from django.utils.crypto import salted_hmac
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from apps.accounts.addresses import get_client_address
from apps.api.models import Usage

WINDOW = timedelta(minutes=1)

# One statement, as DRF's own throttles read and then write, and so lose requests that arrive together.
_INCREMENT_SQL = """
    INSERT INTO api_usage AS old (key, since, count) VALUES (%(key)s, %(now)s, 1)
    ON CONFLICT (key) DO UPDATE SET
        since = CASE WHEN old.since > %(expired)s THEN old.since ELSE %(now)s END,
        count = CASE WHEN old.since > %(expired)s THEN old.count + 1 ELSE 1 END
    RETURNING since, count
"""


class ClientRateThrottle(BaseThrottle):
    """Limits each token, or each anonymous address. A view's `work_actions` also have a lower limit."""

    def allow_request(self, request: Request, view: Any) -> bool:
        if not request.auth:
            return self._count_request(
                "anonymous", salted_hmac("api", get_client_address(request), algorithm="sha256").hexdigest()
            )
        if not self._count_request("token", request.auth.pk):
            return False
        is_work_action = getattr(view, "action", None) in getattr(view, "work_actions", ())
        return not is_work_action or self._count_request("work", request.auth.pk)

    def wait(self) -> float:
        return self._retry_after_seconds

    def _count_request(self, scope: str, client_id: object) -> bool:
        """Count one request by `client_id` in `scope`, and return whether it is within that scope's limit."""
        now = timezone.now()
        with connection.cursor() as cursor:
            cursor.execute(
                _INCREMENT_SQL, {"key": f"{scope}:{client_id}", "now": now, "expired": now - WINDOW}
            )
            since, count = cursor.fetchone()
        if count == 1:
            Usage.objects.filter(since__lt=now - 2 * WINDOW).delete()
        self._retry_after_seconds = (since + WINDOW - now).total_seconds()
        return count <= settings.API_RATES[scope]
