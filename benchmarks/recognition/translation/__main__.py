"""Pose to text on unseen sentences, with the ablation. It is stitched video of known clips, not natural ISL.

python -m benchmarks.recognition.translation [--clips N] [--sentences N] [--steps N] [--tuning]

To train on another machine, give each stage the same --folder: `--stage export` here, `--stage train` there
(with --model for one at a time), and `--stage score` here again.
"""

import argparse
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.recognition.translation.data import SENTENCES, Data, build_dataset
from sanketvaani.engine.recognition.translation.corpus import PARTS
from sanketvaani.engine.recognition.translation.training import train_translator
from sanketvaani.engine.recognition.translation.translator import Translator
from sanketvaani.runtime.console import show_progress_bar

ABLATION = {"all": PARTS, "hands-body": ("hands", "body")} | {part: (part,) for part in PARTS}


@contextmanager
def open_site(clips: int | None) -> Iterator[None]:
    from benchmarks import harness
    from benchmarks.recognition.dictionary import CLIPS, open_indexed_dictionary

    harness.configure_django()
    with open_indexed_dictionary(clips or CLIPS):
        yield


def run_stages(options: argparse.Namespace, directory: Path) -> None:
    directory.mkdir(parents=True, exist_ok=True)
    exported = directory / "data.pickle"
    if options.stage in (None, "export"):
        with open_site(options.clips):
            build_dataset(options.sentences).save_pickle(exported)
    data = Data.load_pickle(exported)
    print(f"{len(data.training):,} sentences and single signs to train on, from {len(data.poses)} clips")
    if options.stage in (None, "train"):
        for name in [options.model] if options.model else ABLATION:
            with show_progress_bar() as progress:
                translator = train_translator(
                    data.training, data.poses, options.steps, progress, ABLATION[name]
                )
            (directory / f"{name}.safetensors").write_bytes(translator.to_bytes())
    if options.stage in (None, "score"):
        from benchmarks.recognition.translation.report import report_rendered, report_stitched

        split = "tuning" if options.tuning else "test"
        models = {
            name: Translator.from_bytes((directory / f"{name}.safetensors").read_bytes()) for name in ABLATION
        }
        with open_site(options.clips):
            report_rendered(data, models, split)
        report_stitched(data, models, split)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clips", type=int)
    parser.add_argument("--sentences", type=int, default=SENTENCES)
    parser.add_argument("--steps", type=int)
    parser.add_argument("--tuning", action="store_true", help="Score on other sentences than the test's.")
    parser.add_argument("--folder", type=Path, help="Keeps the data and the models.")
    parser.add_argument("--stage", choices=["export", "train", "score"])
    parser.add_argument("--model", choices=ABLATION)
    options = parser.parse_args()
    if options.stage and not options.folder:
        parser.error("--stage needs --folder")
    if options.model and options.stage != "train":
        parser.error("--model needs --stage train")
    with tempfile.TemporaryDirectory() as temporary_directory:
        run_stages(options, options.folder or Path(temporary_directory))


if __name__ == "__main__":
    main()
