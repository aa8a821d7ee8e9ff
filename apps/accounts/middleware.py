"""Middleware for the content security policy, upload limits and redirects."""

import json
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponsePermanentRedirect
from django.http.response import HttpResponseBase
from django.middleware.csp import ContentSecurityPolicyMiddleware
from django.utils.csp import CSP, build_policy

MAX_UPLOAD_BYTES = 21 * 10**9  # the largest file that any screen takes, and its form

# Unfold, the admin's theme, evaluates Alpine's expressions as strings and writes its colours in a
# style element. The webcam screen plays its recording back from a blob.
_EXTRA_ADMIN_SOURCES: dict[str, list[str]] = {
    "script-src": [CSP.UNSAFE_EVAL],
    "style-src": [CSP.UNSAFE_INLINE],
    "media-src": [CSP.SELF, "blob:"],
}


class AdminAwareCSPMiddleware(ContentSecurityPolicyMiddleware):
    """Sends SECURE_CSP as Django does, with extra sources for every response under /admin/."""

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if request.path_info.startswith("/admin/"):
            site_policy: dict[str, Any] = settings.SECURE_CSP
            policy = site_policy | {
                directive: [*site_policy.get(directive, []), *sources]
                for directive, sources in _EXTRA_ADMIN_SOURCES.items()
            }
            response.setdefault(CSP.HEADER_ENFORCE.value, build_policy(policy))
        return super().process_response(request, response)


def limit_uploads(get_response: Callable[[HttpRequest], HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    """Answer 413 to a large multipart upload from anyone but staff, and to any over MAX_UPLOAD_BYTES.

    Django writes a form's files to disk, whatever their size, before any view checks a permission.
    """

    def middleware(request: HttpRequest) -> HttpResponseBase:
        content_length = str(request.META.get("CONTENT_LENGTH", ""))
        size = int(content_length) if content_length.isdecimal() else 0
        if request.content_type == "multipart/form-data" and size > settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            if not request.user.is_staff:
                return _build_too_large_response("Sign in as a member of staff to upload files.")
            if size > MAX_UPLOAD_BYTES:
                return _build_too_large_response(
                    f"The upload is larger than the limit of {MAX_UPLOAD_BYTES // 10**9} GB."
                )
        return get_response(request)

    return middleware


def preserve_method_in_redirects(
    get_response: Callable[[HttpRequest], HttpResponseBase],
) -> Callable[..., HttpResponseBase]:
    """Turn the 301 that adds a final slash or HTTPS into a 308, after which a client repeats its POST.

    Clients follow a 301 with a GET, which would answer 200 although nothing had been done.
    """

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        if response.status_code == 301 and request.method not in ("GET", "HEAD"):
            location = response["Location"]
            detail = json.dumps({"detail": f"Nothing was done. Send this {request.method} to {location}"})
            return HttpResponsePermanentRedirect(
                location, preserve_request=True, content=detail, content_type="application/json"
            )
        return response

    return middleware


def _build_too_large_response(reason: str) -> HttpResponse:
    return HttpResponse(reason, "text/plain; charset=utf-8", status=413)
