"""Serves a stored file from a view that has already checked access."""

from http import HTTPStatus
from pathlib import Path
from typing import Any

from django.http import Http404, HttpRequest
from django.http.response import HttpResponseBase
from whitenoise.middleware import WhiteNoiseMiddleware
from whitenoise.responders import MissingFileError, Response, SlicedFile, StaticFile

_BLOCK_BYTES = 128 * 1024  # each block acquires the GIL, so Django's 4 kB is slow


class _RangeFile(StaticFile):
    def get_range_response(self, range_header: str, headers: list[tuple[str, str]], file: Any) -> Response:
        """Return the requested range, even of one byte: players probe with that, and whitenoise refuses
        it.
        """
        size = int(dict(headers)["Content-Length"])
        start, end = self.get_byte_range(range_header, size)
        if start != end:
            return super().get_range_response(range_header, headers, file)
        range_headers = dict(headers) | {
            "Content-Range": f"bytes {start}-{end}/{size}",
            "Content-Length": "1",
        }
        return Response(
            HTTPStatus.PARTIAL_CONTENT, list(range_headers.items()), file and SlicedFile(file, start, end)
        )


def send_file(request: HttpRequest, path: Path, content_type: str) -> HttpResponseBase:
    """Return a response that streams `path`. Raise Http404 if the file is missing.

    It supports byte ranges, which Django's FileResponse ignores and Safari needs.
    """
    headers = [
        ("Content-Type", content_type),
        ("Accept-Ranges", "bytes"),
        ("Cache-Control", "private, no-cache"),
    ]
    try:
        response = WhiteNoiseMiddleware.serve(_RangeFile(str(path), headers), request)
    except (MissingFileError, FileNotFoundError) as error:  # it can vanish between stat and open
        raise Http404 from error
    response.block_size = _BLOCK_BYTES
    return response
