"""Records that a signer has withdrawn their consent."""

from datetime import datetime

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from apps.consent.actions.recall_clip import pull_sentences
from apps.consent.withdrawal_records import record_withdrawals
from apps.core import audit
from apps.core.file_registry import get_declarations
from apps.core.permissions import require_permission
from apps.dictionary.models import Clip, Signer
from apps.pages.models import Page


def get_signer_clips(signer: Signer) -> QuerySet[Clip]:
    """Return all clips of `signer`, whatever their status."""
    return Clip.objects.filter(recording__signer=signer)


@transaction.atomic
def withdraw_signer(user: User, signer: Signer) -> list[Page]:
    """Withdraw `signer`, and return the pages that lose video. A repeated call changes nothing.

    From this moment nobody, staff included, is shown their frames.
    """
    require_permission(user, "dictionary.change_signer")
    signer.refresh_from_db(from_queryset=Signer.objects.select_for_update(no_key=True))
    if signer.withdrawn_at:
        return []
    transaction.on_commit(record_withdrawals, robust=True)  # the scheduler retries if storage is unavailable
    return apply_withdrawal(user, signer, timezone.now())


def apply_withdrawal(user: User, signer: Signer, withdrawn_at: datetime) -> list[Page]:
    """Mark `signer` as withdrawn, stop all use of their footage, and return the pages that lose video.

    The caller checks permissions and provides the transaction.
    """
    Signer.objects.filter(pk=signer.pk).update(withdrawn_at=withdrawn_at, permission=Signer.Permission.NONE)
    signer.refresh_from_db()
    for app in get_declarations():
        app.stop_using_footage(signer)
    pages = pull_sentences(user, get_signer_clips(signer), f"{signer}, who has withdrawn")
    titles = "; ".join(map(str, pages)) or "none"
    audit.record_action(
        user, signer, f"Recorded their withdrawal. Pages affected: {titles}.", action="signer.withdraw"
    )
    return pages
