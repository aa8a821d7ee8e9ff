"""The statistics of a rating study.

One person's scores are not independent, so each figure is a mean of the raters' own means, and its interval
counts raters and not scores.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from operator import attrgetter
from statistics import fmean, stdev
from typing import NamedTuple

import numpy as np

SCALES = ("understandability", "fluency", "naturalness")
MIN_SCORE, MAX_SCORE = 1, 5


class RatingRecord(NamedTuple):
    """One rater's rank and scores for one video."""

    rater: int
    engine: str
    rank: int  # 1 is the best of its sentence's videos
    understandability: int
    fluency: int
    naturalness: int

    @property
    def overall(self) -> float:
        return (self.understandability + self.fluency + self.naturalness) / len(SCALES)


@dataclass(frozen=True)
class Estimate:
    """A mean and its 95% confidence interval."""

    mean: float
    interval: tuple[float, float] | None  # clamped to the scale; None with only one rater


@dataclass(frozen=True)
class EngineSummary:
    """The aggregated ratings of one engine."""

    engine: str
    rater_count: int
    rating_count: int
    first_places: int
    estimates: dict[str, Estimate]  # each of the scales, overall, rank and borda


def summarize_engines(ratings: Iterable[RatingRecord]) -> list[EngineSummary]:
    """Return a summary for each engine, best mean rank first.

    A rater who rated a sentence must have ranked every engine's video of it.
    """
    by_engine: dict[str, dict[int, list[RatingRecord]]] = defaultdict(lambda: defaultdict(list))
    for rating in ratings:
        by_engine[rating.engine][rating.rater].append(rating)
    summaries = (
        _summarize_engine(engine, [*raters.values()], len(by_engine)) for engine, raters in by_engine.items()
    )
    return sorted(summaries, key=lambda standing: (standing.estimates["rank"].mean, standing.engine))


def _summarize_engine(
    engine: str, ratings_by_rater: Sequence[Sequence[RatingRecord]], engine_count: int
) -> EngineSummary:
    """Summarise one engine's ratings, which are grouped by rater."""

    def estimate_mean(get_value: Callable[[RatingRecord], float], minimum: int, maximum: int) -> Estimate:
        means = [fmean(map(get_value, ratings)) for ratings in ratings_by_rater]
        mean = fmean(means)
        if len(means) < 2:
            return Estimate(mean, None)
        half_width = compute_t_critical(len(means) - 1) * stdev(means) / math.sqrt(len(means))
        return Estimate(mean, (max(minimum, mean - half_width), min(maximum, mean + half_width)))

    estimates = {name: estimate_mean(attrgetter(name), MIN_SCORE, MAX_SCORE) for name in ("overall", *SCALES)}
    estimates["rank"] = estimate_mean(attrgetter("rank"), 1, engine_count)
    estimates["borda"] = estimate_mean(lambda rating: engine_count - rating.rank, 0, engine_count - 1)
    ranks = [rating.rank for ratings in ratings_by_rater for rating in ratings]
    return EngineSummary(engine, len(ratings_by_rater), len(ranks), ranks.count(1), estimates)


@cache
def compute_t_critical(degrees_of_freedom: int) -> float:
    """Return the two-sided 95% critical value of Student's t distribution.

    With t = sqrt(n) * tan(angle) for n degrees of freedom, the angle's density is proportional to cos(angle)
    ** (n - 1).
    """
    edges = np.linspace(0, math.pi / 2, 100_001)
    area = np.cumsum(np.cos((edges[:-1] + edges[1:]) / 2) ** (degrees_of_freedom - 1))
    return math.sqrt(degrees_of_freedom) * math.tan(np.interp(0.95 * area[-1], area, edges[1:]))
