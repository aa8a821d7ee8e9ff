"""Store each approved choice of an ambiguous sense as an example of that sense."""

from django.db.models import Q

from apps.dictionary.models import Clip, Sense
from apps.jobs.queue import enqueue_job
from apps.jobs.task_names import TaskName
from apps.pages.models import LearnedExample
from apps.signing.models import Approval
from sanketvaani.engine.selection.ambiguity import is_ambiguous_word
from sanketvaani.engine.selection.plan import Source

MAX_EXAMPLES_PER_SENSE = 20  # the newest are kept
_MAX_EXAMPLE_LENGTH = 1000  # in characters


def learn_examples(approval: Approval) -> None:
    """Store an example for each ambiguous sign of the approved video, and queue their embedding."""
    LearnedExample.objects.filter(approval__key=approval.key).delete()  # from earlier approvals
    plan = approval.video.stored_plan
    text = plan.text
    if approval.video.practice or len(text) > _MAX_EXAMPLE_LENGTH:
        return
    # A gloss with no corresponding English word has the whole text as its span.
    signed_tokens = [
        token for token in plan.tokens if token.source is Source.SIGN and token.word.span != (0, len(text))
    ]
    clips = Clip.objects.select_related("sense__gloss").in_bulk(
        [token.clip_ids[0] for token in signed_tokens]
    )
    for token in signed_tokens:
        sense, (start, end) = clips[token.clip_ids[0]].sense, token.word.span
        if sense and _is_ambiguous(sense, list(token.word.forms)):
            LearnedExample.objects.create(approval=approval, sense=sense, text=text, start=start, end=end)
            oldest = LearnedExample.objects.filter(sense=sense).order_by("-pk")[MAX_EXAMPLES_PER_SENSE:]
            LearnedExample.objects.filter(pk__in=oldest.values("pk")).delete()
    if LearnedExample.objects.filter(approval=approval).exists():
        enqueue_job(TaskName.EMBED_EXAMPLES, title="Learn senses from an approved sentence")


def delete_revoked_examples() -> None:
    """Delete the learned examples whose approval has been revoked."""
    LearnedExample.objects.filter(approval__revoked_at__isnull=False).delete()


def _is_ambiguous(sense: Sense, forms: list[str]) -> bool:
    """Return whether a word with `forms` could have a sense other than `sense`."""
    others = Sense.objects.exclude(pk=sense.pk).exclude(label=Sense.LETTER)
    competing_senses = others.filter(Q(gloss=sense.gloss) | Q(words__text__in=forms))
    return is_ambiguous_word(forms, sense.gloss.name, sense.label) or competing_senses.exists()
