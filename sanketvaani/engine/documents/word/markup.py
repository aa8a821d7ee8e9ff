"""The fragments of HTML that a Word file is converted to."""

from html import escape

from sanketvaani.engine.documents.inline_text import WORD_BOUNDARY


def wrap_html(tag: str, content: str, attributes: dict[str, str] | None = None) -> str:
    """Return the element `tag` around the HTML `content`. Empty `attributes` are omitted."""
    written = "".join(f' {name}="{escape(value)}"' for name, value in (attributes or {}).items() if value)
    return f"<{tag}{written}>{content}</{tag}>"


def set_font(text: str, font: str) -> str:
    """Return `text` as HTML in `font`, which may be empty."""
    return wrap_html("font", escape(text), {"face": font}) if font else escape(text)


def flag_html(content: str, reason: str) -> str:
    """Return the HTML `content`, marked as uncertain for `reason`."""
    return wrap_html("span", content, {"data-uncertain": reason})


def make_placeholder(name: str) -> str:
    """Return a flagged placeholder for the thing called `name`, which could not be read."""
    return WORD_BOUNDARY + flag_html(
        f"[{escape(name)}]", "This could not be read. Type what the document shows here."
    )
