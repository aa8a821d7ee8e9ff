"""A small and a large synthetic site. They share a data directory and persist between runs."""

import csv
import random
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import cycle, islice, product
from string import ascii_uppercase

import numpy as np
from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import call_command
from django.db import connection, transaction
from django.db.models import OuterRef, Subquery

from apps.dictionary.lexicon import Dictionary
from apps.dictionary.models import Clip, Gloss, Recording, Sentence, Signer, WordVector
from apps.pages.models import Section
from apps.signing.models import SentenceVideo
from apps.signing.models.sentences import current_profile
from apps.signing.planning import Wording, plan_wordings
from apps.signing.sentence_videos import render_videos
from benchmarks import harness
from benchmarks.synthetic_data import SITES_DIRECTORY, pages
from benchmarks.synthetic_data.clips import TAKES_PER_GLOSS, add_clips, generate_gloss_names
from benchmarks.synthetic_data.databases import create_database, use_database
from sanketvaani.runtime import postgres

SIGN_LIST = SITES_DIRECTORY / "signs.csv"  # the clips that have video
USERNAME = "benchmark"
SIGNED_SLUG, UNSIGNED_SLUG = (
    "signed-page",
    "unsigned-page",
)  # the slugs of the two pages of `page_words` words


@dataclass(frozen=True)
class Site:
    """The size of a synthetic site."""

    name: str
    clip_count: int
    page_count: int  # published, of 400 words each
    page_words: int
    missing_word_count: int  # distinct words that have no sign

    @property
    def database(self) -> str:
        return f"{self.name}_{current_profile()[:8]}"  # video of another profile is never shown

    @property
    def url(self) -> str:
        return f"{postgres.get_url().rpartition('/')[0]}/{self.database}"


SMALL = Site("small", clip_count=1_000, page_count=10, page_words=200, missing_word_count=200)
LARGE = Site("large", clip_count=100_000, page_count=1_000, page_words=20_000, missing_word_count=5_000)


@contextmanager
def ensure_sites(*sites: Site) -> Iterator[None]:
    """Start Postgres, create the database of each of `sites` that lacks one, and migrate them all."""
    _write_sign_list()
    with harness.open_site_with_signs(SIGN_LIST):
        for site in sites:
            with connection.cursor() as cursor:
                cursor.execute("SELECT 1 FROM pg_database WHERE datname = %s", [site.database])
                if not cursor.fetchone():
                    print(f"Creating the {site.name} site. Later runs reuse it.", file=sys.stderr)
                    with (
                        create_database("unfinished", connection.settings_dict["NAME"]),
                        transaction.atomic(),
                    ):
                        _fill_site(site, random.Random(0))
                    cursor.execute(f"ALTER DATABASE unfinished RENAME TO {site.database}")
            with use_database(site.database):
                call_command("migrate", verbosity=0)
        yield


def _write_sign_list() -> None:
    """Write the rows of the core sign list that the synthetic sentences use to `SIGN_LIST`."""
    signs = settings.TEST_DATA / "signs"
    with (signs / "core.csv").open() as core, SIGN_LIST.open("w") as output:
        rows = csv.DictReader(core)
        writer = csv.DictWriter(output, rows.fieldnames or [])
        writer.writeheader()
        writer.writerows(row | {"file": signs / row["file"]} for row in rows if row["gloss"] in pages.SIGNS)


def _fill_site(site: Site, rng: random.Random) -> None:
    user, texts = User.objects.create_superuser(USERNAME), pages.generate_sentences(rng)
    dictionary, wordings = Dictionary(), [Wording(text) for text in islice(texts, 8)]
    plans = plan_wordings(wordings, dictionary, None, None)
    source_videos = render_videos(list(zip(wordings, plans, strict=True)), dictionary)
    _fill_dictionary(site, texts, rng)
    missing_words = [
        "W" + "".join(end) for end in islice(product(ascii_uppercase, repeat=4), site.missing_word_count)
    ]
    _add_vectors(missing_words)
    _fill_pages(site, user, texts, source_videos, missing_words, rng)


def _fill_dictionary(site: Site, texts: Iterator[str], rng: random.Random) -> None:
    words = list(Gloss.objects.values_list("name", flat=True))
    clip_count = site.clip_count - Clip.objects.count()
    add_clips(list(islice(generate_gloss_names(words, rng), clip_count // TAKES_PER_GLOSS)), clip_count, rng)
    synthetic_recordings = Recording.objects.filter(name="")
    # A tenth of the recordings have a signer of their own, like files imported without a signer name.
    for index, recording in enumerate(list(synthetic_recordings)):
        recording.name = f"recording-{index}.mp4"
        recording.signer = recording.signer if index % 10 else Signer.objects.create()
        recording.save(update_fields=["name", "signer"])
        Sentence.objects.bulk_create(
            Sentence(recording=recording, text=next(texts), domain="health", start=start, end=start + 20)
            for start in range(0, 200, 20)
        )
    enclosing_sentences = Sentence.objects.filter(recording=OuterRef("recording"), end__gt=OuterRef("start"))
    Clip.objects.update(
        sentence=Subquery(enclosing_sentences.order_by("start").values("pk")[:1]), is_public=True
    )
    Signer.objects.update(permission=Signer.Permission.LICENCE, terms="For this measurement only")


def _add_vectors(missing_words: list[str]) -> None:
    """Store random word vectors for about 2,000 words. Other words get none, so are never suggested."""
    names, rng = list(Gloss.objects.values_list("name", flat=True)), np.random.default_rng(0)
    vectors = {
        word: np.pad(rng.normal(size=8), (0, WordVector.WIDTH - 8))
        for word in missing_words[:500] + names[:: max(1, len(names) // 1_500)]
    }
    WordVector.objects.bulk_create(
        (
            WordVector(word=w, model=settings.EMBEDDING_MODEL, vector=vectors.get(w))
            for w in missing_words + names
        ),
        batch_size=2000,
    )


def _fill_pages(
    site: Site,
    user: User,
    texts: Iterator[str],
    source_videos: list[SentenceVideo],
    missing_words: list[str],
    rng: random.Random,
) -> None:
    sections = cycle(Section.objects.all())
    clips = list(Clip.objects.values_list("pk", flat=True))
    clips = rng.sample(clips, min(len(clips), 3_000))
    sizes = {f"page-{number}": 400 for number in range(site.page_count)} | {SIGNED_SLUG: site.page_words}
    for index, (slug, words) in enumerate(sizes.items()):
        page = pages.add_page(user, slug, pages.build_markdown(texts, words), next(sections))
        lines = pages.add_videos(page, source_videos, clips)
        pages.approve_and_publish(page, lines, unapproved_count=0 if index % 5 else 2)
        pages.add_spelled_words(lines, missing_words, rng)
    pages.add_page(user, UNSIGNED_SLUG, pages.build_markdown(texts, site.page_words), next(sections))
