"""Read a file or a URL as a document, without saving a page."""

from django.contrib.auth.models import User

from apps.core.permissions import require_permission
from apps.pages.actions.add_picture import add_picture
from apps.pages.models import AllowedHost
from sanketvaani.engine.documents.document import Document
from sanketvaani.engine.documents.fetching import FetchedPage, fetch_page
from sanketvaani.engine.documents.reading import read_document


def read_file(
    user: User, data: bytes, name: str, base_url: str = "", encoding: str = "", pages: str = ""
) -> Document:
    """Parse `data` in the format of the suffix of `name`, and store its pictures.

    `base_url` resolves relative links. `pages` selects pages of a PDF ("1-3, 7"; blank for all).
    """
    _require_edit_permission(user)
    return read_document(data, name, lambda picture: add_picture(user, picture).pk, base_url, encoding, pages)


def read_url(user: User, url: str, pages: str = "") -> Document:
    """Fetch `url` from an allowed host, and parse it as `read_file` does."""
    response = fetch_allowed_url(user, url)
    return read_file(user, response.data, response.name, response.address, response.encoding, pages)


def fetch_allowed_url(user: User, url: str) -> FetchedPage:
    """Fetch `url`, if its host and those of its redirects are allowed."""
    _require_edit_permission(user)
    return fetch_page(url, {name.lower() for name in AllowedHost.objects.values_list("name", flat=True)})


def _require_edit_permission(user: User) -> None:
    """Raise PermissionDenied unless `user` may add or change pages."""
    if not user.has_perm("pages.change_page"):
        require_permission(user, "pages.add_page")
