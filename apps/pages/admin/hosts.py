"""Admin for the hosts from which pages may be imported."""

from django.contrib import admin
from unfold.admin import ModelAdmin

from apps.pages.admin.forms import AllowedHostForm
from apps.pages.models import AllowedHost


@admin.register(AllowedHost)
class AllowedHostAdmin(ModelAdmin):
    form = AllowedHostForm
    search_fields = ["name"]
    ordering = ["name"]
