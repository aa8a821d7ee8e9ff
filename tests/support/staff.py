"""One user in each role, and shortcuts for the steps that they take with pages."""

from django.contrib.auth.models import Group, User
from django.test import Client

from apps.accounts import roles
from apps.pages.actions.publish import publish_revision
from apps.pages.actions.request_signing import request_signing
from apps.pages.actions.review import approve_line
from apps.pages.actions.save_draft import Content, create_page, save_draft
from apps.pages.models import Page, Section
from apps.pages.review_status import Stage, annotate_stage, get_revision_lines
from sanketvaani.engine.documents.markdown import read_markdown
from tests.support.jobs import run_jobs

PASSWORD = "a password for tests"
# The practice figure has all of these words, so it renders quickly.
PAGE = "# Clean water\n\nDrink clean water. Wash hands.\n\n## School\n\nThe child reads."


class Staff:
    def __init__(self):
        self.editor, self.interpreter, self.administrator = (
            User.objects.create_user(role.lower(), password=PASSWORD, is_staff=True)
            for role in (roles.EDITOR, roles.INTERPRETER, roles.ADMINISTRATOR)
        )
        for user in (self.editor, self.interpreter, self.administrator):
            user.groups.add(Group.objects.get(name__iexact=user.username))

    def get_client(self, user):
        """Return a test client that is signed in as `user`."""
        client = Client()
        client.force_login(user)
        return client

    def create_page(self, markdown=PAGE, **content):
        """Create a draft page from `markdown` as the editor."""
        document = read_markdown(markdown)
        return create_page(
            self.editor, Section.objects.first(), Content(document.title, body=document.body, **content)
        )

    def edit_page(self, page, markdown):
        """Save `markdown` as the page's new draft."""
        document = read_markdown(markdown)
        return save_draft(
            self.editor, page, Content.from_revision(page.draft, title=document.title, body=document.body)
        )

    def render_page(self, page):
        """Request the page's signed version, run its jobs, and return the request."""
        request = request_signing(self.editor, page)
        run_jobs()
        page.refresh_from_db()
        return type(request).objects.get(pk=request.pk)

    def approve_all(self, page):
        """Approve every line of the draft that is in review."""
        for line in annotate_stage(get_revision_lines(page.draft)).filter(stage=Stage.IN_REVIEW):
            approve_line(self.interpreter, line, line.video_id, "Accepted for this test.")

    def create_published_page(self, markdown=PAGE, **content):
        """Create, render, approve and publish a page."""
        page = self.create_page(markdown, **content)
        Page.objects.filter(pk=page.pk).update(spelling_allowed=True)
        self.render_page(page)
        self.approve_all(page)
        publish_revision(self.editor, page.draft)
        page.refresh_from_db()
        return page
