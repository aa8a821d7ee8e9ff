"""Public views that list and search pages."""

from typing import Any

from django.core.paginator import Paginator
from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from apps.core.forms import get_valid_fields
from apps.pages.models import Page, Section
from apps.pages.public.cards import build_cards, get_live_pages, search_pages
from apps.pages.public.forms import SearchForm
from apps.pages.public.signs import get_public_glosses
from apps.pages.public.views.caching import require_revalidation

CARDS_PER_PAGE = 12


@require_revalidation
def show_home(request: HttpRequest) -> HttpResponse:
    return _render_page_list(request, "public/home.html", get_live_pages(), {})


@require_revalidation
def show_section(request: HttpRequest, slug: str) -> HttpResponse:
    section = get_object_or_404(Section, slug=slug)
    return _render_page_list(
        request, "public/section.html", get_live_pages().filter(section=section), {"section": section}
    )


@require_revalidation
def show_search_results(request: HttpRequest) -> HttpResponse:
    """List the live pages and the public glosses that match `q`."""
    words = get_valid_fields(SearchForm(request.GET))["q"]
    signs = get_public_glosses(query_text=words)[:6] if words else []
    return _render_page_list(
        request, "public/search.html", search_pages(words), {"words": words, "glosses": signs}
    )


def _render_page_list(
    request: HttpRequest, template: str, pages: QuerySet[Page], context: dict[str, Any]
) -> HttpResponse:
    """Render `template` with the sections and one result page of cards for `pages`."""
    result_page = Paginator(pages, CARDS_PER_PAGE).get_page(request.GET.get("page"))
    cards = build_cards(result_page)
    sections = Section.objects.annotate(live_pages=Count("pages__live")).order_by("order", "name")
    practice = any(card.practice for card in cards)
    return render(
        request,
        template,
        context | {"screen": result_page, "cards": cards, "sections": sections, "practice": practice},
    )
