"""The `train_joins` command."""

from typing import Any

from django.core.management import BaseCommand, CommandParser

from apps.core import audit
from apps.signing.training.joins import get_signers_in_use, train_model
from sanketvaani.errors import InputError
from sanketvaani.runtime.console import show_progress_bar


class Command(BaseCommand):
    help = "Train an interpolator on one signer's footage, and switch it on if it beats the default."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--signer", required=True, metavar="NAME")
        parser.add_argument("--steps", type=int, metavar="N", help="The number of training steps.")

    def handle(self, *args: Any, signer: str, steps: int | None, **_: Any) -> None:
        if steps is not None and steps < 1:
            raise InputError(f"--steps must be a positive integer, not {steps}.")
        signers_by_name = {str(each).casefold(): each for each in get_signers_in_use()}
        if not (chosen := signers_by_name.get(signer.strip().casefold())):
            raise InputError(f"No signer named {signer!r} has clips in use.")
        with show_progress_bar() as progress:
            model = train_model(chosen, progress, steps)
        audit.record_action(
            None, model, f"Trained it. State: {model.get_state_display()}.", action="join_model.train"
        )
        self.stdout.write(
            f"{model}: {model.get_state_display()}. Compared on {model.figures['moments']} movements "
            f"in {model.held_out} held-out recording(s); lower is better."
        )
        for measure in model.figures["engine"]:
            self.stdout.write(f"{measure.replace('_', ' ').capitalize()}: {model.format_metric(measure)}")
