"""Estimate the duration and fingerspelled share of a revision's signed version."""

from collections import Counter
from functools import cache

from django.conf import settings

from apps.core.storage import get_derived_store
from apps.dictionary.preparation import is_prepared
from apps.pages.models import Revision
from apps.pages.planning import UNSIGNED_SOURCES, RenderPlan, plan_revision
from sanketvaani.engine.video.cards import get_card_frame_count
from sanketvaani.engine.video.clip_file import ClipFile, get_clip_path
from sanketvaani.system.thread_pool import Progress

# Typical join durations. benchmarks/page_edit.py compares the resulting estimate with the rendered page.
_JOIN_SECONDS, _LETTER_JOIN_SECONDS = 0.42, 0.29
_REST_SECONDS = 0.75  # the movement from and to the rest pose, in addition to one join


def estimate_revision(progress: Progress, pk: int) -> None:
    """Task: plan revision `pk` without rendering it, and store the result in its `estimate`."""
    revision = Revision.objects.select_related("page").get(pk=pk)
    render_plan = plan_revision(revision)
    seconds = _estimate_line_durations(render_plan)
    percent, limit = render_plan.spelled_percent, settings.MAX_SPELLED_PERCENT
    revision.estimate = {
        "seconds": round(sum(seconds[passage["key"]] for passage in revision.signed_passages)),
        "sentences": len(seconds),
        "new_sentences": len(render_plan.planned),
        "spelled_percent": percent,
        "limit_percent": limit,
        "too_much_spelling": percent > limit and not revision.page.spelling_allowed,
        "spelled": Counter(
            gloss for gloss, source in render_plan.get_gloss_sources() if source in UNSIGNED_SOURCES
        ).most_common(),
    }
    revision.save(update_fields=["estimate"])


def _estimate_line_durations(render_plan: RenderPlan) -> dict[str, float]:
    """Return each line's duration in seconds, by line key. It is exact for a line that has video."""
    fps = settings.PROFILE.fps

    @cache
    def get_core_seconds(key: str) -> float:
        recipe = render_plan.dictionary.recipes[key]
        if is_prepared(recipe):
            return ClipFile(get_derived_store(), key).core_length / fps
        return recipe.boundaries.core_end - recipe.boundaries.core_start

    takes = (take for _, plan in render_plan.planned for token in plan.tokens for take in token.takes)
    get_derived_store().prefetch_files(get_clip_path(get_derived_store(), take.key) for take in takes)
    seconds = {line.key: video.frames / fps for line, video in render_plan.existing_videos}
    seconds |= {line.key: approval.video.frames / fps for line, approval in render_plan.reused_approvals}
    for line, plan in render_plan.planned:
        take_seconds = [
            get_core_seconds(take.key) + (_LETTER_JOIN_SECONDS if index else _JOIN_SECONDS)
            for token in plan.tokens
            for index, take in enumerate(token.takes)
        ]
        card_seconds = (
            sum(not token.takes for token in plan.tokens) * get_card_frame_count(settings.PROFILE) / fps
        )
        seconds[line.key] = sum(take_seconds) + card_seconds + _REST_SECONDS
    return seconds
