"""Registers the dictionary's model admins."""

from apps.dictionary.admin import clips, glosses, recordings, sentences, signers

__all__ = ["clips", "glosses", "recordings", "sentences", "signers"]
