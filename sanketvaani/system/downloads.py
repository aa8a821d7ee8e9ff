"""Download programs and models on first use, and cache them."""

import shutil
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from sanketvaani.errors import InputError
from sanketvaani.system import file_locks, paths

WORLD_READABLE_UMASK = 0o022
_BUNDLE_NAME = "landmarkers.task"

type Fetch = Callable[[Path, Path, str], None]  # staging directory, final destination, title


def fetch_english_parser() -> Path:
    """Return the English model's directory for `spacy.load`, downloading it on first use."""
    fetch = partial(_download_from_conda, "extract", ["spacy-model-en_core_web_sm 3.8.*"])
    package = _get_or_download("en_core_web_sm-3.8", "the English parser", fetch)
    return next(package.glob("site-packages/en_core_web_sm/en_core_web_sm-*"))


def fetch_postgres_binaries() -> Path:
    """Return the directory of `initdb` and `postgres`, downloading them and pgvector on first use."""
    fetch = partial(_download_from_conda, "install", ["postgresql 18.*", "pgvector >=0.8"])
    return _get_or_download("postgresql-18", "PostgreSQL", fetch) / "bin"


def fetch_seaweedfs() -> Path:
    """Return the executable of SeaweedFS, the S3 server of the tests and the fault benchmark."""
    return (
        _get_or_download(
            "seaweedfs", "SeaweedFS", partial(_download_from_conda, "install", ["seaweedfs 4.*"])
        )
        / "bin"
        / "weed"
    )


def fetch_graphics_libraries() -> list[Path]:
    """Return the EGL and GLES libraries, which MediaPipe needs even on a CPU and servers often lack."""
    directory = _get_or_download(
        "libglvnd", "MediaPipe's libraries", partial(_download_from_conda, "install", ["libegl", "libgles"])
    )
    return [directory / "lib" / name for name in ("libEGL.so.1", "libGLESv2.so.2")]


def fetch_pose_models() -> Path:
    """Return the model bundle for MediaPipe's landmarkers, building it on first use."""
    return _get_or_download("pose-models-1", "the pose models", _bundle_pose_models) / _BUNDLE_NAME


def _get_or_download(name: str, title: str, fetch: Fetch) -> Path:
    """Return the cache directory `name`, calling `fetch` under a lock if it does not exist."""
    destination = paths.get_cache_directory() / name
    if destination.exists():
        return destination
    try:
        if not destination.parent.exists():
            destination.parent.mkdir(parents=True, exist_ok=True)
            destination.parent.chmod(0o777 & ~WORLD_READABLE_UMASK)
        with file_locks.lock_exclusively(destination.with_name(f"{name}.lock")):
            if not destination.exists():
                _download_atomically(destination, title, fetch)
    except OSError as error:
        raise InputError(
            f"Cannot keep {title} in {destination.parent}: {error.strerror}. "
            "Set SANKETVAANI_CACHE to another directory."
        ) from error
    return destination


def _download_atomically(destination: Path, title: str, fetch: Fetch) -> None:
    """Run `fetch` in a staging directory, and rename that to `destination` on success."""
    print(f"Downloading {title} (first use only)...", file=sys.stderr)
    temporary_path = destination.with_name(f"{destination.name}.partial")
    shutil.rmtree(temporary_path, ignore_errors=True)
    try:
        fetch(temporary_path / "files", destination, title)
        (temporary_path / "files").rename(destination)
    finally:
        shutil.rmtree(temporary_path, ignore_errors=True)


def _download_from_conda(
    action: str, specs: list[str], directory: Path, destination: Path, title: str
) -> None:
    """Run the `conda` module's `action`, "install" or "extract". Raise `InputError` on failure."""
    # Use a subprocess, so that rattler's threads never run in a process that forks workers.
    process = _run_module("sanketvaani.system.conda", action, directory, destination, *specs)
    if process.returncode:
        raise InputError(f"Could not download {title} from conda-forge: {process.stdout.strip()}")


def _bundle_pose_models(directory: Path, destination: Path, title: str) -> None:
    """Download the pinned MediaPipe wheel, and write its models to a bundle in `directory`."""
    from sanketvaani.system import pose_bundle

    directory.mkdir(parents=True)
    (requirements := directory.with_name("wanted.txt")).write_text(pose_bundle.WHEEL)
    process = _run_module(
        "pip",
        "download",
        *pose_bundle.WHEEL_PLATFORM_OPTIONS,
        "--requirement",
        requirements,
        "--dest",
        directory.parent,
    )
    if process.returncode:
        raise InputError(f"Could not download {title} with pip: {process.stderr.strip()[-200:]}")
    pose_bundle.write_bundle(next(directory.parent.glob("*.whl")), directory / _BUNDLE_NAME)


def _run_module(*arguments: str | Path) -> subprocess.CompletedProcess[str]:
    """Run `python -m` with `arguments`, capturing its output."""
    command = [sys.executable, "-m", *arguments]
    return subprocess.run(
        command, cwd=paths.PROJECT_ROOT, umask=WORLD_READABLE_UMASK, capture_output=True, text=True
    )
