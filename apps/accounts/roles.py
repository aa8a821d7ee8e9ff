"""The three roles, which are groups of Django permissions."""

import re
from typing import Any

from django.contrib.auth.models import Group, Permission

INTERPRETER, EDITOR, ADMINISTRATOR = "Interpreter", "Editor", "Administrator"

# Each pattern must match the whole of "app.codename".
_PERMISSION_PATTERNS = {
    INTERPRETER: [
        r"dictionary\.view_\w+",
        r"dictionary\.(add|change|delete)_(clip|gloss|sense|englishword|senseexample|sentence|signtype|region)",
        r"signing\.(add|view)_rulecard",
        r"studio\.\w+",
        r"dictionary\.(add|change)_recording",
        r"pages\.(review_page|view_(page|spelledword|report|request)|change_report)",
        r"jobs\.view_job",
    ],
    EDITOR: [
        r"pages\.(add|change|view|publish|sign)_page",
        r"lessons\.(add|change|delete|view)_lesson",
        r"pages\.((add|change|view)_(section|picture)|view_(request|spelledword|report))",
    ],
    ADMINISTRATOR: [r".+"],
}


def ensure_roles(**signal: Any) -> None:
    """Create the roles and add their permissions. None is removed, so an administrator's additions stay."""
    permissions = list(Permission.objects.values_list("pk", "content_type__app_label", "codename"))
    for name, patterns in _PERMISSION_PATTERNS.items():
        pattern = re.compile("|".join(patterns))
        group, _ = Group.objects.get_or_create(name=name)
        group.permissions.add(*(pk for pk, app, code in permissions if pattern.fullmatch(f"{app}.{code}")))
