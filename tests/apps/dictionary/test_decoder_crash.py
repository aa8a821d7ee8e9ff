"""An import survives a file that crashes the video decoder."""

import shutil

from apps.dictionary.importing.sources import import_path
from apps.dictionary.models import Clip
from sanketvaani.system.thread_pool import ignore_progress
from tests.support.small_dictionary import SMALL

# No file is known that crashes this FFmpeg, so new processes get a decoder that one file does crash.
FAULTY_DECODER = """
import av, ctypes, resource
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
real_open = av.open
av.open = lambda file, *a, **k: ctypes.string_at(0) if "fatal" in str(file) else real_open(file, *a, **k)
"""


def test_a_file_that_crashes_the_decoder_fails_alone(db, shared, tmp_path, monkeypatch, settings):
    settings.PROFILE = SMALL
    (tmp_path / "sitecustomize.py").write_text(FAULTY_DECODER)
    monkeypatch.syspath_prepend(tmp_path)
    (directory := tmp_path / "clips").mkdir()
    first, second = sorted((shared / "signs").rglob("*.mp4"))[:2]
    shutil.copy(first, directory / "fatal.mp4")
    shutil.copy(second, directory / "water.mp4")

    report = import_path(directory, "", ignore_progress)
    reason = "It crashes the video decoder (Segmentation fault)."
    assert report.failed == [{"file": "fatal.mp4", "reason": reason}]
    assert Clip.objects.get().sense.gloss.name == "WATER"
