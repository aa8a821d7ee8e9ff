"""The `train_reader` command."""

from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandParser

from apps.recognition.translator_training import train_translator
from sanketvaani.engine.formats.text_file import read_text
from sanketvaani.engine.recognition.translation.corpus import STITCHED
from sanketvaani.errors import InputError
from sanketvaani.runtime.console import show_progress_bar


class Command(BaseCommand):
    help = "Train the model that gives `read` its English, on this site's recorded and stitched sentences."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--text", type=Path, metavar="FILE", help="Extra English to plan and train on.")
        parser.add_argument("--steps", type=int, metavar="N", help="The number of training steps.")
        parser.add_argument(
            "--replace", action="store_true", help="Replace the site's model even if that scores better."
        )

    def handle(self, *args: Any, text: Path | None, steps: int | None, replace: bool, **_: Any) -> None:
        if steps is not None and steps < 1:
            raise InputError(f"--steps must be a positive integer, not {steps}.")
        with show_progress_bar() as progress:
            training = train_translator(read_text(text) if text else None, progress, steps, replace)
        self.stdout.write(f"Trained on {training.training_count:,} sentences.")
        for score, source in (training.stitched, STITCHED), (training.recorded, "the site's recordings"):
            if score.word_count:
                self.stdout.write(
                    f"Word error rate: {score.error_count / score.word_count:.0%} on "
                    f"{score.sentence_count:,} held-out "
                    f"sentence(s) from {source}."
                )
        self.stdout.write(
            "Saved. “sanketvaani read” now uses it."
            if training.is_saved
            else "Not saved: the site's model makes fewer errors. To replace it anyway, add --replace."
        )
