"""Render a page's text as HTML, with each passage linked to its playlist item."""

from django.urls import reverse

from apps.pages.public.playback import PagePlayback
from sanketvaani.engine.documents.markup import Markup, render_markup


def render_page_text(playback: PagePlayback) -> Markup:
    """Return the revision's HTML, with each passage marked as signed, a gap or text only."""
    revision = playback.revision
    items = {item.index: item for item in playback.playlist.items}
    pictures = {
        get_picture_attributes.pk: get_picture_attributes
        for get_picture_attributes in revision.pictures.all()
    }

    def get_passage_attributes(index: int) -> dict[str, str]:
        if index not in items:
            return {"class": "text-only"}
        return {"class": "passage" if items[index].video else "passage gap", "data-index": str(index)}

    def get_picture_attributes(pk: int) -> dict[str, str]:
        picture = pictures[pk]
        source = reverse("public:picture", args=[picture.digest])
        return {"src": source, "width": str(picture.width), "height": str(picture.height)}

    return render_markup(
        revision.title, revision.summary, revision.body, get_passage_attributes, get_picture_attributes
    )
