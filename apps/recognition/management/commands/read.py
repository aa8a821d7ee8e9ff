"""The `read` command."""

import json
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandParser

from apps.recognition.indexing import index_clips
from apps.recognition.recognizer import get_recognizer
from apps.recognition.translation import translate_to_english
from sanketvaani.engine.recognition.glosses import group_into_glosses
from sanketvaani.engine.recognition.landmark_detection import find_landmarks
from sanketvaani.errors import InputError
from sanketvaani.runtime.console import show_progress_bar

MAX_SECONDS = 60 * 60


class Command(BaseCommand):
    help = "Spot the dictionary's signs in a video, and give its English if a reader has been trained."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("video", type=Path)
        parser.add_argument("--json", action="store_true", dest="as_json", help="Print the result as JSON.")

    def handle(self, *args: Any, video: Path, as_json: bool, **options: Any) -> None:
        if not video.is_file():
            raise InputError(f"The file {video} does not exist.")
        with show_progress_bar() as progress:
            try:
                landmarks = find_landmarks(video, MAX_SECONDS, progress)
            except InputError as error:
                raise InputError(f"Cannot read {video}. {error}") from error
            index_clips(progress)
        glosses, text = (
            group_into_glosses(get_recognizer().recognize_signs(landmarks)),
            translate_to_english(landmarks),
        )
        if as_json:
            self.stdout.write(json.dumps({"glosses": glosses, "text": text}, ensure_ascii=False))
        else:
            self.stdout.write(f"{' '.join(glosses)}\n{text}".strip())
