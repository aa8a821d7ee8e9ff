"""Reporting a wrong sign."""

import pytest
from django.urls import reverse
from django.utils import timezone

from apps.pages.actions import report_sign
from apps.pages.actions.review import withdraw_approval
from apps.pages.models import Line, Report


@pytest.fixture
def send(staff, client, behind_proxy):
    page = staff.create_published_page()
    line = page.lines.get(text="Drink clean water.")

    def send(address="127.0.0.2", **fields):
        url = reverse("public:report", args=[page.slug])
        return client.post(url, {"line": line.key} | fields, headers={"X-Forwarded-For": address}).status_code

    return send


def test_a_report_is_stored_on_its_line_without_the_ip_address(send):
    assert send(gloss="WATER", message=" That is\0 milk. ") == 302
    report = Report.objects.get()
    assert (report.line.text, report.gloss, report.message) == (
        "Drink clean water.",
        "WATER",
        "That is milk.",
    )
    assert len(report.sender) == 64
    assert "127." not in report.sender


def test_only_what_is_on_screen_can_be_reported(send, staff):
    assert [send(gloss="SCHOOL"), send(line="other"), send(line="\0"), send(message="x" * 501)] == [400] * 4
    withdraw_approval(staff.interpreter, Line.objects.get(text="Drink clean water."))
    assert send() == 400
    assert not Report.objects.exists()


def test_reports_are_limited_for_a_sender_and_for_a_page(send, monkeypatch):
    monkeypatch.setattr(report_sign, "MAX_REPORTS_PER_SENDER", 2)
    monkeypatch.setattr(report_sign, "MAX_REPORTS_PER_PAGE", 5)
    assert [send(), send(), send(), send("made-up, 127.0.0.2")] == [302, 302, 429, 429]
    assert [send(f"2001:db8::{n}") for n in range(3)] == [302, 302, 429]
    assert [send("not:an:address"), send("127.0.0.4")] == [302, 429]
    Report.objects.update(created_at=timezone.now() - report_sign.RATE_LIMIT_WINDOW)
    assert send() == 302
