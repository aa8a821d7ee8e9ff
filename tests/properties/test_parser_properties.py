"""For any input, a parser raises a one-line InputError or returns a value that can be stored and rendered."""

import json
import math
import re
from contextlib import contextmanager
from dataclasses import asdict
from html import escape

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from lxml import html

from sanketvaani.engine.documents.body import clean_body
from sanketvaani.engine.documents.diff import diff_lines, format_body_lines
from sanketvaani.engine.documents.markup import render_markup
from sanketvaani.engine.documents.passages import find_passages
from sanketvaani.engine.documents.reading import read_document
from sanketvaani.engine.footage.source import read_images
from sanketvaani.engine.formats.annotation_files import read_annotation_file
from sanketvaani.engine.formats.elan_writer import write_elan
from sanketvaani.engine.formats.marks import Mark
from sanketvaani.engine.formats.script import read_script
from sanketvaani.engine.formats.sign_list import read_entries
from sanketvaani.engine.formats.subtitles import build_paragraphs, read_subtitles
from sanketvaani.engine.formats.tables import read_table, write_table
from sanketvaani.engine.formats.tier_marks import build_annotation
from sanketvaani.engine.formats.tier_roles import guess_uses
from sanketvaani.engine.formats.tiers import Annotation
from sanketvaani.engine.formats.via_writer import write_via_csv, write_via_project
from sanketvaani.engine.language.lexical.word_classes import make_word_set
from sanketvaani.engine.lesson_video import measure_lesson_duration
from sanketvaani.engine.video.captions import format_webvtt
from sanketvaani.errors import InputError
from tests.support import crafted_files
from tests.support.strategies import ANY_TEXT, corrupted_bytes, json_values, mutated_json, token_sequences

TAGS = "p div ul ol li table tr td th thead tfoot caption h1 h2 h3 b i a sup del nav main script br img"
HTML = [f"<{slash}{tag}>" for tag in TAGS.split() for slash in ("", "", "/")]
HTML += [
    "Water.",
    "Do not:",
    "2",
    "&lt;b&gt;",
    "&#0;",
    "&#xD800;",
    "<td rowspan=3 colspan=2>",
    "<ol start=9>",
]
HTML += ['<a href="javascript:a()">', '<a href="//[">', '<a href="/a">', '<p onclick="a()">', "<!--", "-->"]
HTML += ["<![if !supportLists]>1.<![endif]>", '<p style="level2">', '<span class="word-marker">']
MARKDOWN = [
    *"\n\n\n#*_`>|-[]()<\\",
    "\n\n",
    "\n- ",
    "\n  1. ",
    "\n-|-\n",
    "](javascript:a)",
    "](/a)",
    "{{a}}",
]
MARKDOWN += ["---\ntitle: a\n---\n", "Water.", "Take 2.", "<b>", "<table>", "<td>", "<script>", "~~"]
TABLE = [
    *',;\t"\n\n=',
    "file,gloss\n",
    "text,domain\n",
    "a.mp4",
    "cold (illness)",
    "1,000",
    "(2)",
    "# ",
    "1. ",
]
SUBTITLES = [
    "\n",
    "\n\n",
    "\n0:01 --> 0:02\n",
    "\n1:00:03,5 --> 1:00:04.25\n",
    "-->",
    "1",
    "<i>",
    "<0:01.000>",
]
SUBTITLES += ["WEBVTT\n", "NOTE", "Water.", "[music]", "- ", "&#0;", "&#xD800;", "&nbsp;"]
BODY = read_document(b"## A\n\n**B** [c](/d).\n\n1. e\n   - f\n\ng|h\n-|-\ni|j", "a.md").body
BODY_KEYS = ["type", "text", "items", "children", "rows", "head", "level", "id", "href", "bold", "picture"]
SHOWN_TAGS = make_word_set(
    "div span p h2 h3 h4 ul ol li table caption thead tbody tr th td a em strong figure img"
)


@contextmanager
def allow_one_line_error():
    """Suppress an InputError, asserting that its message is one line."""
    try:
        yield
    except InputError as error:
        assert "\n" not in str(error)


def assert_storable(value):
    """Assert that `value` has no NUL, lone surrogate or NaN, which Postgres rejects."""
    assert not re.search(r"(?<!\\)(\\\\)*\\u0000", json.dumps(value, allow_nan=False, default=str))
    json.dumps(value, ensure_ascii=False, default=str).encode()


def assert_valid_body(body):
    assert_storable(body)
    assert clean_body(body) == body
    markup = render_markup("Title", "", body, lambda number: {"data-n": number}, lambda picture: {})
    rendered = html.fragment_fromstring(markup.title + markup.body, create_parent="div")
    assert {element.tag for element in rendered.iter()} <= SHOWN_TAGS
    assert all(re.match("(?i)https?://|mailto:|tel:|#|/", link) for link in rendered.xpath("//@href"))
    passages = find_passages("Title", "", body)
    assert rendered.xpath("//@data-n") == [str(number) for number in range(len(passages))]
    for span in rendered.xpath("//span"):
        assert span.text_content() == passages[int(span.get("data-n"))].text


@pytest.mark.parametrize(("name", "pieces"), [("a.html", HTML), ("a.md", MARKDOWN), ("a.txt", MARKDOWN)])
@given(data=st.data())
def test_any_page_becomes_a_clean_body(name, pieces, data):
    with allow_one_line_error():
        document = read_document(data.draw(token_sequences(pieces)).encode(), name)
        assert_storable(asdict(document))
        assert_valid_body(document.body)


