"""Store an anonymous viewer's report that a sentence is signed wrongly."""

from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac

from apps.pages.models import Line, Page, Report
from apps.pages.playlist import Playlist, PlaylistItem, get_public_playlist
from sanketvaani.engine.documents.document import quote_excerpt
from sanketvaani.errors import InputError
from sanketvaani.runtime.database_locks import Lock, lock_until_commit

RATE_LIMIT_WINDOW = timedelta(hours=1)
MAX_REPORTS_PER_SENDER = 10
MAX_REPORTS_PER_PAGE = 40
MAX_MESSAGE_LENGTH = 500


class TooManyReportsError(InputError):
    pass


@transaction.atomic
def report_sign(
    page: Page, key: str, gloss: str, message: str, ip_address: str, submission_id: UUID | None = None
) -> Report:
    """Store a report, or return the existing one with the same `submission_id` and content.

    `key` identifies the line. `gloss` is one of its video's glosses, or blank for the whole sentence. Raise
    TooManyReportsError if `ip_address` or the page is over its rate limit.
    """
    message = " ".join(message.replace("\0", "").split())
    # Concurrent reports would otherwise each pass the duplicate check and the limits.
    lock_until_commit(Lock.REPORTING)
    if submission_id:
        for existing in Report.objects.filter(submission_id=submission_id, line__page=page).select_related(
            "line"
        ):
            if (existing.line.key, existing.gloss, existing.message) == (key, gloss[:100], message):
                return existing
    if not page.live or not (item := get_reportable_items(get_public_playlist(page)).get(key)):
        raise InputError("That sentence's video is no longer shown.")
    if gloss and gloss not in get_item_glosses(item):
        raise InputError(f"The sign {quote_excerpt(gloss)} is not in this sentence. Choose again.")
    if len(message) > MAX_MESSAGE_LENGTH:
        raise InputError(
            f"The message has {len(message):,} characters, and the limit is {MAX_MESSAGE_LENGTH}."
        )
    sender = salted_hmac("report_sign", ip_address, algorithm="sha256").hexdigest()
    recent_reports = Report.objects.filter(created_at__gt=timezone.now() - RATE_LIMIT_WINDOW)
    if recent_reports.filter(sender=sender).count() >= MAX_REPORTS_PER_SENDER:
        raise TooManyReportsError("You have sent many reports. Please try again in an hour.")
    if recent_reports.filter(line__page=page).count() >= MAX_REPORTS_PER_PAGE:
        raise TooManyReportsError("This page has had many reports. Please try again in an hour.")
    line = Line.objects.get(page=page, key=key)
    return Report.objects.create(
        line=line, gloss=gloss[:100], message=message, sender=sender, submission_id=submission_id
    )


def get_reportable_items(playlist: Playlist) -> dict[str, PlaylistItem]:
    """Return the playlist's items that have video, by line key."""
    return {item.key: item for item in playlist.items if item.video}


def get_item_glosses(item: PlaylistItem) -> list[str]:
    """Return the distinct glosses of the item's video, in signing order."""
    assert item.video
    return list(dict.fromkeys(token.gloss for token in item.video.stored_plan.tokens))
