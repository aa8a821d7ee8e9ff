"""Validate a page's body: a list of JSON blocks, as docs/editing.md describes them."""

import re
from collections import Counter
from typing import Any

from sanketvaani.engine.documents.runs import Run, clean_runs, clean_text, get_plain_text
from sanketvaani.errors import InputError

Block = dict[str, Any]

MAX_CHARACTERS = 400_000
MAX_TEXT_ELEMENTS = 30_000  # blocks, list items and table cells together
MAX_DEPTH = 6  # of lists within lists
MAX_COLUMNS = 20
MAX_ALT = 500

_ID = re.compile(r"s-[a-z0-9-]{1,70}")  # the prefix avoids collisions with the template's own ids


def clean_body(data: Any) -> list[Block]:
    """Return `data` as a normalised body without empty blocks. It is idempotent. Raises InputError for
    invalid data.
    """
    cleaner = _Cleaner()
    body = []
    for number, block in enumerate(_require_list(data, "The body"), 1):
        try:
            body += cleaner.clean_block(block, 0)
        except InputError as error:
            raise InputError(f"Block {number}: {error}") from None
    _assign_heading_ids([block for block in body if block["type"] == "heading"])
    return body


def get_picture_ids(body: list[Block]) -> set[int]:
    return {block["picture"] for block in body if block["type"] == "image"}


class _Cleaner:
    """Validates blocks, and counts their text against the page's limits."""

    def __init__(self) -> None:
        self.character_count = self.element_count = 0

    def clean_block(self, data: Any, depth: int) -> list[Block]:
        """Return the cleaned block in a list, or [] if it is empty. `depth` is its nesting level within
        lists.
        """
        cleaners = {"paragraph": self.clean_paragraph, "list": lambda data: self.clean_list(data, depth)}
        if not depth:
            cleaners |= {"heading": self.clean_heading, "table": self.clean_table, "image": self.clean_image}
        if not isinstance(data, dict) or str(data.get("type")) not in cleaners:
            raise InputError(f"Its “type” must be one of: {', '.join(cleaners)}.")
        fields = cleaners[data["type"]](data)
        return [{"type": data["type"], **fields}] if fields else []

    def clean_inline(self, data: Any) -> list[Run]:
        runs = clean_runs(data)
        self.character_count += len(get_plain_text(runs))
        self.element_count += 1
        if self.character_count > MAX_CHARACTERS or self.element_count > MAX_TEXT_ELEMENTS:
            raise InputError(
                f"The page exceeds the limit of {MAX_CHARACTERS:,} characters, "
                f"or {MAX_TEXT_ELEMENTS:,} paragraphs, items and cells. Split it."
            )
        return runs

    def clean_paragraph(self, data: Block) -> Block:
        text = self.clean_inline(data.get("text"))
        return {"text": text} if text else {}

    def clean_heading(self, data: Block) -> Block:
        level = _require_integer(data.get("level", 2), 2, 4, "A heading's level must be 2, 3 or 4.")
        text = self.clean_inline(data.get("text"))
        return {"level": level, "id": data.get("id"), "text": text} if text else {}

    def clean_list(self, data: Block, depth: int) -> Block:
        if depth >= MAX_DEPTH:
            raise InputError(f"Lists can be nested {MAX_DEPTH} deep at most.")
        items = []
        for item in _require_list(data.get("items"), "A list's “items”"):
            fields = item if isinstance(item, dict) else {"text": item}
            text = self.clean_inline(fields.get("text"))
            raw_children = _require_list(fields.get("children", []), "An item's “children”")
            children = [block for child in raw_children for block in self.clean_block(child, depth + 1)]
            if text or children:
                items.append({"text": text, "children": children})
        ordered = bool(data.get("ordered"))
        start = _require_integer(data.get("start", 1), 0, 10**9, "A list's “start” must be a whole number.")
        return {"ordered": ordered, "start": start if ordered else 1, "items": items} if items else {}

    def clean_table(self, data: Block) -> Block:
        raw_rows = [data.get("head", []), *_require_list(data.get("rows"), "A table's “rows”")]
        head, *rows = (
            [self.clean_inline(cell) for cell in _require_list(row, "A table's row")] for row in raw_rows
        )
        rows = [row for row in rows if any(row)]
        head = head if any(head) else []
        if (width := max(map(len, [head, *rows]))) > MAX_COLUMNS:
            raise InputError(f"A table can have {MAX_COLUMNS} columns at most, not {width}.")
        for row in filter(None, [head, *rows]):
            row += [self.clean_inline("") for _ in range(width - len(row))]
        if sum(len(get_plain_text(cell)) for cell in head) * len(rows) > 10 * MAX_CHARACTERS:
            raise InputError("A table's headings are signed with each row, and these are too long for that.")
        caption = self.clean_inline(data.get("caption", ""))
        return {"caption": caption, "head": head, "rows": rows} if width or caption else {}

    def clean_image(self, data: Block) -> Block:
        picture = _require_integer(data.get("picture"), 1, 2**63 - 1, "An image needs a picture.")
        if not isinstance(alt := data.get("alt", ""), str) or len(alt) > MAX_ALT:
            raise InputError(f"An image's description must be text of {MAX_ALT} characters at most.")
        return {"picture": picture, "alt": get_plain_text(self.clean_inline(clean_text(alt)))}


def _require_list(data: Any, name: str) -> list[Any]:
    if not isinstance(data, list):
        raise InputError(f"{name} must be a list.")
    return data


def _require_integer(value: Any, minimum: int, maximum: int, error_message: str) -> int:
    if type(value) is not int or not minimum <= value <= maximum:
        raise InputError(error_message)
    return value


def _assign_heading_ids(headings: list[Block]) -> None:
    """Give each of `headings` a unique id. Existing ids are reserved first, so a new heading never takes
    one.
    """
    used_ids: set[str] = set()
    unnamed = []
    for heading in headings:
        if isinstance(heading["id"], str) and _ID.fullmatch(heading["id"]) and heading["id"] not in used_ids:
            used_ids.add(heading["id"])
        else:
            unnamed.append(heading)
    collision_counts: Counter[str] = Counter()
    for heading in unnamed:
        words = re.findall(r"[a-z0-9]+", get_plain_text(heading["text"]).lower())
        name = stem = "s-" + ("-".join(words)[:60] or "section")
        while name in used_ids:
            collision_counts[stem] += 1
            name = f"{stem}-{collision_counts[stem] + 1}"
        heading["id"] = name
        used_ids.add(name)
