"""List the passages and parts of a page. The body must be the output of `clean_body`."""

from sanketvaani.engine.documents.body import Block
from sanketvaani.engine.documents.outline import Outline
from sanketvaani.engine.documents.passage import Passage
from sanketvaani.engine.documents.uncertainty import attach_reasons


def find_passages(title: str, summary: str, body: list[Block]) -> list[Passage]:
    """Return the title, then each sentence and table row, in reading order."""
    return attach_reasons(Outline(title, summary, body))


def find_parts(title: str, summary: str, body: list[Block]) -> list[tuple[str, str]]:
    """Return the id and label of each part that an editor may exclude from signing. The title cannot be
    excluded.
    """
    outline = Outline(title, summary, body)
    used = {passage.part for passage in outline.passages}
    return [(part, label) for part, label in outline.labels.items() if part in used]
