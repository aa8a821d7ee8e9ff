"""A small transformer from poses to English. Only `corpus` and `rests` can be imported without torch."""
