"""The `gloss` command."""

from typing import Any

from apps.signing.json_output import gloss_text_to_json
from apps.signing.management.text_command import TextCommand


class Command(TextCommand):
    help = "Print the ISL glosses of English text."

    def process_text(self, text: str, **options: Any) -> dict[str, Any]:
        return gloss_text_to_json(text)
