"""Read Markdown and plain text."""

import re
from collections.abc import Sequence
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

from sanketvaani.engine.documents.body import MAX_CHARACTERS
from sanketvaani.engine.documents.document import Document, build_document, quote_excerpt
from sanketvaani.engine.documents.html_blocks import KNOWN_TAGS, BlockReader, parse_html
from sanketvaani.errors import InputError

MAX_MARKS = 50_000  # the parser is slow on many unclosed marks

_MAX_DEPTH = 32
_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+) *\n(?=[\w-]+ *[:=])(.*?)\n(?:\1|\.\.\.) *(?:\n|\Z)", re.S)
_FIELD = re.compile(r"^([\w-]+) *[:=] *(?:[>|]-?(?=\n))?(.*(?:\n +.*)*)", re.M)
_TEMPLATE_TAG = re.compile(r"\{\{[^{}\n]{0,200}\}\}|\{%[^{}\n]{0,200}%\}")
_TEMPLATE_LINK = re.compile(rf"\]\((?:{_TEMPLATE_TAG.pattern})[^()\n]{{0,300}}\)")
_STYLING = re.compile(r"\{:? ?[.#][A-Za-z][^{}\n]{0,200}\}|(?<=\))\{:? ?[a-z-]{2,40}=[^{}\n]{0,200}\}")
_BULLET = re.compile(r"^([ \t]*)[•◦▪●‣·■➢➤][ \t]*", re.M)
_COMPARISON = re.compile(r"^([ \t]*(?:[-*+] +)?)>(?= ?[\d=])", re.M)  # "> 38C" is not a quotation
_MULTIPLICATION = re.compile(r"(?<=\d)\*(?=\d)")  # as emphasis, "2*5 or 3*5" would read "25 or 35"
_FOOTNOTE_MARK = re.compile(r"\[\^([\w-]{1,40})\]")
_FOOTNOTE_TEXT = re.compile(rf"^{_FOOTNOTE_MARK.pattern}:", re.M)
_RULE_ROW = re.compile(r"(?=.*\|)[ |:]*-[ |:-]*")
_BAR = re.compile(r"(?<!\\)\|")
_WRAPPED_LINE_LENGTHS = range(55, 100)  # characters in a hard-wrapped line
_TAG = re.compile(r"<(?:!--|/?([A-Za-z][\w-]*))")


def read_markdown(text: str) -> Document:
    """Parse Markdown, taking the title and summary from any front matter. Raises InputError over a size
    limit.
    """
    if len(text) > 2 * MAX_CHARACTERS:
        raise InputError(f"The text is too long: a page can have {MAX_CHARACTERS:,} characters.")
    text = "\n".join(text.removeprefix("\ufeff").splitlines())
    reader = BlockReader()
    fields: dict[str, str] = {}
    if front := _FRONT_MATTER.match(text):
        fields = {name.lower(): value.strip().strip("\"'") for name, value in _FIELD.findall(front[2])}
        text = text[front.end() :]
    title = fields.pop("title", "")
    summary = fields.pop("summary", "") or fields.pop("description", "")
    if fields:
        reader.notes.append(f"Left out the front matter's {quote_excerpt(', '.join(fields))}.")
    reader.notes += [
        f"Left out the template tag {quote_excerpt(tag)}." for tag in _TEMPLATE_TAG.findall(text)
    ]
    text = _TEMPLATE_TAG.sub("", _TEMPLATE_LINK.sub("]()", text))
    text = _COMPARISON.sub(r"\1\\>", _BULLET.sub(r"\1- ", _STYLING.sub("", text)))
    text = _FOOTNOTE_MARK.sub(r"<sup>&#91;\1]</sup>", _FOOTNOTE_TEXT.sub(r"\n&#91;\1]", text))
    text = _MULTIPLICATION.sub("&#42;", text)
    blocks = reader.read_page(parse_html(_render_html(_widen_tables(text))))
    return build_document(blocks, reader.notes, title, summary)


def read_plain_text(text: str) -> Document:
    """Parse `text` as Markdown, except that a line too short or too long to have been wrapped ends its
    paragraph.
    """
    lines = text.splitlines()
    return read_markdown(
        "\n".join(line if len(line) in _WRAPPED_LINE_LENGTHS else f"{line}  " for line in lines)
    )


def _render_html(text: str) -> str:
    if sum(map(text.count, "*_[<&~`")) > MAX_MARKS:
        raise InputError(f"The text has more than the limit of {MAX_MARKS:,} marks such as *, _ and [.")
    parser = MarkdownIt("commonmark", {"maxNesting": _MAX_DEPTH}).enable(["table", "strikethrough"])
    for rule in ("html_inline", "html_block"):
        parser.add_render_rule(rule, _escape_unknown_tags)
    tokens = parser.parse(text)
    if any(token.level >= _MAX_DEPTH - 1 for token in tokens):  # the parser drops what lies deeper
        raise InputError("The text's lists or quotations are nested too deeply to read.")
    _keep_typed_numbers(tokens)
    # A link that is defined once is written out at each use.
    linked = (value for token in tokens for part in token.children or [] for value in part.attrs.values())
    if sum(len(str(value)) for value in linked) > 10 * MAX_CHARACTERS:
        raise InputError("The text's links are too long for one page.")
    return parser.renderer.render(tokens, parser.options, {})


def _keep_typed_numbers(tokens: list[Token]) -> None:
    """Set each list item's `value` to its typed number, unless all the items have the same number."""
    open_lists: list[list[Token]] = []
    for token in tokens:
        if token.type == "ordered_list_open":
            open_lists.append([])
        elif token.type == "list_item_open" and token.info:
            open_lists[-1].append(token)
        elif token.type == "ordered_list_close":
            items = open_lists.pop()
            for item in items if len({item.info for item in items}) > 1 else []:
                item.attrSet("value", item.info)


def _escape_unknown_tags(renderer: Any, tokens: Sequence[Token], index: int, *context: Any) -> str:
    """Render an HTML token, escaping angle brackets around words that are not tags, as in "<your name>"."""
    return _TAG.sub(
        lambda tag: tag[0] if not tag[1] or tag[1].lower() in KNOWN_TAGS else escape(tag[0]),
        tokens[index].content,
    )


def _widen_tables(text: str) -> str:
    """Pad each table's heading row to its longest row, because Markdown drops the excess cells."""
    lines = text.split("\n")
    end = 0
    for index, line in enumerate(lines):
        if index > end and _RULE_ROW.fullmatch(line):
            end = next((n for n in range(index, len(lines)) if not lines[n].strip()), len(lines))
            head, _, *rows = (
                _BAR.split(row.strip().removeprefix("|").removesuffix("|")) for row in lines[index - 1 : end]
            )
            if (width := max(map(len, rows), default=0)) > len(head):
                lines[index - 1] = "|" + "|".join(head + [" "] * (width - len(head))) + "|"
                lines[index] = "|" + "-|" * width
    return "\n".join(lines)
