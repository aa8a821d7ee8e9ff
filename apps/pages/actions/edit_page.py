"""Save the editor's content and settings, merging concurrent edits, or restore a revision."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.utils import timezone

from apps.core import audit
from apps.core.permissions import require_permission
from apps.pages.actions.save_draft import Content, SaveOptions, clean_content, create_page, save_draft
from apps.pages.merging import (
    SETTING_LABELS,
    AttributedConflict,
    EditConflict,
    SettingEdit,
    attribute_conflicts,
    describe_setting,
    find_setting_conflicts,
    merge_contents,
    serialize_setting,
)
from apps.pages.models import Notice, Page, Revision
from sanketvaani.engine.documents.document import quote_excerpt
from sanketvaani.errors import InputError

_REPEAT_PERIOD = timedelta(minutes=10)  # within which an identical new page is a repeated submission
_MAX_QUOTED_CONFLICTS = 5


@dataclass(frozen=True)
class Resolution:
    """The editor's decision on the conflicts that they were shown."""

    digests: Collection[str] = ()
    keep_theirs: bool = False


@dataclass(frozen=True)
class Edit:
    """One submission of the editor for an existing page."""

    content: Content
    base: int  # the id of the revision that the editor began from
    settings: Mapping[str, SettingEdit] = field(default_factory=dict)  # only those that the editor changed
    resolution: Resolution = field(default_factory=Resolution)
    options: SaveOptions = field(default_factory=SaveOptions)


@dataclass(frozen=True)
class EditResult:
    """The draft after a save, and whose changes the save merged or overwrote."""

    draft: Revision
    is_new_revision: bool
    merged_authors: Sequence[User]  # of the revisions after the base
    overwritten_authors: Sequence[User]


@transaction.atomic
def add_page(
    user: User, content: Content, settings: Mapping[str, Any], options: SaveOptions, creation_key: UUID | None
) -> Page:
    """Create a page, unless this submission repeats one that already did.

    `settings` holds the page's `section`, `slug`, `signer` and `region`. `creation_key` identifies the form.
    """
    require_permission(user, "pages.add_page")
    # A concurrent repeat waits here until the first submission has committed.
    User.objects.select_for_update(no_key=True).get(pk=user.pk)
    if page := _find_identical_page(user, content, settings):
        return page
    if creation_key and (page := Page.objects.filter(creation_key=creation_key).first()):
        # The first response was lost, and the editor went on typing.
        setting_author_ids = {change["user"] for change in page.setting_changes.values()}
        if page.revisions.exclude(author=user).exists() or setting_author_ids - {user.pk}:
            raise InputError(
                f"This form already created the page “{page}”, which somebody else has since edited. "
                "Open it in another tab, and copy your changes there."
            )
        save_draft(user, page, content, options=options)
        _apply_settings(user, page, {name: settings[name] for name in SETTING_LABELS if settings[name]})
        return page
    page = create_page(user, settings["section"], content, settings["slug"], options)
    page.creation_key = creation_key
    page.save(update_fields=["creation_key"])
    _apply_settings(user, page, {name: settings[name] for name in ("signer", "region")})
    return page


def _find_identical_page(user: User, content: Content, settings: Mapping[str, Any]) -> Page | None:
    """Return the page that `user` created with the same content and settings within _REPEAT_PERIOD."""
    cleaned, _ = clean_content(content)
    pages = Page.objects.select_related("draft").filter(
        draft__author=user,
        draft__title=cleaned.title,
        draft__created_at__gte=timezone.now() - _REPEAT_PERIOD,
        **{name: settings[name] for name in ("section", "signer", "region")},
        **({"slug": settings["slug"]} if settings["slug"] else {}),
    )
    return next((page for page in pages if page.draft and Content.from_revision(page.draft) == cleaned), None)


