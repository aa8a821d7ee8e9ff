"""The dictionary dashboard."""

from django.http import HttpRequest, HttpResponse

from apps.core.admin_views import admin_permission_required, render_admin_screen
from apps.dictionary.annotation_status import filter_senses_without_example
from apps.dictionary.models import Sense
from apps.pages.wanted_list import get_held_pages
from apps.studio.curation import coverage
from apps.studio.curation.work_queues import get_dictionary_queues


@admin_permission_required("dictionary.view_clip")
def show_dashboard(request: HttpRequest) -> HttpResponse:
    """Show the work queues, the coverage of requested pages, and the sentence statistics."""
    charts = {
        ("Domains", "Domain"): coverage.count_sentences_by_domain(),
        ("Sentence length in words", "Words"): coverage.build_word_count_histogram(),
        ("Sentence length in seconds", "Length"): coverage.build_duration_histogram(),
    }
    return render_admin_screen(
        request,
        "studio/curation/dashboard.html",
        "Dashboard",
        work_queues=get_dictionary_queues(),
        coverage=coverage.compute_word_coverage(),
        held=get_held_pages().count(),
        gaps=coverage.find_alphabet_gaps(),
        unsure=filter_senses_without_example(Sense.objects.select_related("gloss"))[: coverage.MAX_ROWS],
        charts=[
            {"title": title, "column": column, "rows": rows, "most": max((n for _, n in rows), default=0)}
            for (title, column), rows in charts.items()
        ],
    )
