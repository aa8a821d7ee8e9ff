"""Lines in reading order as headings, paragraphs, lists and tables."""

import re
from collections import Counter, defaultdict
from itertools import pairwise

from sanketvaani.engine.documents.body import MAX_DEPTH, Block
from sanketvaani.engine.documents.pdf.elements import Element, Line, Table, get_lines
from sanketvaani.engine.documents.pdf.inline import join_runs
from sanketvaani.engine.documents.pdf.spans import BULLETS
from sanketvaani.engine.documents.pdf.table_blocks import build_table_block, extend_table
from sanketvaani.engine.documents.runs import Run, get_plain_text

type Paragraph = list[Line]

_ITEM = re.compile(rf"\s*(?:[{BULLETS}]\s*|[-–]\s+(?![\d¼-¾])|o\s+(?=[A-Z])|(\d{{1,2}})[.)]\s+)(?=\S)")
# A label that stays in the text, such as "(a)" or "4.2.1"
_LABEL = re.compile(
    r"[*#†‡]+\s?[A-Za-z]|\(?(?:[a-z]|[ivx]{2,4})[.)]\s|[A-Z][.)]\s|\d+(?:\.\d+)+\.?\s*[A-Z][a-z]|\d+(?:\.\d+){2}"
)
_SENTENCE_END = re.compile(r"[.?!:][”’\")]?$")
_SPACED_CAPITALS = re.compile(r"[A-Z](?: [A-Z]){5,}")
_MAX_HEADING_LENGTH = 160
_MAX_INTERRUPTIONS = 30  # captions, labels and footnotes between the two parts of a paragraph


def build_blocks(elements: list[Element]) -> tuple[list[Block], str]:
    """Return the blocks of `elements`, and a title for use if none of them is a level 1 heading."""
    builder = _BlockBuilder(elements)
    blocks = builder.build_blocks()
    top_rank = max((rank for rank, _ in builder.leading_headings), default=0)
    return blocks, " ".join(text for rank, text in builder.leading_headings if rank == top_rank)


