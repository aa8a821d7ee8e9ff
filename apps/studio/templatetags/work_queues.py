"""The template tag that lists work queues on the admin's home page."""

from typing import Any

from django import template
from django.contrib.auth.models import User

register = template.Library()


@register.simple_tag
def get_work_queues(user: User) -> Any:
    """Return the work queues that `user` may see, by group title."""
    # Unfold loads every tag library while it is itself being imported, and this module needs the admin.
    from apps.studio.curation import work_queues

    return work_queues.get_queues_for_user(user)
