import json

import pytest

from sanketvaani.engine.formats.annotation_files import read_annotation_file
from sanketvaani.engine.formats.entries import Entry
from sanketvaani.engine.formats.marks import Mark
from sanketvaani.engine.formats.sign_list import read_entries, write_entries
from sanketvaani.engine.formats.tier_marks import build_annotation
from sanketvaani.engine.formats.tier_roles import guess_uses
from sanketvaani.errors import InputError
from tests.support.via_files import HEADER, make_row


@pytest.fixture
def read(tmp_path):
    def read(name, text, tags=()):
        (tmp_path / name).write_text(text)
        file = read_annotation_file(tmp_path / name)
        return {v.name: build_annotation(v, guess_uses(file.merge_tiers()), tags) for v in file.videos}

    return read


def test_a_project_has_option_ids_bare_labels_and_unlabelled_segments(read):
    project = {
        "attribute": {
            "1": {"aname": "TEMPORAL-SEGMENTS", "type": 4, "options": {"default": "Default"}},
            "2": {"aname": "Gloss", "type": 4, "options": {"0": "water"}},
        },
        "file": {"7": {"fname": "a.mp4"}},
        "view": {"1": {"fid_list": [7]}},
        "metadata": {
            "a": {"vid": 1, "z": [1, 2], "av": {"1": "default", "2": 0}},
            "b": {"vid": "1", "z": [2, 3], "av": {"2": "drink"}},
            "c": {"vid": "1", "z": [3, 4], "av": {"1": "_DEFAULT"}},
            "d": {"vid": "1", "z": [5], "av": {"2": "moment"}},
            "e": {"vid": "1", "z": [5], "xy": [2, 0, 0, 9, 9], "av": {}},
        },
    }
    result = read("a.json", json.dumps(project))["a.mp4"]
    assert result.marks == [Mark(1, 2, "WATER"), Mark(2, 3, "DRINK"), Mark(3, 4)]
    assert result.faults == ["The segment d is not one stretch with a start and an end."]


def test_a_csv_has_several_videos_repeated_rows_and_combined_glosses(read):
    rows = [("a.mp4", 1, 2, "book"), ("b.mp4", 1, 2, ""), ("a.mp4", 1, 2, "book"), ("a.mp4", 2, 3, "house")]
    result = read("a.csv", HEADER + "".join(make_row(*each) for each in [*rows, ("a.mp4", 1, 3, "library")]))
    assert result["a.mp4"].marks == [
        Mark(1, 2, "BOOK"),
        Mark(1, 3, "LIBRARY", combined=True),
        Mark(2, 3, "HOUSE"),
    ]
    assert result["a.mp4"].notes == ["Repeated annotations, taken once: 1."]
    assert result["b.mp4"].marks == [Mark(1, 2)]


def test_the_full_csv_takes_its_options_from_a_comment(read):
    text = (
        '# ATTRIBUTE = {"1":{"aname":"sign","type":3,"options":{"0":"go,","1":"stop"}}}\n'
        "# CSV_HEADER = metadata_id,file_list,flags,temporal_coordinates,spatial_coordinates,metadata\n"
        '"1_a","[""a.mp4""]",0,"[1.5,2]","[]","{""1"":""1""}"'
    )
    assert read("a.csv", text)["a.mp4"].marks == [Mark(1.5, 2, "STOP")]
    with pytest.raises(InputError, match="ATTRIBUTE"):
        read("a.csv", text.partition("\n")[2])


@pytest.mark.parametrize(
    ("text", "gloss", "tag"),
    [
        ("you *P", "YOU", "*P"),
        ("*p you", "YOU", "*p"),
        ("YOU*P", "YOU", "*P"),
        ("you (*P)", "YOU", "*P"),
        ("*FS(Delhi)", "DELHI", "*FS"),
        ("*NS", "", "*NS"),
        ("CL:car", "CAR", "CL:"),
        ("go *PL", "GO", "*PL"),
    ],
)
def test_tags_inside_the_gloss(read, text, gloss, tag):
    result = read("a.csv", HEADER + make_row("a.mp4", 1, 2, text), ["*P", "CL:"])
    assert result["a.mp4"].marks == [Mark(1, 2, gloss, type=tag)]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", HEADER + make_row("a.mp4", '"1,250"', 2, "go"), "Line 2 of a.csv has the time “1,250”"),
        ("a.csv", HEADER + make_row("a.mp4", "nan", 2, "go"), "has the time"),
        ("a.csv", HEADER + make_row("a.mp4", 1, 2, "go")[:-8], "Line 2"),
        ("a.csv", HEADER + make_row("a.mp4", 1, 2, "go").rpartition(',"{')[0], "Line 2"),
        ("a.csv", "file,gloss\na.mp4,A", "no header row"),
        ("a.json", "[]", "not a valid VIA 3 project"),
        ("a.json", '{"a": 1, "a": 2}', "two values"),
        ("a.doc", "", "not an ELAN file"),
    ],
)
def test_bad_files_are_refused(read, name, text, message):
    with pytest.raises(InputError, match=message):
        read(name, text)


def test_sign_list_formulas_are_escaped_and_round_trip(tmp_path):
    entry = Entry("-a.mp4", tmp_path / "-a.mp4", "+", "@A", "lexical", "'=x", ("ADD", "PLUS"), '=1+1, "b"; c')
    (tmp_path / "a.csv").write_bytes(data := write_entries([entry]))
    assert data.endswith(b""""'-a.mp4","'+","'@A","lexical","''=x","ADD;PLUS","'=1+1, ""b""; c"\r\n""")
    assert read_entries(tmp_path / "a.csv") == [entry]
