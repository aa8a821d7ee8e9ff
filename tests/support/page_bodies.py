"""Page bodies for the tests of merging."""

from sanketvaani.engine.documents.markdown import read_markdown

TABLE = "| Age | Dose |\n|---|---|\n| 1 year | 5 ml |\n| 2 years | 7 ml |\n"


def parse_body(text):
    """Read Markdown in which " / " separates blocks."""
    return read_markdown(text.replace(" / ", "\n\n")).body
