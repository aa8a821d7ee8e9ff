import openpyxl
import pytest

from sanketvaani.engine.formats.entries import split_label
from sanketvaani.engine.formats.sign_list import find_sign_lists, read_entries
from sanketvaani.errors import InputError

CLEAN = 'file,gloss,signer,words\nclips/a.mp4,WASH-HANDS,Signer 1,"scrub;clean up"\nclips/b.mp4,1000,,\n'


def parse_sign_list(directory, text):
    (directory / "list.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
    result = read_entries(directory / "list.csv")
    return [(e.path.relative_to(directory).as_posix(), e.gloss, e.signer, e.words, e.fault) for e in result]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", ";"),
        "sep=\t\n" + CLEAN.replace(",", "\t"),
        "Our signs, 2027\n,,,\n\n" + CLEAN.replace("\nclips/b", "\n,,,\n\nclips/b") + ",,,\n",
        CLEAN.replace("file,gloss,signer", " File , GLOSS,Signer").replace("WASH-HANDS", " wash  hands"),
        CLEAN.replace("/", "\\").replace("1000", '"1,000"').replace("scrub;", "Scrub, "),
        CLEAN.replace("1000,,", "1000.0"),
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(tmp_path, text):
    assert parse_sign_list(tmp_path, text) == [
        ("clips/a.mp4", "WASH-HANDS", "Signer 1", ("SCRUB", "CLEAN-UP"), ""),
        ("clips/b.mp4", "1000", "", (), ""),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("video,word\na.mp4,A\n", "no header row with the columns file and gloss"),
        ("file,gloss\n", "no clips"),
        ("file,gloss,Gloss\na.mp4,A,B\n", "two columns named “gloss”"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
    ],
)
def test_an_unusable_list_is_refused_with_the_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        parse_sign_list(tmp_path, text)


def test_an_invalid_row_is_reported_and_the_others_are_read(tmp_path):
    faults = [
        entry[-1] for entry in parse_sign_list(tmp_path, "file,gloss\na.mp4,\nb.mp4,B\nc.mp4,hot,cold\n")
    ]
    assert faults[:2] == ["Line 2 has no gloss.", ""]
    assert "Line 4 has more cells" in faults[2]


def test_a_directory_gives_its_videos_but_not_hidden_files(tmp_path):
    (tmp_path / "more").mkdir()
    for name in ("Help.MP4", "more/wash_hands.mov", "._Help.MP4", "notes.txt"):
        (tmp_path / name).touch()
    assert [entry.gloss for entry in read_entries(tmp_path)] == ["HELP", "WASH-HANDS"]


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ("help (2)", ("HELP", "")),
        ("technician (sign 1)", ("TECHNICIAN", "")),
        ("Cold (Illness) (2)", ("COLD", "illness")),
        ("covid-19", ("COVID-19", "")),
        ("design 2", ("DESIGN-2", "")),
        ("Seven", ("7", "")),
    ],
)
def test_a_file_name_gives_a_gloss_and_a_sense(label, expected):
    assert split_label(label) == expected


def test_a_workbook_is_a_sign_list(tmp_path):
    book = openpyxl.Workbook()
    for row in [
        ["Our\nsigns"],
        ["File", "Gloss", "Example"],
        ["a.mp4", 1000, "“Rest, drink.”"],
        [],
        ["b.mp4"],
    ]:
        book.active.append(row)
    book.save(tmp_path / "list.XLSX")
    (tmp_path / "~$list.xlsx").touch()
    (path,) = find_sign_lists(tmp_path)
    assert [(entry.path, entry.gloss, entry.example, entry.fault) for entry in read_entries(path)] == [
        (tmp_path / "a.mp4", "1000", "“Rest, drink.”", ""),
        (tmp_path / "b.mp4", "", "", "Line 5 has no gloss."),
    ]


def test_reported_lists(shared):
    cold, cafe = read_entries(shared / "cases/inputs/list.xlsx")
    assert (cold.gloss, cold.signer, cold.sense, cafe.gloss) == ("COLD", "Signer A", "illness", "CAFÉ")
    (shifted,) = read_entries(shared / "cases/inputs/curly-mid.csv")
    assert shifted.fault.startswith("Line 2 has a quotation that begins in its example cell")


@pytest.mark.parametrize(
    ("example", "fault"),
    [
        ("He said “sit, eat” twice", "Line 2 has a quotation"),
        ('He said "sit, eat" twice', "Line 2 has a quotation"),
        ("‘Sit, eat’", "Line 2 has a quotation"),
        ("Sit, eat, sleep.", "Line 2 has an example that runs on"),
        ('"He said “sit, eat” twice.",meal,dine', ""),
        ("He said “eat”,meal,dine", ""),
    ],
)
def test_a_comma_in_an_example_cannot_shift_the_columns(tmp_path, example, fault):
    ((*_, actual),) = parse_sign_list(
        tmp_path, f"file,gloss,example,sense,words,signer\na.mp4,EAT,{example}\n"
    )
    assert actual.startswith(fault) and bool(actual) == bool(fault)