class _BlockBuilder:
    def __init__(self, elements: list[Element]) -> None:
        lines = get_lines(elements)
        self.words = set(re.findall(r"[a-z]+(?:-[a-z]+)?", " ".join(line.text for line in lines).lower()))
        sizes: defaultdict[int, Counter[int]] = defaultdict(Counter)
        outside_tables = set(elements)
        for line in lines:
            for page in (0, line.page):
                # Tables are often in smaller type, so they count for less.
                sizes[page][round(line.size)] += len(line.text) // (1 if line in outside_tables else 4)
        # A page that is all in large type has a body size of its own.
        usual = {page: counts.most_common(1)[0] for page, counts in sizes.items()}
        self.body_sizes = {
            page: max(size * (count > 300), usual[0][0]) for page, (size, count) in usual.items()
        }
        self.groups = _group_lines(elements)
        self.blocks: list[Block] = []
        self.open_lists: list[tuple[float, Block]] = []  # each with its indent
        self.leading_headings: list[tuple[float, str]] = []  # the rank and text of those that open the text

    def build_blocks(self) -> list[Block]:
        ranks = {id(group): rank for group in self.groups if (rank := self._rank_heading(group))}
        ordered = sorted(set(ranks.values()), reverse=True)
        for index, group in enumerate(self.groups):
            if isinstance(group, Table):
                self._add_block(build_table_block(group, self.join_lines))
                continue
            runs = self.join_lines(group)
            marker = _ITEM.match(get_plain_text(runs))
            if rank := ranks.get(id(group), 0.0):
                runs = _remove_prefix(runs, marker.end() if marker and not marker[1] else 0)
                if _SPACED_CAPITALS.fullmatch(get_plain_text(runs)):
                    runs = [run | {"text": run["text"].replace(" ", "")} for run in runs]
                # The title leaves the body, so it must not be the heading of just one section.
                is_title = index == 0 and sum(other >= rank for other in ranks.values()) == 1
                if index == len(self.leading_headings) < 3 and not marker:
                    self.leading_headings.append((rank, get_plain_text(runs)))
                level = 1 if is_title else 2 + ordered.index(rank)
                self._add_block({"type": "heading", "level": level, "text": runs})
            elif marker:
                number = int(marker[1]) if marker[1] else None
                self._add_item(group[0], _remove_prefix(runs, marker.end()), number)
            else:
                self._add_block({"type": "paragraph", "text": runs})
        return self.blocks

    def _rank_heading(self, group: Paragraph | Table) -> float:
        """Return the size by which `group` ranks as a heading, or 0 if it is not one."""
        if isinstance(group, Table):
            return 0
        first, text = group[0], " ".join(line.text for line in group)
        body_size = self.body_sizes[first.page]
        if len(text) > _MAX_HEADING_LENGTH or sum(map(str.isalpha, text)) < 2:
            return 0
        marker = _ITEM.match(text)
        is_plain_sentence = text.endswith((".", ",", ";")) and first.size < 1.4 * body_size
        min_ratio = 1.12 if not marker and (first.is_bold or len(text) < 50) else 1.3
        if first.size > min_ratio * body_size and not is_plain_sentence:
            return round(first.heading_size)
        is_item = first.has_drawn_bullet or (marker and not (marker[1] and text.isupper()))
        if first.is_bold and len(group) == 1 and not is_plain_sentence and not is_item:
            return round(first.heading_size) if first.heading_size > 1.12 * body_size else 1
        return 0

    def _add_block(self, block: Block) -> None:
        self.blocks.append(block)
        self.open_lists.clear()

    def _add_item(self, line: Line, runs: list[Run], number: int | None) -> None:
        indent = line.left
        if self.open_lists and (line.starts_box or indent > self.open_lists[-1][0] + 100):
            self.open_lists.clear()
        while self.open_lists:
            left, block = self.open_lists[-1]
            # A list is numbered by its position, so a gap in the printed numbers starts another.
            expected = block["start"] + len(block["items"]) if block["ordered"] else None
            is_nested = indent > left + 8 and len(self.open_lists) < MAX_DEPTH
            if is_nested or (indent >= left - 8 and number == expected):
                break
            self.open_lists.pop()
        if not self.open_lists or is_nested:
            block = {"type": "list", "ordered": number is not None, "start": number or 0, "items": []}
            (self.open_lists[-1][1]["items"][-1]["children"] if self.open_lists else self.blocks).append(
                block
            )
            self.open_lists.append((indent, block))
        self.open_lists[-1][1]["items"].append({"text": runs, "children": []})

    def join_lines(self, lines: list[Line]) -> list[Run]:
        """Return `lines` as one text, with each word that was broken at a line's end made whole."""
        runs = _get_bulleted_runs(lines[0]) if lines else []
        for above, line in pairwise(lines):
            if self._is_broken_word(above, line):
                runs[-1:] = [runs[-1] | {"text": runs[-1]["text"].removesuffix("-")}, *line.runs]
            else:
                runs = join_runs(runs, _get_bulleted_runs(line))
        return runs

    def _is_broken_word(self, above: Line, line: Line) -> bool:
        head, tail = re.search(r"([a-z]+)(-?)$", above.text[-40:].lower()), re.match(r"[a-z]+", line.text)
        if not head or not tail:
            return False
        is_known = head[1] + tail[0] in self.words
        if head[2]:
            return is_known and head[0] + tail[0] not in self.words
        # A word that is wider than its cell is broken with no hyphen.
        fills_cell = (
            " " not in above.text
            and len(above.text) > 7
            and above.width > above.column.width - 2.2 * above.size
        )
        return fills_cell and (is_known or tail[0] in ("e", "n", "s", "y"))


def _get_bulleted_runs(line: Line) -> list[Run]:
    """Return the runs of `line`, with any bullet in one form."""
    if line.text[:1] in tuple(BULLETS):
        return [{"text": "• "}, *_remove_prefix(line.runs, get_plain_text(line.runs).index(line.text[0]) + 1)]
    return [{"text": "• "}] * line.has_drawn_bullet + line.runs


def _remove_prefix(runs: list[Run], length: int) -> list[Run]:
    result = []
    for run in runs:
        result.append(run | {"text": run["text"][length:]})
        length = max(0, length - len(run["text"]))
    return result


def _group_lines(elements: list[Element]) -> list[Paragraph | Table]:
    """Join the lines of each paragraph, and the parts of each table, across columns and pages."""
    groups: list[Paragraph | Table] = []
    for element in elements:
        last = groups[-1] if groups else None
        if isinstance(element, Table):
            if not (isinstance(last, Table) and extend_table(last, element)):
                groups.append(element)
        elif isinstance(last, list) and _continues_paragraph(last, element):
            last.append(element)
        elif interrupted := _find_interrupted(groups, element):
            interrupted.append(element)
            # What interrupted the paragraph goes before it, as its later lines are yet to come.
            groups[:] = [*(group for group in groups if group is not interrupted), interrupted]
        else:
            groups.append([element])
    return groups


