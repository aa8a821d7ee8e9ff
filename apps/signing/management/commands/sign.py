"""The `sign` command."""

from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from apps.signing.json_output import get_caption_cues, serialize_rendered_text
from apps.signing.management.text_command import TextCommand
from apps.signing.rendering import sign_text
from sanketvaani.engine.video.captions import format_webvtt
from sanketvaani.errors import InputError
from sanketvaani.runtime.console import show_progress_bar
from sanketvaani.storage.store import write_atomically


class Command(TextCommand):
    help = "Make a sign language video of English text, with WebVTT captions beside it."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("-o", "--output", type=Path, required=True, metavar="OUT.mp4")

    def process_text(self, text: str, **options: Any) -> dict[str, Any]:
        output: Path = options["output"]
        if output.suffix.lower() != ".mp4" or output.is_dir():
            raise InputError(f"The output must be a file whose name ends in .mp4, not {output}.")
        try:
            with show_progress_bar() as progress:
                result = serialize_rendered_text(sign_text(text, output, progress))
            with write_atomically(output.with_suffix(".vtt")) as captions:
                captions.write_text(format_webvtt(get_caption_cues(result)), encoding="utf-8")
        except OSError as error:
            raise InputError(f"Cannot write {output}: {error.strerror}.") from error
        if result["practice"]:
            self.stderr.write(result["notice"])
        return result
