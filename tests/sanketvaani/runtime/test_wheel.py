"""The contents and requirements of the wheel."""

import subprocess
import sys
import tomllib
from email import message_from_bytes
from zipfile import ZipFile

import pytest
from packaging.requirements import Requirement

from sanketvaani.engine.footage.pose import PoseModel
from sanketvaani.errors import InputError
from sanketvaani.system.paths import PROJECT_ROOT

WHEEL_PREFIXES = {"sanketvaani": "", "apps": "", "templates": "sanketvaani/", "static": "sanketvaani/"}


def test_the_wheel_holds_every_module_template_static_file_and_sample(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path]
    subprocess.run(build, cwd=PROJECT_ROOT, check=True, capture_output=True)
    with ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        file_names = {name for name in wheel.namelist() if ".dist-info/" not in name}
        (metadata,) = (wheel.read(name) for name in wheel.namelist() if name.endswith("/METADATA"))

    assert file_names == {
        prefix + str(path.relative_to(PROJECT_ROOT))
        for folder, prefix in WHEEL_PREFIXES.items()
        for path in (PROJECT_ROOT / folder).rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    assert {"sanketvaani/templates/base.html", "apps/pages/samples/health-wash-your-hands.md"} <= file_names
    # MediaPipe would bring a second OpenCV.
    requirements = {Requirement(line).name for line in message_from_bytes(metadata).get_all("Requires-Dist")}
    assert {name for name in requirements if name.startswith(("mediapipe", "opencv"))} == {
        "opencv-python-headless"
    }


def test_an_install_without_mediapipe_says_how_to_add_the_pinned_one(monkeypatch):
    pinned, _ = tomllib.loads((PROJECT_ROOT / "pyproject.toml").read_text())["dependency-groups"]["bare"]
    monkeypatch.setitem(sys.modules, "mediapipe", None)
    with pytest.raises(InputError, match=f"pip install --no-deps {pinned}$"):
        PoseModel()
