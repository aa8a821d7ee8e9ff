"""Responds with status 503 when a view raises `StorageUnavailable`."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.deprecation import MiddlewareMixin

from sanketvaani.errors import StorageUnavailable


class StorageUnavailableMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, StorageUnavailable):
            return None
        message, headers = f"{error} Try again shortly.", {"Retry-After": "10", "Cache-Control": "no-store"}
        if "text/html" in request.headers.get("Accept", ""):
            return HttpResponse(message, "text/plain; charset=utf-8", 503, headers=headers)
        # The API's callers read `detail`, and our own scripts `error`.
        return JsonResponse({"detail": message, "error": message}, status=503, headers=headers)
