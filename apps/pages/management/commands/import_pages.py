"""The import_pages command."""

import json
import sys
from collections import Counter
from typing import Any

from django.contrib.auth.models import User
from django.core.management import BaseCommand, CommandParser

from apps.core import audit
from apps.pages.actions.import_page import Outcome, import_page
from apps.pages.import_sources import expand_directory, load_source
from apps.pages.models import PageImport, Section
from sanketvaani.engine.documents.document import quote_excerpt
from sanketvaani.engine.documents.plain_text import format_plain_text
from sanketvaani.engine.documents.uncertainty import find_flags
from sanketvaani.errors import InputError


class Command(BaseCommand):
    help = "Import documents as draft pages. A document that was imported before keeps its page."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "paths", nargs="+", metavar="PATH", help="A file, a directory, or a URL on an allowed host."
        )
        parser.add_argument("--section", required=True, metavar="SLUG", help="The section for new pages.")
        parser.add_argument("--pages", default="", help="The pages to read from each PDF, such as 1-3,7.")
        parser.add_argument("--json", action="store_true", dest="as_json", help="Print the result as JSON.")

    def handle(self, *args: Any, paths: list[str], section: str, pages: str, as_json: bool, **_: Any) -> None:
        target_section = _get_section(section)
        author = _get_author()
        locations = list(dict.fromkeys(location for path in paths for location in expand_directory(path)))
        results, failures = [], []
        outcomes: Counter[Outcome] = Counter()
        for number, location in enumerate(locations, 1):
            name = location.encode(errors="replace").decode()  # a file name need not be valid UTF-8
            prefix = f"[{number}/{len(locations)}] {name}" if len(locations) > 1 else name
            try:
                record, outcome = import_page(author, target_section, load_source(author, location), pages)
            except InputError as error:
                failures.append({"file": name, "reason": str(error)})
                self.stderr.write(f"{prefix}: {error}")
                continue
            outcomes[outcome] += 1
            results.append(_describe_page(record))
            self.stderr.write(f"{prefix}: {outcome}, {record.page.section.slug}/{record.page.slug}", str)
        if as_json:
            self.stdout.write(json.dumps({"pages": results, "failed": failures}, ensure_ascii=False))
        elif results:
            for result in results:
                self.stdout.write("\n  ".join([f"{result['slug']}: {result['title']}", *result["notes"]]))
            counts = ", ".join(f"{outcomes[outcome]} {outcome}" for outcome in Outcome)
            self.stdout.write(f"{counts}, {len(failures)} failed.")
        if failures:
            sys.exit(1)


def _get_section(slug: str) -> Section:
    """Return the section `slug`, or raise InputError that lists the valid slugs."""
    sections = {section.slug: section for section in Section.objects.all()}
    if slug not in sections:
        raise InputError(
            f"There is no section {quote_excerpt(slug)}. The sections are: {', '.join(sections)}."
        )
    return sections[slug]


def _get_author() -> User:
    """Return the command account, with all permissions in memory only."""
    author = audit.get_command_user()
    author.is_active = author.is_superuser = True  # never saved: whoever runs a command has every right
    return author


def _describe_page(record: PageImport) -> dict[str, Any]:
    """Return the imported page as an entry of the command's JSON output."""
    draft = record.page.draft
    assert draft
    flags = (f"Confirm {quote_excerpt(flag.text)}: {flag.reason}" for flag in find_flags(draft.body))
    return {
        "slug": record.page.slug,
        "title": draft.title,
        "text": format_plain_text(draft.title, draft.summary, draft.body),
        "notes": [*record.notes, *dict.fromkeys(flags)],
    }
