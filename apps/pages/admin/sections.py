"""Admin for sections."""

from django.contrib import admin
from unfold.admin import ModelAdmin

from apps.pages.models import Section


@admin.register(Section)
class SectionAdmin(ModelAdmin):
    list_display = ["name", "slug", "symbol", "order"]
    prepopulated_fields = {"slug": ["name"]}
