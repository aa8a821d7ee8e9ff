"""Check a plainer wording at review, as a stored plan may predate the check or come from another line."""

from collections.abc import Mapping
from typing import Any

from apps.pages.models import Line, Revision
from apps.signing.models import SentenceVideo
from apps.signing.stored_plan import StoredProblem
from sanketvaani.engine.language.checks.wording import check_wording

Passage = Mapping[str, Any]  # an entry of `Revision.passages`


def get_passage(line: Line) -> Passage:
    """Return the line's passage. Its key covers both wordings, so every revision that has it agrees."""
    revisions = Revision.objects.filter(page=line.page_id, passages__contains=[{"key": line.key}])
    passages = revisions.values_list("passages", flat=True)[0]
    return next(passage for passage in passages if passage["key"] == line.key)


def get_problems(passage: Passage, video: SentenceVideo) -> list[StoredProblem]:
    """Return the video's problems, with any of the wording's that its stored plan lacks."""
    stored = video.stored_plan.problems
    wording_problems = map(
        StoredProblem.from_problem,
        check_wording(passage["own_wording"], passage["wording"], passage["lead_in"]),
    )
    return [*(problem for problem in wording_problems if problem not in stored), *stored]


def get_blocking_messages(line: Line, video: SentenceVideo) -> list[str]:
    """Return the messages of the problems that block the approval of `video` for `line`."""
    return [problem.message for problem in get_problems(get_passage(line), video) if problem.is_blocking]
