"""Renders planned sentences and saves them as `SentenceVideo` rows."""

from collections.abc import Sequence
from pathlib import Path

from django.conf import settings

from apps.core.storage import get_derived_store
from apps.dictionary.lexicon import Dictionary
from apps.dictionary.models import Clip
from apps.signing.json_output import serialize_rendered_sentence
from apps.signing.models import ClipUse, SentenceVideo
from apps.signing.pinned import lock_pinning_shared, pin_piece, publish_pieces, read_pinned_pieces
from apps.signing.planning import Wording
from apps.signing.rendering import RenderedSentence, build_shot_lists, render_pieces
from apps.signing.stored_plan import SPELL, StoredPlan
from sanketvaani.engine.joins.edit_list import load_edit_list
from sanketvaani.engine.joins.join import DEFAULT_INTERPOLATOR
from sanketvaani.engine.joins.sequence import SequenceEntry
from sanketvaani.engine.selection.plan import Plan, Source
from sanketvaani.engine.video.splice import splice_packets
from sanketvaani.errors import InputError
from sanketvaani.storage.hashing import to_stored_json
from sanketvaani.storage.store import compute_fingerprint
from sanketvaani.system.thread_pool import ignore_progress


def render_videos(planned: Sequence[tuple[Wording, Plan]], dictionary: Dictionary) -> list[SentenceVideo]:
    """Render each planned wording in every rendition, and return its saved `SentenceVideo`."""
    shot_lists = build_shot_lists([plan for _, plan in planned], dictionary)
    render_pieces(shot_lists, dictionary, settings.PROFILE.renditions, ignore_progress)
    return [
        save_video(*pair, shots, dictionary.practice) for pair, shots in zip(planned, shot_lists, strict=True)
    ]


def get_video_path(video: SentenceVideo) -> Path:
    """Return the path of the video's full-size MP4, splicing its pinned pieces if it is not cached."""
    if not get_derived_store().is_cached(
        path := get_derived_store().get_path("sentences", video.digest, ".mp4")
    ):
        full = settings.PROFILE.full
        splice_packets(read_pinned_pieces(video.pieces[full.name]), path, full, settings.PROFILE.fps, {})
    return path


@lock_pinning_shared()
def save_video(
    wording: Wording,
    plan: Plan,
    shots: Sequence[SequenceEntry],
    practice: bool,
    earlier: SentenceVideo | None = None,
) -> SentenceVideo:
    """Pin the pieces of `shots`, and return the `SentenceVideo` with their digest, creating it if needed.

    Pass `earlier` to save the GPU version of that video. Raise InputError if a clip is no longer in use.
    """
    clip_ids = {take.clip for token in plan.tokens for take in token.takes}
    if Clip.objects.filter_in_use().filter(pk__in=clip_ids).count() < len(clip_ids):
        raise InputError("A clip went out of use while the video was being made. Try again.")
    pieces = {}
    for rendition in settings.PROFILE.renditions:
        edit_list = load_edit_list(shots, get_derived_store(), rendition)
        pieces[rendition.name] = [pin_piece(piece) for piece in edit_list.packet_runs if piece]
    publish_pieces(name for names in pieces.values() for name in names)
    rendered = RenderedSentence.from_edit_list(plan, edit_list, 0)
    stored = (
        earlier.stored_plan.replace_times(rendered.times, rendered.tokens)
        if earlier
        else _build_stored_plan(rendered)
    )
    plan_json = stored.to_json()
    signer_id = plan.signer and plan.signer.id
    video, is_new = SentenceVideo.objects.get_or_create(
        digest=compute_fingerprint(wording.text, wording.lead_in, signer_id, plan.region, plan_json, pieces),
        defaults={
            "wording": wording.text,
            "lead_in": wording.lead_in,
            "corrected": bool(wording.edit),
            "signer_id": signer_id,
            "region_id": plan.region,
            "plan": plan_json,
            "pieces": pieces,
            "frames": edit_list.length,
            "practice": practice,
            "engine": SentenceVideo.Engine.FRAMEPACK if earlier else _get_engine(shots),
            "earlier": earlier,
        },
    )
    if is_new:
        ClipUse.objects.bulk_create(ClipUse(video=video, clip_id=clip) for clip in clip_ids)
    video.refresh_from_db(fields=["plan"])  # normalise tuples and enums to their JSON forms
    return video


def _build_stored_plan(rendered: RenderedSentence) -> StoredPlan:
    """Return the plan to store: the sentence's JSON, with each token's word, clips and choice.

    The order of its keys is part of the video's digest.
    """
    plan_json = serialize_rendered_sentence(rendered)
    del plan_json["paragraph"]
    for token, token_json in zip(rendered.plan.tokens, plan_json["tokens"], strict=True):
        clips = [take.clip for take in token.takes]
        choice = clips[0] if token.source in (Source.SIGN, Source.NUMBER) and len(clips) == 1 else SPELL
        token_json |= {
            "word": to_stored_json(token.word),
            "clips": clips,
            "choice": choice if token.chosen else None,
        }
    return StoredPlan.from_json(plan_json)


def _get_engine(shots: Sequence[SequenceEntry]) -> SentenceVideo.Engine:
    """Return LEARNED if any join of `shots` was generated by a learned model, else DEFAULT."""
    learned = any(shot.join and shot.join.engine is not DEFAULT_INTERPOLATOR for shot in shots)
    return SentenceVideo.Engine.LEARNED if learned else SentenceVideo.Engine.DEFAULT
