"""Validate a zip archive and read its members within size limits."""

from copy import copy
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from sanketvaani.errors import InputError

MAX_DEPTH = 20  # of nested directories


def check_zip(archive: ZipFile, name: str, max_files: int, max_bytes: int) -> None:
    """Raise InputError if `archive` exceeds `max_files`, `max_bytes` or MAX_DEPTH, or uses an unsafe
    compression method.

    zipfile never returns more than a member's declared size, so the declared sizes can be trusted.
    """
    members = archive.infolist()
    if len(members) > max_files:
        raise InputError(f"{name} holds more than {max_files:,} files.")
    if sum(member.file_size for member in members) > max_bytes:
        raise InputError(f"{name} is too large once unpacked: the limit for it is {max_bytes // 10**6:,} MB.")
    # zipfile decompresses bzip2 and LZMA with unbounded memory, even for a small read.
    if any(member.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for member in members):
        raise InputError(f"{name} is packed by an unusual method. Pack it as an ordinary zip file.")
    if any(member.filename.count("/") > MAX_DEPTH for member in members):
        raise InputError(f"{name} has directories nested more than {MAX_DEPTH} deep.")


def read_member(archive: ZipFile, member: ZipInfo) -> bytes:
    """Return the content of `member`. Raises BadZipFile if it exceeds its declared size.

    `ZipFile.read` would decompress the whole member before truncating it.
    """
    extended_member = copy(member)
    extended_member.file_size += 1
    with archive.open(extended_member) as file:
        if len(content := file.read(extended_member.file_size)) > member.file_size:
            raise BadZipFile(f"{member.filename!r} exceeds its declared size of {member.file_size:,} bytes.")
    return content
