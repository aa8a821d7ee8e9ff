"""How reading time grows on awkward input: python -m benchmarks.growth [--only NAME]

Each reader gets one piece repeated, and then four times as much of it. Linear work takes four times as long,
and quadratic work sixteen. Times are of this process's CPU.
"""

import argparse
import json
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from sanketvaani.engine.documents.diff import diff_lines
from sanketvaani.engine.documents.markup import render_markup
from sanketvaani.engine.documents.reading import read_document
from sanketvaani.engine.formats.annotation_files import read_annotation_file
from sanketvaani.engine.formats.script import read_script
from sanketvaani.engine.formats.sign_list import read_entries
from sanketvaani.engine.formats.subtitles import build_paragraphs, read_subtitles
from sanketvaani.engine.formats.tier_marks import build_annotation
from sanketvaani.engine.formats.tier_roles import Use
from sanketvaani.engine.language.segmentation.sentences import split_sentences
from sanketvaani.engine.language.tokenization.tokenizer import tokenize_sentence
from sanketvaani.errors import InputError

Reader = Callable[[str], object]

SIZE = 12_000  # characters, in the smaller input
MIN_SECONDS = 0.05  # seconds
MAX_RATIO = 8

MARKS = [
    *"a1 .(<[{&*_`\\|->#!\"'\n",
    "a ",
    "A. ",
    "1,",
    "1.",
    "1-",
    "a-",
    "( ",
    "{{",
    "&a",
    "&#1",
    "<a ",
    "<a>",
]
MARKDOWN = [
    "[a](",
    "![",
    "[a]",
    "*a ",
    "**A.** *b* ",
    "- a\n",
    "a|b\n-|-\n\n",
    "<!--",
    "{.a",
    "[a]: b\n",
    "a\n",
]
HTML = [
    *(
        "<p>a",
        "<b>A.</b> b ",
        "<nav>a</nav>some text",
        "<br>",
        "<li>a",
        "<h2>a</h2>",
        "<img>",
        "<main></main>",
    ),
    *(
        "<![if !supportLists]>",
        "<p><![if !supportLists]>1.<![endif]>a</p>",
        "<a href=/>a</a>",
        "<p role=main>",
    ),
    *("<table><tr><th>a</table>", "<section>a</section>", "<sup>1</sup>"),
]
SEGMENT = '{"vid": "1", "z": [0, "%s"], "av": {"1": %s}}'
VIA = """{"attribute": {"1": "gloss"}, "file": {"1": {"fname": "a"}}, "view": {"1": {"fid_list": [1]}},
"metadata": {"1": %s}}"""


def generate_cases(directory: Path) -> Iterator[tuple[str, Reader, list[str]]]:
    def write_file(name: str, text: str) -> Path:
        (directory / name).write_text(text)
        return directory / name

    def render_document(name: str, text: str) -> object:
        document = read_document(text.encode(), name)
        return render_markup("", "", document.body, lambda number: {}, lambda number: {})

    def parse_marks(seconds: str, label: str) -> object:
        file = read_annotation_file(write_file("a.json", VIA % (SEGMENT % (seconds, json.dumps(label)))))
        return build_annotation(file.videos[0], {"gloss": Use.GLOSS})

    def parse_subtitles(text: str) -> object:
        lines = "\n".join(text[start : start + 1900] for start in range(0, len(text), 1900))
        return build_paragraphs(read_subtitles(f"0:01 --> 0:02\n{lines}".encode()))

    def diff_revisions(text: str) -> object:
        lines = [f"{number} {text[:20]}" for number in range(len(text) // 10)]
        return diff_lines(lines, [line + "!" * (number % 2) for number, line in enumerate(lines)])

    yield "markdown", lambda text: render_document("a.md", f"a {text}!"), MARKS + MARKDOWN
    yield (
        "markdown lines",
        lambda text: render_document("a.md", f"a\n{text}!"),
        [*" -|>#*`", "- ", "> ", "|-"],
    )
    yield "html", lambda text: render_document("a.html", f"<p>{text}!"), MARKS + HTML
    yield (
        "html table",
        lambda text: render_document("a.html", f"<table><tr><th>a{text}"),
        ["<tr><td>a", "<tr><th>a"],
    )
    yield (
        "html list",
        lambda text: render_document("a.html", f"<ul>{text}"),
        ["<li>a", "<ul></ul>a", "<li><h2>a</h2>"],
    )
    yield (
        "html depth",
        lambda text: render_document("a.html", "<main></main>" + "<div>" * 140 + text),
        ["<p>a"],
    )
    yield (
        "text",
        lambda text: [tokenize_sentence(s.text) for s in split_sentences(f"a {text}!")],
        MARKS + MARKDOWN,
    )
    yield "subtitles", parse_subtitles, [*MARKS, "<v ", "<1:", "{\\"]
    yield "script", lambda text: read_script(write_file("a.txt", f"a{text}!")), MARKS
    yield "sign list", lambda text: read_entries(write_file("a.csv", f"file,gloss\na,a{text}!")), MARKS
    yield "via label", lambda text: parse_marks("1", f"*P a{text[: len(text) // 13]}!"), MARKS
    yield "via time", lambda text: parse_marks(f"{text}!", "a"), ["1"]
    yield (
        "via csv",
        lambda text: read_annotation_file(write_file("a.csv", text)),
        [*MARKS, "#\n", "# ATTRIBUTE={"],
    )
    yield "revisions", diff_revisions, ["a "]


def measure_cpu_seconds(read: Reader, text: str) -> float:
    start = time.process_time()
    with suppress(InputError):
        read(text)
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="")
    parser.add_argument("--size", type=int, default=SIZE)
    arguments = parser.parse_args()
    superlinear_inputs = []
    with tempfile.TemporaryDirectory() as directory:
        for name, read, pieces in generate_cases(Path(directory)):
            if not name.startswith(arguments.only):
                continue
            times = {
                piece: [
                    measure_cpu_seconds(read, piece * (size // len(piece)))
                    for size in (arguments.size, 4 * arguments.size)
                ]
                for piece in pieces
            }
            slowest = max(times, key=lambda piece: times[piece][1])
            print(f"{name}: {len(times)} inputs; slowest {slowest!r}, {times[slowest][1]:.2f} s", flush=True)
            for piece, (small, large) in times.items():
                if large > max(MIN_SECONDS, MAX_RATIO * small):
                    superlinear_inputs.append(piece)
                    print(f"  {piece!r} grows too fast: {small:.2f} s, then {large:.2f} s", flush=True)
    raise SystemExit(bool(superlinear_inputs))


if __name__ == "__main__":
    main()
