import io

import openpyxl
import pytest

from sanketvaani.engine.formats.script import Prompt, read_script, write_script_workbook
from sanketvaani.errors import InputError

SCRIPT = [Prompt("Wash, then eat.", "health"), Prompt("=2 and 2 is 4.", "school")]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "# Health\r\n\r\n1. Wash, then eat.\r\n# School\r\n2. =2 and 2 is 4.\r\n"),
        ("a.txt", "text\tdomain\nWash, then eat.\thealth\n=2 and 2 is 4.\tschool"),
        ("a.csv", 'id,text,domain\n1,"Wash, then eat.",health\n\n2,=2 and 2 is 4.,school'),
        ("a.CSV", "\ufeffMonday\nDomain;Sentence\nHealth;Wash, then eat.\nSchool;=2 and 2 is 4."),
    ],
)
def test_text_and_tables_give_the_same_script(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    assert read_script(tmp_path / name) == SCRIPT


def test_a_workbook_reads_back_and_holds_no_formula(tmp_path):
    (tmp_path / "a.xlsx").write_bytes(saved := write_script_workbook(SCRIPT))
    assert read_script(tmp_path / "a.xlsx") == SCRIPT
    assert openpyxl.load_workbook(io.BytesIO(saved)).active["A3"].data_type == "s"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "text\nWash, then eat.", "line 2 has more cells"),
        ("a.csv", "text,domain\n,health", "line 2 has no sentence"),
        ("a.csv", "Wash.\nEat.", "no header row"),
        ("a.txt", "\n", "has 0 sentences"),
        ("a.txt", "Wash.\nE\0at.", "line 2: A sentence must be text"),
        ("a.xlsx", "text", "not an Excel workbook"),
        ("a.docx", "text", "Save it as text"),
    ],
)
def test_a_script_that_could_be_misread_is_refused(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=message):
        read_script(tmp_path / name)
