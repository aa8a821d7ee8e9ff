"""Save the annotation editor's marks as drafts, or approve them."""

from collections.abc import Collection, Sequence

from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import User
from django.contrib.contenttypes.models import ContentType
from django.db import transaction

from apps.core.audit import record_action
from apps.core.permissions import require_permission
from apps.dictionary.marks import save_marks
from apps.dictionary.models import Clip, Gloss, Sense, Sentence
from apps.jobs.queue import enqueue_job
from apps.jobs.task_names import TaskName
from sanketvaani.engine.formats.marks import Mark
from sanketvaani.errors import InputError


@transaction.atomic
def save_annotation(
    user: User, sentence: Sentence, marks: Sequence[Mark], version: int, *, finish: bool, overrule: bool
) -> list[Mark]:
    """Replace the marks of `sentence` with `marks`, and return them as stored.

    `version` is the sentence version that the editor loaded. `finish` approves the labelled marks and queues
    their preparation. `overrule` means that the user saw a conflicting edit and chose to replace it.
    """
    require_permission(user, "dictionary.change_clip")
    if finish and not any(mark.gloss.strip() for mark in marks):
        raise InputError("Give at least one mark a gloss before you finish.")
    senses = list(Sense.objects.filter(clips__sentence=sentence).values_list("pk", flat=True))
    approved = sentence.clips.filter(status=Clip.Status.IN_USE).order_by("pk")
    approved_before = list(approved.values())
    saved = save_marks(sentence, marks, version, approve=finish)
    _delete_unused_senses(senses)
    if overrule:
        record_action(
            user,
            sentence,
            "Replaced somebody else's marks with their own.",
            action="sentence.overwrite_marks",
        )
    if finish and list(approved.values()) != approved_before:
        record_action(
            user,
            sentence,
            f"Approved its marks: {' '.join(mark.gloss or '?' for mark in saved)}",
            action="sentence.approve_marks",
        )
        title = f"Prepare the clips of sentence {sentence.pk}"
        enqueue_job(TaskName.PREPARE_SENTENCE_CLIPS, title=title, user=user, sentence=sentence.pk)
    return saved


def _delete_unused_senses(sense_ids: Collection[int]) -> None:
    """Delete the senses in `sense_ids` that have no clips, details or edit history, and their empty
    glosses.

    This removes a mistyped gloss together with its last mark.
    """
    unused_senses = Sense.objects.filter(
        pk__in=sense_ids, clips=None, words=None, examples=None, part_of_speech="", islrtc_id=""
    )
    for sense in unused_senses.select_related("gloss"):
        if not _has_edit_history(sense) and not _has_edit_history(sense.gloss):
            sense.delete()
            Gloss.objects.filter(pk=sense.gloss_id, senses=None).delete()


def _has_edit_history(row: Sense | Gloss) -> bool:
    content_type = ContentType.objects.get_for_model(row)
    return LogEntry.objects.filter(content_type=content_type, object_id=str(row.pk)).exists()
