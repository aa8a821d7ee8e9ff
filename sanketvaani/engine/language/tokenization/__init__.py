"""Convert a sentence to normalised tokens."""
