"""A plan as the run of clips that a viewer sees, with how each is reached."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from sanketvaani.engine.joins.cuts import Link
from sanketvaani.engine.joins.in_betweeners import InBetweener
from sanketvaani.engine.joins.join import Join
from sanketvaani.engine.selection.lexicon import Signer, Take
from sanketvaani.engine.selection.plan import Plan, Source


@dataclass(frozen=True)
class Shot:
    key: str  # of a prepared clip
    token: int | None  # which of the plan's tokens it shows; None for a rest pose
    join: Join | None = None  # from the shot before; None is a clean cut, with both margins shown whole


def sequence(plan: Plan, rest_of: Callable[[Signer], str | None], gap: Callable[[], str]) -> list[Shot]:
    """Starts and ends on the signer's one rest picture, so that sentences follow each other unjoined."""
    places = [(index, take) for index, token in enumerate(plan.tokens) for take in token.takes or (None,)]
    runs = [list(run) for _, run in groupby(places, lambda place: place[1] and place[1].signer)]
    shots: list[Shot] = []
    for run in runs:
        takes = [(index, take) for index, take in run if take]
        if takes:
            rest = rest_of(takes[0][1].signer)
            before = rest if run is runs[0] or not takes[0][1].rests_before else None
            after = rest if run is runs[-1] or not takes[-1][1].rests_after else None
            shots += _by_one_signer(plan, takes, before, after)
        else:
            shots += [Shot(gap(), index) for index, _ in run]
    return shots


def joined_by(engine: InBetweener, shots: Iterable[Shot]) -> list[Shot]:
    return [replace(shot, join=replace(shot.join, engine=engine)) if shot.join else shot for shot in shots]


def _by_one_signer(
    plan: Plan, takes: list[tuple[int, Take]], before: str | None, after: str | None
) -> Iterator[Shot]:
    (index, first), (_, last) = takes[0], takes[-1]
    if before:
        yield Shot(before, None)
    yield Shot(first.key, index, Join(before, first.key, Link.REST) if before else None)
    for (previous_index, previous), (index, take) in pairwise(takes):
        link = _link(plan, previous_index, index)
        if previous.gloss == take.gloss and link is not Link.PAUSE:
            link = Link.APART
        link = Link.REAL if take.previous == previous.clip else link
        yield Shot(take.key, index, Join(previous.key, take.key, link))
    if after:
        yield Shot(after, None, Join(last.key, after, Link.REST))


def _link(plan: Plan, first: int, second: int) -> Link:
    if first == second:
        return Link.SPELL
    before, after = plan.tokens[first], plan.tokens[second]
    run_together = before.source is not Source.SIGN and after.source is not Source.SIGN
    pause = run_together or before.source is Source.SPELLED or before.word.ends_clause
    return Link.PAUSE if pause else Link.FLOW
