"""Tracked changes and content controls, reduced to the text that Word shows once changes are accepted."""

from lxml import etree

from sanketvaani.engine.documents.word.package import Element, is_enabled

PLACEHOLDER_ATTRIBUTE = "is-placeholder"  # on each run of a content control that was never filled in


def accept_changes(root: Element) -> bool:
    """Accept the tracked changes in `root`, and return whether it had any.

    A deleted paragraph mark stays for `has_deleted_mark`.
    """
    has_changes = bool(root.xpath("(//ins|//del|//moveFrom|//moveTo|//cellDel)[1]"))
    deleted = "//*[self::del or self::moveFrom][not(parent::rPr)] | //tr[trPr/del] | //tc[tcPr/cellDel]"
    for element in root.xpath(f"{deleted} | //r[rPr/del]"):
        element.getparent().remove(element)
    etree.strip_tags(root, "ins", "moveTo")
    return has_changes


def has_deleted_mark(paragraph: Element) -> bool:
    """Return whether the end of `paragraph` is a tracked deletion, so that it runs into the next."""
    return paragraph.find("pPr/rPr/del") is not None or paragraph.find("pPr/rPr/moveFrom") is not None


def unwrap_containers(root: Element) -> None:
    """Replace content controls, smart tags and custom XML, which can wrap anything, with their content."""
    for control in root.iter("sdt"):
        if is_enabled(control.find("sdtPr/showingPlcHdr")):
            for run in control.iter("r"):
                run.set(PLACEHOLDER_ATTRIBUTE, "1")
    etree.strip_elements(root, "sdtPr", "sdtEndPr", "smartTagPr", "customXmlPr")
    etree.strip_tags(root, "sdt", "sdtContent", "smartTag", "customXml")
