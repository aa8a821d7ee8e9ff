"""Views that list pages to review and signs to record."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect

from apps.core.admin_views import admin_permission_required, render_admin_screen
from apps.core.forms import get_valid_fields
from apps.dictionary.suggestions import accept_suggestion
from apps.pages import wanted_list
from apps.pages.actions.rerender import use_new_signs
from apps.pages.admin_views.forms import RerenderForm, SuggestionForm
from apps.pages.models import Page
from apps.pages.review_queue import get_pages_to_review
from apps.pages.screen_links import ScreenLink, reverse_screen_link
from sanketvaani.errors import InputError

_ROWS_PER_PAGE, _LINKS_PER_PAGE = 100, 20  # rows of the table, and page links in each panel above it


@admin_permission_required("pages.review_page")
def list_pages_to_review(request: Any) -> HttpResponse:
    rows = Paginator(get_pages_to_review(), _ROWS_PER_PAGE).get_page(request.GET.get("page"))
    return render_admin_screen(request, "pages/to_review.html", "To review", rows=rows)


@admin_permission_required("pages.view_spelledword")
def list_wanted_signs(request: Any) -> HttpResponse:
    """List the words that have no sign. POST accepts a suggestion, or renders a page again with new signs."""
    if "accept" in request.POST:
        return _handle_suggestion(request)
    if request.method == "POST":
        page = get_object_or_404(Page, pk=get_valid_fields(RerenderForm(request.POST))["page"])
        use_new_signs(request.user, page)
        messages.success(request, f"The sentences of “{page}” that gain a sign are being made again.")
        return redirect("pages:signing", page.pk)
    improvable_pages, held_pages = (
        Paginator(wanted_list.get_pages_with_new_signs(), _LINKS_PER_PAGE),
        Paginator(wanted_list.get_held_pages(), _LINKS_PER_PAGE),
    )
    rows = Paginator(wanted_list.get_wanted_signs(), _ROWS_PER_PAGE).get_page(request.GET.get("page"))
    suggestions = wanted_list.get_sense_suggestions([row["gloss"] for row in rows])
    for row in rows:
        row["near"] = suggestions.get(row["gloss"], [])
    return render_admin_screen(
        request,
        "pages/wanted.html",
        "Wanted signs",
        rows=rows,
        prompt_sheet_url=reverse_screen_link(ScreenLink.PROMPT_SHEET),
        gains=improvable_pages.get_page(request.GET.get("gains")),
        held=held_pages.get_page(request.GET.get("held")),
    )


def _handle_suggestion(request: Any) -> HttpResponse:
    """Accept the submitted suggestion, and redirect to the list with a message."""
    word, sense_id = get_valid_fields(SuggestionForm(request.POST))["accept"]
    try:
        accepted = accept_suggestion(request.user, word, sense_id)
        messages.success(request, f"{word} is signed as {accepted} from now on.")
    except InputError as error:
        messages.error(request, str(error))
    return redirect("pages:wanted")
