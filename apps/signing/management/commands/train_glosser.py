"""The `train_glosser` command."""

from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandParser

from apps.signing.training.glosser import get_model_path, train_glosser
from sanketvaani.engine.formats.gloss_pairs import read_pairs
from sanketvaani.runtime.console import show_progress_bar


class Command(BaseCommand):
    help = "Train a glosser on this site's approved and annotated sentences."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--pairs", type=Path, metavar="FILE", help="Extra training data: a CSV of text and glosses."
        )
        parser.add_argument(
            "--replace", action="store_true", help="Replace the site's model even if that scores better."
        )

    def handle(self, *args: Any, pairs: Path | None, replace: bool, **_: Any) -> None:
        with show_progress_bar() as progress:
            training = train_glosser(read_pairs(pairs) if pairs else [], progress, replace)
        self.stdout.write(
            f"Trained on {training.training_count:,} sentences. Of {training.held_out_count:,} held out, "
            f"{training.score.exact:.0%} came out exactly, and {training.score.in_order:.0%} of the glosses "
            "matched in order."
        )
        if training.better_existing_score:
            self.stdout.write(
                f"Not saved: the site's model matches {training.better_existing_score.in_order:.1%} "
                "in order, against "
                f"{training.score.in_order:.1%}. To replace it anyway, as after a withdrawal, add --replace."
            )
        else:
            self.stdout.write(f"Saved as {get_model_path()}.")
