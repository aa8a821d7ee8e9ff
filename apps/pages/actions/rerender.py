"""Render a page's sentences again after a change to the dictionary."""

from collections.abc import Collection

from django.contrib.auth.models import User
from django.db import transaction

from apps.core.permissions import require_permission
from apps.pages import wanted_list
from apps.pages.actions.request_signing import queue_request
from apps.pages.models import Page


@transaction.atomic
def use_new_signs(user: User, page: Page) -> None:
    """Queue rendering of the page's sentences that spell a word which now has a sign.

    Each approved video stays public until its replacement is approved.
    """
    if not user.has_perm("pages.review_page"):
        require_permission(user, "pages.sign_page")
    words = wanted_list.get_words_with_new_signs().filter(line__page=page, line__video__isnull=False)
    rerender_page(user, page, set(words.values_list("line__video", flat=True)))


def rerender_page(user: User, page: Page, redo: Collection[int] = ()) -> None:
    """Queue a request for the draft, and one for the live revision if it has sentences that the draft
    lacks.

    `redo` holds the ids of valid videos to render again.
    """
    assert page.draft
    queue_request(user, page.draft, redo)
    if page.live and not set(page.live.keys) <= set(page.draft.keys):
        queue_request(user, page.live, redo)
