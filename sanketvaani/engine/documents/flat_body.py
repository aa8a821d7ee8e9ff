"""A body as a flat sequence of entries, in which each list item is an entry with a `depth`.

The editor's script holds a body in the same form (static/js/editor/flat.js).
"""

from typing import Any

from sanketvaani.engine.documents.body import Block
from sanketvaani.engine.documents.runs import get_plain_text

Entry = dict[str, Any]  # a block other than a list, or of type "item", or a table's "row"


def flatten_body(body: list[Block], depth: int = 0) -> list[Entry]:
    """Convert a cleaned body to entries. An item has a `start` only if it must begin a new list."""
    entries: list[Entry] = []
    previous: Block = {}
    for block in body:
        if block["type"] == "list":
            is_separate = block["start"] != 1 or previous.get("ordered") == block["ordered"]
            for index, item in enumerate(block["items"]):
                start = block["start"] if is_separate and not index else None
                fields = {"ordered": block["ordered"], "start": start, "depth": depth, "text": item["text"]}
                entries += [{"type": "item", **fields}, *flatten_body(item["children"], depth + 1)]
        else:
            entries.append(block | {"depth": depth})
        previous = block
    return entries


def nest_entries(entries: list[Entry]) -> list[Block]:
    """Convert entries to a body. An entry whose parent item is missing moves up a level."""
    body: list[Block] = []
    open_levels = [body]
    for entry in entries:
        del open_levels[entry["depth"] + 1 :]
        siblings = open_levels[-1]
        if entry["type"] != "item":
            siblings.append({name: value for name, value in entry.items() if name != "depth"})
            continue
        if not siblings or siblings[-1].get("ordered") != entry["ordered"] or entry["start"] is not None:
            start = 1 if entry["start"] is None else entry["start"]
            siblings.append({"type": "list", "ordered": entry["ordered"], "start": start, "items": []})
        children: list[Block] = []
        siblings[-1]["items"].append({"text": entry["text"], "children": children})
        open_levels.append(children)
    return body


def get_entry_text(entry: Entry) -> str:
    """Return the text of `entry` without its formatting."""
    match entry["type"]:
        case "image":
            return f"{entry['picture']} {entry['alt']}"
        case "row":
            return " | ".join(map(get_plain_text, entry["cells"]))
        case "table":
            rows = [[entry["caption"]], entry["head"], *entry["rows"]]
            return " | ".join(get_plain_text(cell) for row in rows for cell in row)
    return get_plain_text(entry["text"])
