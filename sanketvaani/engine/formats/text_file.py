"""Read a user-supplied file within size limits."""

from pathlib import Path

from sanketvaani.errors import InputError

MAX_BYTES = 50_000_000
# A parsed line or item takes far more memory than its bytes in the file.
MAX_LINES = 1_000_000
MAX_ITEMS = 3_000_000  # cells, JSON values, or XML tags and attributes


def read_bytes(path: Path) -> bytes:
    """Return the content of `path`. Raises InputError if it is unreadable or exceeds MAX_BYTES."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    if len(data) > MAX_BYTES:
        raise InputError(f"{path.name} is larger than the limit of {MAX_BYTES // 10**6} MB.")
    return data


def read_text(path: Path) -> str:
    """Return the UTF-8 text of `path` with normalised line ends. Raises InputError for another encoding,
    or over MAX_LINES.
    """
    try:
        text = read_bytes(path).decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as error:
        raise InputError(
            f"{path.name} is not UTF-8 text. Save it as UTF-8 (in Excel, “CSV UTF-8”)."
        ) from error
    if text.count("\n") > MAX_LINES:
        raise InputError(f"{path.name} has more than the limit of {MAX_LINES:,} lines.")
    return text


def check_item_count(path: Path, count: int) -> None:
    """Raise InputError if `count` exceeds MAX_ITEMS."""
    if count > MAX_ITEMS:
        raise InputError(f"{path.name} holds more than the limit of {MAX_ITEMS:,} items. Split it.")
