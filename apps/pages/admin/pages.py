"""Admin for pages: the change list, and routing to each page's screens."""

from collections import Counter, defaultdict
from typing import Any

from django.contrib import admin
from django.db.models import F, Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html, format_html_join
from unfold.admin import ModelAdmin
from unfold.decorators import display
from unfold.views import ChangeList

from apps.core.permissions import require_permission
from apps.pages.admin import editing, importing
from apps.pages.admin.notices import dismiss_notice
from apps.pages.admin.revisions import show_revisions
from apps.pages.models import Line, Page, PageImport
from apps.pages.review_status import Stage, annotate_stage

_LIVE, _CHANGED, _DRAFT = "Live", "Live, with a newer draft", "Draft"
_STATES = {
    "live": (_LIVE, Q(live=F("draft"))),
    "changed": (_CHANGED, Q(live__isnull=False) & ~Q(live=F("draft"))),
    "draft": (_DRAFT, Q(live=None)),
}


class StateFilter(admin.SimpleListFilter):
    """Filter pages by whether they are live, and whether they have a newer draft."""

    title = parameter_name = "state"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(name, label) for name, (label, _) in _STATES.items()]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Page]) -> QuerySet[Page]:
        state = _STATES.get(self.value() or "")
        return queryset.filter(state[1]) if state else queryset


class PageChangeList(ChangeList):
    def get_results(self, request: HttpRequest) -> None:
        """Load the listed pages, and set `stages` (counted in one query) and `screens` on each."""
        super().get_results(request)
        stages: defaultdict[int, dict[str, str]] = defaultdict(dict)
        lines = annotate_stage(Line.objects.filter(page__in=[page.pk for page in self.result_list]))
        for pk, key, stage in lines.values_list("page", "key", "stage"):
            stages[pk][key] = stage
        for page in self.result_list:
            page.stages = Counter(stages[page.pk].get(key) for key in page.draft.keys)
            page.screens = [
                link for link in _get_screen_links(request, page) if link[0] not in ("Text", "Revisions")
            ]


