"""The statistics of a rating study."""

import pytest

from apps.studies.statistics import RatingRecord, compute_t_critical, summarize_engines


@pytest.mark.parametrize(
    ("freedom", "printed"), [(1, 12.706), (2, 4.303), (11, 2.201), (30, 2.042), (500, 1.965)]
)
def test_t_critical_matches_published_tables(freedom, printed):
    assert compute_t_critical(freedom) == pytest.approx(printed, abs=0.0005)


def test_one_rater_gives_no_interval_however_much_they_rate():
    ranked = [("b", 1), ("c", 2), ("a", 3)]
    summaries = summarize_engines(
        RatingRecord(7, engine, rank, score, 1, 1) for score in range(1, 6) for engine, rank in ranked
    )
    assert [(each.engine, each.first_places, each.estimates["borda"].mean) for each in summaries] == [
        ("b", 5, 2),
        ("c", 0, 1),
        ("a", 0, 0),
    ]
    assert {estimate.interval for each in summaries for estimate in each.estimates.values()} == {None}
