"""Decisions that remove text or video from public view."""

from collections.abc import Collection
from typing import Any

from django.contrib.admin.models import DELETION
from django.contrib.auth.models import User
from django.db.models import Min, OuterRef, Q, QuerySet, Subquery, Value
from django.db.models.functions import Coalesce, Now

from apps.consent.actions.recall_clip import recall_clip
from apps.dictionary.models import Clip, Recording, Signer
from apps.maintenance.decisions.base import DecisionKind, hash_values
from apps.maintenance.decisions.files import RowState
from apps.pages.actions.publish import unpublish_page
from apps.pages.learning import delete_revoked_examples
from apps.pages.models import Page, Revision
from apps.signing.models import Approval
from apps.studies.actions import close_study
from apps.studies.models import Study


class _ClipDecision(DecisionKind):
    model = Clip
    # A clip's label and times can be edited, but one that keeps none of them is another sign.
    identity_fields = [["recording__digest", field] for field in ("core_start", "core_end", "sense")]
    version_fields = ["sense", "core_start", "core_end"]


class ClipRecall(_ClipDecision):
    code, label = "clip-recall", "Signs recalled again"
    watched = Q(status=Clip.Status.WRONG)
    unrestricted = ~watched
    deletion_restricts = False

    def reapply(self, actor: User | None, row: Clip, decided: RowState) -> bool:
        if actor:
            recall_clip(actor, row)
        else:  # a site without users has no page to pull it from
            Clip.objects.filter(pk=row.pk).update(status=Clip.Status.WRONG, is_public=False)
        return True


class ClipRemovalFromDictionary(_ClipDecision):
    code, label = "clip-private", "Clips taken out of the public dictionary again"
    watched = unrestricted = Q(is_public=True, status=Clip.Status.IN_USE) & (
        Q(sentence=None) | Q(sentence__dropped=False)
    )
    audit_condition = Q(change_message__regex="public from yes to no|to “Retired”|^Marked as a wrong sign")

    def reapply(self, actor: User | None, row: Clip, decided: RowState) -> bool:
        return bool(Clip.objects.filter(pk=row.pk).update(is_public=False))


class PermissionRemoval(DecisionKind):
    code, label = "signer-permission", "Signers whose permission is none again"
    model = Signer
    watched = unrestricted = ~Q(permission=Signer.Permission.NONE)
    identity_fields = [["name"], ["first_digest"]]
    version_fields = ["permission", "terms"]
    deletion_restricts = False  # a signer is deleted once their recordings have been given to another
    audit_condition = Q(change_message__regex="permission from “[^”]*” to “None on record”")

    def get_rows(self) -> QuerySet[Any]:
        digests = Recording.objects.filter(signer=OuterRef("pk")).order_by("pk").values("digest")
        return Signer.objects.annotate(first_digest=Coalesce(Subquery(digests[:1]), Value("")))

    def reapply(self, actor: User | None, row: Signer, decided: RowState) -> bool:
        row.permission = Signer.Permission.NONE
        row.save(update_fields=["permission"])
        return True


class ApprovalWithdrawal(DecisionKind):
    code, label = "approval-withdrawal", "Approvals withdrawn again"
    model = Approval
    unrestricted = Q(revoked_at=None)
    watched = ~unrestricted
    deletion_restricts = False

    def reapply(self, actor: User | None, row: Approval, decided: RowState) -> bool:
        Approval.objects.filter(pk=row.pk).update(revoked_at=Now())
        delete_revoked_examples()
        return True


class _PageDecision(DecisionKind):
    model = Page
    identity_fields = [["first_saved_at"]]

    def get_rows(self) -> QuerySet[Any]:
        saves = Revision.objects.filter(page=OuterRef("pk")).order_by("pk").values("created_at")
        return Page.objects.annotate(
            first_saved_at=Subquery(saves[:1]),
            published_revision=Coalesce("live__created_at", "waiting__created_at"),
        )


class PageDeletion(_PageDecision):
    """A deleted page comes back as a draft, because people restore in order to undo a deletion."""

    code, label = "page-deletion", "Deleted pages brought back as drafts"
    audit_condition = Q(action_flag=DELETION)

    def get_states(
        self, row_ids: Collection[int], scope: Collection[int] | None = None
    ) -> dict[int, RowState]:
        """Also identify each page by its first audit entry, which is all that a deleted one has left."""
        states = super().get_states(row_ids, scope)
        entries = self.get_audit_entries()
        if scope is not None:
            entries = entries.filter(object_id__in=map(str, scope))
        for object_id, time in entries.values_list("object_id").annotate(Min("action_time")):
            if (pk := int(object_id)) in states or pk in row_ids:
                states.setdefault(pk, RowState([], restricted=True)).identity.append(hash_values(time))
        return states

    def reapply(self, actor: User | None, row: Page, decided: RowState) -> bool:
        assert actor
        unpublish_page(actor, row)
        return True


class Unpublishing(_PageDecision):
    code, label = "page-unpublishing", "Pages unpublished again"
    watched = unrestricted = Q(live__isnull=False) | Q(waiting__isnull=False)
    version_fields = ["published_revision"]
    audit_condition = Q(change_message__startswith="Unpublished")

    def reapply(self, actor: User | None, row: Page, decided: RowState) -> bool:
        assert actor
        unpublish_page(actor, row)
        return True


class StudyClosure(DecisionKind):
    code, label = "study-closure", "Rating studies closed again"
    model = Study
    watched = unrestricted = Q(state=Study.State.OPEN)
    audit_condition = Q(change_message="Closed it.")

    def reapply(self, actor: User | None, row: Study, decided: RowState) -> bool:
        assert actor
        close_study(actor, row)
        return True
