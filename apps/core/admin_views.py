"""Wraps custom admin views in the admin's sign-in, a permission check and the admin's layout."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from apps.core.permissions import require_permission


def admin_permission_required(permission: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Decorate a view so that only staff who have `permission` may use it. Other staff get 403."""

    def decorate_view(view: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(view)
        def guarded_view(request: HttpRequest, **arguments: Any) -> Any:
            require_permission(request.user, permission)
            return view(request, **arguments)

        return admin.site.admin_view(guarded_view)

    return decorate_view


def render_admin_screen(request: HttpRequest, template_name: str, title: str, **context: Any) -> HttpResponse:
    """Render the template `template_name` with `context`, under `title` and the admin's menu."""
    return render(request, template_name, admin.site.each_context(request) | {"title": title} | context)