@admin.register(Page)
class PageAdmin(ModelAdmin):
    view_on_site = False
    list_display = ["title", "section", "state", "progress", "saved", "links"]
    list_filter = [StateFilter, "section"]
    list_per_page = 50
    list_before_template: Any = "admin/pages/list_tools.html"
    search_fields = ["draft__title", "slug"]
    ordering = ["-draft"]

    class Media:
        css = {"all": ["css/editor.css"]}

    def get_queryset(self, request: HttpRequest) -> QuerySet[Page]:
        pages = super().get_queryset(request).select_related("section", "draft")
        return pages.defer("draft__body", "draft__text", "draft__search", "draft__estimate")

    def get_changelist(self, request: HttpRequest, **options: Any) -> type[ChangeList]:
        return PageChangeList

    def get_urls(self) -> list[URLPattern]:
        admin_view = self.admin_site.admin_view
        return [
            path("outline/", admin_view(editing.get_outline), name="pages_page_outline"),
            path("read/", admin_view(editing.read_document), name="pages_page_read"),
            path("import/", admin_view(self.import_view), name="pages_page_import"),
            path("notices/dismiss/", admin_view(dismiss_notice), name="pages_page_dismiss_notice"),
            path("pictures/", admin_view(editing.upload_picture), name="pages_page_upload"),
            path(
                "pictures/<int:pk>.webp",
                admin_view(editing.serve_picture, cacheable=True),
                name="pages_page_picture",
            ),
            *super().get_urls(),
        ]

    def has_delete_permission(self, request: HttpRequest, obj: Page | None = None) -> bool:
        """Refuse to delete a live page: it must be unpublished first, so that webhooks are sent."""
        return super().has_delete_permission(request, obj) and not (obj and obj.live_id)

    def add_view(self, request: HttpRequest, *unused: Any, **options: Any) -> HttpResponse:
        require_permission(request.user, "pages.add_page")
        if request.method == "POST":
            return editing.save_page(request, None)
        return editing.show_editor(request, None, self._build_context(request, None, "New page"))

    def import_view(self, request: HttpRequest) -> HttpResponse:
        """Show the import screen, or on POST import one file."""
        require_permission(request.user, "pages.add_page")
        if request.method == "POST":
            return importing.import_uploaded_file(request)
        return importing.show_import_screen(request, self._build_context(request, None, "Import files"))

    def change_view(self, request: HttpRequest, object_id: str, *unused: Any, **options: Any) -> HttpResponse:
        page = self._get_page(request, object_id)
        if request.method == "POST":
            require_permission(request.user, "pages.change_page")
            return editing.save_page(request, page)
        view = (
            editing.show_editor if self.has_change_permission(request, page) else editing.show_read_only_draft
        )
        context = self._build_context(request, page, str(page))
        if record := PageImport.objects.filter(page=page).first():
            context |= {
                "import_notes": record.notes,
                "import_notes_open": record.revision_id == page.draft_id,
            }
        return view(request, page, context)

    def history_view(
        self, request: HttpRequest, object_id: str, *unused: Any, **options: Any
    ) -> HttpResponse:
        page = self._get_page(request, object_id)
        return show_revisions(request, page, self._build_context(request, page, f"Revisions of {page}"))

    def _get_page(self, request: HttpRequest, object_id: str) -> Page:
        """Return the page `object_id`, or raise PermissionDenied or Http404."""
        require_permission(request.user, "pages.view_page")
        if not (page := self.get_object(request, object_id)):
            raise Http404
        return page

    def _build_context(self, request: HttpRequest, page: Page | None, title: str) -> dict[str, Any]:
        context = self.admin_site.each_context(request) | {"opts": self.opts, "title": title}
        if page:
            context |= {
                "original": page,
                "state": _get_state_label(page),
                "screens": _get_screen_links(request, page),
            }
        return context

    @admin.display(ordering="draft__title")
    def title(self, page: Page) -> str:
        return format_html('<span class="page-links">{}</span>', page)

    @display(label={_LIVE: "success", _CHANGED: "warning", _DRAFT: "info"})
    def state(self, page: Page) -> str:
        return _get_state_label(page)

    @admin.display(description="Signing")
    def progress(self, page: Any) -> str:
        approved, in_review, total = (
            page.stages[Stage.APPROVED],
            page.stages[Stage.IN_REVIEW],
            page.stages.total(),
        )
        if not approved + in_review:
            return "Not signed"
        return format_html(
            '<span class="page-progress"><progress max="{}" value="{}"></progress>{}</span>',
            total,
            approved,
            f"{approved} of {total} approved" + (f", {in_review} in review" if in_review else ""),
        )

    @admin.display(ordering="draft__created_at")
    def saved(self, page: Any) -> Any:
        return page.draft.created_at

    @admin.display(description="Go to")
    def links(self, page: Any) -> str:
        links = format_html_join("", '<a href="{1}">{0}</a>', page.screens)
        return format_html('<span class="page-links">{}</span>', links)


def _get_state_label(page: Page) -> str:
    if not page.live_id:
        return _DRAFT
    return _LIVE if page.live_id == page.draft_id else _CHANGED


def _get_screen_links(request: HttpRequest, page: Page) -> list[tuple[str, str]]:
    """Return the label and URL of each of the page's screens that the user may open."""
    screens = [
        ("Text", "view_page", "admin:pages_page_change", page.pk),
        ("Signing", "view_page", "pages:signing", page.pk),
        ("Review", "review_page", "pages:review", page.pk),
        ("Preview", "view_page", "public:preview", page.draft_id),
        ("Revisions", "view_page", "admin:pages_page_history", page.pk),
    ]
    return [
        (label, reverse(name, args=[pk]))
        for label, permission, name, pk in screens
        if request.user.has_perm(f"pages.{permission}")
    ]
