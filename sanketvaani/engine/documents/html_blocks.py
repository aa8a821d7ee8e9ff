"""Convert HTML to blocks. Markdown, Word files and pasted text are all read through HTML."""

import re
from collections.abc import Mapping
from urllib.parse import urljoin

from lxml import etree, html
from lxml.html import HtmlElement

from sanketvaani.engine.documents.body import MAX_ALT, Block
from sanketvaani.engine.documents.document import quote_excerpt
from sanketvaani.engine.documents.html_lists import label_list_items, nest_marked_paragraphs
from sanketvaani.engine.documents.html_math import MATH_TAGS, flatten_math
from sanketvaani.engine.documents.html_styles import Style, get_font_name, inline_style_sheets, parse_style
from sanketvaani.engine.documents.html_tables import is_layout_table, read_table
from sanketvaani.engine.documents.html_visibility import STRUCK_TAGS, remove_unshown_text
from sanketvaani.engine.documents.inline_text import (
    LINE_BREAK,
    resolve_runs,
)
from sanketvaani.engine.documents.runs import Run, clean_runs, get_plain_text, sanitize_link
from sanketvaani.engine.language.lexical.word_classes import make_word_set
from sanketvaani.errors import InputError

_HEADINGS = make_word_set("h1 h2 h3 h4 h5 h6")
_BLOCK_TAGS = make_word_set(
    """address article aside blockquote body caption center dd details div dl dt fieldset figcaption figure
    footer form header hgroup hr legend li main nav p pre section summary table tbody td tfoot th thead tr"""
)
_IGNORED_TAGS = make_word_set("title meta link script style svg template noscript rp")
_MEDIA = make_word_set("iframe video audio object canvas select textarea")
KNOWN_TAGS = make_word_set(
    """a abbr b br cite code col colgroup em font i img ins kbd mark ol rb rt ruby small span strong sub sup
    u ul"""
).union(_HEADINGS, _BLOCK_TAGS, _IGNORED_TAGS, _MEDIA, STRUCK_TAGS, MATH_TAGS)

_BOLD_WEIGHT = re.compile(r"bold(?:er)?|[6-9]00")
_SHIFTS = {"sup": "sup", "super": "sup", "sub": "sub"}
_RAISE = re.compile(r"(-?)(\d+(?:\.\d+)?)pt")
_MIN_RAISE_POINTS = 2  # less than this only adjusts the look of a line
# lxml parses these, but refuses them in text that is being changed.
_CONTROL_CHARACTER = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_MAX_DEPTH = 150
MAX_TAGS = 200_000


def parse_html(text: str) -> HtmlElement:
    """Parse `text` as an HTML document. Raises InputError if it has too many tags or is nested too deeply."""
    if text.count("<") > MAX_TAGS:
        raise InputError(f"The page has more than the limit of {MAX_TAGS:,} tags. Split it.")
    # Without huge_tree, lxml stops without an error at a long attribute, such as a pasted picture.
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    try:
        root = html.document_fromstring(text.encode(errors="replace"), parser)
    except etree.ParserError:
        return html.Element("html")
    if root.xpath("/*" * _MAX_DEPTH):
        raise InputError("The page's elements are nested too deeply to read.")
    if _CONTROL_CHARACTER.search(root.text_content()):
        for element in root.iter("*"):
            element.text = element.text and _CONTROL_CHARACTER.sub(_replace_control, element.text)
            element.tail = element.tail and _CONTROL_CHARACTER.sub(_replace_control, element.tail)
    return root


def _replace_control(match: re.Match[str]) -> str:
    return " " * match[0].isspace()


