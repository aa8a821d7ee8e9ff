"""Invariants to check in the database after the faults have stopped. Each check yields its violations."""

import json
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from typing import Any

from apps.api.models import Delivery
from apps.core.models import AuditAction
from apps.dictionary.models import Clip, Sentence, Signer
from apps.jobs.models import Job, Part
from apps.pages.models import Line, Page
from apps.signing.models import Approval, SentenceVideo
from apps.studio.models import Upload
from benchmarks.faults.editor import LISTED_GLOSSES, UPLOADED_GLOSS
from benchmarks.faults.ledger import Ledger

EVENTS = ["request.ready", "page.published"]


def check_jobs_ended(ledger: Ledger) -> Iterator[str]:
    """Yield each job failure other than a dead worker, and any leftover subtask or upload."""
    unfinished = Job.objects.exclude(state=Job.State.DONE)
    for reason in [*ledger.retried, *(job.error for job in unfinished)]:
        # A dead worker is the only failure that these faults may cause.
        if not reason.startswith("The worker died"):
            yield f"A job failed with the wrong reason: {reason!r}"
    for job in Job.objects.filter(task__endswith="import_signs", state=Job.State.DONE):
        if job.result and job.result["failed"]:
            yield f"{job} rejected valid files: {job.result['failed']}"
    if Part.objects.exists() or Upload.objects.exists():
        yield "Subtask or upload rows were not deleted."


def check_no_duplicates(received: list[dict[str, Any]]) -> Iterator[str]:
    """Yield a violation for each kind of clip, video, webhook or audit entry not stored exactly once."""
    signers = list(Signer.objects.values_list("name", flat=True))
    clips = Clip.objects.filter(sentence=None).values_list("recording__signer__name", "sense__gloss__name")
    yield from _compare_multisets(
        "clips", clips, [(name, gloss) for name in signers for gloss in (*LISTED_GLOSSES, UPLOADED_GLOSS)]
    )

    videos = SentenceVideo.objects.values_list("signer", "wording")
    yield from _compare_multisets("videos", videos, Line.objects.values_list("page__signer", "wording"))

    bodies = [json.loads(delivery.body) for delivery in Delivery.objects.all()]
    announced = [(body["page"]["slug"], body["event"]) for body in bodies]
    yield from _compare_multisets(
        "webhooks", announced, [(name, event) for name in signers for event in EVENTS]
    )
    yield from _compare_multisets(
        "webhooks received", {body["id"] for body in received}, [body["id"] for body in bodies]
    )

    for action, expected_count in {
        "recording.import": len(signers),
        "request.create": len(signers),
        "page.publish": len(signers),
        "sentence.approve": Approval.objects.count(),
        "sentence.approve_marks": sum(Sentence.objects.values_list("version", flat=True)),
    }.items():
        if (entry_count := AuditAction.objects.filter(code=action).count()) != expected_count:
            yield f"The audit trail has {entry_count} {action} entries; expected {expected_count}."


def check_nothing_lost(ledger: Ledger) -> Iterator[str]:
    """Yield a violation if an acknowledged approval or mark is missing, or a page is unpublished.

    A lost write would have been repeated, and so appears twice in `ledger`.
    """
    approved = set(Line.objects.values_list("pk", "approval__video"))
    yield from _compare_multisets(
        "acknowledged approvals", approved & set(ledger.approvals), ledger.approvals
    )
    marked = set(Clip.objects.filter_in_use().values_list("sentence", "sense__gloss__name"))
    yield from _compare_multisets("acknowledged marks", marked & set(ledger.marks), ledger.marks)
    if Page.objects.filter_live().count() != Signer.objects.count():
        yield "A page was never published."


def _compare_multisets(label: str, actual: Iterable[Hashable], expected: Iterable[Hashable]) -> Iterator[str]:
    """Yield a message if `actual` and `expected` differ as multisets."""
    actual_counts, expected_counts = Counter(actual), Counter(expected)
    if actual_counts != expected_counts:
        yield (
            f"{label}: extra {list(actual_counts - expected_counts)}; "
            f"missing {list(expected_counts - actual_counts)}."
        )
