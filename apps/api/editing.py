"""Applies the fields of an API request to a page's content."""

from dataclasses import replace
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction

from apps.pages.actions.read_source import read_url
from apps.pages.actions.save_draft import Content, save_draft
from apps.pages.models import Page
from sanketvaani.engine.documents.document import Document
from sanketvaani.engine.documents.markdown import read_markdown
from sanketvaani.engine.documents.reading import read_document

SOURCE_FIELDS = ("markdown", "html", "body", "source_url")

_COPIED_FIELDS = ("title", "summary", "body", "signed_parts", "wordings")


def apply_edits(user: User, content: Content, fields: dict[str, Any]) -> tuple[Content, list[str]]:
    """Return `content` updated from the validated `fields`, and the document reader's notes.

    Whatever `fields` omits is unchanged.
    """
    if document := _read_source_document(user, fields):
        title, summary = document.title or content.title, document.summary or content.summary
        content = replace(content, title=title, summary=summary, body=document.body)
    content = replace(content, **{name: fields[name] for name in _COPIED_FIELDS if name in fields})
    return content, document.notes if document else []


@transaction.atomic
def save_edit(user: User, page: Page, content: Content, base: int) -> int | None:
    """Save a draft. Return the id of the revision whose scheduled publication that cancelled, or None."""
    page.refresh_from_db(from_queryset=Page.objects.select_for_update())
    scheduled_id = page.waiting_id
    save_draft(user, page, content, base)
    return None if page.waiting_id else scheduled_id


def _read_source_document(user: User, fields: dict[str, Any]) -> Document | None:
    """Parse the Markdown, HTML or URL in `fields`. Return None if it has none of them."""
    if "markdown" in fields:
        return read_markdown(fields["markdown"])
    if "html" in fields:
        return read_document(fields["html"].encode(), "page.html")
    if "source_url" in fields:
        return read_url(user, fields["source_url"])
    return None
