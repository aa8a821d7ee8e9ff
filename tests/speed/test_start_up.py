"""A command loads only the large libraries that it needs."""

import subprocess
import sys

PROGRAM = """
import sys, django
large = {"av", "cv2", "mediapipe", "pypdfium2", "spacy", "torch"}
django.setup()
print(sorted(large & set(sys.modules)))
from apps.dictionary.language import get_glosser
print([word.gloss for word in get_glosser().gloss_text("Drink water.")[0].words])
print(sorted(large & set(sys.modules)))
"""


def test_starting_loads_no_large_library_and_glossing_only_the_parser():
    printed = subprocess.run(
        [sys.executable, "-c", PROGRAM], capture_output=True, text=True, check=True
    ).stdout
    assert printed.splitlines() == ["[]", "['WATER', 'DRINK']", "['spacy']"]
