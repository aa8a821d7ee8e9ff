"""Write audit entries for the uncertain-text flags that a save confirms or removes."""

from collections import Counter
from collections.abc import Sequence

from django.contrib.auth.models import User

from apps.core import audit
from apps.pages.models import Revision
from sanketvaani.engine.documents.document import quote_excerpt
from sanketvaani.engine.documents.uncertainty import Flag, find_flags

_MAX_ENTRIES = 200  # for one save


def audit_cleared_flags(
    user: User, previous: Revision | None, draft: Revision, confirmed: Sequence[Flag]
) -> None:
    """Record each of `confirmed`, and each other flag of `previous` that `draft` no longer has.

    `confirmed` comes from the editor's script, as a flag may be confirmed before it is ever saved.
    """
    old_flags, new_flags = (
        Counter(find_flags(previous.body if previous else [])),
        Counter(find_flags(draft.body)),
    )
    missing_flags = old_flags - new_flags
    # A confirmation is void if a merge has kept the other editor's flagged block.
    confirmed = [flag for flag in confirmed if flag in missing_flags or flag not in old_flags]
    entries = [
        ("flag.confirm", f"Confirmed the uncertain text {quote_excerpt(flag.text)}: {flag.reason}")
        for flag in confirmed
    ]
    # Text that was corrected while it was flagged differs from the old flag's, and has the same reason.
    corrected_flags = (Counter(confirmed) - missing_flags) + (new_flags - old_flags)
    corrected_reasons = Counter(flag.reason for flag in corrected_flags.elements())
    for flag in (missing_flags - Counter(confirmed)).elements():
        corrected_reasons[flag.reason] -= 1
        if corrected_reasons[flag.reason] < 0:
            entries.append(("flag.remove", f"Removed the flag on {quote_excerpt(flag.text)}: {flag.reason}"))
    if len(entries) > _MAX_ENTRIES:
        summary = f"Cleared {len(entries) - _MAX_ENTRIES} more flags in draft {draft.pk}."
        entries[_MAX_ENTRIES:] = [("flag.clear", summary)]
    for action, message in entries:
        audit.record_action(user, draft.page, message, action=action)
