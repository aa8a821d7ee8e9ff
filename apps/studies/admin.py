"""Admin screens for creating, opening and evaluating rating studies."""

from typing import Any

from django.contrib import admin, messages
from django.db.models import Count, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path
from django.utils.decorators import method_decorator
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from unfold.admin import ModelAdmin

from apps.accounts.submissions import submit_once
from apps.core.admin_views import admin_permission_required, render_admin_screen
from apps.core.permissions import require_permission
from apps.core.storage import get_media_store
from apps.studies import actions, results
from apps.studies.forms import OpeningForm, StepForm, StudyForm
from apps.studies.models import Item, Rating, Study, Video
from sanketvaani.errors import InputError
from sanketvaani.runtime.file_responses import send_file

_TABLES = {"summary": results.build_summary_csv, "ratings": results.build_ratings_csv}


@admin.register(Study)
class StudyAdmin(ModelAdmin):
    list_display = ["title", "kind", "state", "raters", "created_at"]
    search_fields = ["title"]
    actions = None

    def get_queryset(self, request: HttpRequest) -> QuerySet[Study]:
        return super().get_queryset(request).annotate(answered=Count("raters__ratings__rater", distinct=True))

    def raters(self, study: Any) -> int:
        return study.answered

    def get_urls(self) -> list[URLPattern]:
        guard = admin_permission_required("studies.view_study")
        custom_urls = [
            path("<int:pk>/results/", guard(self.show_results), name="studies_study_results"),
            path("<int:pk>/<slug:table>.csv", guard(self.download_table), name="studies_study_table"),
            path("videos/<int:pk>.mp4", guard(self.serve_video), name="studies_study_video"),
        ]
        return [*custom_urls, *super().get_urls()]

    @method_decorator(submit_once)
    def add_view(self, request: Any, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        require_permission(request.user, "studies.add_study")
        form = StudyForm(request.POST if request.method == "POST" else None)
        if form.is_valid():
            try:
                study = actions.create_study(request.user, **form.cleaned_data)
                return redirect("admin:studies_study_change", study.pk)
            except InputError as error:
                messages.error(request, str(error))
        return render_admin_screen(
            request, "studies/admin/new.html", "New rating study", opts=self.opts, form=form
        )

    @method_decorator(submit_once)
    def change_view(
        self, request: Any, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        require_permission(request.user, "studies.view_study")
        if not (study := self.get_object(request, object_id)):
            raise Http404
        items = Item.objects.filter(study=study)
        checked_ids = [str(item.pk) for item in items if item.approved]
        if request.method == "POST":
            try:
                self._handle_step(request, study)
                return redirect(request.path)
            except InputError as error:
                messages.error(request, str(error))
                checked_ids = request.POST.getlist("watched")
        permitted = items.filter_permitted()
        context = {
            "items": items.prefetch_related("videos"),
            "valid": items.filter_valid(),
            "permitted": permitted,
            "public": items.filter_public(),
            "checked_ids": checked_ids,
            "needs_reason": any(item.problems for item in permitted),
            "link": request.build_absolute_uri(study.link),
        }
        return render_admin_screen(
            request, "studies/admin/study.html", str(study), opts=self.opts, original=study, **context
        )

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Show counts on the confirmation page, instead of a list of every rating."""
        ratings = Rating.objects.filter(rater__study__in=objs).count()
        return list(map(str, objs)), {"rating studies": len(objs), "ratings": ratings}, set(), []

    def delete_model(self, request: Any, obj: Study) -> None:
        actions.delete_study(request.user, obj)

    def serve_video(self, request: HttpRequest, pk: int) -> HttpResponseBase:
        """Serve the study video `pk` to staff, if its item is still valid."""
        video = get_object_or_404(Video, pk=pk, item__in=Item.objects.filter_valid())
        return send_file(request, get_media_store().get_local_path(video.path), "video/mp4")

    def show_results(self, request: HttpRequest, pk: int) -> HttpResponse:
        study = get_object_or_404(Study, pk=pk)
        summaries = results.summarize_study(study)
        charts = results.build_charts(summaries) if summaries else []
        context = {"study": study, "summaries": summaries, "charts": charts}
        return render_admin_screen(request, "studies/admin/results.html", f"Results: {study}", **context)

    def download_table(self, request: HttpRequest, pk: int, table: str) -> HttpResponse:
        """Serve the study's "summary" or "ratings" table as CSV."""
        study = get_object_or_404(Study, pk=pk)
        if table not in _TABLES:
            raise Http404
        name = content_disposition_header(True, f"{slugify(study.title) or 'study'}-{table}.csv") or ""
        return HttpResponse(
            _TABLES[table](study), "text/csv; charset=utf-8", headers={"Content-Disposition": name}
        )

    def _handle_step(self, request: Any, study: Study) -> None:
        """Run the submitted step: open or close the study, or stop or resume its rendering."""
        step_form = StepForm(request.POST)
        match step_form.cleaned_data["step"] if step_form.is_valid() else None:
            case "open" if (form := OpeningForm(study, request.POST)).is_valid():
                actions.open_study(request.user, study, **form.cleaned_data)
            case "close":
                actions.close_study(request.user, study)
            case "stop":
                actions.stop_rendering(request.user, study)
            case "resume":
                actions.resume_rendering(request.user, study)
            case _:
                raise InputError("The form has an invalid step, sentence or reason. Nothing was changed.")
