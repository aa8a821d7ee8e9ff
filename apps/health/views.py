"""The liveness probe, the readiness probe and the metrics endpoint."""

from http import HTTPStatus

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from apps.health.metrics import SiteCollector
from apps.health.readiness import REQUIRED_CHECKS, check_readiness


@never_cache
@require_safe
def get_liveness(request: HttpRequest) -> JsonResponse:
    """Answer 200 to show that the web process is running."""
    return JsonResponse({"live": True})


@never_cache
@require_safe
def get_readiness(request: HttpRequest) -> JsonResponse:
    """Return each readiness check's result, with status 503 if a required one failed."""
    results = check_readiness()
    is_ready = all(results[name] for name in REQUIRED_CHECKS)
    status = HTTPStatus.OK if is_ready else HTTPStatus.SERVICE_UNAVAILABLE
    return JsonResponse({"ready": is_ready, **results}, status=status)


@never_cache
@require_safe
def get_metrics(request: HttpRequest) -> HttpResponse:
    """Return the Prometheus metrics to the bearer of METRICS_TOKEN. Answer 404 if that is not set."""
    if not settings.METRICS_TOKEN:
        return HttpResponse(status=HTTPStatus.NOT_FOUND)
    if not constant_time_compare(
        request.headers.get("Authorization", ""), f"Bearer {settings.METRICS_TOKEN}"
    ):
        return HttpResponse(status=HTTPStatus.UNAUTHORIZED, headers={"WWW-Authenticate": "Bearer"})
    return HttpResponse(generate_latest(SiteCollector()), content_type=CONTENT_TYPE_PLAIN_0_0_4)
