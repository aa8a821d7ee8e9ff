"""Views for the page editor and the JSON requests of its script."""

from collections.abc import Callable
from dataclasses import asdict
from functools import wraps
from typing import Any, cast

from django.contrib import messages
from django.contrib.auth.models import User
from django.core.files.uploadedfile import UploadedFile
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, JsonResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.views.decorators.http import require_POST

from apps.core.forms import validate_form
from apps.core.permissions import require_permission
from apps.core.storage import get_media_store
from apps.pages.actions import add_picture, read_source
from apps.pages.actions.edit_page import Edit, EditResult, add_page, edit_page
from apps.pages.actions.save_draft import Content
from apps.pages.admin.forms import (
    ContentForm,
    ResolutionForm,
    SaveOptionsForm,
    SettingsForm,
    SourceForm,
    UploadForm,
)
from apps.pages.merging import EditConflict
from apps.pages.models import Page, Picture
from sanketvaani.engine.documents import reading
from sanketvaani.engine.documents.body import clean_body
from sanketvaani.engine.documents.markup import render_markup
from sanketvaani.engine.documents.passages import find_parts, find_passages
from sanketvaani.engine.documents.uncertainty import find_flags
from sanketvaani.errors import InputError


def show_editor(request: HttpRequest, page: Page | None, context: dict[str, Any]) -> HttpResponse:
    """Render the editor for the page's draft, or for a new page if `page` is None."""
    content = Content.from_revision(page.draft) if page and page.draft else Content("")
    context |= {
        "form": SettingsForm(page),
        "draft": asdict(content),
        "suffixes": ",".join(reading.SUFFIXES),
        "pictures": reverse("admin:pages_page_upload"),
    }
    return render(request, "admin/pages/editor.html", context)


def show_read_only_draft(request: HttpRequest, page: Page, context: dict[str, Any]) -> HttpResponse:
    """Render the draft and its flags for a user who may not edit it."""
    assert page.draft
    context["markup"] = render_markup(
        page.draft.title,
        page.draft.summary,
        page.draft.body,
        lambda number: {},
        lambda pk: {"src": reverse("admin:pages_page_picture", args=[pk])},
        show_flags=True,
    )
    context["flag_count"] = len(find_flags(page.draft.body))
    return render(request, "admin/pages/read_only.html", context)


def _as_json_view(view: Callable[..., dict[str, Any]]) -> Callable[..., HttpResponse]:
    """Wrap `view(request, user, ...)` as a POST view that returns its result as JSON.

    An EditConflict becomes status 409 and an InputError 400, so that the editor keeps its unsaved text.
    """

    @require_POST
    @wraps(view)
    def handle_request(request: HttpRequest, *arguments: Any) -> HttpResponse:
        try:
            return JsonResponse(view(request, cast(User, request.user), *arguments))
        except EditConflict as error:
            html = render_to_string("admin/pages/conflicts.html", {"error": error})
            return JsonResponse({"error": str(error), "conflicts": html}, status=409)
        except InputError as error:
            return JsonResponse({"error": str(error)}, status=400)

    return handle_request


@_as_json_view
def save_page(request: HttpRequest, user: User, page: Page | None) -> dict[str, Any]:
    """Save the submitted draft and settings, creating a page if `page` is None. Return the `next` URL."""
    form = SettingsForm(page, request.POST)
    settings, content = validate_form(form), ContentForm(request.POST).get_content()
    options_form = SaveOptionsForm(request.POST)
    options = options_form.get_options()
    if page:
        resolution = ResolutionForm(request.POST).get_resolution()
        edit = Edit(content, settings["base"], form.get_setting_edits(), resolution, options)
        result = edit_page(user, page, edit)
        messages.success(request, f"The draft is saved. {describe_merge(result)}".strip())
        if options.keep_scheduled:
            messages.info(request, _describe_schedule(page))
    else:
        page = add_page(user, content, settings, options, settings["creation_key"])
        messages.success(request, "The draft is saved.")
    return {"next": reverse(options_form.get_next_url_name(), args=[page.pk])}


def describe_merge(result: EditResult) -> str:
    """Say whose changes a save was merged with and whose it overwrote, or return "" if nobody's."""
    sentences = []
    if result.merged_authors:
        names = ", ".join(map(str, result.merged_authors))
        sentences.append(f"It was merged with what {names} saved meanwhile, so read it through.")
    if result.overwritten_authors:
        names = ", ".join(map(str, result.overwritten_authors))
        sentences.append(f"A notice tells {names} what you saved over.")
    return " ".join(sentences)


def _describe_schedule(page: Page) -> str:
    """Return a sentence on whether the page is scheduled, published or neither."""
    if page.waiting_id:
        return "It is still scheduled to be published once approved."
    if page.live_id == page.draft_id:
        return "It is now published."
    return "It is no longer scheduled to be published."


@_as_json_view
def get_outline(request: HttpRequest, user: User) -> dict[str, Any]:
    """Return the parts and passages of the submitted, unsaved content."""
    require_permission(user, "pages.view_page")
    content = ContentForm(request.POST).get_content()
    text = content.title, content.summary, clean_body(content.body)
    return {"parts": find_parts(*text), "passages": [asdict(passage) for passage in find_passages(*text)]}


@_as_json_view
def read_document(request: HttpRequest, user: User) -> dict[str, Any]:
    """Parse the submitted file or URL, and return the document without saving a page."""
    fields = validate_form(SourceForm(request.POST, request.FILES))
    if file := fields["file"]:
        data = _read_upload(file, reading.MAX_BYTES)
        return asdict(read_source.read_file(user, data, file.name, pages=fields["pages"]))
    return asdict(read_source.read_url(user, fields["url"], pages=fields["pages"]))


@_as_json_view
def upload_picture(request: HttpRequest, user: User) -> dict[str, Any]:
    """Store the submitted picture, and return its id."""
    file = validate_form(UploadForm(request.POST, request.FILES))["file"]
    return {
        "picture": add_picture.add_picture(
            user, _read_upload(file, add_picture.MAX_BYTES) if file else b""
        ).pk
    }


def serve_picture(request: HttpRequest, pk: int) -> HttpResponseBase:
    """Serve picture `pk` to staff, whether or not it is published."""
    require_permission(request.user, "pages.view_page")
    if not get_media_store().fetch_file(path := get_object_or_404(Picture, pk=pk).path):
        raise Http404
    cache = {"Cache-Control": "private, max-age=3600"}
    return FileResponse(path.open("rb"), content_type="image/webp", headers=cache)


def _read_upload(file: UploadedFile, limit: int) -> bytes:
    """Read at most `limit` + 1 bytes, which is enough for the caller to detect an oversized file."""
    return file.read(limit + 1)
