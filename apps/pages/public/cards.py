"""Query live pages, and build the cards that lists show for them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from django.conf import settings
from django.contrib.postgres.search import SearchQuery, SearchRank
from django.db.models import F, Q, QuerySet
from django.urls import reverse

from apps.pages.models import Page
from apps.pages.public.timeline import format_duration
from apps.signing.models import Approval


@dataclass(frozen=True)
class Card:
    """What a list shows of one live page."""

    page: Page
    picture: str  # a URL; blank if the page has neither a cover nor video
    length: str  # the video's duration as M:SS; blank if there is no video
    complete: bool
    practice: bool  # the picture shows the practice figure


def get_live_pages() -> QuerySet[Page]:
    """Return the live pages, most recently published first, with their text deferred."""
    pages = Page.objects.filter_live().select_related("live__cover", "section")
    return pages.defer("live__body", "live__text", "live__search").order_by("-published_at", "-pk")


def search_pages(query_text: str) -> QuerySet[Page]:
    """Return the live pages that match `query_text`, best first. Its last word also matches as a prefix."""
    if not (terms := re.findall(r"[^\W_]+", query_text)):
        return get_live_pages().none()
    query = SearchQuery(query_text, config="english") | SearchQuery(
        " & ".join(terms) + ":*", config="english", search_type="raw"
    )
    matches = get_live_pages().filter(Q(live__search=query) | Q(live__title__icontains=query_text))
    return matches.annotate(rank=SearchRank(F("live__search"), query)).order_by("-rank", "-pk")


def build_cards(pages: Iterable[Page]) -> list[Card]:
    """Return a card for each of the live `pages`, with one query for all their videos."""
    pages = list(pages)
    approvals = Approval.objects.filter_public().filter(lines__page__in=pages)
    lines = approvals.values_list(
        "lines__page", "lines__key", "video__digest", "video__frames", "video__practice"
    )
    public_videos = {(page, key): (digest, frames, practice) for page, key, digest, frames, practice in lines}
    return [_build_card(page, public_videos) for page in pages]


def _build_card(page: Page, public_videos: dict[tuple[int, str], tuple[str, int, bool]]) -> Card:
    """Build the page's card. `public_videos` maps (page id, line key) to (digest, frame count, is
    practice).
    """
    assert page.live
    keys = [(page.pk, passage["key"]) for passage in page.live.signed_passages]
    videos = [public_videos[key] for key in keys if key in public_videos]
    picture, practice = "", False
    if page.live.cover:
        picture = reverse("public:small-picture", args=[page.live.cover.digest])
    elif videos:
        digest, _, practice = videos[0]
        picture = reverse("public:poster", args=[page.slug, digest, settings.PROFILE.renditions[-1].name])
    length = format_duration(sum(frames for _, frames, _ in videos) / settings.PROFILE.fps) if videos else ""
    return Card(page, picture, length, len(videos) == len(page.live.passages), practice)
