"""Extract a web page's content. Each menu, footer or banner that is omitted gets a note."""

import re

from lxml.html import HtmlElement

from sanketvaani.engine.documents.document import Document, build_document, quote_excerpt
from sanketvaani.engine.documents.html_blocks import BlockReader, parse_html
from sanketvaani.engine.documents.html_lists import MARKER_CLASS
from sanketvaani.engine.documents.html_visibility import discard_element, get_visible_text
from sanketvaani.engine.language.lexical.word_classes import make_word_set

_NAVIGATION_ROLES = make_word_set("nav navigation menu menubar search dialog alertdialog banner contentinfo")
# Inside the main content, these hold warnings, sources and titles.
_PERIPHERAL_ROLES = make_word_set("header footer aside complementary")
_NAVIGATION_NAME = re.compile(
    r"\b(breadcrumbs?|navbar|skip.?link|share.?(buttons|links|bar)|pagination"
    r"|(cookies?|consent|gdpr).?(banner|notice|bar|consent|popup|message|law))\b"
)
_PERIPHERAL_NAME = re.compile(r"\b(nav|navigation|menu|footer|masthead|sidebar|cookies?)\b")
_MAIN = "//main | //*[@role='main']"
_WORD_MARKER = re.compile(r"<!\[if !supportLists\]>((?:(?!<!\[).){0,2000}+)<!\[endif\]>", re.S)
_META_CHARSET = re.compile(rb"<meta\s[^<>]{0,200}?charset\s*=\s*[\"']?([\w-]{1,40})", re.I)


def get_declared_encoding(data: bytes) -> str:
    """Return the encoding that a meta tag in `data` names, or an empty string for UTF-8.

    Pasted or re-saved HTML is UTF-8 whatever its tag says.
    """
    match = _META_CHARSET.search(data[:4096])
    return match[1].decode() if match and data.decode(errors="ignore").encode() != data else ""


def read_web_page(text: str, address: str = "") -> Document:
    """Return the main content of the HTML `text`. `address` is the page's URL, for its relative links."""
    root = parse_html(_WORD_MARKER.sub(rf'<span class="{MARKER_CLASS}">\1</span>', text))
    title = root.findtext(".//title") or ""
    reader = BlockReader(base_url=address)
    articles = root.xpath("//article[not(ancestor::article)]")
    mains = root.xpath(_MAIN) or (articles if len(articles) == 1 else [])
    titles = [h1 for main in mains for h1 in main.iter("h1")] or root.xpath("(//h1)[1]")
    protected = {
        holder
        for content_element in (*mains, *titles[:1])
        for holder in (content_element, *content_element.iterancestors())
    }
    content_roots = {*mains, *articles, *root.xpath("//section")}
    pending = [
        (child, body in content_roots or root in content_roots)
        for body in root.findall("body")
        for child in body
    ][::-1]
    while pending:
        element, is_in_content = pending.pop()
        unnamed_menu = bool(mains) and not is_in_content and _is_mostly_links(element)
        if element not in protected and (unnamed_menu or _is_boilerplate(element, is_in_content)):
            if words := get_visible_text(element):
                reader.notes.append(f"Left out as a menu, banner or footer: {quote_excerpt(words)}.")
            discard_element(element)
        else:
            pending += [(child, is_in_content or element in content_roots) for child in reversed(element)]
    return build_document(reader.read_page(root), reader.notes, title)


def _is_boilerplate(element: HtmlElement, is_in_content: bool) -> bool:
    """Return whether `element` is navigation, a banner or a footer. Fewer elements count as such inside
    the content.
    """
    kinds = {element.tag, element.get("role")}
    names = f"{element.get('class', '')} {element.get('id', '')}".lower().replace("_", "-")
    if element.tag == "button":
        return not element.xpath("ancestor::h2|ancestor::h3|ancestor::h4|@aria-expanded")
    if kinds & _NAVIGATION_ROLES:
        return True
    if element.tag not in ("div", "ul", "ol", "a", "section", *_PERIPHERAL_ROLES):
        return False
    if _NAVIGATION_NAME.search(names):
        return True
    if is_in_content or (element.tag == "aside" and not element.xpath(".//a")):
        return False
    return bool(kinds & _PERIPHERAL_ROLES or _PERIPHERAL_NAME.search(names))


def _is_mostly_links(element: HtmlElement) -> bool:
    linked = "".join(element.xpath("descendant-or-self::a//text()"))
    return 2 * len("".join(linked.split())) > len("".join(element.text_content().split()))
