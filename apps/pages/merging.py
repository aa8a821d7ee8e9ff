"""Three-way merge of a save with the drafts that were saved since its base revision."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from django.contrib.auth.models import User

from apps.pages.actions.save_draft import Content
from apps.pages.models import Page, Revision
from sanketvaani.engine.documents.body import clean_body
from sanketvaani.engine.documents.diff import Change, diff_lines
from sanketvaani.engine.documents.merging import Conflict, Location, Merger
from sanketvaani.engine.documents.passages import find_parts, find_passages
from sanketvaani.errors import EditConflictError
from sanketvaani.storage.store import compute_fingerprint

SETTING_LABELS = {"slug": "Address", "section": "Section", "signer": "Signer", "region": "Region"}


@dataclass(frozen=True)
class SettingEdit:
    """A setting's new value, and the value that it was changed from."""

    initial: str  # the form's value when it was opened: the slug, an id, or "" for none
    value: Any


@dataclass(frozen=True)
class AttributedConflict:
    """A merge conflict, with the users who made the other change."""

    conflict: Conflict
    # Each author's last revision that changed this part, or None for a setting.
    authors: Mapping[User, Revision | None]

    @property
    def digest(self) -> str:
        """A hash of the other version, so that a decision on it does not extend to a later one."""
        return compute_fingerprint(self.conflict.location, self.conflict.theirs)

    @property
    def their_changes(self) -> list[Change]:
        return diff_lines(self.conflict.base, self.conflict.theirs)

    @property
    def my_changes(self) -> list[Change]:
        return diff_lines(self.conflict.base, self.conflict.mine)


class EditConflict(EditConflictError):
    """A save changes parts of a page that others have changed since its base revision."""

    def __init__(self, conflicts: list[AttributedConflict], base: Revision) -> None:
        names = dict.fromkeys(str(author) for conflict in conflicts for author in conflict.authors)
        noun = "change that conflicts" if len(conflicts) == 1 else "changes that conflict"
        super().__init__(
            f"{', '.join(names) or 'Somebody'} saved this page while you had it open, "
            f"with {len(conflicts)} {noun} with yours."
        )
        self.conflicts, self.base = conflicts, base


def merge_contents(base: Content, theirs: Content, mine: Content) -> tuple[Content, list[Conflict]]:
    """Merge three cleaned contents. `mine` decides each conflict."""
    versions = [base, theirs, mine]
    merger = Merger()
    title = merger.merge_value(("title",), "Title", [version.title for version in versions], _format_text)
    summaries = [version.summary for version in versions]
    summary = merger.merge_value(("summary",), "Summary", summaries, _format_text)
    covers = [version.cover for version in versions]
    cover = merger.merge_value(("cover",), "Cover", covers, lambda pk: [f"Picture {pk}"] if pk else [])
    body = clean_body(merger.merge_bodies(base.body, theirs.body, mine.body))
    merged = Content(title, summary, body, cover, _merge_signed_parts(merger, versions))
    return replace(merged, wordings=_merge_wordings(merger, versions, merged)), merger.conflicts


def describe_signed_parts(content: Content) -> str:
    """Name the parts of `content` that are signed."""
    if content.signed_parts is None:
        return "everything"
    parts = find_parts(content.title, content.summary, content.body)
    return ", ".join(["the title", *(label for part, label in parts if part in content.signed_parts)])


def _merge_signed_parts(merger: Merger, versions: list[Content]) -> Sequence[str] | None:
    """Merge the signed parts of base, theirs and mine, as sets unless one signs everything."""
    base, theirs, mine = choices = [version.signed_parts for version in versions]
    if base is not None and theirs is not None and mine is not None:
        return sorted({*theirs, *mine} - ({*base} - {*theirs}) - ({*base} - {*mine}))
    return merger.merge_value(
        ("signed_parts",),
        "What is signed",
        choices,
        lambda choice: [describe_signed_parts(versions[choices.index(choice)])],
    )


def _merge_wordings(merger: Merger, versions: list[Content], merged: Content) -> dict[str, str]:
    """Merge the plainer wordings of base, theirs and mine for the sentences that remain in `merged`."""
    sentences = dict.fromkeys(sentence for version in versions for sentence in version.wordings)
    passages = find_passages(merged.title, merged.summary, merged.body) if sentences else []
    remaining_sentences = {passage.wording for passage in passages}
    wordings = {}
    for sentence in sentences:
        location, label = ("wording", sentence), f"Plainer wording of “{sentence}”"
        base, theirs, mine = values = [version.wordings.get(sentence, "") for version in versions]
        if sentence in remaining_sentences:
            wordings[sentence] = merger.merge_value(location, label, values, _format_text)
        elif theirs not in ("", base) or mine not in ("", base):
            # One editor gave a wording to a sentence that the other changed, so the wording cannot be kept.
            label += ", a sentence that was changed or deleted"
            merger.conflicts.append(Conflict(location, label, *map(_format_text, values)))
    return {sentence: wording for sentence, wording in wordings.items() if wording}


def _format_text(text: str) -> list[str]:
    """Return `text` as the lines of a conflict: none if it is blank."""
    return [text] if text else []


def attribute_conflicts(base: Revision, mine: Content, conflicts: list[Conflict]) -> list[AttributedConflict]:
    """Find who changed each conflicting part, by merging `mine` with every revision after `base` in turn."""
    if not conflicts:
        return []
    authors: dict[Location, dict[User, Revision | None]] = {}
    previous_lines: dict[Location, list[str]] = {}
    later_revisions = base.page.revisions.filter(pk__gt=base.pk).select_related("author").order_by("pk")
    for revision in later_revisions.defer("passages", "text", "search", "estimate"):
        _, revision_conflicts = merge_contents(
            Content.from_revision(base), Content.from_revision(revision), mine
        )
        lines = {conflict.location: conflict.theirs for conflict in revision_conflicts}
        authors = {location: authors.get(location, {}) for location in lines}
        for location in lines:
            if lines[location] != previous_lines.get(location):
                authors[location][revision.author] = revision
        previous_lines = lines
    return [AttributedConflict(conflict, authors[conflict.location]) for conflict in conflicts]


def find_setting_conflicts(page: Page, edits: Mapping[str, SettingEdit]) -> dict[str, AttributedConflict]:
    """Return a conflict for each of `edits` whose setting has since been given a third value."""
    conflicts = {}
    for name, edit in edits.items():
        current = serialize_setting(getattr(page, name))
        if current in (edit.initial, serialize_setting(edit.value)):
            continue
        lines = ([describe_setting(value)] for value in (getattr(page, name), edit.value))
        change = page.setting_changes.get(name, {})
        # Rendering also sets the signer, and then the last recorded change is not the current value's.
        authors = User.objects.filter(pk=change["user"]) if change.get("value") == current else []
        conflict = Conflict(("setting", name), SETTING_LABELS[name], [], *lines)
        conflicts[name] = AttributedConflict(conflict, dict.fromkeys(authors))
    return conflicts


def serialize_setting(value: Any) -> str:
    """Return `value` as the settings form submits it."""
    return str(getattr(value, "pk", value) or "")


def describe_setting(value: Any) -> str:
    """Return a setting's value for display, or "automatic" if it is unset."""
    return str(value or "automatic")