@given(mutated_json(BODY, json_values(BODY_KEYS, st.sampled_from(["list", "table", "image", "heading"]))))
def test_any_json_becomes_a_clean_body(data):
    with allow_one_line_error():
        assert_valid_body(clean_body(data))


@given(st.lists(st.sampled_from([tag for tag in HTML[: 3 * TAGS.split().index("sup")] if "h1" not in tag])))
@example(["<table>", "<th>"])
def test_no_word_of_a_web_page_is_lost(tags):
    text = "<p>word0 " + "".join(f"{tag} word{number} " for number, tag in enumerate(tags, 1))
    with allow_one_line_error():
        written = " ".join(format_body_lines(read_document(text.encode(), "a.html").body))
        assert set(map(int, re.findall(r"word(\d+)", written))) == set(range(len(tags) + 1))


@given(*[st.lists(token_sequences(["a", "b", "c"], 4).filter(bool), max_size=6)] * 2)
def test_a_comparison_shows_only_text_of_the_two_revisions(old, new):
    changes = diff_lines(old, new)
    assert bool(changes) == (old != new)
    for change in changes:
        assert "".join(text for kind, text in change if kind != "added") in ["", *old]
        assert "".join(text for kind, text in change if kind != "removed") in ["", *new]


@given(token_sequences(TABLE), st.sampled_from(["", "file,gloss,words\n", "text\n"]))
@example(text="\0", header="file,gloss,words\n")
def test_any_sign_list_or_script(saved, text, header):
    with allow_one_line_error():
        for entry in read_entries(saved("a.csv", header + text)):
            assert_storable(asdict(entry))
    for name in ("a.csv", "a.txt"):
        with allow_one_line_error():
            prompts = read_script(saved(name, header + text))
            assert_storable(list(map(asdict, prompts)))
            assert all(prompt.text for prompt in prompts)


@given(
    st.lists(
        token_sequences([*"=+-@',;\"", "a"], 5).map(lambda text: " ".join(text.replace("\0", "").split()))
    )
)
def test_table_round_trip(saved, cells):
    path = saved("a.csv", write_table([["file", "gloss"], *(["a", cell] for cell in cells)]))
    assert [row["gloss"] for _, row in read_table(path, ["file", "gloss"])] == cells


@given(token_sequences(SUBTITLES))
def test_any_subtitles(text):
    with allow_one_line_error():
        cues = read_subtitles(f"0:00 --> 0:01\n{text}".encode())
        assert_storable([cues, build_paragraphs(cues)])
        assert all(0 <= start <= end and words for start, end, words in cues)


@given(st.lists(st.tuples(st.integers(0, 10**7), st.integers(0, 9000), ANY_TEXT), min_size=1, max_size=5))
def test_caption_round_trip(timed):
    cues = [
        (
            start / 1000,
            (start + length) / 1000,
            " ".join(["Say", *filter(str.isprintable, text.split()), "<b>"]),
        )
        for start, length, text in sorted(timed)
    ]
    assert read_subtitles(format_webvtt(cues).encode()) == cues


def read_marks(path):
    file = read_annotation_file(path)
    annotations = [build_annotation(video, guess_uses(file.merge_tiers())) for video in file.videos]
    assert_storable(list(map(asdict, annotations)))
    return annotations[0].marks


@given(
    mutated_json(
        crafted_files.build_via_project(),
        json_values(["1", "aname", "type", "options", "vid", "z", "av", "fname"]),
    )
)
def test_any_via_project(saved, project):
    with allow_one_line_error():
        assert all(
            math.isfinite(mark.end - mark.start) for mark in read_marks(saved("a.json", json.dumps(project)))
        )


@given(st.data())
def test_any_elan_file(saved, data):
    marks = [Mark(0, 1, "COLD", "illness"), Mark(1, 2, "WATER", face="question")]
    parts = re.split(r'(?<==)"([^"]*)"', write_elan(Annotation("a.mp4", marks=marks), {}).decode())
    values = st.sampled_from([*parts[1::2], "", "-1", "9" * 400, "%00", "%0A"]) | st.text("a1 \n", max_size=3)
    for index in data.draw(st.lists(st.sampled_from(range(1, len(parts), 2)), max_size=4)):
        parts[index] = escape(data.draw(values))
    with allow_one_line_error():
        read_marks(saved("a.eaf", '"'.join(parts)))


@pytest.mark.parametrize(
    ("name", "write"),
    [("a.eaf", lambda made: write_elan(made, {})), ("a.json", write_via_project), ("a.csv", write_via_csv)],
)
@given(signs=st.lists(st.tuples(st.integers(1, 5000), st.text("AZÑक'\",#<&=\\", max_size=4)), min_size=1))
def test_mark_round_trip(saved, name, write, signs):
    marks = [Mark(6 * n, (6000 * n + length) / 1000, f"X{gloss}") for n, (length, gloss) in enumerate(signs)]
    assert read_marks(saved(name, write(Annotation("a.mp4", marks=marks)))) == marks


@pytest.fixture(scope="module", params=["a.mp4", "a.mkv", "a.avi"])
def small_video(request, saved):
    return crafted_files.write_video(saved(request.param, b"")).read_bytes()


@given(data=st.data())
def test_any_damaged_video(saved, small_video, data):
    path = saved("damaged", data.draw(corrupted_bytes(small_video)))
    with allow_one_line_error():
        for picture in read_images(path, 25, height=48, end=2):
            assert 0 < len(picture) <= 48
    with allow_one_line_error():
        assert 0 <= measure_lesson_duration(path) <= 3600
