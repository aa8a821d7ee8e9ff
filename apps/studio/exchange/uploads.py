"""Store uploaded files under a random token until a preview or a worker reads them."""

import re
import secrets
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from django.core.files.uploadedfile import UploadedFile

from apps.core.storage import get_derived_store
from sanketvaani.engine.formats.annotation_files import READERS
from sanketvaani.errors import InputError


def store_upload(files: Sequence[UploadedFile], max_bytes: int) -> str:
    """Store `files` and return their token. Raise InputError if they total more than `max_bytes`."""
    if len({file.name for file in files}) != len(files) or not files:
        raise InputError("Choose at least one file, and no two of the same name.")
    if sum(file.size or 0 for file in files) > max_bytes:
        raise InputError(f"The files are larger than the limit of {max_bytes // 10**6:,} MB.")
    token = secrets.token_hex(20)
    try:
        for file in files:
            with (
                get_derived_store().write_file(
                    _get_upload_directory(token) / str(file.name)
                ) as temporary_path,
                temporary_path.open("wb") as output,
            ):
                shutil.copyfileobj(file, output)
    except OSError as error:
        discard_upload(token)
        raise InputError(f"The upload cannot be stored: {error.strerror}.") from error
    return token


@contextmanager
def lease_upload_directory(token: str) -> Iterator[Path]:
    """Yield a local directory that holds the files of upload `token` until the context exits."""
    with get_derived_store().lease_files(_list_upload_files(token)) as files:
        yield files[0].parent


def discard_upload(token: str) -> None:
    """Delete the files of upload `token`."""
    get_derived_store().delete_directory(_get_upload_directory(token))


def fetch_annotation_file(token: str) -> Path:
    """Return the local path of the one annotation file in upload `token`, or raise InputError."""
    get_derived_store().prefetch_files(files := _list_upload_files(token))
    annotation_files = [file for file in files if file.suffix.lower() in READERS]
    if len(annotation_files) != 1:
        raise InputError("Choose one .eaf, .json or .csv file, with any .ecv vocabularies that it uses.")
    return annotation_files[0]


def _get_upload_directory(token: str) -> Path:
    return get_derived_store().get_path("exchange-uploads", token, "")


def _list_upload_files(token: str) -> list[Path]:
    """Return the paths of the files of upload `token`. Raise InputError if there are none."""
    stored = (
        get_derived_store().list_files(_get_upload_directory(token))
        if re.fullmatch("[0-9a-f]{40}", token)
        else ()
    )
    if not (files := [file.path for file in stored if file.path.parent == _get_upload_directory(token)]):
        raise InputError("The upload has expired or been deleted. Upload it again.")
    return files
