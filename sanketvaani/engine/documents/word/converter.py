"""A Word document's paragraphs, tables, drawings and notes as HTML."""

import re
from dataclasses import dataclass, field
from functools import cache, partial
from html import escape

from sanketvaani.engine.documents.document import quote_excerpt
from sanketvaani.engine.documents.html_lists import MARKER_CLASS
from sanketvaani.engine.documents.word.fields import Field
from sanketvaani.engine.documents.word.inline import InlineConverter
from sanketvaani.engine.documents.word.markup import make_placeholder, set_font, wrap_html
from sanketvaani.engine.documents.word.numbering import ListLabel, Numbering
from sanketvaani.engine.documents.word.package import Element, Package, Part, get_value
from sanketvaani.engine.documents.word.revisions import accept_changes, has_deleted_mark, unwrap_containers
from sanketvaani.engine.documents.word.styles import Styles
from sanketvaani.engine.documents.word.tables import convert_table, is_grid
from sanketvaani.errors import InputError

MAX_PICTURES = 100
_MAX_LIST_DEPTH = 6
_SHADING = "shd[@fill and @fill != 'auto' and translate(@fill, 'f', 'F') != 'FFFFFF']"
_TEXT_BOX_DOUBT = "This is from a floating text box, which may belong beside other text."
_DIAGRAM_DOUBT = "This is from a diagram, whose order and arrows were lost."


@dataclass
class _Story:
    """A flow of paragraphs: the body, a cell, a text box or a footnote."""

    part: Part
    fields: list[Field] = field(default_factory=list)
    table_formats: list[Element] = field(default_factory=list)
    is_grid_cell: bool = False
    open_labels: list[ListLabel] = field(default_factory=list)  # of the current item and those above it
    deferred: list[str] = field(default_factory=list)  # blocks that follow the current paragraph or list


