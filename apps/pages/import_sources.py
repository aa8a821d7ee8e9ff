"""Resolve the import_pages command's arguments (files, directories and URLs) to documents."""

import re
from pathlib import Path

from django.contrib.auth.models import User

from apps.pages.actions.import_page import Source
from apps.pages.actions.read_source import fetch_allowed_url
from sanketvaani.engine.documents.reading import MAX_BYTES, SUFFIXES
from sanketvaani.errors import InputError

# These are listed so that they fail with a reason, and are not skipped as pictures are.
_UNSUPPORTED_SUFFIXES = (".doc", ".docm", ".odt", ".rtf", ".ppt", ".pptx", ".epub", ".mht")


def expand_directory(argument: str) -> list[str]:
    """Return the documents under the directory `argument`. If there are none, return `argument` itself."""
    directory = Path(argument)
    if not argument or _is_url(argument):
        return [argument]
    documents = [
        str(path)
        for path in sorted(directory.rglob("*"))
        if path.suffix.lower() in SUFFIXES + _UNSUPPORTED_SUFFIXES
        and not path.is_dir()
        # Word keeps a "~$" lock file beside each open document.
        and not any(part.startswith((".", "~$")) for part in path.relative_to(directory).parts)
    ]
    return documents or [argument]


def load_source(user: User, location: str) -> Source:
    """Read the file, or fetch the URL, at `location`."""
    if _is_url(location):
        fetched = fetch_allowed_url(user, location)
        return Source(location, fetched.data, fetched.name, fetched.address, fetched.encoding)
    path = Path(location)
    try:
        with path.open("rb") as file:
            return Source(str(path.resolve()), file.read(MAX_BYTES + 1), path.name)
    except IsADirectoryError as error:
        raise InputError("The directory has no Word, PDF, HTML, Markdown or text file.") from error
    except OSError as error:
        raise InputError(f"The file cannot be read: {error.strerror}.") from error


def _is_url(location: str) -> bool:
    return bool(re.match(r"[A-Za-z][A-Za-z0-9+.-]*://", location))