def _starts_item(line: Line, paragraph: Paragraph) -> bool:
    marker = _ITEM.match(line.text)
    if line.has_drawn_bullet or line.starts_box or (marker and line.text[0] in BULLETS):
        return True
    if not marker and not _LABEL.match(line.text):
        return False
    # A sentence may wrap just before "10. " or "- ".
    above, first = paragraph[-1], paragraph[0]
    is_in_list = _ITEM.match(first.text) or _LABEL.match(first.text)
    is_wrapped = _is_full(above, line) and above.text[-1:].isalnum() and abs(line.left - above.left) < 3
    return not is_wrapped or bool(is_in_list and line.left < first.left + 3)


def _is_full(above: Line, line: Line) -> bool:
    """Return whether the first word of `line` would not have fitted at the end of `above`."""
    word_width = line.width * (len(line.text.partition(" ")[0]) + 3) / max(1, len(line.text))
    if abs(above.left + above.right - line.left - line.right) < 3 and abs(above.left - line.left) > 3:
        return above.width + word_width > 0.9 * above.column.width  # centred
    return above.right + word_width > above.column.right


def _continues_paragraph(paragraph: Paragraph, line: Line) -> bool:
    """Return whether `line` is the wrapped rest of `paragraph`."""
    above = paragraph[-1]
    if abs(line.size - above.size) > 0.15 * line.size or _starts_item(line, paragraph):
        return False
    is_open = not _SENTENCE_END.search(above.text)
    is_lower_case = line.text[:1].islower()
    if line.page != above.page or line.top < above.top or line.left > above.right or line.right < above.left:
        is_next = line.page - above.page in (0, 1) and line.is_bold == above.is_bold
        is_next &= (len(above.text) > 10 or len(paragraph) > 1) and _has_same_type(paragraph, line)
        is_long = len(above.text) > 25 and _is_full(above, line) and not line.is_bold
        return (
            is_next
            and is_open
            and (is_lower_case or (is_long and (line.page > above.page or not line.text[:1].isupper())))
        )
    pitch = line.top - above.top
    if len(paragraph) > 1 and 0 < (usual := above.top - paragraph[-2].top) < 2.5 * line.size:
        if pitch > usual + 0.3 * line.size and not (is_open and is_lower_case and pitch < 2.5 * line.size):
            return False
    elif pitch > (2.5 if is_open and (is_lower_case or len(above.text) > 50) else 1.7) * line.size:
        return False
    if is_lower_case:
        return True
    if line.is_gapped or above.is_gapped or abs(line.size - above.size) > 0.5:
        return False
    if not is_open and len(paragraph) > 1 and line.left > above.left + line.size:
        return False  # an indented first line
    if line.is_bold != above.is_bold and not (is_open and len(above.text) > 50):
        return False
    if is_open and re.search(r"(?:[,(<>≤≥=+&]|\b(?:of|the|to|than|for|in|with|at|every|not))$", above.text):
        return True
    # The longest line of a column always looks full, so a short one that ends in a value is an entry.
    ending = r"\d\s*[a-z]{1,8}$" if line.text[:1].isdigit() else r"\d\s*\S{0,8}$"
    is_entry = len(above.text) < 50 and line.text[:1].isalnum() and re.search(ending, above.text)
    # Beside a picture, a paragraph is narrower than its column.
    is_justified = len(paragraph) > 1 and abs(paragraph[-2].right - above.right) < 1.5
    return (is_justified or _is_full(above, line)) and not (
        is_entry and len(paragraph) == 1 and not line.is_bold
    )


def _has_same_type(paragraph: Paragraph, line: Line) -> bool:
    return any(other.font == line.font and abs(other.size - line.size) < 0.3 for other in paragraph[-3:])


def _find_interrupted(groups: list[Paragraph | Table], line: Line) -> Paragraph | None:
    """Return the unfinished paragraph that `line` continues past smaller text, such as a footnote."""
    if line.text[:1].isupper():
        return None
    for group in groups[: -_MAX_INTERRUPTIONS - 1 : -1]:
        if isinstance(group, Table):
            return None
        if _has_same_type(group, line) or group[-1].size > 1.12 * line.size:
            is_earlier = group is not groups[-1] and group[-1].column is not line.column
            return (
                group
                if is_earlier and len(group[-1].text) > 20 and _continues_paragraph(group, line)
                else None
            )
    return None
