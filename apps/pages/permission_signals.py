"""Signal receivers for a change of a signer's permission or of a recording's signer."""

from collections.abc import Collection
from typing import Any

from django.db import transaction
from django.db.models.signals import post_save, pre_save

from apps.dictionary.models import Recording, Signer
from apps.pages.events import Event, send_page_event
from apps.pages.models import Line, Page
from apps.signing.models import Approval

# For each model: the field that decides the permission, and the lookup from an approval to that model.
_PERMISSION_FIELDS: dict[type, tuple[str, str]] = {
    Signer: ("permission", "video__clips__recording__signer"),
    Recording: ("signer_id", "video__clips__recording"),
}


def connect_receivers() -> None:
    """Connect the save signals of Signer and Recording."""
    for model in _PERMISSION_FIELDS:
        pre_save.connect(snapshot_public_lines, sender=model)
        post_save.connect(apply_permission_change, sender=model)


def snapshot_public_lines(
    sender: Any, instance: Any, update_fields: Collection[str] | None, **_: Any
) -> None:
    """Store on `instance` the public lines that show it, if this save changes the watched field."""
    field = _PERMISSION_FIELDS[sender][0]
    is_saved = update_fields is None or not {field, field.removesuffix("_id")}.isdisjoint(update_fields)
    if is_saved and not instance._state.adding:
        stored = sender.objects.filter(pk=instance.pk)
        if stored.exclude(**{field: getattr(instance, field)}).exists():
            instance.public_lines_before_save = _get_public_lines(sender, instance.pk)


def apply_permission_change(sender: Any, instance: Any, **_: Any) -> None:
    """Send `video.pulled` for each live page that lost video, and carry out scheduled publications."""
    if (before := vars(instance).pop("public_lines_before_save", None)) is None:
        return
    # Imported here, as it loads the video libraries, which `django.setup()` must not.
    from apps.pages.actions.publish import publish_ready_pages

    with transaction.atomic():
        page_ids = {page_id for page_id, _key in before - _get_public_lines(sender, instance.pk)}
        for page in Page.objects.filter(pk__in=page_ids).order_by("pk"):
            send_page_event(Event.VIDEO_PULLED, page)
        publish_ready_pages()


def _get_public_lines(model: type, pk: int) -> set[tuple[int, str]]:
    """Return (page id, line key) for each public line that shows the signer or recording `pk`."""
    from apps.pages.review_status import get_live_lines  # loads the video libraries too

    approvals = Approval.objects.filter_public().filter(**{_PERMISSION_FIELDS[model][1]: pk})
    lines = set(Line.objects.filter(approval__in=approvals).values_list("page", "key"))
    return lines & get_live_lines({page_id for page_id, _ in lines})
