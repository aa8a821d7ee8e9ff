"""The base class of the `gloss` and `sign` commands."""

import json
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandParser

from sanketvaani.engine.formats.text_file import read_text
from sanketvaani.errors import InputError


class TextCommand(BaseCommand):
    """A command that takes text as an argument or from `--file`, and prints glosses or JSON."""

    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("text", nargs="?", help="English text. Blank lines separate paragraphs.")
        parser.add_argument("--file", type=Path, help="Read the text from this UTF-8 file.")
        parser.add_argument("--json", action="store_true", dest="as_json", help="Print the result as JSON.")

    def process_text(self, text: str, **options: Any) -> dict[str, Any]:
        """Process `text`, and return the JSON that `--json` prints."""
        raise NotImplementedError

    def handle(self, *args: Any, text: str | None, file: Path | None, as_json: bool, **options: Any) -> None:
        if (text is None) == (file is None):
            raise InputError("Give either the text or --file.")
        result = self.process_text(read_text(file) if file else text or "", **options)
        if as_json:
            self.stdout.write(json.dumps(result, ensure_ascii=False))
            return
        for sentence in result["sentences"]:
            self.stdout.write(" ".join(sentence["glosses"]))
            for problem in sentence["problems"]:
                self.stdout.write("  {code}: {message}".format(**problem))
