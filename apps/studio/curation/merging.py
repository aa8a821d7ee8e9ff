"""Rename a gloss, and merge glosses or senses. Videos refer to clips, so only labels change."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet

from apps.core import audit
from apps.core.permissions import require_permission
from apps.dictionary.admin.previews import select_display_fields
from apps.dictionary.admin.relabelling import invalidate_annotations, rename_in_contexts
from apps.dictionary.annotation_status import filter_senses_without_example
from apps.dictionary.labels import check_length
from apps.dictionary.models import Clip, Gloss, Sense
from apps.signing.models import Approval, SentenceVideo
from apps.signing.stored_plan import SPELL, StoredToken
from apps.studio.curation import takes
from sanketvaani.engine.formats.entries import normalize_gloss
from sanketvaani.engine.language.checks.gloss_editing import make_typed_word
from sanketvaani.errors import InputError


@dataclass
class ChangeReport:
    """The effects of a rename or merge, worded for both a preview and the audit trail."""

    steps: list[str] = field(default_factory=list)
    cautions: list[str] = field(default_factory=list)
    approved: int = 0  # sentences whose video shows these signs


@transaction.atomic
def dry_run(change: Callable[[], ChangeReport]) -> ChangeReport:
    """Run `change` and roll it back, so that the preview comes from the same code as the real change."""
    report = change()
    transaction.set_rollback(True)
    return report


@transaction.atomic
def rename_gloss(user: User, gloss: Gloss, new_name: str, keep_name: bool) -> ChangeReport:
    """Rename `gloss` to the normalised `new_name`. Raise InputError if that name is invalid or in use.

    `keep_name` lists the old name as an English word of each sense, so that it still finds the signs.
    """
    require_permission(user, "dictionary.change_gloss")
    gloss = Gloss.objects.select_for_update().get(pk=gloss.pk)
    old_gloss, new_gloss = gloss.name, normalize_gloss(new_name)
    check_length("name", new_gloss, 100)
    if not any(map(str.isalnum, new_gloss)) or new_gloss == old_gloss:
        raise InputError(
            f"The new name “{new_gloss}” must differ from the old one, and contain a letter or a digit."
        )
    if Gloss.objects.filter(name=new_gloss).exists():
        raise InputError(f"There is a gloss {new_gloss} already. Merge the two instead.")
    clips = Clip.objects.filter(sense__gloss=gloss)
    outcome = ChangeReport([f"{old_gloss} becomes {new_gloss}."], approved=_count_approvals(clips))
    gloss.name = new_gloss
    gloss.save()
    for sense in gloss.senses.all():
        _validate_letter_rename(sense, old_gloss, new_gloss)
        _relabel_sense(sense, old_gloss, new_gloss, keep_name, outcome)
    audit.record_action(
        user,
        gloss,
        f"Changed name from “{old_gloss}” to “{new_gloss}”. {' '.join(outcome.steps[1:])}".strip(),
        action="gloss.rename",
    )
    return _add_warnings(outcome, gloss, [old_gloss], keep_name)


@transaction.atomic
def merge_glosses(user: User, target: Gloss, sources: Sequence[Gloss], keep_name: bool) -> ChangeReport:
    """Move the senses of `sources` to `target`, and delete `sources`. Senses with equal labels are merged."""
    require_permission(user, "dictionary.delete_gloss")
    glosses = _lock_sources(Gloss.objects.all(), target, sources)
    outcome = ChangeReport(
        approved=_count_approvals(Clip.objects.filter(sense__gloss__in=[target, *glosses]))
    )
    names = [gloss.name for gloss in glosses]
    for gloss in glosses:
        for sense in gloss.senses.all():
            _merge_sense(user, target.senses.get_or_create(label=sense.label)[0], sense, keep_name, outcome)
        _delete_merged_gloss(user, gloss, target, outcome)
    audit.record_action(
        user, target, f"Merged {', '.join(names)} into it. {' '.join(outcome.steps)}", action="gloss.merge"
    )
    return _add_warnings(outcome, target, names, keep_name)


@transaction.atomic
def merge_senses(user: User, target: Sense, sources: Sequence[Sense], keep_name: bool) -> ChangeReport:
    """Merge `sources` into `target`, and delete each gloss that has no sense left."""
    require_permission(user, "dictionary.delete_sense")
    senses = _lock_sources(Sense.objects.select_related("gloss"), target, sources)
    outcome = ChangeReport(approved=_count_approvals(Clip.objects.filter(sense__in=[target, *senses])))
    names = sorted({sense.gloss.name for sense in senses} - {target.gloss.name})
    for sense in senses:
        _merge_sense(user, target, sense, keep_name, outcome)
    for gloss in Gloss.objects.filter(name__in=names, senses=None):
        _delete_merged_gloss(user, gloss, target.gloss, outcome)
    for gloss in Gloss.objects.filter(name__in=names):  # its other senses outrank a listed word
        _redirect_corrections(target.clips.all(), gloss.name, target.gloss.name)
    return _add_warnings(outcome, target.gloss, names, keep_name)


def _lock_sources(rows: QuerySet, target: Gloss | Sense, sources: Sequence[Gloss | Sense]) -> list:
    """Lock `target` and `sources`, and return new instances of the sources.

    A dry run must not mark the caller's instances as deleted.
    """
    ids = {target.pk, *(source.pk for source in sources)}
    locked_rows = list(rows.filter(pk__in=ids).select_for_update())
    if len(locked_rows) != len(ids) or len(ids) < 2:
        raise InputError(
            f"A merge needs at least 2 rows, which must all exist: {len(locked_rows)} of {len(ids)} do."
        )
    return [row for row in locked_rows if row.pk != target.pk]


def _merge_sense(user: User, target: Sense, source: Sense, keep_name: bool, outcome: ChangeReport) -> None:
    """Move the clips, words, examples and details of `source` to `target`, and delete `source`."""
    target, old, new = Sense.objects.get(pk=target.pk), source.gloss.name, target.gloss.name
    _validate_letter_rename(source, old, new)
    if (source.label == Sense.LETTER) != (target.label == Sense.LETTER):
        raise InputError(f"Cannot merge {source} into {target}: only one of them is a manual letter.")
    first_step_index = len(outcome.steps)
    counts = {"clip": source.clips, "English word": source.words, "example": source.examples}
    moved = ", ".join(_format_count(rows.count(), noun) for noun, rows in counts.items())
    outcome.steps.append(f"{source} goes into {target}, with {moved}.")
    if old != new:
        _relabel_sense(source, old, new, keep_name, outcome)
        if not keep_name:
            target.words.filter(text=old).delete()
    else:
        invalidate_annotations(source.clips.all())
    takes.clear_competing_preferences(user, source.clips.all(), target.clips.filter(preferred=True))
    audit.record_bulk_action(
        user,
        select_display_fields(source.clips.all()),
        f"Changed sense from “{source}” to “{target}”.",
        action="clip.relabel",
    )
    source.clips.update(sense=target)
    source.words.exclude(text__in=target.words.values("text")).update(sense=target)
    source.examples.exclude(text__in=target.examples.values("text")).update(sense=target)
    target.examples.filter(vector=None).update(model="")  # re-embed: a moved word may occur in them
    for name, label in (("part_of_speech", "part of speech"), ("islrtc_id", "ISLRTC id")):
        target_value, source_value = getattr(target, name), getattr(source, name)
        if target_value and source_value and target_value != source_value:
            outcome.cautions.append(
                f"{target} keeps its {label} “{target_value}”, and “{source_value}” is dropped."
            )
        setattr(target, name, target_value or source_value)
    target.save()
    audit.record_action(
        user, target, f"Merged senses. {' '.join(outcome.steps[first_step_index:])}", action="sense.merge"
    )
    audit.record_action(user, source, f"Merged into {target}.", action="sense.merge")
    source.delete()


def _validate_letter_rename(sense: Sense, old: str, new: str) -> None:
    """Raise InputError if `sense` is a manual letter and `new` has more than one character."""
    if sense.label == Sense.LETTER and len(new) > 1:
        raise InputError(f"The manual letter {old} cannot become {new}. Merge only its other senses.")


def _relabel_sense(sense: Sense, old: str, new: str, keep_name: bool, outcome: ChangeReport) -> None:
    """Update the clip contexts, words and corrections of `sense` for a gloss change from `old` to `new`."""
    clips = sense.clips.all()
    invalidate_annotations(clips)
    rename_in_contexts(clips, old, new)
    sense.words.filter(text=new).delete()
    # A letter that was mislabelled must never spell its old name.
    if keep_name and sense.label != Sense.LETTER:
        sense.words.get_or_create(text=old)
        step = f"{old} is listed as an English word, and goes on finding the same signs."
    else:
        sense.words.filter(text=old).delete()
        step = f"{old} no longer finds these signs."
        if count := _redirect_corrections(clips, old, new):
            step += f" {new} takes its place in {_format_count(count, 'corrected sentence')}."
    if step not in outcome.steps:
        outcome.steps.append(step)


def _redirect_corrections(clips: QuerySet[Clip], old: str, new: str) -> int:
    """Replace the gloss `old` with `new` in corrected plans that use `clips`, and return the plan count.

    Only the word used for replanning changes, not the video. The meaning check then reads the sign's correct
    name, so a reviewer sees a wrong label.
    """
    clip_ids, changed_videos = set(clips.values_list("pk", flat=True)), []
    for video in SentenceVideo.objects.filter(corrected=True, clips__in=clips).distinct().only("plan"):
        plan = video.stored_plan
        if any(_is_sign_for(token, clip_ids, old) for token in plan.tokens):
            tokens = tuple(
                token.replace_word(make_typed_word(new, token.word.span))
                if _is_sign_for(token, clip_ids, old)
                else token
                for token in plan.tokens
            )
            video.plan = plan.replace_tokens(tokens).to_json()
            changed_videos.append(video)
    return SentenceVideo.objects.bulk_update(changed_videos, ["plan"], batch_size=100)


def _is_sign_for(token: StoredToken, clip_ids: set[int], gloss: str) -> bool:
    """Return whether `token` signs `gloss` with a single clip, which is one of `clip_ids`."""
    return (
        token.choice != SPELL
        and len(token.clip_ids) == 1
        and token.clip_ids[0] in clip_ids
        and gloss in (token.word.gloss, *token.word.forms)
    )


def _delete_merged_gloss(user: User, gloss: Gloss, target: Gloss, outcome: ChangeReport) -> None:
    outcome.steps.append(f"The gloss {gloss} is deleted.")
    audit.record_action(user, gloss, f"Merged into {target}.", action="gloss.merge")
    gloss.delete()


def _add_warnings(
    outcome: ChangeReport, gloss: Gloss, old_names: Sequence[str], keep_name: bool
) -> ChangeReport:
    """Add warnings about ambiguous senses and shadowed words of `gloss` to `outcome`, and return it."""
    for sense in filter_senses_without_example(gloss.senses.all()):
        outcome.cautions.append(f"{sense} needs an example, to be told from the other senses of {gloss}.")
    for sense in Sense.objects.filter(words__text=gloss.name).exclude(gloss=gloss):
        outcome.cautions.append(f"{sense} lists the word {gloss}, but the gloss of that name comes first.")
    if keep_name:
        for name in Gloss.objects.filter(name__in=old_names):
            outcome.cautions.append(
                f"The gloss {name} still has other senses, and the word finds those first."
            )
    return outcome


def _count_approvals(clips: QuerySet[Clip]) -> int:
    """Count the active approvals whose video uses any of `clips`."""
    return Approval.objects.filter_active().filter(video__clips__in=clips).distinct().count()


def _format_count(count: int, noun: str) -> str:
    """Return text such as "1 clip" or "2 clips"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
