"""Build the messages that explain an import plan, for the preview and the command's output."""

from collections.abc import Collection, Iterable

from apps.dictionary.models import Clip
from apps.signing.models import Approval
from apps.studio.exchange.pairing import compute_overlap
from apps.studio.exchange.plans import Plan
from apps.studio.exchange.three_way_merge import Decision, FileOrigin
from sanketvaani.engine.formats.marks import Mark
from sanketvaani.engine.formats.tiers import Utterance


def describe_value(value: Mark | Utterance) -> str:
    """Return the label, details and times of a mark or sentence, for use in a message."""
    if isinstance(value, Utterance):
        label, details = f"“{value.text[:60]}”", [value.domain]
    else:
        label = value.gloss[:60] or "an unlabelled mark"
        details = [value.sense, value.type, "combined" if value.combined else "", value.face]
    detail_text = ", ".join(dict.fromkeys(filter(None, details)))
    return f"{label}{f' ({detail_text})' if detail_text else ''} at {value.start:.2f}-{value.end:.2f} s"


def report_decisions[Value: (Mark, Utterance)](
    plan: Plan, decisions: Iterable[Decision[Value]], recalled_ids: Collection[int] = ()
) -> None:
    """Add a conflict or a note to `plan` for each annotation whose version in the file is not stored."""
    for decision in decisions:
        if decision.outcome != "kept":
            continue
        in_file = f"has {describe_value(decision.in_file)}" if decision.in_file else "lacks it"
        if not decision.stored:
            message = f"The file {in_file}, which the site does not have. It is not added."
        elif decision.row_id in recalled_ids:
            message = (
                f"The site keeps {describe_value(decision.stored)}, a recalled sign. The file {in_file}."
            )
        else:
            message = f"The site keeps {describe_value(decision.stored)}. The file {in_file}."
        if decision.is_conflict:
            plan.conflicts.append(message)
        else:
            plan.notes.append(f"Changed here since the file was made. {message}")


def report_effects(plan: Plan) -> None:
    """Add notes to `plan` on approved videos and recalled signs that its marks touch."""
    if plan.conflicts and plan.history.origin == FileOrigin.UNTRACKED_EXPORT:
        plan.notes.append(
            "This site has no record of what this export held, so any difference from it is a conflict."
        )
    edited = {
        step.before.id: step for step in plan.marks if step.before and step.outcome in ("changed", "removed")
    }
    approvals = Approval.objects.filter_active().filter(video__clips__in=edited).order_by("pk")
    for clip_id, text in approvals.values_list("video__clips", "text"):
        step = edited[clip_id]
        if step.before and (step.outcome == "removed" or step.before != step.after):
            plan.notes.append(
                f"The approved video of “{text[:60]}” still shows {describe_value(step.before)}, which is "
                f"{step.outcome}. If it is a wrong sign, recall clip {clip_id} on the Clips screen."
            )
    recalled = plan.recording.clips.filter(status=Clip.Status.WRONG).exclude(extent=Clip.Extent.SENTENCE)
    cores = [Mark(start, end) for start, end in recalled.values_list("core_start", "core_end")]
    plan.notes += [
        f"Not used, because it overlaps a recalled sign: {describe_value(step.after)}."
        for step in plan.marks
        if step.outcome in ("added", "changed")
        and any(compute_overlap(step.after, core) > 0 for core in cores)
    ]
