"""Serves probes and metrics ahead of the middleware that checks the host and redirects to HTTPS.

Load balancers and scrapers address one machine, by its IP address and over plain HTTP.
"""

from collections.abc import Callable

from django.http import HttpRequest
from django.http.response import HttpResponseBase

from apps.health.urls import urlpatterns

Handler = Callable[[HttpRequest], HttpResponseBase]


def serve_probes(get_response: Handler) -> Handler:
    """Return middleware that calls the health views directly, and passes other requests on."""
    views = {f"/{route.pattern}": route.callback for route in urlpatterns}
    return lambda request: views.get(request.path_info, get_response)(request)
