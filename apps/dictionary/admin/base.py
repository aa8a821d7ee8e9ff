"""Base classes and filters for the dictionary's model admins."""

from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Exists, OuterRef, Q
from django.forms.widgets import Script
from django.http import HttpRequest
from django.utils.decorators import method_decorator
from unfold.admin import ModelAdmin

from apps.accounts.submissions import submit_once
from apps.dictionary.admin.history import describe_edit
from apps.dictionary.models import Clip, Signer
from sanketvaani.errors import InputError

_MAX_LISTED_CLIPS = 20


class SignerFilter(admin.RelatedFieldListFilter):
    """Filters by signer. It lists unnamed signers only while they are selected."""

    def field_choices(self, field: Any, request: HttpRequest, model_admin: Any) -> list[Any]:
        selected_ids = [int(pk[:18]) for pk in self.lookup_val or [] if pk.isdecimal()]
        return [(signer.pk, str(signer)) for signer in Signer.objects.filter_selectable(selected_ids)]

    def has_output(self) -> bool:
        return bool(self.lookup_val) or super().has_output()  # a filter that is not shown is not applied


class DictionaryAdmin(ModelAdmin):
    list_per_page = 50
    show_facets = admin.ShowFacets.NEVER
    delete_confirmation_template = "admin/dictionary/delete.html"
    delete_selected_confirmation_template = "admin/dictionary/delete_selected.html"

    class Media:
        js = [Script("js/curating/thumbnails.js", type="module")]

    def construct_change_message(
        self, request: HttpRequest, form: Any, formsets: Any, add: bool = False
    ) -> Any:
        if add:
            return super().construct_change_message(request, form, formsets, add)
        return describe_edit(form, formsets or [])

    @method_decorator(submit_once)
    def changeform_view(self, request: Any, *args: Any, **kwargs: Any) -> Any:
        """Show or save the form. An InputError rolls back the save and shows the form again with that
        error.
        """
        try:
            return super().changeform_view(request, *args, **kwargs)
        except InputError as error:
            request.refusal = str(error)
            return super().changeform_view(request, *args, **kwargs)

    def get_form(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        """Return the form class, which fails validation if this request's save has been refused."""
        form = super().get_form(request, *args, **kwargs)
        if not (refusal := getattr(request, "refusal", "")):
            return form

        class RefusedForm(form):  # type: ignore[misc, valid-type]
            def clean(self) -> None:
                raise forms.ValidationError(refusal)

        return RefusedForm


class ClipParentAdmin(DictionaryAdmin):
    """The base admin of a model whose deletion also deletes clips."""

    clip_lookup: str  # the lookup from a clip to this model
    deletion_alternative: str  # shown when a deletion is refused

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Refuse to delete a clip that a video uses, so that a recall or a withdrawal still reaches it.

        A recalled clip can be deleted only with its recording.
        """
        used = Clip.objects.filter(Q(uses__isnull=False) | Q(typed_texts__isnull=False), pk=OuterRef("pk"))
        selection = {f"{self.clip_lookup}__in": [obj.pk for obj in objs]}
        clips = Clip.objects.filter(Exists(used), **selection)
        listed_clips = clips.select_related("sense__gloss", "sentence", "recording__signer").defer(
            "recording__track"
        )
        if refusals := [
            f"A video uses {clip}, so it cannot be deleted." for clip in listed_clips[:_MAX_LISTED_CLIPS]
        ]:
            return [], {}, set(), [*refusals, self.deletion_alternative]
        recalled = Clip.objects.filter(status=Clip.Status.WRONG, **selection)
        # Deleting the whole recording leaves no frame to bar.
        if self.clip_lookup != "recording" and (clip := recalled.first()):
            refusal = f"{clip} is a wrong sign. Deleting it would put its frames back in use."
            return [], {}, set(), [refusal]
        return super().get_deleted_objects(objs, request)
