import subprocess
import sys

import pytest

from sanketvaani.engine.language.segmentation.validation import check_text
from sanketvaani.errors import InputError


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("\ufeff \r\n\t", "empty"),
        ("पानी पियो", "no English"),
        ("2 गोली लें", "no English"),
        ("?! ...", "no English"),
        ("😀", "no English"),
        ("##\n\n---", "no English"),
        ("a" * 51, "51 characters, and the limit is 50"),
    ],
)
def test_unusable_text_is_refused_in_one_line(text, message):
    with pytest.raises(InputError, match=message) as error:
        check_text(text, limit=50)
    assert "\n" not in str(error.value)


@pytest.mark.parametrize("text", ["108", "Drink पानी", "café", "½"])
def test_accepted_text_gives_signs(glosser, text):
    assert glosser.gloss_text(text)[0].words


def test_modules_used_by_the_web_process_import_no_model():
    names = ("segmentation.validation", "rules.grammar_options", "checks.meaning")
    modules = ", ".join(f"sanketvaani.engine.language.{name}" for name in names)
    program = f"import sys, {modules}; print(sorted({{'spacy', 'torch', 'django'}} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[]"
