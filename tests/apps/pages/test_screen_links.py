"""Links that higher apps register with the pages app."""

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.urls import reverse

from apps.pages import screen_links
from apps.pages.screen_links import ScreenLink, register_screen_link, reverse_screen_link
from tests.support.staff import Staff


def test_the_review_screen_links_to_the_registered_views(db):
    staff = Staff()
    html = (
        staff.get_client(staff.interpreter).get(reverse("pages:review", args=[staff.create_page().pk])).text
    )
    assert f'data-webcam="{reverse("recording:webcam")}"' in html
    assert f'data-recall="{reverse("admin:dictionary_clip_recall", args=[0])}"' in html


def test_a_link_resolves_only_once_it_is_registered(monkeypatch):
    monkeypatch.setattr(screen_links, "_URL_NAMES", {})
    with pytest.raises(ImproperlyConfigured, match="recall-clip"):
        reverse_screen_link(ScreenLink.RECALL_CLIP, 7)
    register_screen_link(ScreenLink.RECALL_CLIP, "public:gloss")
    assert reverse_screen_link(ScreenLink.RECALL_CLIP, 7) == "/dictionary/7/"
