"""Create a page or save a draft revision. A draft is private until it is published."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, count
from typing import Any, Self

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.text import slugify

from apps.core import audit
from apps.core.permissions import require_permission
from apps.pages.actions.audit_flags import audit_cleared_flags
from apps.pages.actions.reschedule import update_scheduled_publication
from apps.pages.actions.share_decision import reuse_approvals
from apps.pages.models import Line, Page, Picture, Revision, Section
from sanketvaani.engine.documents.body import clean_body, get_picture_ids
from sanketvaani.engine.documents.passage import TITLE, Passage
from sanketvaani.engine.documents.passages import find_passages
from sanketvaani.engine.documents.uncertainty import Flag
from sanketvaani.errors import EditConflictError, InputError
from sanketvaani.storage.store import compute_fingerprint

_MAX_LENGTHS = {"title": 200, "summary": 1000, "plainer wording": 1000}


@dataclass(frozen=True)
class Content:
    """The editable fields of a revision."""

    title: str
    summary: str = ""
    body: Any = field(default_factory=list)  # as `clean_body` takes it
    cover: int | None = None  # a Picture's id
    signed_parts: Sequence[str] | None = None
    wordings: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def from_revision(cls, revision: Revision, **changes: Any) -> Self:
        """Return the content of `revision`, with the fields in `changes` replaced."""
        values = revision.title, revision.summary, revision.body, revision.cover_id
        return replace(cls(*values, revision.signed_parts, revision.wordings), **changes)


@dataclass(frozen=True)
class SaveOptions:
    confirmed_flags: Sequence[Flag] = ()  # for the audit trail
    keep_scheduled: bool = False  # move a scheduled publication to the new draft, instead of cancelling it


_DEFAULT_OPTIONS = SaveOptions()


@transaction.atomic
def create_page(
    user: User, section: Section, content: Content, slug: str = "", options: SaveOptions = _DEFAULT_OPTIONS
) -> Page:
    """Create a page with `content` as its draft. A blank `slug` is derived from the title.

    Raise InputError if `slug` is taken or `content` is invalid.
    """
    require_permission(user, "pages.add_page")
    for candidate in [slug] if slug else _iterate_free_slugs(content.title):
        # A concurrent transaction may take the same slug. The unique index then decides.
        page, is_new = Page.objects.get_or_create(slug=candidate, defaults={"section": section})
        if is_new:
            _add_revision(user, page, content, options)
            return page
    raise InputError(f"Another page has the address “{slug}”.")


def _iterate_free_slugs(title: str) -> Iterator[str]:
    """Yield the unused slugs among `title-slug`, `title-slug-2` and so on."""
    stem = slugify(title)[:90] or "page"
    taken = set(Page.objects.filter(slug__startswith=stem).values_list("slug", flat=True))
    return (slug for slug in chain([stem], (f"{stem}-{number}" for number in count(2))) if slug not in taken)


@transaction.atomic
def save_draft(
    user: User, page: Page, content: Content, base: int | None = None, options: SaveOptions = _DEFAULT_OPTIONS
) -> Revision:
    """Save `content` as the page's draft and return it. Unchanged content creates no revision.

    `base` is the id of the revision that was edited. Raise EditConflictError if it is no longer the draft.
    """
    require_permission(user, "pages.change_page")
    if options.keep_scheduled:
        require_permission(user, "pages.publish_page")
    page.refresh_from_db(from_queryset=Page.objects.select_for_update())
    if base is not None and page.draft and page.draft_id != base:
        raise EditConflictError(f"{page.draft.author} saved this page while you had it open.")
    return _add_revision(user, page, content, options)


def clean_content(content: Content) -> tuple[Content, list[Passage]]:
    """Validate `content`, and return it as a revision would store it, with its passages."""
    title, summary, body = (
        _clean_line("title", content.title),
        _clean_line("summary", content.summary),
        clean_body(content.body),
    )
    if not title:
        raise InputError("The page needs a title.")
    passages = find_passages(title, summary, body)
    if not passages or passages[0].part != TITLE:
        raise InputError("The title needs a word or a number in it.")
    cleaned_wordings = {
        p.wording: _clean_line("plainer wording", content.wordings.get(p.wording, "")) for p in passages
    }
    wordings = {own: plain for own, plain in cleaned_wordings.items() if plain and plain != own}
    if wordless := [plain for plain in wordings.values() if not any(map(str.isalnum, plain))]:
        raise InputError(f"The plainer wording “{wordless[0]}” has no words.")
    parts = (
        None if content.signed_parts is None else sorted({p.part for p in passages} & {*content.signed_parts})
    )
    return Content(title, summary, body, content.cover, parts, wordings), passages


def _add_revision(user: User, page: Page, content: Content, options: SaveOptions) -> Revision:
    """Create a revision and its lines, and make it the draft. Return the existing draft if it is the same."""
    cleaned, passages = clean_content(content)
    if page.draft and cleaned == Content.from_revision(page.draft):
        return page.draft
    required_picture_ids = {*get_picture_ids(cleaned.body), *filter(None, [content.cover])}
    if len(pictures := list(Picture.objects.filter(pk__in=required_picture_ids))) < len(required_picture_ids):
        raise InputError(
            f"One of the page's pictures does not exist. Their ids are {sorted(required_picture_ids)}."
        )

    revision = Revision.objects.create(
        page=page,
        author=user,
        title=cleaned.title,
        summary=cleaned.summary,
        body=cleaned.body,
        cover_id=cleaned.cover,
        signed_parts=cleaned.signed_parts,
        wordings=cleaned.wordings,
        passages=[_serialize_passage(passage, cleaned) for passage in passages],
        text="\n".join(passage.text for passage in passages),
    )
    revision.pictures.set(pictures)
    lines = (
        Line(page=page, **{name: passage[name] for name in ("key", "text", "wording", "lead_in")})
        for passage in revision.signed_passages
    )
    Line.objects.bulk_create(lines, ignore_conflicts=True)
    previous, page.draft = page.draft, revision
    page.save(update_fields=["draft"])
    audit.record_action(user, page, f"Saved draft {revision.pk}.", action="page.save_draft")
    audit_cleared_flags(user, previous, revision, options.confirmed_flags)
    update_scheduled_publication(user, revision, options.keep_scheduled)
    reuse_approvals(user, page)
    return revision


def _serialize_passage(passage: Passage, content: Content) -> dict[str, Any]:
    """Return `passage` as an entry of `Revision.passages`."""
    wording = content.wordings.get(passage.wording, passage.wording)
    return {
        "text": passage.text,
        "own_wording": passage.wording,
        "wording": wording,
        "lead_in": passage.lead_in,
        "part": passage.part,
        "signed": content.signed_parts is None or passage.part in (TITLE, *content.signed_parts),
        "key": compute_fingerprint(passage.text, passage.wording, wording, passage.lead_in),
        **({"uncertain": list(passage.uncertain)} if passage.uncertain else {}),
    }


def _clean_line(field_name: str, text: str) -> str:
    """Collapse the whitespace of `text`. Raise InputError if it is too long for the field `field_name`."""
    text = " ".join(text.replace("\0", "").split())
    if len(text) > _MAX_LENGTHS[field_name]:
        raise InputError(
            f"The {field_name} has {len(text):,} characters, and the limit is {_MAX_LENGTHS[field_name]:,}."
        )
    return text
