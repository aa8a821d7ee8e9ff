"""HTML for clips and links in the admin."""

from collections.abc import Iterable

from django.db.models import QuerySet
from django.urls import reverse
from django.utils.html import format_html, format_html_join

from apps.dictionary.models import Clip

type Link = tuple[str, str]  # a URL and its label

_DEFERRED_FIELDS = [
    "recording__track",
    "recording__scene",
    "recording__script",
    "sentence__scene",
    "entry",
    "exit",
]


def select_display_fields(clips: QuerySet[Clip]) -> QuerySet[Clip]:
    """Return `clips` with the related rows that a label and thumbnail need, and large columns deferred."""
    return clips.select_related("sense__gloss", "sentence", "recording__signer").defer(*_DEFERRED_FIELDS)


def render_thumbnail(clip: Clip) -> str:
    """Return the HTML of the clip's poster image. A script plays the video on hover.

    A list of video elements would make workers prepare every clip.
    """
    if clip.recording.signer.withdrawn_at:
        return format_html('<span class="take withheld">{}</span>', "Withdrawn")
    return format_html(
        '<span class="take" data-video="{}">'
        '<img src="{}" alt="{}" width="96" height="72" loading="lazy" class="thumbnail"></span>',
        *_get_preview_urls(clip),
        clip,
    )


def render_player(clip: Clip) -> str:
    """Return the HTML of a video player for `clip`, or a notice if its signer has withdrawn."""
    if clip.recording.signer.withdrawn_at:
        return "Not shown, as the signer has withdrawn."
    return format_html(
        '<video src="{}" poster="{}" width="480" class="player" controls loop muted></video>',
        *_get_preview_urls(clip),
    )


def render_gallery(clips: Iterable[Clip]) -> str:
    """Return the HTML of thumbnails that link to each clip's change form."""
    rows = (
        (reverse("admin:dictionary_clip_change", args=[clip.pk]), clip, render_thumbnail(clip))
        for clip in clips
    )
    return format_html(
        '<span class="gallery">{}</span>', format_html_join("", '<a href="{}" title="{}">{}</a>', rows)
    )


def render_links(*targets: Link) -> str:
    """Return the HTML of a row of links."""
    return format_html('<span class="onward">{}</span>', format_html_join("", '<a href="{}">{}</a>', targets))


def build_clips_link(lookup: str, pk: int) -> Link:
    """Return a link to the clip list, filtered by `lookup=pk`."""
    return f"{reverse('admin:dictionary_clip_changelist')}?{lookup}={pk}", "List its clips"


def _get_preview_urls(clip: Clip) -> list[str]:
    """Return the URLs of the clip's video and poster."""
    return [reverse(f"admin:dictionary_clip_{name}", args=[clip.pk]) for name in ("video", "poster")]
