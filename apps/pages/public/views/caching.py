"""The HTTP caching policy of public views."""

from collections.abc import Callable
from typing import Any

from django.views.decorators.cache import cache_control
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import conditional_page, require_safe


def require_revalidation(view: Callable[..., Any]) -> Callable[..., Any]:
    """Make `view` a gzipped, conditional GET view that browsers must revalidate, as approvals can end."""
    return require_safe(gzip_page(conditional_page(cache_control(private=True, no_cache=True)(view))))
