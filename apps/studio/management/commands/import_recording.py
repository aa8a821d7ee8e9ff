"""The `import_recording` command."""

import json
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandParser

from apps.core import audit
from apps.dictionary.marks import get_marks
from apps.dictionary.models import Sentence
from apps.dictionary.recordings import get_or_create_signer
from apps.studio.exchange.importing import import_annotations
from apps.studio.recordings.importing import import_recording
from sanketvaani.engine.footage.split.segments import SplitMethod
from sanketvaani.engine.formats.annotation_files import read_annotation_file
from sanketvaani.engine.formats.script import read_script
from sanketvaani.errors import InputError
from sanketvaani.runtime.console import show_progress_bar


class Command(BaseCommand):
    help = "Import a recording and cut it into sentences. Importing it again leaves interpreters' work alone."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("video", type=Path)
        parser.add_argument("--signer", required=True, metavar="NAME", help="Who signs in it.")
        parser.add_argument(
            "--split",
            choices=[split.value for split in SplitMethod],
            default=SplitMethod.NONE.value,
            help="What separates its sentences (default: none).",
        )
        parser.add_argument("--script", type=Path, metavar="F", help="Its sentences, as text, CSV or Excel.")
        parser.add_argument("--annotations", type=Path, metavar="F", help="An ELAN or VIA file of its signs.")
        parser.add_argument("--json", action="store_true", dest="as_json", help="Print the result as JSON.")

    def handle(
        self,
        *args: Any,
        video: Path,
        signer: str,
        split: str,
        script: Path | None,
        annotations: Path | None,
        as_json: bool,
        **_: Any,
    ) -> None:
        prompts = read_script(script) if script else []
        if annotations:
            read_annotation_file(annotations)  # so that a bad one is refused before the slow tracking
        if not video.is_file():
            raise InputError(f"There is no file {video}.")
        signer_row = get_or_create_signer(signer)
        with show_progress_bar() as progress:
            try:
                recording = import_recording(
                    video,
                    video.name,
                    signer_row,
                    SplitMethod(split),
                    prompts,
                    progress,
                    annotated=bool(annotations),
                )
            except InputError as error:
                raise InputError(f"{video.name}: {error}") from error
        audit.record_action(
            None, recording, f"Imported as signed by {signer_row}.", action="recording.import"
        )
        if annotations:
            imported = import_annotations(None, recording, annotations)
            for line in [*imported.notes, *imported.plans[0].describe_details()]:
                self.stderr.write(line)
        sentences = list(recording.sentences.all())
        kept_sentences = [sentence for sentence in sentences if not sentence.dropped]
        for sentence in sentences:
            if sentence.doubt:
                status_label = "Dropped" if sentence.dropped else "In doubt"
                self.stderr.write(f"{status_label}, {_format_sentence(sentence)} {sentence.doubt}")
        texts = {sentence.text for sentence in kept_sentences}
        for prompt in prompts if split != SplitMethod.NONE else []:
            if prompt.text not in texts:
                self.stderr.write(f"No take was found of: {prompt.text}")
        if as_json:
            self.stdout.write(
                json.dumps({"sentences": [*map(_serialize_sentence, kept_sentences)]}, ensure_ascii=False)
            )
        else:
            for sentence in kept_sentences:
                self.stdout.write(_format_sentence(sentence))
            self.stdout.write(
                f"Sentences: {len(kept_sentences)}. In doubt: "
                f"{sum(bool(each.doubt) for each in kept_sentences)}."
            )


def _format_sentence(sentence: Sentence) -> str:
    """Return the times and text of `sentence` as one line."""
    return f"{sentence.start:.2f}-{sentence.end:.2f} s: {sentence.text or '(no text)'}"


def _serialize_sentence(sentence: Sentence) -> dict[str, Any]:
    """Return the entry of `sentence` in the `--json` output."""
    marks = get_marks(sentence)
    clips = [{"gloss": m.gloss, "type": m.type, "start": m.start, "end": m.end} for m in marks]
    return {"text": sentence.text, "start": sentence.start, "end": sentence.end, "clips": clips}
