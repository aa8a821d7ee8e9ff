"""The public form for reporting a wrong sign."""

from uuid import uuid4

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from apps.accounts.addresses import get_client_address
from apps.core.forms import get_valid_fields
from apps.pages.actions.report_sign import (
    MAX_MESSAGE_LENGTH,
    TooManyReportsError,
    get_item_glosses,
    get_reportable_items,
    report_sign,
)
from apps.pages.public.forms import ReportForm
from apps.pages.public.playback import get_live_playback
from sanketvaani.errors import InputError


@never_cache
def handle_report_form(request: HttpRequest, slug: str) -> HttpResponse:
    """Show the report form, or on POST store the report. Exceeding a rate limit gives status 429."""
    playback = get_live_playback(slug)
    data = request.POST if request.method == "POST" else request.GET
    fields = get_valid_fields(ReportForm(data))
    key, gloss, message = fields["line"], fields["gloss"], fields["message"]
    submission_id = fields["submission_id"]
    problem = None
    if request.method == "POST":
        try:
            report_sign(playback.page, key, gloss, message, get_client_address(request), submission_id)
            return redirect(f"{request.path}?sent")
        except InputError as error:
            problem = error
    items = get_reportable_items(playback.playlist)
    item = items.get(key)
    glosses = get_item_glosses(item) if item else []
    context = {
        "playback": playback,
        "items": items.values(),
        "item": item,
        "glosses": glosses,
        "chosen": gloss if gloss in glosses else "",
        "message": message,
        "max_message": MAX_MESSAGE_LENGTH,
        "submission_id": submission_id or uuid4(),
        "problem": problem,
        "sent": "sent" in data,
    }
    status = 429 if isinstance(problem, TooManyReportsError) else 400 if problem else 200
    return render(request, "public/report.html", context, status=status)
