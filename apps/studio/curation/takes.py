"""Bulk changes to the status of clips. Each action returns the number of clips that it changed."""

from collections import defaultdict
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce

from apps.core.audit import record_bulk_action
from apps.core.permissions import require_permission
from apps.dictionary.admin.history import describe_change
from apps.dictionary.admin.previews import select_display_fields
from apps.dictionary.models import Clip, Sense
from apps.dictionary.models.clips import SHOWS_WRONG_SIGN
from sanketvaani.errors import InputError

# A whole-sentence clip loses its sentence when that is moved, and then has no label.
_LABELLED = Q(sense__isnull=False) | Q(extent=Clip.Extent.SENTENCE, sentence__isnull=False)
_USABLE = _LABELLED & Q(recording__signer__withdrawn_at=None)


def approve_clips(user: User, clips: QuerySet[Clip]) -> int:
    """Put the labelled drafts among `clips` in use, unless they are recalled or their signer has
    withdrawn.
    """
    drafts = clips.filter(_USABLE, ~SHOWS_WRONG_SIGN, status=Clip.Status.DRAFT)
    return _update_field(user, drafts, "Approved", "status", Clip.Status.IN_USE, action="clip.approve")


def retire_clips(user: User, clips: QuerySet[Clip]) -> int:
    """Retire the in-use and draft clips among `clips`."""
    active_clips = clips.filter(status__in=[Clip.Status.IN_USE, Clip.Status.DRAFT])
    return _update_field(user, active_clips, "Retired", "status", Clip.Status.RETIRED, action="clip.retire")


@transaction.atomic
def restore_clips(user: User, clips: QuerySet[Clip]) -> int:
    """Put retired and wrong clips back in use. An unlabelled wrong clip only has its recall cancelled."""
    # Evaluated first, because `clips` may be filtered by the status that changes here.
    clips = Clip.objects.filter(pk__in=list(clips.values_list("pk", flat=True)))
    recalled = clips.filter(status=Clip.Status.WRONG, recording__signer__withdrawn_at=None)
    count = _update_field(
        user,
        recalled.filter(_LABELLED),
        "Put back in use",
        "status",
        Clip.Status.IN_USE,
        action="clip.restore",
    )
    count += _update_field(
        user,
        recalled.exclude(sentence=None),
        "Cancelled the recall",
        "status",
        Clip.Status.DRAFT,
        action="clip.cancel_recall",
    )
    count += _update_field(
        user, recalled, "Cancelled the recall", "status", Clip.Status.RETIRED, action="clip.cancel_recall"
    )
    retired = clips.filter(_USABLE, ~SHOWS_WRONG_SIGN, status=Clip.Status.RETIRED)
    return count + _update_field(
        user, retired, "Put back in use", "status", Clip.Status.IN_USE, action="clip.restore"
    )


def make_public(user: User, clips: QuerySet[Clip]) -> int:
    """Show the labelled clips among `clips` in the public dictionary."""
    return _update_field(
        user,
        clips.filter(_USABLE, sense__isnull=False),
        "Made public",
        "is_public",
        True,
        action="clip.make_public",
    )


def make_private(user: User, clips: QuerySet[Clip]) -> int:
    """Remove `clips` from the public dictionary."""
    return _update_field(user, clips, "Made private", "is_public", False, action="clip.make_private")


@transaction.atomic
def prefer_clips(user: User, clips: QuerySet[Clip]) -> int:
    """Make each of `clips` the one preferred take of its sense, signer and region.

    Raises InputError if two of them share all three.
    """
    selected = _reset_queryset(clips).filter(_USABLE, sense__isnull=False)
    # Lock the senses, so that concurrent requests cannot each leave a preferred take.
    list(
        Sense.objects.filter(pk__in=selected.values("sense")).order_by("pk").select_for_update().values("pk")
    )
    groups = selected.values("sense", "recording__signer", "region").annotate(takes=Count("pk"))
    if ambiguous_group := groups.filter(takes__gt=1).order_by("sense").first():
        sense = Sense.objects.get(pk=ambiguous_group["sense"])
        raise InputError(
            f"Choose one take of {sense} for each signer and region, not {ambiguous_group['takes']}."
        )
    clear_competing_preferences(
        user, Clip.objects.exclude(pk__in=selected), selected.filter(sense=OuterRef("sense"))
    )
    return _update_field(user, selected, "Preferred", "preferred", True, action="clip.prefer")


def clear_competing_preferences(user: User, clips: QuerySet[Clip], preferred_clips: QuerySet[Clip]) -> None:
    """Clear `preferred` on each of `clips` that has the signer and region of one of `preferred_clips`."""
    region_id = Coalesce("region", 0)
    competitors = preferred_clips.alias(place=region_id).filter(
        recording__signer=OuterRef("recording__signer"), place=OuterRef("place")
    )
    superseded_clips = clips.filter(preferred=True).annotate(place=region_id).filter(Exists(competitors))
    _update_field(
        user, superseded_clips, "Gave way to another take", "preferred", False, action="clip.clear_preference"
    )


@transaction.atomic
def _update_field(
    user: User, clips: QuerySet[Clip], message: str, field: str, value: Any, *, action: str
) -> int:
    """Set `field` to `value` on the `clips` where it differs, audit each, and return their count."""
    require_permission(user, "dictionary.change_clip")
    clips_by_old_value = defaultdict(list)
    for clip in select_display_fields(_reset_queryset(clips).exclude(**{field: value})):
        clips_by_old_value[getattr(clip, field)].append(clip)
    for old_value, group in clips_by_old_value.items():
        record_bulk_action(
            user,
            group,
            f"{message}: {describe_change(Clip._meta.get_field(field), old_value, value)}.",
            action=action,
        )
    changed_ids = [clip.pk for group in clips_by_old_value.values() for clip in group]
    return Clip.objects.filter(pk__in=changed_ids).update(**{field: value})


def _reset_queryset(clips: QuerySet[Clip]) -> QuerySet[Clip]:
    """Return the same clips without the joins and ordering of the changelist's queryset."""
    return Clip.objects.filter(pk__in=clips.values("pk"))
