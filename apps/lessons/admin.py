"""Admin screens for uploading, exporting and downloading lessons."""

from typing import Any

from django.contrib import admin, messages
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.utils.decorators import method_decorator
from django.utils.http import content_disposition_header
from unfold.admin import ModelAdmin

from apps.accounts.submissions import submit_once
from apps.core.permissions import require_permission
from apps.core.storage import get_media_store
from apps.lessons import exporting, uploading
from apps.lessons.forms import ExportForm, SubtitlesForm, UploadForm
from apps.lessons.models import Lesson
from apps.pages.review_status import Stage, count_stages
from sanketvaani.errors import InputError
from sanketvaani.runtime.file_responses import send_file


@admin.register(Lesson)
class LessonAdmin(ModelAdmin):
    list_display = ["title", "length", "created_at"]
    list_select_related = ["page__draft"]
    search_fields = ["page__draft__title"]

    def title(self, lesson: Lesson) -> str:
        return str(lesson)

    def length(self, lesson: Lesson) -> str:
        return _format_duration(lesson.seconds)

    def get_urls(self) -> list[URLPattern]:
        views = {"video": self.serve_video, "subtitles": self.serve_subtitles}
        custom_urls = [
            path(f"<int:pk>/{name}/", self.admin_site.admin_view(view), name=f"lessons_lesson_{name}")
            for name, view in views.items()
        ]
        return [*custom_urls, *super().get_urls()]

    @method_decorator(submit_once)
    def add_view(self, request: Any, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        require_permission(request.user, "lessons.add_lesson")
        form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
        if form.is_valid():
            try:
                lesson = uploading.upload_lesson(request.user, **form.cleaned_data)
                return redirect("admin:lessons_lesson_change", lesson.pk)
            except InputError as error:
                messages.error(request, str(error))
        return self._render_screen(request, "upload", title="Upload a lesson", form=form)

    @method_decorator(submit_once)
    def change_view(
        self, request: Any, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        require_permission(request.user, "lessons.view_lesson")
        if not (lesson := self.get_object(request, object_id)):
            raise Http404
        if request.method == "POST":
            try:
                self._handle_action(request, lesson)
            except InputError as error:
                messages.error(request, str(error))
            return redirect(request.path)
        stages = count_stages(lesson.page.draft)
        context = {
            "lesson": lesson,
            "original": lesson,
            "length": _format_duration(lesson.seconds),
            "unsigned_text": uploading.find_unsigned_text(lesson),
            "unsigned": stages[Stage.UNSIGNED],
            "in_review": stages[Stage.IN_REVIEW],
            "approved": stages[Stage.APPROVED],
            "form": ExportForm(initial={"corner": lesson.corner, "size": lesson.size}),
            "subtitles_form": SubtitlesForm(),
        }
        try:
            export = exporting.plan_export(lesson)
            context |= {
                "signed_length": _format_duration(export.seconds),
                "ready": get_media_store().has_file(export.path),
            }
        except InputError as error:
            context["refusal"] = str(error)
        return self._render_screen(request, "lesson", title=str(lesson), **context)

    def serve_video(self, request: Any, pk: int) -> HttpResponseBase:
        return self._serve_export(request, pk, "mp4")

    def serve_subtitles(self, request: Any, pk: int) -> HttpResponseBase:
        return self._serve_export(request, pk, "vtt")

    def _handle_action(self, request: Any, lesson: Lesson) -> None:
        """Run the submitted action: cancel the export, request one, or replace the subtitles."""
        if "cancel" in request.POST:
            exporting.cancel_export(request.user, lesson)
        elif (choices := ExportForm(request.POST)).is_valid():
            exporting.request_export(request.user, lesson, **choices.cleaned_data)
        elif (upload := SubtitlesForm(request.POST, request.FILES)).is_valid():
            uploading.replace_subtitles(request.user, lesson, upload.cleaned_data["subtitles"])
            messages.success(request, "The subtitles were replaced. Only changed sentences need review.")
        else:
            raise InputError("Choose a corner and a size, or a file of subtitles that is not empty.")

    def _serve_export(self, request: Any, pk: int, suffix: str) -> HttpResponseBase:
        """Serve the export's "mp4" or "vtt" file, or 409 if the lesson has no up-to-date export."""
        require_permission(request.user, "lessons.view_lesson")
        lesson = get_object_or_404(Lesson, pk=pk)
        try:
            export = exporting.get_finished_export(lesson)
        except InputError as error:
            return HttpResponse(str(error), status=409, content_type="text/plain; charset=utf-8")
        response = (
            send_file(request, get_media_store().get_local_path(export.path), "video/mp4")
            if suffix == "mp4"
            else HttpResponse(export.subtitles, content_type="text/vtt; charset=utf-8")
        )
        name = f"{lesson.page.slug}-isl.{suffix}"
        response["Content-Disposition"] = content_disposition_header(False, name) or ""
        return response

    def _render_screen(self, request: HttpRequest, name: str, **context: Any) -> HttpResponse:
        """Render the template `admin/lessons/<name>.html` with the admin site's context."""
        context = {**self.admin_site.each_context(request), "opts": self.opts, **context}
        return TemplateResponse(request, f"admin/lessons/{name}.html", context)


def _format_duration(seconds: float) -> str:
    """Format `seconds` as "2 min 5 s"."""
    return "{} min {} s".format(*divmod(round(seconds), 60))