class BlockReader:
    """Converts HTML to blocks, collecting `notes` on what it omits.

    `pictures` maps an img's src to a Picture's id. `base_url` resolves relative links.
    """

    def __init__(self, pictures: Mapping[str, int] | None = None, base_url: str = "") -> None:
        self.pictures, self.base_url = pictures or {}, base_url
        self.notes: list[str] = []

    def read_page(self, root: HtmlElement) -> list[Block]:
        """Return the blocks of a whole page, as a browser shows them. `root` is modified."""
        inline_style_sheets(root)
        self.notes += remove_unshown_text(root)
        flatten_math(root)
        nest_marked_paragraphs(root)
        label_list_items(root)
        return self._read_blocks(root, {})

    def _read_blocks(self, element: HtmlElement, marks: Run) -> list[Block]:
        blocks = [_make_paragraph()]
        self._read_children(element, self._get_marks(element, marks), blocks)
        for block in blocks:
            if block["type"] == "paragraph":
                block["text"] = resolve_runs(block["text"], self.notes)
        return [block for block in blocks if block["type"] != "paragraph" or block["text"]]

    def _read_children(self, element: HtmlElement, marks: Run, blocks: list[Block]) -> None:
        """Append the content of `element` to `blocks`, whose last item is always the open paragraph."""
        blocks[-1]["text"].append({"text": element.text or "", **marks})
        for child in element:
            self._read_element(child, marks, blocks)
            blocks[-1]["text"].append({"text": child.tail or "", **marks})

    def _read_element(self, element: HtmlElement, marks: Run, blocks: list[Block]) -> None:
        tag = element.tag
        if tag in _IGNORED_TAGS or not isinstance(tag, str):
            return
        if tag in _MEDIA:
            self.notes.append(f"Left out an embedded {tag}.")
        elif tag == "br" and not (element.tail or "").lstrip()[:1].isupper():
            blocks[-1]["text"].append({"text": LINE_BREAK})
        elif tag == "rt":
            blocks[-1]["text"].append({"text": f" ({element.text_content().strip()}) ", **marks})
        elif tag == "img":
            if image := self._read_image(element):
                blocks += [image, _make_paragraph()]
            else:
                reason = "A picture within this line was left out, and may show a number or symbol."
                blocks[-1]["text"].append({"text": " [picture] ", "uncertain": reason, "is_picture": True})
        elif tag in _HEADINGS:
            images: list[Block] = []
            text = self._read_as_line(element, marks, images)
            heading = [{"type": "heading", "level": int(tag[1]), "text": text}] if text else []
            blocks += [*heading, *images, _make_paragraph()]
        elif tag in ("ul", "ol"):
            blocks += [*self._read_list(element, self._get_marks(element, marks)), _make_paragraph()]
        elif tag == "table" and not is_layout_table(element):
            blocks += [*self._read_table(element, self._get_marks(element, marks)), _make_paragraph()]
        elif tag in _BLOCK_TAGS or tag == "br":
            if tag == "table" and element.xpath("self::*[.//table][(tr|*/tr)[count(th) > 1]]"):
                marks = marks | {"uncertain": "This table holds another table, so it was read cell by cell."}
            blocks.append(_make_paragraph())
            self._read_children(element, self._get_marks(element, marks), blocks)
            blocks.append(_make_paragraph())
        else:
            self._read_children(element, self._get_marks(element, marks), blocks)

    def _read_table(self, element: HtmlElement, marks: Run) -> list[Block]:
        images: list[Block] = []
        table = read_table(
            element,
            lambda cell: self._read_as_line(cell, self._get_marks(cell.getparent(), marks), images),
            self.notes,
        )
        stray = element.xpath(
            ".//text()[normalize-space()][not(ancestor::td|ancestor::th|ancestor::caption)]"
        )
        return [_make_paragraph(" ".join(stray)), table, *images]

    def _get_marks(self, element: HtmlElement, inherited: Run) -> Run:
        """Return the formatting of the text in `element`, as `resolve_runs` takes it."""
        style = parse_style(element.get("style", "").lower())
        marks = dict(inherited)
        # Google Docs wraps all that is copied from it in a b whose weight is normal.
        if _BOLD_WEIGHT.fullmatch(style.get("font-weight", "bold" * (element.tag in ("b", "strong")))):
            marks["bold"] = True
        if element.tag in ("i", "em") or style.get("font-style") == "italic":
            marks["italic"] = True
        if element.tag == "u" or "underline" in style.get("text-decoration", ""):
            marks["underline"] = True
        if element.tag not in _BLOCK_TAGS and (shift := _get_shift(element, style)):
            marks["shift"] = shift
        if font := get_font_name(element):
            marks["font"] = font
        if reason := element.get("data-uncertain"):
            marks["uncertain"] = reason
        if element.tag == "a" and "shift" not in marks and (href := element.get("href", "").strip()):
            if link := self._resolve_link(href):
                marks["href"] = link
            else:
                self.notes.append(f"Kept the words of a link, but not its address: {quote_excerpt(href)}.")
        return marks

    def _resolve_link(self, href: str) -> str:
        """Return `href` resolved against `base_url`, or "" if a page may not link to it."""
        try:
            link = sanitize_link(urljoin(self.base_url, href))
        except ValueError:
            return ""
        if link.startswith(("/", "#")):
            self.notes.append("Check the links that name no site: they now lead into this one.")
        return link

    def _read_image(self, element: HtmlElement) -> Block | None:
        """Return the block for an img whose picture was stored. Otherwise add a note and return None."""
        source, alt = element.get("src", ""), element.get("alt", "")
        if source in self.pictures:
            return {"type": "image", "picture": self.pictures[source], "alt": alt[:MAX_ALT]}
        name = alt or ("" if source.startswith("data:") else source.rsplit("/", 1)[-1])
        self.notes.append(f"Left out a picture: {quote_excerpt(name or 'unnamed')}.")
        return None

    def _read_list(self, element: HtmlElement, marks: Run) -> list[Block]:
        """Return the blocks of a ul or ol. An item cannot hold a table, picture or heading, so the list
        is split there.
        """
        number = int(element.get("start")) if element.tag == "ol" else 1
        result: list[Block] = []
        items: list[Block] | None = None
        for is_item, blocks in self._read_list_entries(element, marks):
            for index, block in enumerate(blocks):
                if block["type"] not in ("paragraph", "list"):
                    result.append(block)
                    items = None
                elif items and (index or not is_item):
                    items[-1]["children"].append(block)
                elif index:
                    result.append(block)
                else:
                    if items is None:
                        items = []
                        result.append(
                            {"type": "list", "ordered": element.tag == "ol", "start": number, "items": items}
                        )
                    nested = block["type"] == "list"
                    items.append({"text": block.get("text", []), "children": [block] if nested else []})
            number += is_item
        return result

    def _read_list_entries(self, element: HtmlElement, marks: Run) -> list[tuple[bool, list[Block]]]:
        """Return (is_item, blocks) for each item of a list, and for any content between the items."""
        entries = [(False, [_make_paragraph(element.text or "")])]
        for child in element:
            if child.tag in ("ul", "ol"):
                entries.append((False, self._read_list(child, marks)))
            elif isinstance(child.tag, str) and child.tag not in _IGNORED_TAGS:
                entries.append((True, self._read_blocks(child, marks)))
            entries.append((False, [_make_paragraph(child.tail or "")]))
        return [(is_item, blocks) for is_item, blocks in entries if blocks and blocks != [_make_paragraph()]]

    def _read_as_line(self, element: HtmlElement, marks: Run, others: list[Block]) -> list[Run]:
        """Return all the text of `element` as one line, and append its pictures and tables to `others`."""
        runs: list[Run] = []
        pending = self._read_blocks(element, marks)[::-1]
        while pending:
            block = pending.pop()
            if "text" in block:
                is_next_item = "children" in block and get_plain_text(runs[-1:])[-1:].isalnum()
                runs += [{"text": "; " if is_next_item else LINE_BREAK}, *block["text"]]
            elif "items" not in block:
                others.append(block)
            elif block["ordered"]:
                for number, item in enumerate(block["items"], block["start"]):
                    item["text"].insert(0, {"text": f"{number}. "})
            pending += [*block.get("items", []), *block.get("children", [])][::-1]
        return resolve_runs(runs, self.notes)


def _get_shift(element: HtmlElement, style: Style) -> str | None:
    """Return "sup" or "sub" if `element` raises or lowers its text."""
    if (match := _RAISE.fullmatch(style.get("mso-text-raise", ""))) and float(match[2]) >= _MIN_RAISE_POINTS:
        return "sub" if match[1] else "sup"
    return _SHIFTS.get(element.tag) or _SHIFTS.get(style.get("vertical-align", ""))


def _make_paragraph(text: str = "") -> Block:
    return {"type": "paragraph", "text": clean_runs(text)}
