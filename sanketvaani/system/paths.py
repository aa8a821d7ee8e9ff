"""The directories for state, media and downloads."""

import os
from pathlib import Path

import platformdirs

from sanketvaani.errors import InputError

PROJECT_ROOT = Path(__file__).resolve().parents[2]
IN_CHECKOUT = (PROJECT_ROOT / "manage.py").exists()


def is_root() -> bool:
    return os.geteuid() == 0


def get_state_directory() -> Path:
    """Return the directory of the database and the secret key."""
    return _get_data_directory() / ".state"


def get_media_directory() -> Path:
    return _get_data_directory() / "media"


def get_cache_directory() -> Path:
    """Return the directory for downloads: `SANKETVAANI_CACHE`, or the platform's default."""
    if configured := os.environ.get("SANKETVAANI_CACHE"):
        return Path(configured).expanduser().resolve()
    # Root runs Postgres as another user, who cannot reach programs under /root.
    if is_root():
        return platformdirs.site_cache_path("sanketvaani")
    return platformdirs.user_cache_path("sanketvaani")


def create_private_directory(directory: Path) -> Path:
    """Create `directory`, and its parent if that is missing, with mode 0700. Return `directory`."""
    try:
        directory.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        directory.mkdir(mode=0o700, exist_ok=True)
        directory.chmod(0o700)
    except OSError as error:
        raise InputError(f"Cannot keep data in {directory.parent}: {error.strerror}.") from error
    return directory


def _get_data_directory() -> Path:
    """Return `SANKETVAANI_DATA`, else the checkout's root, else the platform's default."""
    if configured := os.environ.get("SANKETVAANI_DATA"):
        return Path(configured).expanduser().resolve()
    if IN_CHECKOUT:
        return PROJECT_ROOT
    return platformdirs.user_data_path("sanketvaani")