@transaction.atomic
def edit_page(user: User, page: Page, edit: Edit) -> EditResult:
    """Merge `edit` with all that was saved since its base, and save the result.

    Raise EditConflict unless `edit.resolution` covers every conflict. Settings belong to no revision,
    so they apply at once.
    """
    require_permission(user, "pages.change_page")
    page.refresh_from_db(from_queryset=Page.objects.select_for_update())
    previous = page.draft
    assert previous
    if not (base := page.revisions.filter(pk=edit.base).first()):
        raise InputError(f"This page has no revision {edit.base}.")
    content, conflicts = edit.content, []
    if base != previous:
        mine, _ = clean_content(edit.content)
        content, content_conflicts = merge_contents(
            Content.from_revision(base), Content.from_revision(previous), mine
        )
        conflicts = attribute_conflicts(base, mine, content_conflicts)
        if content_conflicts and edit.resolution.keep_theirs:
            content, _ = merge_contents(Content.from_revision(base), mine, Content.from_revision(previous))
    setting_conflicts = find_setting_conflicts(page, edit.settings)
    conflicts += setting_conflicts.values()
    if any(conflict.digest not in edit.resolution.digests for conflict in conflicts):
        raise EditConflict(conflicts, base)

    later_authors = page.revisions.filter(pk__gt=base.pk).values("author")
    merged_authors = list(User.objects.filter(pk__in=later_authors).order_by("username"))
    skipped_names = setting_conflicts.keys() if edit.resolution.keep_theirs else ()
    values = {name: setting.value for name, setting in edit.settings.items() if name not in skipped_names}
    _apply_settings(user, page, values)  # first, as the save may publish the page and send its URL
    draft = save_draft(user, page, content, options=edit.options)
    if merged_authors and draft != previous:
        audit.record_action(
            user,
            page,
            f"Merged an edit of revision {base.pk} with revision {previous.pk}.",
            action="page.merge",
        )
    overwritten = [] if edit.resolution.keep_theirs else _notify_overwritten_authors(user, draft, conflicts)
    return EditResult(draft, draft != previous, merged_authors, overwritten)


@transaction.atomic
def restore_revision(user: User, revision: Revision, base: int, resolution: Resolution) -> EditResult:
    """Save the content of `revision` as an edit of `base`, so that no revision or later edit is lost."""
    result = edit_page(
        user, revision.page, Edit(Content.from_revision(revision), base, resolution=resolution)
    )
    if result.is_new_revision:
        audit.record_action(user, revision.page, f"Restored revision {revision.pk}.", action="page.restore")
    return result


def _notify_overwritten_authors(
    user: User, draft: Revision, conflicts: list[AttributedConflict]
) -> list[User]:
    """Store a notice for each author of `conflicts` other than `user`, and return those authors."""
    conflicts_by_author = defaultdict(list)
    for conflict in conflicts:
        for author in conflict.authors:
            # If only the submitted wording is dropped, the other author loses nothing and needs no notice.
            if author != user and conflict.conflict.theirs != conflict.conflict.base:
                conflicts_by_author[author].append(conflict)
    for author, author_conflicts in conflicts_by_author.items():
        summary = "; ".join(map(_summarize_conflict, author_conflicts[:_MAX_QUOTED_CONFLICTS]))
        if len(author_conflicts) > _MAX_QUOTED_CONFLICTS:
            summary += f"; and {len(author_conflicts) - _MAX_QUOTED_CONFLICTS} more"
        revisions = [revision for conflict in author_conflicts if (revision := conflict.authors[author])]
        Notice.objects.create(
            recipient=author,
            kind=Notice.Kind.EDIT_OVERWRITTEN,
            page=draft.page,
            revision=draft,
            earlier_revision=max(revisions, key=lambda revision: revision.pk, default=None),
            text=f"{user} saved over your changes to “{draft.title}”. {summary}.",
        )
        audit.record_action(
            user, draft.page, f"Saved over changes by {author}. {summary}.", action="page.overwrite"
        )
    return list(conflicts_by_author)


def _summarize_conflict(attributed: AttributedConflict) -> str:
    """Describe in one line what became of the other author's text."""
    conflict = attributed.conflict
    theirs, mine = (quote_excerpt(" / ".join(lines)) for lines in (conflict.theirs, conflict.mine))
    if not conflict.theirs:
        return f"{conflict.label}: {mine} is back"
    return f"{conflict.label}: {theirs} " + (f"is now {mine}" if conflict.mine else "is gone")


def _apply_settings(user: User, page: Page, settings: Mapping[str, Any]) -> None:
    """Save and audit each of `settings` that differs. Raise InputError if the slug is taken."""
    for name, value in settings.items():
        if getattr(page, name) == value:
            continue
        setattr(page, name, value)
        page.setting_changes[name] = {"user": user.pk, "value": serialize_setting(value)}
        try:
            page.save(update_fields=[name, "setting_changes"])
        except IntegrityError as error:  # the slug is the only unique setting, and foreign keys are deferred
            raise InputError(f"Another page has the address “{value}”.") from error
        audit.record_action(
            user, page, f"Changed the {name} to “{describe_setting(value)}”.", action="page.change_setting"
        )
