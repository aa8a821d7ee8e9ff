"""Links from this app's screens to views of higher apps, which register them in `AppConfig.ready`."""

from enum import StrEnum

from django.core.exceptions import ImproperlyConfigured
from django.urls import reverse


class ScreenLink(StrEnum):
    PROMPT_SHEET = "prompt-sheet"
    WEBCAM = "webcam"
    RECALL_CLIP = "recall-clip"  # takes a clip id


_URL_NAMES: dict[ScreenLink, str] = {}


def register_screen_link(link: ScreenLink, url_name: str) -> None:
    """Make the URL named `url_name` the target of `link`."""
    _URL_NAMES[link] = url_name


def reverse_screen_link(link: ScreenLink, *args: int) -> str:
    """Return the URL that is registered for `link`, reversed with `args`."""
    if link not in _URL_NAMES:
        raise ImproperlyConfigured(f"No installed app has registered the screen link {link.value!r}.")
    return reverse(_URL_NAMES[link], args=args)
