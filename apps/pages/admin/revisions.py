"""Views that list, compare and restore a page's revisions."""

from typing import Any, cast

from django.contrib import messages
from django.contrib.auth.models import User
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from apps.core.forms import get_valid_fields, validate_form
from apps.core.permissions import require_permission
from apps.pages.actions.edit_page import restore_revision
from apps.pages.actions.save_draft import Content
from apps.pages.admin.editing import describe_merge
from apps.pages.admin.forms import RestoreForm, RevisionComparisonForm
from apps.pages.merging import EditConflict, describe_signed_parts
from apps.pages.models import Page, Revision
from sanketvaani.engine.documents.diff import diff_lines, format_body_lines
from sanketvaani.engine.documents.uncertainty import find_flags
from sanketvaani.errors import InputError


def show_revisions(request: HttpRequest, page: Page, context: dict[str, Any]) -> HttpResponse:
    """Compare `?revision` (default: the draft) with `?against` (default: its predecessor). POST restores
    it.
    """
    fields = get_valid_fields(RevisionComparisonForm(request.GET))
    selected = _get_revision(page, fields["revision"]) or page.draft
    assert selected
    if request.method == "POST":
        return _handle_restore(request, selected, context)
    earlier = _get_revision(page, fields["against"]) or page.revisions.filter(pk__lt=selected.pk).first()
    page_revisions = page.revisions.select_related("author").only("page", "created_at", "author__username")
    context |= {
        "revisions": Paginator(page_revisions, 20).get_page(request.GET.get("p")),
        "chosen": selected,
        "earlier": earlier,
        "compared_saves": page_revisions.filter(pk__gt=earlier.pk, pk__lte=selected.pk).reverse()
        if earlier
        else [],
        "flags": find_flags(selected.body),
        "changes": diff_lines(_describe_revision(earlier) if earlier else [], _describe_revision(selected)),
    }
    return render(request, "admin/pages/revisions.html", context)


def _handle_restore(request: HttpRequest, revision: Revision, context: dict[str, Any]) -> HttpResponse:
    """Restore `revision` and redirect with a message, or render its conflicts with status 409."""
    require_permission(request.user, "pages.change_page")
    try:
        form = RestoreForm(request.POST)
        result = restore_revision(
            cast(User, request.user), revision, validate_form(form)["base"], form.get_resolution()
        )
    except EditConflict as error:
        context |= {"error": error, "chosen": revision}
        return render(request, "admin/pages/restore_conflict.html", context, status=409)
    except InputError as error:
        messages.error(request, f"Nothing was restored. {error}")
        return redirect("admin:pages_page_history", revision.page_id)
    if (
        Content.from_revision(result.draft) == Content.from_revision(revision)
        and not result.overwritten_authors
    ):
        messages.success(request, f"The draft is now the same as revision {revision.pk}.")
    elif result.is_new_revision:
        messages.success(request, f"Revision {revision.pk} is restored. {describe_merge(result)}")
    else:
        names = ", ".join(map(str, result.merged_authors))
        messages.warning(
            request,
            f"Nothing was restored. The draft differs from revision {revision.pk} only by what {names} "
            "saved while you had this screen open. Restore it again to undo that too.",
        )
        return redirect(f"{request.path}?revision={revision.pk}&against={result.draft.pk}")
    return redirect("admin:pages_page_change", revision.page_id)


def _get_revision(page: Page, pk: int | None) -> Revision | None:
    """Return the page's revision `pk`, or None if `pk` is None. Raise Http404 if the page lacks it."""
    return None if pk is None else get_object_or_404(page.revisions, pk=pk)


def _describe_revision(revision: Revision) -> list[str]:
    """Return the revision's content as lines of text to compare."""
    return [
        f"Title: {revision.title}",
        *([f"Summary: {revision.summary}"] if revision.summary else []),
        *([f"Cover: picture {revision.cover_id}"] if revision.cover_id else []),
        *format_body_lines(revision.body),
        f"Signed: {describe_signed_parts(Content.from_revision(revision))}",
        *(f"“{own}” is signed as: {plainer}" for own, plainer in revision.wordings.items()),
    ]
