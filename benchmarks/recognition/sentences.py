"""Real English sentences, rendered to video, with the poses found in that video."""

import csv
import random
import re
import tempfile
from collections.abc import Iterator
from functools import cache
from itertools import islice
from pathlib import Path

from benchmarks.recognition.dictionary import CLIPS, select_sign_rows
from benchmarks.recognition.pose_cache import get_cached_landmarks
from sanketvaani.engine.recognition.landmark_detection import find_landmarks
from sanketvaani.engine.recognition.landmarks import Landmarks
from sanketvaani.engine.selection.plan import Plan
from sanketvaani.engine.video.packets import PacketRun
from sanketvaani.engine.video.splice import splice_packets

TEST, TUNING = 100, 20
_UNSIGNED = {"a", "an", "the", "is", "are", "am", "was", "were", "do", "does", "did", "to", "of"}
_LONGEST_SPELLED = 6


def get_test_sentences() -> list[str]:
    return _select_sentences()[:TEST]


def get_tuning_sentences() -> list[str]:
    return _select_sentences()[TEST:]


def iter_rendered_sentences() -> Iterator[tuple[str, Landmarks]]:
    for text in get_test_sentences():
        yield text, detect_rendered_landmarks(render_plan(plan_text(text))[0])


@cache
def _select_sentences() -> list[str]:
    """Return ISLTranslate sentences of three or more words, of which at most one short word has no clip."""
    from django.conf import settings

    known = {row["gloss"].lower() for row in select_sign_rows(settings.TEST_DATA / "signs", CLIPS)}
    known |= {word + ending for word in known if len(word) > 1 for ending in ("s", "d", "ed", "ing")}
    with (settings.TEST_DATA / "text" / "isltranslate.csv").open() as file:
        texts = sorted({row["text"].strip() for row in csv.DictReader(file)})
    random.Random(0).shuffle(texts)
    chosen: dict[tuple[str, ...], str] = {}
    for text in filter(re.compile(r"[A-Z][\w ,]+[.?!]").fullmatch, texts):
        words = tuple(word for word in re.findall(r"\w+", text.lower()) if word not in _UNSIGNED)
        unknown = [word for word in words if word not in known]
        if len(words) >= 3 and len(unknown) <= 1 and len("".join(unknown)) <= _LONGEST_SPELLED:
            chosen.setdefault(words, text)
    return list(islice(chosen.values(), TEST + TUNING))


def plan_text(text: str) -> Plan:
    from apps.dictionary.lexicon import Dictionary
    from apps.signing.planning import Wording, plan_wordings

    return plan_wordings([Wording(text)], Dictionary(), None, None)[0]


def render_plan(plan: Plan, halved: int | None = None) -> tuple[list[PacketRun], list[tuple[int, int]]]:
    """Return the packet runs of `plan` and each token's frame range.

    The clip at index `halved` loses the second half of its core.
    """
    from django.conf import settings

    from apps.core.storage import get_derived_store
    from apps.dictionary.lexicon import Dictionary
    from apps.signing.rendering import build_shot_lists, render_pieces
    from sanketvaani.engine.joins.edit_list import load_edit_list
    from sanketvaani.engine.video.clip_file import ClipFile
    from sanketvaani.system.thread_pool import ignore_progress

    dictionary, full = Dictionary(), settings.PROFILE.full
    dictionary.load_recipe_keys({take.clip for token in plan.tokens for take in token.takes})
    (entries,) = build_shot_lists([plan], dictionary)
    render_pieces([entries], dictionary, [full], ignore_progress)
    edit_list = load_edit_list(entries, get_derived_store(), full)
    if halved is not None:
        index = [index for index, entry in enumerate(entries) if entry.token is not None][halved]
        body = len(load_edit_list(entries[: index + 1], get_derived_store(), full).packet_runs) - 1
        del edit_list.packet_runs[body][ClipFile(get_derived_store(), entries[index].key).core_length // 2 :]
    return edit_list.packet_runs, edit_list.tokens


def detect_rendered_landmarks(packet_runs: list[PacketRun]) -> Landmarks:
    """Splice `packet_runs`, and return the landmarks detected in that video. The result is cached."""
    from django.conf import settings

    def detect_landmarks() -> Landmarks:
        with tempfile.TemporaryDirectory() as directory:
            video = Path(directory, "video.mp4")
            splice_packets(packet_runs, video, settings.PROFILE.full, settings.PROFILE.fps, {})
            return find_landmarks(video, 600)

    return get_cached_landmarks(detect_landmarks, packet_runs)
