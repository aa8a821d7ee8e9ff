"""Assign items to train, dev and test by a hash, so that none moves as the corpus grows."""

import hashlib
import unicodedata


def assign_split(text: str, digest: str) -> str:
    """Return "train", "dev" or "test" from the letters and digits of `text`, or from `digest` if it has
    none.
    """
    folded = unicodedata.normalize("NFKC", text).casefold()
    key = "".join(filter(str.isalnum, folded)) or digest
    bucket = int.from_bytes(hashlib.sha256(key.encode()).digest()) % 10
    return {0: "test", 1: "dev"}.get(bucket, "train")
