"""The unit that is signed, reviewed and approved: a sentence, a heading or a table's row."""

from dataclasses import dataclass

TITLE, SUMMARY, OPENING = "title", "summary", "opening"


@dataclass(frozen=True)
class Passage:
    text: str  # as the page shows it
    wording: str  # as it is signed: a table's row gains its column headings
    part: str  # TITLE, SUMMARY, OPENING, or the id of the top-level heading that it stands under
    lead_in: str = ""  # the sentence that introduces its list, if a prohibition ("Do not:")
    uncertain: tuple[str, ...] = ()  # the reasons of the flags on its text, column headings and lead-in
