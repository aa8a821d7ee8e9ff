"""Synthetic pages whose videos are copies of a few real ones, so that they play."""

import random
from collections.abc import Iterator, Sequence
from itertools import islice, product
from typing import Any

from django.contrib.auth.models import User
from django.db import connection
from django.db.models import F
from django.db.models.functions import Now

from apps.jobs.models import Job
from apps.jobs.task_names import TaskName
from apps.pages.actions.save_draft import Content, create_page
from apps.pages.models import Line, Page, Request, Section, SpelledWord
from apps.signing.models import Approval, SentenceVideo
from sanketvaani.engine.documents.markdown import read_markdown
from sanketvaani.storage.store import compute_fingerprint

WORDS_PER_SENTENCE = 10
SIGNS = {  # the real clips; "rice" is spelled, and "for" is missing
    *("NURSE", "MOTHER", "TEACHER", "CHILD", "TAKE", "STOP", "HELP", "CLEAN", "MEDICINE", "FRUIT", "TABLET"),
    *("WITH", "WITHOUT", "UNDER", "HOUSE", "DAY", "HOUR", "2", "10", "R", "I", "C", "E"),
}
_PEOPLE = ["the nurse", "a nurse", "the mother", "a mother", "the teacher", "a teacher", "the child"]
_SENTENCE_SLOTS = [
    _PEOPLE,
    ["takes", "stops", "helps", "cleans", "took", "stopped", "helped", "cleaned"],
    ["medicine", "fruit", "tablets", "rice", "children", "houses", "mothers", "nurses", "teachers"],
    ["with", "without", "under"],
    [*_PEOPLE, "the house", "a house"],
    ["for 2 days", "for 10 days", "for 2 hours", "for 10 hours", "in 2 days", "in 10 hours"],
]
_INSERT_CLIP_USES_SQL = """
    INSERT INTO signing_clipuse (video_id, clip_id)
    SELECT video, (%(clips)s::bigint[])[1 + floor(%(count)s * random() ^ 3)]
    FROM unnest(%(videos)s::bigint[]) AS video, generate_series(1, %(uses)s) ON CONFLICT DO NOTHING
"""


def generate_sentences(rng: random.Random) -> Iterator[str]:
    """Yield distinct ten-word sentences in random order."""
    combinations = list(product(*_SENTENCE_SLOTS))
    rng.shuffle(combinations)
    return (" ".join(words).capitalize() + "." for words in combinations)


def build_markdown(texts: Iterator[str], word_count: int) -> str:
    """Return about `word_count` words from `texts`, in paragraphs of four sentences."""
    return "\n\n".join(" ".join(islice(texts, 4)) for _ in range(word_count // WORDS_PER_SENTENCE // 4))


def add_page(user: User, slug: str, text: str, section: Section) -> Page:
    title = slug.replace("-", " ").capitalize()
    return create_page(user, section, Content(title, body=read_markdown(text).body), slug)


def add_videos(page: Page, source_videos: Sequence[SentenceVideo], clip_ids: Sequence[int]) -> list[Line]:
    """Give each line of `page` a copy of one of `source_videos`, and return the lines.

    Each video is recorded as using 12 of `clip_ids`, the first ones most often, as with common words.
    """
    assert page.draft
    lines = list(page.lines.order_by("id"))
    copied_fields = ("plan", "pieces", "frames", "practice", "signer_id")
    videos = SentenceVideo.objects.bulk_create(
        SentenceVideo(
            digest=compute_fingerprint(line.key),
            wording=line.wording,
            **{name: getattr(source_videos[at % len(source_videos)], name) for name in copied_fields},
        )
        for at, line in enumerate(lines)
    )
    for line, video in zip(lines, videos, strict=True):
        line.video = video
    with connection.cursor() as cursor:
        parameters: dict[str, Any] = {"clips": list(clip_ids), "videos": [each.pk for each in videos]}
        cursor.execute(_INSERT_CLIP_USES_SQL, parameters | {"count": len(clip_ids), "uses": 12})
    job = Job.objects.create(
        title=f"Sign {page}", task=TaskName.RENDER_REQUEST, cluster="cpu", state=Job.State.DONE
    )
    Request.objects.create(revision=page.draft, user=page.draft.author, job=job)
    return lines


def approve_and_publish(page: Page, lines: Sequence[Line], unapproved_count: int) -> None:
    """Approve all but the last `unapproved_count` of `lines`, and publish `page`."""
    assert page.draft
    approvals = Approval.objects.bulk_create(
        Approval(key=line.key, text=line.text, video=line.video, reviewer=page.draft.author)
        for line in lines[: len(lines) - unapproved_count]
        if line.video
    )
    for line, approval in zip(lines, approvals, strict=False):
        line.approval = approval
    Line.objects.bulk_create(
        lines, update_conflicts=True, unique_fields=["id"], update_fields=["video", "approval"]
    )
    Page.objects.filter(pk=page.pk).update(live=F("draft"), published_at=Now())


def add_spelled_words(lines: Sequence[Line], words: Sequence[str], rng: random.Random) -> None:
    """Record up to two of `words` as fingerspelled in each line, the first ones most often."""
    SpelledWord.objects.bulk_create(
        SpelledWord(line=line, gloss=word, forms=[word], uses=1)
        for line in lines
        for word in {words[int(len(words) * rng.random() ** 2)] for _ in range(2)}
    )