class Converter:
    """Converts one document. Its img elements name `pictures` by number, as "picture 1"."""

    def __init__(self, package: Package) -> None:
        self.notes: list[str] = []
        self.pictures: list[bytes] = []
        self._package = package
        theme = package.read_related_part("theme").root
        self._styles = Styles(package.read_related_part("styles").root, theme)
        self._numbering = Numbering(package.read_related_part("numbering").root)
        self._picture_numbers: dict[str, int] = {}
        self._note_marks: dict[tuple[str, str], str] = {}  # by the kind and id of a footnote or endnote
        self._has_page_colour = package.document.root.find("background") is not None

    def convert_document(self) -> str:
        """Return the HTML of the body, followed by its footnotes and endnotes."""
        document = self._prepare_part(self._package.document)
        (body,) = document.root.iterfind("body")
        self._note_omitted_parts(document)
        markup = self._convert_story(body, _Story(document))
        for kind in ("footnote", "endnote"):
            part = self._prepare_part(self._package.read_related_part(f"{kind}s"))
            by_id = {note.get("id"): note for note in part.root}
            for (note_kind, note_id), mark in list(self._note_marks.items()):
                if note_kind == kind and note_id in by_id:
                    markup += self._convert_story(by_id[note_id], _Story(part), f"{mark} ")
        return wrap_html("body", markup)

    def _prepare_part(self, part: Part) -> Part:
        if accept_changes(part.root):
            self.notes.append("The file has tracked changes, which were read as if all were accepted.")
        unwrap_containers(part.root)
        return part

    def _note_omitted_parts(self, document: Part) -> None:
        for kind in ("header", "footer", "comments"):
            for name in document.get_targets(kind):
                text = " ".join(_get_paragraph_texts(self._package.read_part(name).root))
                if any(map(str.isalpha, text)):
                    self.notes.append(f"Left out the {kind}: {quote_excerpt(text)}.")

    def _convert_story(self, parent: Element, story: _Story, prefix: str = "") -> str:
        """Return the blocks in `parent`. `prefix` is HTML that begins its first paragraph."""
        blocks = []
        for child in parent.iterchildren("p", "tbl", "altChunk"):
            earlier, story.deferred = story.deferred, []
            label = None
            if child.tag == "p":
                content, prefix = prefix + self._convert_inline(child, story), ""
                if has_deleted_mark(child) and next(child.itersiblings("p", "tbl"), parent).tag == "p":
                    prefix, block = content, ""
                else:
                    block, label = self._convert_paragraph(child, content, story)
            elif child.tag == "tbl":
                style_chain = self._styles.get_chain("table", get_value(child, "tblPr/tblStyle"))
                block = convert_table(child, style_chain, partial(self._convert_cell, story, is_grid(child)))
            else:
                block = wrap_html("p", make_placeholder("embedded document"))
            if label or not block:
                # A block between two items would cut the later ones off from a lead-in such as "Do not:".
                story.deferred[:0] = earlier
            else:
                story.open_labels.clear()
                blocks += earlier
            blocks.append(block)
        return "".join([*blocks, *story.deferred])

    def _convert_cell(self, outer: _Story, is_grid_cell: bool, cell: Element, formats: list[Element]) -> str:
        return self._convert_story(cell, _Story(outer.part, outer.fields, formats, is_grid_cell))

    def _convert_inline(self, paragraph: Element, story: _Story) -> str:
        style_id = get_value(paragraph, "pPr/pStyle")
        return InlineConverter(
            story.part,
            story.fields,
            partial(self._styles.resolve_format, story.table_formats, style_id),
            partial(self._convert_embedded, story, paragraph),
            is_heading=bool(self._styles.get_heading_level(style_id)),
            has_backdrop=cache(partial(self._has_backdrop, paragraph, story)),
        ).convert_content(paragraph)

    def _has_backdrop(self, paragraph: Element, story: _Story) -> bool:
        """Return whether `paragraph` has any colour behind it, against which white text would show."""
        style_chain = self._styles.get_chain("paragraph", get_value(paragraph, "pPr/pStyle"))
        shaded = f".//{_SHADING} | ancestor::tc/tcPr/{_SHADING} | ancestor::txbxContent"
        sources = [paragraph, *style_chain, *story.table_formats]
        return self._has_page_colour or any(source.xpath(shaded) for source in sources)

    def _convert_paragraph(
        self, paragraph: Element, content: str, story: _Story
    ) -> tuple[str, ListLabel | None]:
        """Return the block that holds `content`, and its label if it is a list item."""
        style_id = get_value(paragraph, "pPr/pStyle")
        mark = paragraph.find("pPr")
        mark_format = self._styles.resolve_format(
            story.table_formats, style_id, paragraph if mark is None else mark
        )
        style_chain = self._styles.get_chain("paragraph", style_id)
        label = None if mark_format.is_hidden else self._numbering.advance_counter(paragraph, style_chain)
        label_html = set_font(label.text, label.font) if label else ""
        is_numbered = bool(label and re.search(r"\d|\w[.)]", label.text))
        if not content.strip():
            # A column of serial numbers is made of empty numbered paragraphs.
            return wrap_html("p", label_html) if is_numbered and story.is_grid_cell else "", None
        if level := self._styles.get_heading_level(style_id):
            content = f"{label_html} {content}" if is_numbered else content
            return wrap_html("p", wrap_html("b", content)) if story.is_grid_cell else wrap_html(
                f"h{level}", content
            ), None
        if not label:
            return wrap_html("p", content), None
        while story.open_labels and not label.is_nested_under(story.open_labels[-1]):
            story.open_labels.pop()
        story.open_labels.append(label)
        style = f"mso-list:level{min(len(story.open_labels), _MAX_LIST_DEPTH)}"
        return wrap_html(
            "p", wrap_html("span", label_html, {"class": MARKER_CLASS}) + content, {"style": style}
        ), label

    def _convert_embedded(self, story: _Story, paragraph: Element, element: Element) -> str:
        """Return the inline HTML of a drawing or a note's mark. What floats is added to `story.deferred`."""
        if element.tag.endswith("Reference"):
            return self._convert_note_reference(element)
        if element.xpath("*/docPr[@hidden='1' or @hidden='true'] | *[contains(@style, 'visibility:hidden')]"):
            if text := " ".join(_get_paragraph_texts(element)).strip():
                self.notes.append(f"Left out hidden text: {quote_excerpt(text)}.")
            return ""
        is_floating = bool(element.xpath("anchor | *[contains(@style, 'position:absolute')]"))
        depth = element.xpath("count(ancestor::txbxContent)")
        inline = []
        for item in element.xpath(".//*[count(ancestor::txbxContent) = $depth]", depth=depth):
            if item.tag == "txbxContent":
                content = self._convert_story(item, _Story(story.part))
                has_number = is_floating and any(map(str.isdigit, "".join(_get_paragraph_texts(item))))
                story.deferred.append(
                    wrap_html("div", content, {"data-uncertain": _TEXT_BOX_DOUBT * has_number})
                )
            elif item.tag == "textpath" and item.get("string"):
                story.deferred.append(wrap_html("p", escape(item.get("string", ""))))
            elif item.tag == "relIds" and (data := story.part.relationships.get(item.get("r-dm", ""))):
                texts = _get_paragraph_texts(self._package.read_part(data.target).root)
                content = "".join(wrap_html("p", escape(text)) for text in texts)
                story.deferred.append(wrap_html("div", content, {"data-uncertain": _DIAGRAM_DOUBT}))
            elif item.tag == "chart":
                self.notes.append("Left out a chart.")
            elif item.tag == "OLEObject":
                is_equation = item.get("ProgID", "").startswith("Equation")
                inline.append(make_placeholder("equation" if is_equation else "embedded object"))
            elif item.tag in ("blip", "imagedata") and (image := self._convert_picture(item, element, story)):
                is_leading_icon = paragraph.find("pPr/numPr") is not None and not element.xpath(
                    "../preceding-sibling::r[t]"
                )
                (story.deferred if is_floating or is_leading_icon else inline).append(image)
        return "".join(inline)

    def _convert_picture(self, reference: Element, drawing: Element, story: _Story) -> str:
        link_id = reference.get("r-embed") or reference.get("r-id") or reference.get("r-link", "")
        if not (link := story.part.relationships.get(link_id)) or drawing.find("OLEObject") is not None:
            return ""
        if link.is_external:
            self.notes.append(
                f"Left out an external picture, which is not in the file: {quote_excerpt(link.target)}."
            )
            return ""
        if link.target not in self._picture_numbers:
            self.pictures.append(self._package.read_bytes(link.target))
            self._picture_numbers[link.target] = len(self.pictures)
        if len(self.pictures) > MAX_PICTURES:
            raise InputError(f"The Word file has more than {MAX_PICTURES} pictures. Split it.")
        descriptions = drawing.xpath("*/docPr/@descr") + drawing.xpath("*/docPr/@title | .//imagedata/@title")
        alt = next(filter(str.strip, descriptions), "")
        return f'<img src="picture {self._picture_numbers[link.target]}" alt="{escape(alt)}">'

    def _convert_note_reference(self, reference: Element) -> str:
        key = reference.tag.removesuffix("Reference"), reference.get("id", "")
        if reference.get("customMarkFollows") in ("1", "true", "on"):
            return self._note_marks.setdefault(key, "")
        number = 1 + sum(map(bool, self._note_marks.values()))
        return wrap_html("sup", self._note_marks.setdefault(key, f"[{number}]"))


def _get_paragraph_texts(root: Element) -> list[str]:
    return ["".join(paragraph.itertext("t", with_tail=False)) for paragraph in root.iter("p")]
