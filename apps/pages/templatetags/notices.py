"""A template tag that loads the user's notices."""

from typing import Any

from django import template
from django.db.models import F, Q

from apps.pages.models import Notice

register = template.Library()


@register.simple_tag
def get_notices(user: Any) -> list[Notice]:
    """Return the notices for `user`, except on a cancelled publication that is since live or scheduled."""
    if not getattr(user, "is_staff", False):
        return []
    is_superseded = Q(kind=Notice.Kind.PUBLICATION_CANCELLED) & (
        Q(page__waiting__isnull=False) | Q(page__live__isnull=False, page__live__gte=F("revision"))
    )
    return list(Notice.objects.filter(recipient=user).exclude(is_superseded).select_related("page"))
