"""Builds a study's charts and CSV tables."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from django.db.models import QuerySet

from apps.studies.models import Engine, Rating, Study
from apps.studies.statistics import (
    MAX_SCORE,
    MIN_SCORE,
    SCALES,
    EngineSummary,
    Estimate,
    RatingRecord,
    summarize_engines,
)
from sanketvaani.engine.formats.tables import write_table

SCORES = ("overall", *SCALES)
_ESTIMATES = (*SCORES, "rank", "borda")


@dataclass(frozen=True)
class ChartRow:
    """One engine's row of a chart. `position` and `interval` are percentages of the axis."""

    engine: str
    figure: str
    position: float
    interval: list[float]


@dataclass(frozen=True)
class Chart:
    title: str
    hint: str
    ticks: list[tuple[int, float]]  # value and position
    marks: list[ChartRow]


def summarize_study(study: Study) -> list[EngineSummary]:
    """Return the summary of each engine's ratings in `study`, best mean rank first."""
    rows = _get_ratings(study).values_list("rater", "video__engine", "rank", *SCALES)
    return summarize_engines(
        RatingRecord(rater, Engine(engine).label, *scores) for rater, engine, *scores in rows
    )


def build_charts(results: Sequence[EngineSummary]) -> list[Chart]:
    """Return a chart of each score, and of mean rank, Borda score and first places."""

    def build_estimate_chart(
        name: str, title: str, ticks: Sequence[int], hint: str = "Higher is better."
    ) -> Chart:
        return _build_chart(
            title, hint, ticks, {each.engine: each.estimates[name] for each in results}, digits=2
        )

    engine_count, ranking_count = len(results), results[0].rating_count
    firsts = {each.engine: Estimate(each.first_places, None) for each in results}
    return [
        *(build_estimate_chart(name, name.capitalize(), range(MIN_SCORE, MAX_SCORE + 1)) for name in SCORES),
        build_estimate_chart("rank", "Mean rank", range(1, engine_count + 1), "Lower is better."),
        build_estimate_chart("borda", "Borda score", range(engine_count)),
        _build_chart("First places", f"Out of {ranking_count}.", [0, ranking_count], firsts, digits=0),
    ]


def _build_chart(
    title: str, hint: str, ticks: Sequence[int], values: Mapping[str, Estimate], digits: int
) -> Chart:
    """Return a chart of `values` by engine, on an axis from the first to the last of `ticks`."""

    def to_percentage(value: float) -> float:
        return round(100 * (value - ticks[0]) / (ticks[-1] - ticks[0]), 2)

    marks = [
        ChartRow(
            engine,
            f"{each.mean:.{digits}f}",
            to_percentage(each.mean),
            [*map(to_percentage, each.interval or ())],
        )
        for engine, each in values.items()
    ]
    return Chart(title, hint, [(tick, to_percentage(tick)) for tick in ticks], marks)


def build_summary_csv(study: Study) -> bytes:
    """Return a CSV with one row of counts, means and 95% intervals for each engine."""
    columns = [f"{name}_{part}" for name in _ESTIMATES for part in ("mean", "low", "high")]
    rows: list[Sequence[str | float]] = [["engine", "raters", "ratings", "first_places", *columns]]
    for summary in summarize_study(study):
        cells = [cell for name in _ESTIMATES for cell in _format_estimate(summary.estimates[name])]
        rows.append([summary.engine, summary.rater_count, summary.rating_count, summary.first_places, *cells])
    return write_table(rows)


def build_ratings_csv(study: Study) -> bytes:
    """Return a CSV with one row for each rating. Raters are numbered from 1 in starting order."""
    columns = ("position", "rank", *SCALES)
    ratings = _get_ratings(study).order_by("rater", "video")
    numbers: dict[int, int] = {}
    rows: list[Sequence[str | float]] = [["rater", "sentence", "engine", *columns]]
    for rater, text, engine, *rest in ratings.values_list(
        "rater", "video__item__text", "video__engine", *columns
    ):
        rows.append([numbers.setdefault(rater, len(numbers) + 1), text, Engine(engine).label, *rest])
    return write_table(rows)


def _get_ratings(study: Study) -> QuerySet[Rating]:
    return Rating.objects.filter(rater__study=study)


def _format_estimate(estimate: Estimate) -> list[str | float]:
    """Return the mean, low and high cells of `estimate`. The last two are empty without an interval."""
    if not estimate.interval:
        return [round(estimate.mean, 4), "", ""]
    return [round(value, 4) for value in (estimate.mean, *estimate.interval)]
