"""Converts exceptions into API error responses."""

from typing import Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from rest_framework.response import Response
from rest_framework.views import exception_handler

from sanketvaani.errors import EditConflictError, InputError


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    """Answer 409 for an edit conflict, 400 for other bad input and 413 for an oversized body.

    Any other exception goes to DRF's handler.
    """
    if isinstance(error, InputError):
        return Response({"detail": str(error)}, 409 if isinstance(error, EditConflictError) else 400)
    if isinstance(error, RequestDataTooBig):
        limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        return Response({"detail": f"The request's body is larger than the limit of {limit:,} bytes."}, 413)
    return exception_handler(error, context)
