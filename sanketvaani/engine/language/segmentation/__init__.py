"""Validate text, strip its markup and split it into sentences."""
