"""The record of a withdrawal, which identifies a signer's footage even after it has been erased."""

from dataclasses import dataclass

from apps.core.record_files import DIRECTORY, RecordFiles
from sanketvaani.storage.hashing import stored_as


@stored_as("Record", "signer", "name_hash", "withdrawn_at", "recordings", "erase")
@dataclass(frozen=True)
class WithdrawalRecord:
    """The stored form of a withdrawal. `erase` is whether erasure has been requested."""

    signer: int
    name_hash: str
    withdrawn_at: str
    recordings: list[str]  # their hashes, which identify the signer in any database
    erase: bool


WITHDRAWAL_FILES = RecordFiles(WithdrawalRecord, "a withdrawal", DIRECTORY)


def get_withdrawn_digests() -> set[str]:
    """Return the hashes of all originals of withdrawn signers, erased ones included."""
    return {digest for record in WITHDRAWAL_FILES.load() for digest in record.recordings}
