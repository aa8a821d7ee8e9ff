"""The model admin of recordings."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from apps.dictionary.admin import previews
from apps.dictionary.admin.base import ClipParentAdmin, SignerFilter
from apps.dictionary.models import Recording, Signer
from apps.dictionary.recordings import require_not_withdrawn
from sanketvaani.engine.footage.scene import Scene

_MAX_THUMBNAILS = 24


@admin.register(Recording)
class RecordingAdmin(ClipParentAdmin):
    clip_lookup, deletion_alternative = "recording", "Retire its clips to keep them out of new video."
    list_display = ["name", "signer", "length", "backdrop", "links", "created_at"]
    list_filter = [("signer", SignerFilter)]
    search_fields = ["name", "signer__name"]
    autocomplete_fields = ["signer"]
    fields = ["name", "signer", "links", "thumbnails", "backdrop", "length", "created_at", "digest"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Recording]:
        return super().get_queryset(request).select_related("signer").defer("track", "script")

    def get_readonly_fields(self, request: HttpRequest, obj: Recording | None = None) -> Any:
        """Make a withdrawn `signer` read-only, because under another signer the footage would be shown
        again.
        """
        return self.fields[1 if obj and obj.signer.withdrawn_at else 2 :]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        if "signer" in form.changed_data:
            require_not_withdrawn(obj.signer)
            require_not_withdrawn(Signer.objects.get(pk=form.initial["signer"]))
        obj.save(update_fields=form.changed_data)

    def get_links(self, recording: Recording) -> list[previews.Link]:
        """Return the links in the recording's row and form. The studio's subclass adds its own."""
        return [previews.build_clips_link("recording", recording.pk)]

    @admin.display(ordering="seconds")
    def length(self, recording: Recording) -> str:
        minutes, seconds = divmod(round(recording.seconds), 60)
        return f"{minutes}:{seconds:02}"

    def backdrop(self, recording: Recording) -> str:
        return Scene.from_json(recording.scene).note or "Replaced with the site’s."

    @admin.display(description="Links")
    def links(self, recording: Recording) -> str:
        if recording.signer.withdrawn_at:
            return "The signer has withdrawn."
        return previews.render_links(*self.get_links(recording))

    @admin.display(description="First clips")
    def thumbnails(self, recording: Recording) -> str:
        return previews.render_gallery(
            previews.select_display_fields(recording.clips.order_by("start"))[:_MAX_THUMBNAILS]
        )
