"""The model admin of signers."""

from typing import Any

from django.contrib import admin
from django.db.models import Func, OuterRef, Prefetch, QuerySet, Subquery
from django.forms import ModelForm, ValidationError
from django.http import HttpRequest
from unfold.decorators import display

from apps.dictionary.admin import previews
from apps.dictionary.admin.base import DictionaryAdmin
from apps.dictionary.models import Clip, Signer

_TERMS_FIELDS = ("terms", "given_on", "credit")


class SignerForm(ModelForm):
    def clean_rest_clip(self) -> Clip | None:
        clip = self.cleaned_data["rest_clip"]
        if clip and clip.recording.signer_id != self.instance.pk:
            raise ValidationError("Choose one of this signer's own clips.")
        return clip


class PermissionFilter(admin.ChoicesFieldListFilter):
    """Filters by permission. It excludes withdrawn signers, for whom none can be recorded."""

    def queryset(self, request: HttpRequest, queryset: Any) -> Any:
        return super().queryset(request, queryset.filter(withdrawn_at=None) if self.lookup_val else queryset)


@admin.register(Signer)
class SignerAdmin(DictionaryAdmin):
    form = SignerForm
    list_display = ["picture", "__str__", "allowed", "credit", "clip_count", "withdrawn_at"]
    list_display_links = ["picture", "__str__"]
    list_filter = [("permission", PermissionFilter), ("withdrawn_at", admin.EmptyFieldListFilter)]
    search_fields = ["name"]
    autocomplete_fields = ["rest_clip"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Signer]:
        clip_count = Clip.objects.filter(recording__signer=OuterRef("pk")).values(
            count=Func("pk", function="COUNT")
        )
        rest_clips = Prefetch("rest_clip", previews.select_display_fields(Clip.objects.all()))
        return super().get_queryset(request).prefetch_related(rest_clips).annotate(clips=Subquery(clip_count))

    def get_fieldsets(self, request: HttpRequest, obj: Signer | None = None) -> Any:
        withdrawn = bool(obj and obj.withdrawn_at)
        return [
            (None, {"fields": ["name", "rest_clip"] if obj else ["name"]}),
            (
                "Consent or licence",
                {"fields": ["withdrawn_at" if withdrawn else "permission", *_TERMS_FIELDS]},
            ),
        ]

    def get_readonly_fields(self, request: HttpRequest, obj: Signer | None = None) -> list[str]:
        return ["withdrawn_at", *_TERMS_FIELDS] if obj and obj.withdrawn_at else []

    def has_delete_permission(self, request: HttpRequest, obj: Signer | None = None) -> bool:
        """Forbid deleting a withdrawn signer, whose row blocks new footage under their name."""
        return super().has_delete_permission(request, obj) and not (obj and obj.withdrawn_at)

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        """Save only the changed fields, so that a concurrent withdrawal is not overwritten."""
        obj.save(update_fields=form.changed_data if change else None)

    @admin.display(description="")
    def picture(self, signer: Signer) -> str:
        return previews.render_thumbnail(signer.rest_clip) if signer.rest_clip else "-"

    @display(description="Permission", ordering="permission", label={"None on record": "danger"})
    def allowed(self, signer: Signer) -> str:
        return "Withdrawn" if signer.withdrawn_at else signer.get_permission_display()

    @admin.display(description="Clips", ordering="clips")
    def clip_count(self, signer: Signer) -> int:
        return signer.clips  # type: ignore[attr-defined]
