"""Run every join benchmark, and write a report with contact sheets.

python -m benchmarks.joins [--only pairs|protocol] [--report DIRECTORY]
"""

import argparse
import tempfile
from pathlib import Path

from benchmarks import harness


def main() -> None:
    harness.configure_django()
    from benchmarks.joins import hidden_frames, real_pairs, travel
    from benchmarks.joins.report import Section, write_report
    from sanketvaani.runtime import database

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=("pairs", "protocol"))
    parser.add_argument("--report", type=Path, default=harness.DATA_DIRECTORY / "joins-report")
    real_pairs.add_arguments(parser)
    hidden_frames.add_arguments(parser)
    options = parser.parse_args()
    learned = hidden_frames.get_or_train_interpolator(options.continuous, options.steps)
    sections: list[Section] = []
    if options.only != "protocol":
        with database.prepare_database(should_migrate=True), tempfile.TemporaryDirectory() as directory:
            sections += real_pairs.measure_real_joins(options, learned, Path(directory))
    if options.only != "pairs":
        sections += [
            travel.measure_hand_travel(options.continuous),
            hidden_frames.measure_reconstruction(options, learned),
        ]
    print(*sections, f"The report, with contact sheets: {write_report(sections, options.report)}", sep="\n")


if __name__ == "__main__":
    main()
