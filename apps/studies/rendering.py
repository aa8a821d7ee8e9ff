"""Renders a study's videos. A retry renders only the remaining sentences."""

from collections.abc import Callable, Sequence

from django.conf import settings
from django.db import transaction

from apps.core.storage import get_derived_store, get_media_store
from apps.dictionary.lexicon import Dictionary
from apps.dictionary.models import Signer
from apps.signing.gpu_videos import build_framepack_engine
from apps.signing.models import Approval
from apps.signing.planning import Wording, extract_edit, plan_wordings
from apps.signing.rendering import build_notice, build_shot_lists, render_pieces
from apps.studies.models import Engine, Item, Study, Use, Video
from apps.studies.slow_motion import get_join_pairs, render_slow_join
from sanketvaani.engine.joins import baseline_engines
from sanketvaani.engine.joins.edit_list import load_edit_list
from sanketvaani.engine.joins.interpolator import Interpolator
from sanketvaani.engine.joins.join import DEFAULT_INTERPOLATOR
from sanketvaani.engine.joins.sequence import SequenceEntry, replace_join_engine
from sanketvaani.engine.selection.plan import Plan
from sanketvaani.engine.video.splice import splice_packets
from sanketvaani.errors import InputError
from sanketvaani.system.thread_pool import Progress, ignore_progress

MAX_CLIPS = 40  # in a whole sentence, which a rater watches once for each engine

_CPU_ENGINES: dict[str, Interpolator] = {
    Engine.DEFAULT: DEFAULT_INTERPOLATOR,
    Engine.HARD_CUT: baseline_engines.HARD_CUT,
    Engine.CROSS_FADE: baseline_engines.CROSS_FADE,
    Engine.OPTICAL_FLOW: baseline_engines.OPTICAL_FLOW,
}


def render_study(progress: Progress, pk: int) -> dict[str, int]:
    """Task: render each remaining item of study `pk`, and return the rendered and excluded counts."""
    if not (study := Study.objects.filter(pk=pk).first()):
        raise InputError(f"Study {pk} has been deleted.")
    items, engine_count = list(study.items.all()), len(study.engines)
    for index, item in enumerate(items):
        if not item.made and not item.refusal:

            def report_progress(done_count: int, offset: int = index * engine_count) -> None:
                progress(offset + done_count, len(items) * engine_count, "Making videos")

            report_progress(0)
            _render_item(item, report_progress)
    return {"made": study.items.filter(made=True).count(), "left out": study.items.filter(made=False).count()}


def _render_item(item: Item, report_progress: Callable[[int], None]) -> None:
    """Render `item` with each of its study's engines, or save why it is excluded.

    `report_progress` receives the number of videos finished.
    """
    study, dictionary, row = item.study, Dictionary(), Item.objects.filter(pk=item.pk)
    dictionary.require_signs()
    plan = _plan_item(item, dictionary)
    (shots,) = build_shot_lists([plan], dictionary)
    if reason := _get_exclusion_reason(study, shots):
        row.update(refusal=reason)
        return
    shots_by_engine = {name: _apply_engine(shots, name) for name in study.engines}
    signers = sorted({take.signer.id for token in plan.tokens for take in token.takes})
    comment = build_notice([dictionary.signers[pk] for pk in signers], dictionary.practice)
    videos = _save_item_plan(item, plan)
    try:
        for index, video in enumerate(videos):
            engine_shots = shots_by_engine[video.engine]
            shot_lists = get_join_pairs(engine_shots) if study.kind == Study.Kind.JOINS else [engine_shots]
            # One shot at a time, so that a cancellation waits for only one join.
            for shot in (shot for shot_list in shot_lists for shot in shot_list):
                report_progress(index)
                render_pieces([[shot]], dictionary, [settings.PROFILE.full], ignore_progress)
            _write_video(video, shot_lists, study.kind, comment)
    finally:
        # Files written after a signer's erasure would otherwise remain.
        if Signer.objects.filter(pk__in=signers).exclude(withdrawn_at=None).exists():
            joins = [
                shot.join for engine_shots in shots_by_engine.values() for shot in engine_shots if shot.join
            ]
            get_derived_store().delete_files(
                join.get_path(get_derived_store(), settings.PROFILE.full) for join in joins
            )
            item.uses.update(clip=None)
            get_media_store().delete_files(video.path for video in videos)
    row.update(made=True)


def _plan_item(item: Item, dictionary: Dictionary) -> Plan:
    """Plan the item from single signs, with the latest approved correction of its sentence, if any."""
    approvals = Approval.objects.filter_active().filter(video__wording=item.text, video__corrected=True)
    approval = approvals.select_related("video").order_by("id").last()
    wording = Wording(item.text, edit=extract_edit(approval.video) if approval else ())
    return plan_wordings(
        [wording], dictionary, dictionary.get_signer(item.study.signer_id), None, use_recorded_sentences=False
    )[0]


def _get_exclusion_reason(study: Study, shots: Sequence[SequenceEntry]) -> str:
    """Return why a sentence with these `shots` cannot be in `study`, or "" if it can."""
    if not get_join_pairs(shots):
        return "It has no join between two signs, so there is nothing to compare."
    clip_count = sum(shot.token is not None for shot in shots)
    if study.kind == Study.Kind.SENTENCES and clip_count > MAX_CLIPS:
        return f"It needs {clip_count} signs and letters, and the limit is {MAX_CLIPS}."
    if Engine.LEARNED in study.engines and any(
        shot.join and shot.join.engine is DEFAULT_INTERPOLATOR for shot in shots
    ):
        return "It shows a signer who has no learned model switched on."
    return ""


def _apply_engine(shots: list[SequenceEntry], engine: str) -> list[SequenceEntry]:
    """Return `shots` with their joins generated by `engine`. As planned, they already use learned joins."""
    if engine == Engine.LEARNED:
        return shots
    return replace_join_engine(
        build_framepack_engine() if engine == Engine.FRAMEPACK else _CPU_ENGINES[engine], shots
    )


@transaction.atomic
def _save_item_plan(item: Item, plan: Plan) -> list[Video]:
    """Save the item's glosses, problems and clips, and return a new `Video` row for each engine.

    Call it before writing any file, so that clean-up does not delete the file as stale. The files of an
    interrupted attempt become stale.
    """
    item.videos.all().delete()
    item.uses.all().delete()
    item.glosses = [token.word.gloss for token in plan.tokens]
    item.problems = [problem.message for problem in plan.problems if problem.code.blocking]
    item.save(update_fields=["glosses", "problems"])
    clips = {take.clip for token in plan.tokens for take in token.takes}
    Use.objects.bulk_create(Use(item=item, clip_id=clip) for clip in clips)
    return Video.objects.bulk_create(Video(item=item, engine=engine) for engine in item.study.engines)


def _write_video(
    video: Video, shot_lists: Sequence[Sequence[SequenceEntry]], kind: str, comment: str
) -> None:
    """Write the MP4 of `video`: the whole sentence, or its joins in slow motion, depending on `kind`."""
    profile = settings.PROFILE
    if kind == Study.Kind.JOINS:
        pieces = [render_slow_join(pair, get_derived_store(), profile) for pair in shot_lists]
    else:
        pieces = load_edit_list(shot_lists[0], get_derived_store(), profile.full).packet_runs
    with get_media_store().write_file(video.path) as temporary_path:
        splice_packets(pieces, temporary_path, profile.full, profile.fps, {"comment": comment})
