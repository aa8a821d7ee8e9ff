"""Send the review screen's requests, and create pages that are flagged for it."""

from django.urls import reverse

from apps.pages.actions.save_draft import Content, create_page
from apps.pages.models import Section
from tests.support.jobs import run_jobs

REASON = "The 2 may be a degree sign."


class ReviewClient:
    """Sends the review screen's requests for the line of `page` that has `text`."""

    def __init__(self, staff, page, text):
        self.client = staff.get_client(staff.interpreter)
        self.url = reverse("pages:line", args=[page.lines.get(text=text).pk])

    @property
    def line(self):
        return self.client.get(self.url).json()["line"]

    def post_decision(self, do, **details):
        """POST the decision `do`, run the queued jobs, and return its error message or None."""
        line = self.line
        decision = {"do": do, "video": line["video"], "base": line["video"], "reason": ""}
        decision |= {"reports": [report["id"] for report in line["reports"]]} | details
        self.response_json = self.client.post(self.url, decision, content_type="application/json").json()
        run_jobs()
        return self.response_json.get("error")

    def post_correction(self, *items):
        """POST a correction, and return the new plan's (gloss, source) pairs and problem codes."""
        assert self.post_decision("correct", items=[{"choice": None} | item for item in items]) is None
        plan = self.line["plan"]
        return [(token["gloss"], token["source"]) for token in plan["tokens"]], [
            p["code"] for p in plan["problems"]
        ]


def build_body(is_flagged):
    flag = {"uncertain": REASON} if is_flagged else {}
    return [{"type": "paragraph", "text": [{"text": "Take "}, {"text": "2"} | flag, {"text": " medicine."}]}]


def create_flagged_page(staff, **content):
    return create_page(
        staff.editor, Section.objects.first(), Content("Help", body=build_body(True), **content)
    )
