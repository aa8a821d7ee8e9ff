"""Recognises the signs in a rendered sentence, and compares them with its plan."""

import math
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from django.db import IntegrityError
from django.db.models import QuerySet

from apps.recognition.models import ReadBack
from apps.recognition.recognizer import get_recognizer
from apps.signing.models import SentenceVideo
from apps.signing.sentence_videos import get_video_path
from apps.signing.stored_plan import StoredToken
from sanketvaani.engine.recognition.discrepancies import PlannedSign, find_discrepancies
from sanketvaani.engine.recognition.glosses import group_into_glosses
from sanketvaani.engine.recognition.landmark_detection import find_landmarks
from sanketvaani.engine.recognition.landmarks import Landmarks
from sanketvaani.errors import InputError
from sanketvaani.storage.hashing import to_stored_json
from sanketvaani.system.thread_pool import Progress, ignore_progress


def get_unread_videos() -> QuerySet[SentenceVideo]:
    """Return the valid, unapproved, real videos that have no `ReadBack`.

    Corrected videos come first, because a reviewer is waiting for them.
    """
    unread = SentenceVideo.objects.filter_valid().filter(practice=False, read_back=None, approvals=None)
    return unread.order_by("-corrected", "id")


def read_back_video(video: SentenceVideo, progress: Progress = ignore_progress) -> None:
    """Recognise the signs in `video`, and save the discrepancies or the error as its `ReadBack`."""
    try:
        fields = compare_with_plan(
            video.stored_plan.tokens, find_landmarks(get_video_path(video), math.inf, progress)
        )
    except InputError as error:
        fields = {"glosses": [], "doubts": [], "error": str(error)}
    except FileNotFoundError:  # recorded, so that it does not block later videos
        fields = {"glosses": [], "doubts": [], "error": "Part of its video is missing from storage."}
    with suppress(IntegrityError):  # the video has been deleted meanwhile
        ReadBack.objects.update_or_create(video_id=video.pk, defaults=fields)


def compare_with_plan(tokens: Sequence[StoredToken], landmarks: Landmarks) -> dict[str, Any]:
    """Return the glosses recognised in `landmarks`, and their discrepancies from the plan's `tokens`.

    Signs are spotted independently of the plan's order. Raise InputError if a planned clip has no usable
    pose.
    """
    clip_ids = [clip for token in tokens for clip in token.clip_ids]
    recognizer = get_recognizer(required_clip_ids=clip_ids)
    if not recognizer.signs.keys() >= {*clip_ids}:
        raise InputError("It shows a clip that is not a single sign in use, or in which no pose was found.")
    spotted = recognizer.recognize_signs(landmarks)
    plan = [
        PlannedSign(recognizer.signs[clip], index, token.start, token.end)
        for index, token in enumerate(tokens)
        for clip in token.clip_ids
    ]
    return {
        "glosses": group_into_glosses(spotted),
        "doubts": [to_stored_json(doubt) for doubt in find_discrepancies(plan, spotted)],
    }
