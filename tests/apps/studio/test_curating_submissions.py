"""A double click on a dictionary form is carried out once."""

import pytest
from django.urls import reverse

from apps.dictionary.models import Gloss
from tests.support.recording_factories import create_recording
from tests.support.submissions import get_form_token

pytestmark = pytest.mark.usefixtures("db")


def test_a_repeated_form_adds_one_sentence(admin_client):
    recording, url = create_recording(4), reverse("admin:dictionary_sentence_add")
    form = get_form_token(admin_client, url) | {
        "recording": recording.pk,
        "text": "Go.",
        "start": 0,
        "end": 2,
    }
    assert [admin_client.post(url, form).status_code for _ in range(2)] == [302, 302]
    assert recording.sentences.count() == 1


def test_a_repeated_rename_shows_no_error(admin_client):
    url = reverse("curating:rename", args=[Gloss.objects.create(name="WATR").pk])
    form = get_form_token(admin_client, url) | {"name": "water", "keep": "no"}
    form["seen"] = admin_client.post(url, form).context["seen"]
    assert [admin_client.post(url, form).status_code for _ in range(2)] == [302, 302]
    assert Gloss.objects.get().name == "WATER"
