"""Split pasted text into plain-text blocks: headings, list items, table rows and paragraphs."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass

from sanketvaani.engine.language.lexical.word_classes import FUNCTION_WORDS

LIST_NUMBER = re.compile(r"(?:\d{1,2}[.)]|\((?:\d{1,2}|[a-z]|[ivx]{1,4})\)|[a-z]\))\s+(?=\S)")

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]")
_ENTITY = re.compile(r"&#?\w{1,10};")
_ATTRIBUTES = r"""(?:\s+[\w:-]{1,40}=(?:"[^"]{0,500}"|'[^']{0,500}'|[^\s<>"']{1,200})){0,20}\s*/?>"""
_BLOCK_TAG = re.compile(r"</?(?:p|div|br|hr|h[1-6]|ul|ol|li|table|tr|td|th|section)" + _ATTRIBUTES, re.I)
# Every repeat is bounded, so that unclosed marks cost linear time.
_INLINE = [
    (re.compile(r"</?(?:a|b|i|u|em|strong|span|abbr)" + _ATTRIBUTES, re.I), ""),
    (re.compile(r"!?\[([^\[\]]{0,300})\]\((?:[^()]|\([^()]{0,80}\)){0,500}\)"), r"\1"),
    (re.compile(r"\{(?:[.#][a-z]|[a-z-]{3,40}=)[^{}]{0,200}\}"), ""),
    (re.compile(r"<(https?://[^\s<>]{1,500})>"), r"\1"),
    (re.compile(r"(?<![\w*])(\*{1,3}|_{1,3})(?=[^\s*_])([^*_]{1,500})(?<=\S)\1(?![\w*])"), r"\2"),
    (re.compile(r"`+|\\(?=[*_#.\[\]()])"), ""),
]
_QUOTE = re.compile(r"(?:>\s?(?!\s?[\d=]))+")  # "> 5 days" is a comparison
_HEADING = re.compile(r"#{1,6}(?:\s+|$)")
_BULLET = re.compile(r"(?:[-*+–]\s+|[•◦▪●‣·■➢➤]\s*)(?:\[[ xX]\]\s+)?")
_RULE = re.compile(r"[-=_*|:\s]+")
_SHORT_LINE = 45


@dataclass(frozen=True)
class Block:
    paragraph: int
    text: str
    is_item: bool = False


def read_blocks(text: str) -> list[Block]:
    """Return the blocks of `text`, without markup. Paragraphs are numbered from 0, skipping those with no
    text.
    """
    text = _BLOCK_TAG.sub("\v", _INVISIBLE.sub("", text))
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\u2029", "\n\n")
    blocks: list[Block] = []
    for paragraph in re.split(r"\n[^\S\n]*+\n", text):
        number = blocks[-1].paragraph + 1 if blocks else 0
        for part in paragraph.split("\v"):
            for lines, is_item in _group_lines(part):
                if block_text := _strip_markup(" ".join(lines)):
                    blocks.append(Block(number, block_text, is_item))
    return blocks


def _group_lines(paragraph: str) -> Iterator[tuple[list[str], bool]]:
    """Yield the lines of each block in `paragraph`, and whether the block is a list item."""
    lines: list[str] = []
    is_item = is_closed = False
    for raw in paragraph.splitlines():
        line = _remove_prefix(_QUOTE, raw.strip())
        if not line or _RULE.fullmatch(line):
            is_closed = True
            continue
        stands_alone = bool(_HEADING.match(line)) or line.startswith("|")
        numbered = bool(LIST_NUMBER.match(line)) and not (lines and _ends_mid_phrase(lines[-1]))
        opens_item = numbered or bool(_BULLET.match(line))
        if lines and (is_closed or stands_alone or opens_item or not _is_wrapped_line(lines[-1], line)):
            yield lines, is_item
            lines = []
        if not lines:
            is_item = opens_item
        if line.startswith("|"):
            line = "; ".join(cell.strip() for cell in line.split("|") if cell.strip())
        lines.append(_remove_prefix(_BULLET, _remove_prefix(_HEADING, line)))
        is_closed = stands_alone
    if lines:
        yield lines, is_item


def _ends_mid_phrase(line: str) -> bool:
    return line.rsplit(" ", 1)[-1].lower() in FUNCTION_WORDS - {"not", "it", "you", "them"}


def _is_wrapped_line(previous: str, line: str) -> bool:
    """Return whether `line` continues `previous`. A short line before a capital is an unmarked heading or
    item.
    """
    return (
        not line[0].isupper()
        or len(previous) > _SHORT_LINE
        or previous[-1:] == ","
        or _ends_mid_phrase(previous)
    )


def _remove_prefix(prefix: re.Pattern[str], line: str) -> str:
    match = prefix.match(line)
    return line[match.end() :] if match else line


def _strip_markup(text: str) -> str:
    for pattern, replacement in _INLINE:
        text = pattern.sub(replacement, text)
    text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    return " ".join(_INVISIBLE.sub("", text).split())
