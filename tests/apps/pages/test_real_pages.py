"""Importing, planning and rendering real pages."""

import av
import pytest

from apps.pages.actions.request_signing import allow_spelling
from apps.pages.actions.save_draft import Content, create_page
from apps.pages.models import Section
from apps.pages.planning import plan_revision
from apps.pages.playlist import ensure_playlist_file, get_preview_playlist
from sanketvaani.engine.documents.reading import read_document
from tests.support.jobs import run_jobs


@pytest.fixture
def files(shared):
    return [path for path in sorted((shared / "text/pages").iterdir()) if path.suffix in (".md", ".html")]


def import_file(staff, path):
    document = read_document(path.read_bytes(), path.name)
    content = Content(document.title or path.stem, document.summary, document.body)
    return create_page(staff.editor, Section.objects.first(), content)


def test_every_real_page_imports_and_plans_with_no_sentence_lost(staff, files):
    assert len(files) > 30
    for path in files:
        revision = import_file(staff, path).draft
        planned = plan_revision(revision).planned
        assert [line.key for line, _ in planned] == list(dict.fromkeys(p["key"] for p in revision.passages))
        for line, plan in planned:
            assert plan.tokens, line.text
            accounted = "".join(
                plan.sentence.text[slice(*part.span)] for part in (*plan.sentence.words, *plan.sentence.drops)
            )
            assert {c for c in line.wording if c.isalnum()} <= set(accounted), line.text


@pytest.mark.parametrize("name", ["nhs_ibuprofen-dose-table", "nih_poisoning", "pratham_listen-to-my-body"])
def test_a_real_page_renders_every_sentence(staff, shared, settings, name):
    page = import_file(staff, shared / f"text/pages/{name}.md")
    allow_spelling(staff.interpreter, page)
    run_jobs()
    playlist = get_preview_playlist(page.draft)
    assert len(playlist.videos) == len(page.draft.passages)
    with av.open(ensure_playlist_file(playlist, settings.PROFILE.renditions[-1])) as video:
        assert sum(not frame.is_corrupt for frame in video.decode()) == round(playlist.seconds * 25)
