"""Deletes clips, so that importing their sign list again does not restore them."""

from django.db import transaction
from django.db.models import QuerySet

from apps.dictionary.models import Clip, Recording


@transaction.atomic
def delete_clips(clips: QuerySet[Clip]) -> None:
    """Delete `clips`, and add the row hash of each imported one to its recording's `deleted_rows`."""
    for recording_id, row_hash in clips.exclude(imported_as="").values_list("recording", "imported_as"):
        recording = Recording.objects.select_for_update().only("deleted_rows").get(pk=recording_id)
        recording.deleted_rows.append(row_hash)
        recording.save(update_fields=["deleted_rows"])
    clips.delete()
