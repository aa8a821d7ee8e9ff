"""Readers and writers for sign lists, scripts, subtitles and annotation files."""
