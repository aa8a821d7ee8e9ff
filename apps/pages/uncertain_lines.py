"""Check for text that is flagged as uncertain, which blocks approval and publishing until confirmed."""

from collections.abc import Collection
from typing import Any

from django.db.models import Func, JSONField, Value

from apps.pages.models import Line, Page, Revision
from sanketvaani.errors import InputError


def get_uncertain_reasons(page_ids: Collection[int]) -> dict[tuple[int, str], list[str]]:
    """Map (page id, line key) to the reasons flagged in that page's draft or live revision."""
    path = Value("$[*] ? (exists(@.uncertain))")
    flagged = (
        Func(f"{revision}__passages", path, function="jsonb_path_query_array", output_field=JSONField())
        for revision in ("draft", "live")
    )
    reasons: dict[tuple[int, str], list[str]] = {}
    for page_id, draft, live in Page.objects.filter(pk__in=page_ids).values_list("pk", *flagged):
        for passage in (draft or []) + (live or []):
            known = reasons.setdefault((page_id, passage["key"]), [])
            known.extend(reason for reason in passage["uncertain"] if reason not in known)
    return reasons


def get_uncertain_passages(revision: Revision) -> list[dict[str, Any]]:
    """Return the revision's flagged passages, signed or not."""
    return [passage for passage in revision.passages if passage.get("uncertain")]


def require_confirmed_line(line: Line) -> None:
    """Raise InputError if the line's text is flagged."""
    if reasons := get_uncertain_reasons([line.page_id]).get((line.page_id, line.key)):
        raise InputError(
            f"This sentence cannot be approved until an editor confirms its uncertain text. {reasons[0]}"
        )


def require_confirmed_revision(revision: Revision) -> None:
    """Raise InputError if any of the revision's text is flagged."""
    if passages := get_uncertain_passages(revision):
        raise InputError(
            f"Revision {revision.pk} cannot be published until its uncertain text is confirmed in the "
            f"editor. Sentences flagged: {len(passages)}. "
            f"First: “{passages[0]['text'][:200]}” {passages[0]['uncertain'][0]}"
        )
