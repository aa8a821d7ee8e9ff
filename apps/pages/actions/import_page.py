"""Save a document as a draft page, for the import screen and the import_pages command."""

import hashlib
from dataclasses import dataclass
from enum import StrEnum
from pathlib import PurePosixPath

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.text import slugify

from apps.core.permissions import require_permission
from apps.pages.actions import read_source
from apps.pages.actions.save_draft import Content, create_page, save_draft
from apps.pages.models import Page, PageImport, Section
from sanketvaani.engine.documents.body import clean_body
from sanketvaani.engine.documents.document import Document
from sanketvaani.engine.documents.runs import clean_text
from sanketvaani.errors import InputError

_MAX_TITLE_LENGTH, _MAX_SUMMARY_LENGTH = 200, 1000


@dataclass(frozen=True)
class Source:
    """The bytes of a document to import, and where they came from."""

    location: str  # an absolute path, a URL, or an upload's file name
    data: bytes
    name: str  # a file name, whose suffix gives the format
    base_url: str = ""  # the base URL of a fetched page's links
    encoding: str = ""

    @property
    def is_upload(self) -> bool:
        return self.location == self.name


class Outcome(StrEnum):
    CREATED = "created"
    UPDATED = "updated"
    UNCHANGED = "unchanged"


def import_page(user: User, section: Section, source: Source, pages: str = "") -> tuple[PageImport, Outcome]:
    """Create a draft page from `source`, or update the page that an earlier import of it created.

    `pages` selects pages of a PDF, and is ignored for other formats. Raises InputError if `source` cannot be
    read, or if it and its page have both changed since the last import.
    """
    require_permission(user, "pages.add_page")
    page_ranges = clean_text(pages) if source.name.lower().endswith(".pdf") else ""
    digest = hashlib.sha256(source.data).hexdigest()
    imports = PageImport.objects.filter(page_ranges=page_ranges).order_by("-id")
    if existing := imports.filter(digest=digest).first():
        return existing, Outcome.UNCHANGED
    document = read_source.read_file(
        user, source.data, source.name, source.base_url, source.encoding, page_ranges
    )
    stem = clean_text(PurePosixPath(source.location).stem)
    content, notes = _make_content(document, stem)
    location = clean_text(source.location)
    with transaction.atomic():
        # Serialises imports into one section, so that concurrent repeats find each other's page.
        section.refresh_from_db(from_queryset=Section.objects.select_for_update(no_key=True))
        if existing := imports.filter(digest=digest).first():
            return existing, Outcome.UNCHANGED
        previous_imports = imports.filter(source=location, page__section=section)
        if source.is_upload:  # unrelated uploads can share a file name
            previous_imports = previous_imports.filter(revision__title=content.title)
        if record := previous_imports.first():
            outcome = _update_draft(user, record, content)
        else:
            page = create_page(user, section, content, _choose_slug(content.title, stem))
            record = PageImport(
                page=page, revision_id=page.draft_id, source=location, page_ranges=page_ranges
            )
            outcome = Outcome.CREATED
        record.digest, record.notes = digest, notes
        record.save()
    return record, outcome


def _make_content(document: Document, file_stem: str) -> tuple[Content, list[str]]:
    """Return the content and its notes. A title or summary that a page cannot hold moves to the body."""
    title, summary, notes = document.title, document.summary, list(document.notes)
    moved = []
    if len(title) > _MAX_TITLE_LENGTH or not any(map(str.isalnum, title)):
        moved.append(title)
        title = clean_text(file_stem.replace("_", " "))[:_MAX_TITLE_LENGTH].strip()
        title = title if any(map(str.isalnum, title)) else "Untitled"
        notes.insert(0, "The document has no usable title, so its file name is the title. Give it one.")
    if len(summary) > _MAX_SUMMARY_LENGTH:
        moved.append(summary)
        summary = ""
    body = clean_body([*({"type": "paragraph", "text": text} for text in moved), *document.body])
    return Content(title, summary, body), notes


def _choose_slug(title: str, file_stem: str) -> str:
    """Return the file name's slug for a title that has none, as in Hindi. Blank lets `create_page` choose."""
    slug = "" if slugify(title) else slugify(file_stem)[:90]
    return "" if Page.objects.filter(slug=slug).exists() else slug


def _update_draft(user: User, record: PageImport, content: Content) -> Outcome:
    """Save `content` as the imported page's draft. Raise InputError if the page has been edited since."""
    imported = record.revision
    updated = Content.from_revision(imported, title=content.title, summary=content.summary, body=content.body)
    if updated == Content.from_revision(imported):
        return Outcome.UNCHANGED
    page = Page.objects.select_for_update().get(pk=record.page_id)
    if page.draft_id != imported.pk:
        raise InputError(
            f"The document has changed, but its page “{page.slug}” has been edited since the last import and "
            "was left as it is. To replace its text, use “Import a page” in its editor."
        )
    record.page, record.revision = page, save_draft(user, page, updated)
    return Outcome.UPDATED
