"""Sample pages for a new site, so that there is something to review."""

from pathlib import Path

from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import User
from django.db import transaction

from apps.dictionary.importing.queueing import get_active_imports
from apps.dictionary.initial_import import queue_first_signs
from apps.jobs.models import Job
from apps.pages.actions.request_signing import allow_spelling
from apps.pages.actions.save_draft import Content, create_page
from apps.pages.models import Section
from sanketvaani.engine.documents.markdown import read_markdown


@transaction.atomic
def create_initial_content(signs: Path | None) -> str:
    """Queue the import of the first signs, create the sample pages once, and return a status message.

    The pages' jobs run after the import's.
    """
    message = queue_first_signs(signs)
    administrator = User.objects.filter(is_superuser=True, is_active=True).order_by("id").first()
    # Check the audit trail, not the pages, so that deleted samples are not created again.
    if administrator and not LogEntry.objects.filter(content_type__app_label="pages").exists():
        for file in sorted(Path(__file__).parent.glob("*.md")):
            document = read_markdown(file.read_text(encoding="utf-8"))
            section = Section.objects.get(slug=file.stem.partition("-")[0])
            page = create_page(administrator, section, Content(document.title, body=document.body))
            request = allow_spelling(administrator, page)
            assert request.job_id
            Job.objects.filter(pk=request.job_id).update(after=get_active_imports().first())
    return message
