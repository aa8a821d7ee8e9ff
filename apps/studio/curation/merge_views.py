"""The screens that preview and then apply a rename or a merge."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect

from apps.accounts.submissions import submit_once
from apps.core.admin_views import admin_permission_required, render_admin_screen
from apps.core.forms import validate_form
from apps.dictionary.models import Gloss, Sense
from apps.studio.curation import merging
from apps.studio.curation.forms import MergeForm, RenameForm, SelectionForm
from sanketvaani.errors import InputError
from sanketvaani.storage.store import compute_fingerprint

MAX_MERGED = 20


@admin_permission_required("dictionary.change_gloss")
@submit_once
def rename_gloss(request: Any, pk: int) -> HttpResponse:
    """Preview or apply a rename of gloss `pk`."""
    gloss = get_object_or_404(Gloss, pk=pk)
    form = RenameForm(request.POST or None, initial={"name": gloss.name})

    def apply_change() -> merging.ChangeReport:
        return merging.rename_gloss(request.user, gloss, form.cleaned_data["name"], form.cleaned_data["keep"])

    return _preview_or_apply(request, f"Rename {gloss}", "Rename", form, apply_change, "gloss")


@admin_permission_required("dictionary.delete_gloss")
@submit_once
def merge_glosses(request: Any) -> HttpResponse:
    """Preview or apply a merge of the glosses in the `id` query parameters."""
    return _handle_merge(request, Gloss.objects.all(), merging.merge_glosses, "gloss")


@admin_permission_required("dictionary.delete_sense")
@submit_once
def merge_senses(request: Any) -> HttpResponse:
    """Preview or apply a merge of the senses in the `id` query parameters."""
    return _handle_merge(request, Sense.objects.select_related("gloss"), merging.merge_senses, "sense")


def _handle_merge(
    request: Any, rows: QuerySet, merge: Callable[..., merging.ChangeReport], model_name: str
) -> HttpResponse:
    """Preview or apply `merge` for the selected `rows`. Redirect unless 2 to `MAX_MERGED` are selected."""
    ids = validate_form(SelectionForm(request.GET))["id"]
    selected, plural = rows.filter(pk__in=ids), rows.model._meta.verbose_name_plural
    if not 2 <= len(selected) <= MAX_MERGED:
        messages.error(request, f"Select 2 to {MAX_MERGED} {plural} to merge.")
        return redirect(f"admin:dictionary_{model_name}_changelist")
    form = MergeForm(selected, request.POST or None)

    def apply_change() -> merging.ChangeReport:
        return merge(request.user, form.cleaned_data["target"], list(selected), form.cleaned_data["keep"])

    return _preview_or_apply(request, f"Merge {plural}", "Merge", form, apply_change, model_name)


def _preview_or_apply(
    request: Any,
    title: str,
    verb: str,
    form: forms.Form,
    change: Callable[[], merging.ChangeReport],
    model_name: str,
) -> HttpResponse:
    """Show a dry run of `change`. Apply it only if the posted hash matches that dry run's outcome."""
    outcome, outcome_hash = None, ""
    if form.is_valid():
        try:
            outcome = merging.dry_run(change)
            outcome_hash = compute_fingerprint(asdict(outcome))
            if request.POST.get("seen") == outcome_hash:
                messages.success(request, " ".join(change().steps))
                return redirect(f"admin:dictionary_{model_name}_changelist")
        except InputError as error:
            form.add_error(None, str(error))
    return render_admin_screen(
        request, "studio/curation/merge.html", title, form=form, verb=verb, outcome=outcome, seen=outcome_hash
    )
