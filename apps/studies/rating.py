"""Creates anonymous raters, orders their videos and saves their ratings."""

from collections.abc import Mapping
from datetime import timedelta
from string import ascii_uppercase
from typing import Any

from django.db import transaction
from django.utils import timezone

from apps.studies.models import Item, Rater, Rating, Study, Video
from apps.studies.statistics import MAX_SCORE, MIN_SCORE, SCALES
from sanketvaani.errors import InputError
from sanketvaani.storage.store import compute_fingerprint

MAX_RATERS = 500
MAX_RATERS_PER_HOUR = 100
SCORES = [str(score) for score in range(MIN_SCORE, MAX_SCORE + 1)]


@transaction.atomic
def create_rater(study: Study) -> Rater:
    """Create a rater. Raise InputError if the study's total or hourly limit has been reached."""
    # Lock the study, so that concurrent requests cannot all pass the limit checks.
    Study.objects.select_for_update().filter(pk=study.pk).first()
    if study.raters.count() >= MAX_RATERS:
        raise InputError("This study is full. Thank you.")
    if study.raters.filter(started_at__gt=timezone.now() - timedelta(hours=1)).count() >= MAX_RATERS_PER_HOUR:
        raise InputError("Many people are here now. Please come back in 1 hour.")
    return Rater.objects.create(study=study)


def get_unrated_items(rater: Rater) -> list[Item]:
    """Return the public items that `rater` has not rated, in an order specific to the rater."""
    rated = rater.ratings.values("video__item")
    items = Item.objects.filter_public().filter(study=rater.study_id).exclude(pk__in=rated)
    return sorted(items, key=lambda item: compute_fingerprint(rater.key, item.pk))


def get_videos_by_letter(rater: Rater, item: Item) -> dict[str, Video]:
    """Return the item's videos by letter, in an order specific to `rater`.

    The rater cannot derive the order, because a video's key is never sent to them.
    """
    videos = sorted(item.videos.all(), key=lambda video: compute_fingerprint(rater.key, video.key))
    return dict(zip(ascii_uppercase, videos, strict=False))


@transaction.atomic
def save_ratings(rater: Rater, item: Item, answers: Mapping[str, Any]) -> None:
    """Save the rater's ratings of the item's videos, unless they have rated it already.

    `answers` is the `cleaned_data` of a `RatingForm`.
    """
    videos = get_videos_by_letter(rater, item)
    ranks = {answers[f"place-{rank}"]: rank for rank in range(1, len(videos) + 1)}
    Rater.objects.select_for_update().filter(pk=rater.pk).first()
    if not rater.ratings.filter(video__item=item).exists():
        Rating.objects.bulk_create(
            Rating(
                rater=rater,
                video=video,
                position=position,
                rank=ranks[letter],
                **{scale: answers[f"{letter}-{scale}"] for scale in SCALES},
            )
            for position, (letter, video) in enumerate(videos.items(), 1)
        )
