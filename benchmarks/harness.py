"""Set up a site for benchmarks. Its data directory persists between runs, so signs are imported once."""

import os
import random
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import django

DATA_DIRECTORY = Path(
    os.environ.get("SANKETVAANI_BENCHMARK_DATA", Path(tempfile.gettempdir(), "sanketvaani-benchmarks"))
)


def configure_django(data_directory: Path = DATA_DIRECTORY) -> None:
    """Set up Django on the benchmark data directory. Call this before importing from `apps`.

    It unsets DATABASE_URL, so that a real site's data is never used.
    """
    os.environ.update(SANKETVAANI_DATA=str(data_directory), DJANGO_SETTINGS_MODULE="sanketvaani.settings")
    os.environ.pop("DATABASE_URL", None)
    django.setup()


@contextmanager
def open_site_with_signs(signs: Path | None) -> Iterator[Path]:
    """Start the database, import `signs` (default: the core list), and yield a temporary directory."""
    from django.conf import settings

    from apps.dictionary.importing.sources import import_path
    from sanketvaani.runtime import database
    from sanketvaani.runtime.console import show_progress_bar

    with database.prepare_database(should_migrate=True), tempfile.TemporaryDirectory() as directory:
        with show_progress_bar() as progress:
            import_path(signs or settings.TEST_DATA / "signs" / "core.csv", "", progress)
        yield Path(directory)


def generate_random_sentences(sign_count: int, seed: int) -> Iterator[str]:
    """Yield sentences that plan as exactly `sign_count` distinct clips of the most recorded signer."""
    from django.db.models import Count

    from apps.dictionary.lexicon import Dictionary
    from apps.dictionary.models import Clip, Signer
    from apps.signing.rendering import gloss_text
    from sanketvaani.engine.selection.plan import Source
    from sanketvaani.engine.selection.planner import plan_sentences

    signer = Signer.objects.annotate(count=Count("recordings")).latest("count")
    clips = Clip.objects.filter_real().filter(recording__signer=signer, type__role="word", sense__label="")
    words = sorted(
        {name.lower().replace("-", " ") for name in clips.values_list("sense__gloss__name", flat=True)}
    )
    rng, dictionary = random.Random(seed), Dictionary()
    while True:
        text = " ".join(rng.sample(words, sign_count)).capitalize() + "."
        tokens = [
            token
            for plan in plan_sentences(gloss_text(text, dictionary), dictionary)
            for token in plan.tokens
        ]
        takes = {token.takes[0] for token in tokens if token.source is Source.SIGN}
        if len(tokens) == len(takes) == sign_count and {take.signer.id for take in takes} == {signer.pk}:
            yield text
