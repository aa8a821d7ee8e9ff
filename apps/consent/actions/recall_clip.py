"""Recalls a clip that shows the wrong sign, and pulls the videos that use it."""

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q, QuerySet
from django.db.models.functions import Now

from apps.core import audit
from apps.core.permissions import require_permission
from apps.dictionary.admin.relabelling import invalidate_annotations
from apps.dictionary.models import Clip, Sentence
from apps.dictionary.models.clips import build_recall_condition
from apps.pages.actions.rerender import rerender_page
from apps.pages.events import Event, send_page_event
from apps.pages.learning import delete_revoked_examples
from apps.pages.models import Line, Page
from apps.pages.review_status import get_current_lines
from apps.signing.models import Approval, ClipUse
from apps.studies.models import Use


@transaction.atomic
def recall_clip(user: User, clip: Clip) -> list[Page]:
    """Mark `clip` as wrong, pull every sentence that shows its frames, and return the affected pages.

    The pulled sentences are rendered again for review. A repeated call changes nothing and returns no page.
    """
    require_permission(user, "pages.review_page")
    recalled = Clip.objects.filter(pk=clip.pk)
    # save_marks takes the same lock, so it cannot write the previous status back.
    list(Sentence.objects.filter(pk__in=recalled.values("sentence")).select_for_update().values("pk"))
    changed_count = recalled.exclude(status=Clip.Status.WRONG).update(
        status=Clip.Status.WRONG, is_public=False
    )
    affected = Clip.objects.filter(build_recall_condition(recalled), recording=clip.recording_id)
    if not changed_count and not Approval.objects.filter(video__clips__in=affected, revoked_at=None).exists():
        return []
    invalidate_annotations(recalled.exclude(extent=Clip.Extent.SENTENCE))
    pages = pull_sentences(user, affected, f"{clip}, which is a wrong sign")
    audit.record_action(
        user, clip, f"Marked as a wrong sign. Pages affected: {len(pages)}.", action="clip.recall"
    )
    return pages


def pull_sentences(user: User, clips: QuerySet[Clip], description: str) -> list[Page]:
    """Revoke the approval of every video that uses `clips`, re-render, and return the affected pages.

    The clips must be barred already, so that the new videos exclude them. `description` names them in the
    audit trail.
    """
    pages = find_pages_showing(clips)
    Approval.objects.filter(video__clips__in=clips, revoked_at=None).update(revoked_at=Now())
    Use.objects.filter(clip__in=clips).update(clip=None)
    delete_revoked_examples()
    for page in pages:
        audit.record_action(
            user, page, f"Pulled the sentences that show {description}.", action="page.pull_video"
        )
        send_page_event(Event.VIDEO_PULLED, page)
        rerender_page(user, page)
    return pages


def find_pages_showing(clips: QuerySet[Clip]) -> list[Page]:
    """Return the pages whose draft or live revision shows any of `clips`."""
    videos = ClipUse.objects.filter(clip__in=clips).values("video")
    lines = Line.objects.filter(
        Q(video__in=videos) | Q(approval__video__in=videos, approval__revoked_at=None)
    )
    line_keys = set(lines.values_list("page", "key"))
    line_keys &= get_current_lines({page for page, _ in line_keys})
    return list(Page.objects.select_titles().filter(pk__in={page for page, _ in line_keys}).order_by("id"))
