"""The dictionary's admin screens."""

import pytest
from django.apps import apps
from django.contrib import admin
from django.urls import reverse

from apps.dictionary.models import Clip, Gloss, Region, Sentence, Signer
from apps.jobs.models import Job
from tests.support.jobs import run_jobs

pytestmark = pytest.mark.usefixtures("practice_signs")


def build_clip_form(clip, **changes):
    times = {name: getattr(clip, name) for name in ("start", "core_start", "core_end", "end")}
    links = {"sense": clip.sense_id, "type": clip.type_id, "recording": clip.recording_id}
    return times | links | {"status": "in-use", "position": "alone"} | changes


def test_every_screen_opens_with_a_fixed_number_of_queries(admin_client, django_assert_max_num_queries):
    Sentence.objects.create(recording=Clip.objects.first().recording, text="Hello.", start=0, end=1)
    Region.objects.create(name="South")
    for model in filter(admin.site.is_registered, apps.get_app_config("dictionary").get_models()):
        name = f"admin:dictionary_{model._meta.model_name}"
        for url in (
            reverse(f"{name}_changelist") + "?q=e",
            reverse(f"{name}_change", args=[model.objects.first().pk]),
        ):
            with django_assert_max_num_queries(20):
                assert admin_client.get(url).status_code == 200


def test_a_clips_video_is_for_staff_who_may_view_clips(client, admin_client, django_user_model):
    url = reverse("admin:dictionary_clip_video", args=[Clip.objects.first().pk])
    assert admin_client.get(url, headers={"Range": "bytes=4-7"}).getvalue() == b"ftyp"
    assert admin_client.get(url.replace("video", "poster")).getvalue()[:2] == b"\xff\xd8"
    assert client.get(url).status_code == 302
    client.force_login(django_user_model.objects.create(username="staff", is_staff=True))
    assert client.get(url).status_code == 403


def test_new_boundaries_are_checked_and_change_the_video(admin_client):
    clip = Clip.objects.get(sense__gloss__name="WATER")
    url, video = (reverse(f"admin:dictionary_clip_{name}", args=[clip.pk]) for name in ("change", "video"))
    before = admin_client.get(video).getvalue()
    assert "must be in order" in admin_client.post(url, build_clip_form(clip, core_end=0.1)).text
    assert "seconds long" in admin_client.post(url, build_clip_form(clip, end=9)).text
    assert admin_client.post(url, build_clip_form(clip, start=clip.core_start)).status_code == 302
    clip.refresh_from_db()
    assert not clip.rests_before
    assert admin_client.get(video).status_code == 503  # until a worker has prepared it
    run_jobs()
    assert len(admin_client.get(video).getvalue()) < len(before)


def test_a_gloss_is_stored_as_the_glosser_spells_it(admin_client):
    form = {"senses-TOTAL_FORMS": 0, "senses-INITIAL_FORMS": 0}
    admin_client.post(reverse("admin:dictionary_gloss_add"), form | {"name": "blood pressure"})
    assert Gloss.objects.filter(name="BLOOD-PRESSURE").exists()
    assert (
        "already exists"
        in admin_client.post(reverse("admin:dictionary_gloss_add"), form | {"name": "Water"}).text
    )


def test_consent_needs_its_terms(admin_client):
    url = reverse("admin:dictionary_signer_change", args=[Signer.objects.get().pk])
    assert "Give the terms" in admin_client.post(url, {"name": "S", "permission": "consent"}).text


def test_the_starter_button_asks_first_and_queues_one_job(admin_client):
    url = reverse("admin:dictionary_clip_fetch_starter")
    assert url in admin_client.get(reverse("admin:dictionary_clip_changelist")).text
    assert "CC BY-SA 4.0" in admin_client.get(url).text and not Job.objects.exists()
    admin_client.post(url)
    admin_client.post(url)
    assert Job.objects.get().task == "apps.dictionary.tasks.import_starter"
