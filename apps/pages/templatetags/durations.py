"""A template filter for durations."""

from django import template

register = template.Library()


@register.filter
def running_time(seconds: float) -> str:
    """Format `seconds` as "45 s", "12 min" or "1 h 5 min"."""
    if seconds < 90:
        return f"{seconds:.0f} s"
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours} h {minutes} min" if hours else f"{minutes} min"
