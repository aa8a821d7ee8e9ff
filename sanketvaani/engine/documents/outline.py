"""Split a page into numbered passages, and record the range of each in its text."""

from dataclasses import dataclass

from sanketvaani.engine.documents.body import Block
from sanketvaani.engine.documents.passage import OPENING, SUMMARY, TITLE, Passage
from sanketvaani.engine.documents.runs import Run, get_plain_text
from sanketvaani.engine.language.segmentation.sentences import split_with_lead_ins
from sanketvaani.engine.language.syntax.prohibitions import is_prohibition


@dataclass(frozen=True)
class Text:
    runs: list[Run]
    spans: list[tuple[int, int, int]]  # a passage's number, and its start and end in the plain text


@dataclass(frozen=True)
class Row:
    cells: list[list[Run]]
    number: int | None


class Outline:
    """A page's `passages`, and its body as `blocks` in which each text is a Text and each table row a Row."""

    def __init__(self, title: str, summary: str, body: list[Block]) -> None:
        self.passages: list[Passage] = []
        self.labels = {SUMMARY: "Summary", OPENING: "Opening text"}
        self._top_level = min((block["level"] for block in body if block["type"] == "heading"), default=2)
        self._part = TITLE
        self.title = self._add_text([{"text": title}], is_one_passage=True)
        self._part = SUMMARY
        self.summary = self._add_text([{"text": summary}])
        self._part = OPENING
        self._heading = self._previous = ""
        self.blocks = [self._add_block(block) for block in body]

    def _add_block(self, block: Block) -> Block:
        match block["type"]:
            case "heading":
                if block["level"] == self._top_level:
                    self._part = block["id"]
                    self.labels[self._part] = get_plain_text(block["text"])
                text = self._add_text(block["text"])
                self._heading = self._previous
                return block | {"text": text}
            case "paragraph":
                return block | {"text": self._add_text(block["text"])}
            case "list":
                outlined = self._add_list(block, self._get_lead_in(self._heading))
                # The heading governs only its first list, as a later one may say what to do instead.
                self._heading = self._previous = ""
                return outlined
            case "table":
                outlined = self._add_table(block)
                self._previous = ""
                return outlined
        return block

    def _get_lead_in(self, outer: str) -> str:
        """Return the prohibition that governs the next list, or "".

        The preceding sentence is the lead-in if it is a prohibition or ends in a colon; otherwise `outer` is.
        """
        lead_in = self._previous if self._previous.endswith(":") or is_prohibition(self._previous) else outer
        return lead_in if is_prohibition(lead_in) else ""

    def _add_list(self, block: Block, lead_in: str) -> Block:
        items = []
        for item in block["items"]:
            self._previous = ""
            text = self._add_text(item["text"], lead_in)
            children = [
                self._add_list(child, self._get_lead_in(lead_in))
                if child["type"] == "list"
                else self._add_block(child)
                for child in item["children"]
            ]
            items.append({"text": text, "children": children})
        return block | {"items": items}

    def _add_table(self, block: Block) -> Block:
        caption = self._add_text(block["caption"])
        # Each row's wording includes its headings, so the heading row is a passage only if one is unused.
        has_unused_heading = any(
            _has_words(get_plain_text(heading))
            and not any(_is_signed(row) and row[column] for row in block["rows"])
            for column, heading in enumerate(block["head"])
        )
        head = self._add_row(block["head"], []) if has_unused_heading else Row(block["head"], None)
        rows = [self._add_row(row, block["head"]) for row in block["rows"]]
        return block | {"caption": caption, "head": head, "rows": rows}

    def _add_row(self, cells: list[list[Run]], head: list[list[Run]]) -> Row:
        """Add a passage for a table row that has words. Its wording prefixes each cell with its heading
        from `head`.
        """
        if not _is_signed(cells):
            return Row(cells, None)
        wordings = []
        for column, cell in enumerate(cells):
            if text := get_plain_text(cell):
                heading = get_plain_text(head[column]).rstrip("?:. ") if head else ""
                stop = "" if text.endswith((".", "?", "!")) else "."
                wordings.append(f"{heading}: {text}{stop}" if heading else text + stop)
        display_text = " | ".join(get_plain_text(cell) for cell in cells if cell)
        self.passages.append(Passage(display_text, " ".join(wordings), self._part))
        return Row(cells, len(self.passages) - 1)

    def _add_text(self, runs: list[Run], lead_in: str = "", is_one_passage: bool = False) -> Text:
        """Add a passage for each sentence of `runs`, or a single one if `is_one_passage`."""
        text = get_plain_text(runs)
        spans: list[tuple[int, int, int]] = []
        end = 0
        for sentence, own_lead_in in (
            [(text, lead_in)] if is_one_passage else split_with_lead_ins(text, lead_in)
        ):
            start = text.index(sentence, end)
            end = start + len(sentence)
            if _has_words(sentence):
                self.passages.append(
                    Passage(sentence, sentence, self._part, own_lead_in if spans else lead_in)
                )
                spans.append((len(self.passages) - 1, start, end))
                self._previous = sentence
        return Text(runs, spans)


def _has_words(text: str) -> bool:
    return any(map(str.isalnum, text))


def _is_signed(cells: list[list[Run]]) -> bool:
    return any(_has_words(get_plain_text(cell)) for cell in cells)
