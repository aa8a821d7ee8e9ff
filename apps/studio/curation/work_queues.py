"""Count the pending work that the admin's home page and the dashboard list."""

from dataclasses import dataclass
from datetime import timedelta

from django.contrib.auth.models import User
from django.db.models import F
from django.db.models.functions import Now
from django.urls import reverse

from apps.dictionary.annotation_status import (
    filter_senses_without_example,
    filter_unfinished_sentences,
    filter_usable_sentences,
)
from apps.dictionary.models import Clip, Sense, Sentence, Signer
from apps.jobs.models import Job
from apps.pages.models import Page
from apps.pages.review_queue import get_pages_to_review
from apps.pages.wanted_list import get_held_pages, get_wanted_signs


@dataclass(frozen=True)
class WorkQueueSummary:
    title: str
    count: int
    url: str


def get_dictionary_queues() -> list[WorkQueueSummary]:
    """Return the work queues for sentences, clips and senses."""
    sentences = Sentence.objects.all()
    drafts = Clip.objects.filter(status=Clip.Status.DRAFT)
    ambiguous_senses = filter_senses_without_example(Sense.objects.all())
    return [
        _build_changelist_queue(
            "Sentences to annotate",
            filter_unfinished_sentences(sentences).count(),
            "dictionary_sentence",
            "todo=annotate",
        ),
        _build_changelist_queue(
            "Sentences in doubt",
            filter_usable_sentences(sentences).exclude(doubt="").count(),
            "dictionary_sentence",
            "todo=doubt",
        ),
        _build_changelist_queue("Draft clips", drafts.count(), "dictionary_clip", "status__exact=draft"),
        _build_changelist_queue(
            "Senses that need an example", ambiguous_senses.count(), "dictionary_sense", "todo=example"
        ),
    ]


def get_queues_for_user(user: User) -> dict[str, list[WorkQueueSummary]]:
    """Return the work queues that the permissions of `user` cover, by group title."""
    pages, site = [], []
    if user.has_perm("pages.review_page"):
        pages.append(
            WorkQueueSummary("Pages to review", len(get_pages_to_review()), reverse("pages:to_review"))
        )
    if user.has_perm("pages.change_page"):
        pages.append(
            _build_changelist_queue(
                "Unpublished drafts", Page.objects.exclude(live=F("draft")).count(), "pages_page"
            )
        )
    if user.has_perm("pages.view_spelledword"):
        pages.append(
            WorkQueueSummary("Pages that wait for signs", get_held_pages().count(), reverse("pages:wanted"))
        )
        pages.append(WorkQueueSummary("Wanted signs", get_wanted_signs().count(), reverse("pages:wanted")))
    if user.has_perm("dictionary.change_signer"):
        signers = Signer.objects.filter_lacking_permission()
        failed = Job.objects.filter(state=Job.State.FAILED, finished_at__gt=Now() - timedelta(days=7))
        site = [
            _build_changelist_queue(
                "Signers with no consent or licence",
                signers.count(),
                "dictionary_signer",
                "permission__exact=none",
            ),
            _build_changelist_queue(
                "Jobs that failed in the last week", failed.count(), "jobs_job", "state__exact=failed"
            ),
        ]
    dictionary = get_dictionary_queues() if user.has_perm("dictionary.change_clip") else []
    groups = {"Pages": pages, "Dictionary": dictionary, "Site": site}
    return {title: piles for title, piles in groups.items() if piles}


def _build_changelist_queue(title: str, count: int, model_label: str, query: str = "") -> WorkQueueSummary:
    """Return a queue summary that links to the admin changelist of `model_label`, filtered by `query`."""
    return WorkQueueSummary(title, count, f"{reverse(f'admin:{model_label}_changelist')}?{query}".rstrip("?"))
