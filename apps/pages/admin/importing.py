"""Views that import several files. The script sends one file per request, so no request runs long."""

from typing import Any, cast

from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string

from apps.core.forms import validate_form
from apps.pages.actions.import_page import Outcome, Source, import_page
from apps.pages.admin.forms import ImportForm
from apps.pages.models import PageImport
from sanketvaani.engine.documents.reading import MAX_BYTES, SUFFIXES
from sanketvaani.engine.documents.uncertainty import find_flags
from sanketvaani.errors import InputError

_RECENT_COUNT = 50
_OUTCOME_LABELS = {
    Outcome.CREATED: "New page",
    Outcome.UPDATED: "Draft updated",
    Outcome.UNCHANGED: "Already imported",
}


def show_import_screen(request: HttpRequest, context: dict[str, Any]) -> HttpResponse:
    """Render the form, and the user's latest imports, so that a reload loses no result."""
    recent = PageImport.objects.filter(revision__author=cast(User, request.user)).order_by("-imported_at")
    context |= {
        "form": ImportForm(label_suffix=""),
        "suffixes": ",".join(SUFFIXES),
        "max_bytes": MAX_BYTES,
        "recent": [
            _get_result_context(record)
            for record in recent.select_related("page__draft", "page__section")[:_RECENT_COUNT]
        ],
    }
    return render(request, "admin/pages/import.html", context)


def import_uploaded_file(request: HttpRequest) -> HttpResponse:
    """Import one file, and return its entry for the list of results as `html`, or else `error`."""
    try:
        fields = validate_form(ImportForm(request.POST, request.FILES))
        file = fields["file"]
        source = Source(file.name, file.read(MAX_BYTES + 1), file.name)
        record, outcome = import_page(cast(User, request.user), fields["section"], source, fields["pages"])
    except InputError as error:
        return JsonResponse({"error": str(error)}, status=400)
    result = _get_result_context(record) | {"file_name": file.name, "outcome": _OUTCOME_LABELS[outcome]}
    return JsonResponse({"html": render_to_string("admin/pages/import_result.html", {"result": result})})


def _get_result_context(record: PageImport) -> dict[str, Any]:
    """Return the template context for one row of the import results."""
    assert record.page.draft
    flags = find_flags(record.page.draft.body)
    return {"file_name": record.source, "page": record.page, "notes": record.notes, "flags": flags}
