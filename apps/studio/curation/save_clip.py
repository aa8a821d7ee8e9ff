"""Save a clip from its admin form."""

from collections.abc import Collection

from django.contrib.auth.models import User
from django.db import transaction

from apps.dictionary.admin.clips import TIME_FIELDS
from apps.dictionary.admin.relabelling import invalidate_annotations, rename_in_contexts
from apps.dictionary.models import Clip
from apps.dictionary.preparation import measure_clip
from apps.dictionary.recordings import require_not_withdrawn
from apps.studio.curation import takes
from sanketvaani.errors import InputError


@transaction.atomic
def save_clip(user: User, clip: Clip, changed_fields: Collection[str]) -> None:
    """Validate `clip` and save its `changed_fields`, remeasuring it if its times changed.

    Other fields are not written, as the annotation editor may be changing the same clip's times.
    """
    if not clip.sense and clip.extent != Clip.Extent.SENTENCE and clip.status == Clip.Status.IN_USE:
        raise InputError("A clip that is in use needs a sense.")
    if clip.preferred and not clip.sense:
        raise InputError("A preferred take needs a sense.")
    fields = {*changed_fields}
    if fields & {"recording", *TIME_FIELDS}:
        require_not_withdrawn(clip.recording.signer)
        if Clip.objects.filter(pk=clip.pk or 0, status=Clip.Status.WRONG).exists():
            raise InputError("The times and recording of a wrong sign cannot be changed.")
        measure_clip(clip)
        fields |= {"entry", "exit", "rests_before", "rests_after"}
    stored = Clip.objects.filter(pk=clip.pk or 0)
    if clip.sentence_id and fields & {"sense", "type", "face"}:
        invalidate_annotations(stored)
        old_gloss = stored.values_list("sense__gloss__name", flat=True).get()
        rename_in_contexts(stored, old_gloss or "?", clip.sense.gloss.name if clip.sense else "?")
    clip.save(update_fields=fields if clip.pk else None)
    if clip.preferred:
        takes.prefer_clips(user, Clip.objects.filter(pk=clip.pk))
