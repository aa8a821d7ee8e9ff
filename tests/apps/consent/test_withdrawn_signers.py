"""A withdrawn signer does not lack consent, and cannot be given it."""

from importlib import import_module

import pytest
from django.apps import apps
from django.urls import reverse

from apps.consent.actions.erase_signer import erase_signer
from apps.consent.actions.withdraw_signer import withdraw_signer
from apps.dictionary.importing.importer import Importer
from apps.dictionary.models import Recording, Signer
from apps.jobs.models import Job
from apps.studio.curation.work_queues import get_queues_for_user
from sanketvaani.engine.footage.practice import generate_practice_track
from sanketvaani.engine.formats.entries import Entry
from sanketvaani.errors import InputError
from sanketvaani.system.thread_pool import ignore_progress

LICENCE = {"permission": Signer.Permission.LICENCE, "terms": "CC BY 4.0"}


def import_water(figures, signer_name, signer_fields):
    entry = Entry("WATER", figures / "WATER.mp4", "WATER", signer_name)
    return Importer(
        "tests", ignore_progress, signer_fields, lambda _: generate_practice_track("WATER")
    ).import_entries([entry])


def test_a_withdrawn_signer_is_not_listed_as_lacking_consent(team, add_signs):
    leaver, lacking = add_signs("Leaver", "WATER"), Signer.objects.create(name="Lacking")
    page = team.create_published_page("# Water")
    withdraw_signer(team.administrator, leaver)
    client = team.get_client(team.administrator)
    work_queue = next(
        work_queue
        for work_queue in get_queues_for_user(team.administrator)["Site"]
        if "consent" in work_queue.title
    )
    assert list(client.get(work_queue.url).context["cl"].result_list) == [lacking] and work_queue.count == 1
    signer_admin = client.get(reverse("admin:dictionary_signer_changelist")).context["cl"].model_admin
    assert [signer_admin.allowed(each) for each in (leaver, lacking)] == ["Withdrawn", "None on record"]
    assert "has no consent" not in client.get(reverse("pages:signing", args=[page.pk])).text


def test_a_withdrawn_signer_cannot_be_given_consent_or_deleted(team):
    leaver = Signer.objects.create(name="Leaver")
    loaded_earlier = Signer.objects.get(pk=leaver.pk)
    withdraw_signer(team.administrator, leaver)
    client, url = (
        team.get_client(team.administrator),
        reverse("admin:dictionary_signer_change", args=[leaver.pk]),
    )
    assert 'name="permission"' not in client.get(url).text
    client.post(url, {"name": "Leaver", **LICENCE})
    loaded_earlier.permission, loaded_earlier.terms = LICENCE.values()
    with pytest.raises(InputError, match="Leaver has withdrawn"):
        loaded_earlier.save()
    deletion = client.post(reverse("admin:dictionary_signer_delete", args=[leaver.pk]), {"post": "yes"})
    assert deletion.status_code == 403
    assert Signer.objects.get(pk=leaver.pk).permission == Signer.Permission.NONE


def test_the_upgrade_clears_consent_given_after_a_withdrawal(team):
    leaver, stayer = (Signer.objects.create(name=name) for name in ("Leaver", "Stayer"))
    withdraw_signer(team.administrator, leaver)
    Signer.objects.update(**LICENCE)
    import_module("apps.dictionary.migrations.0011_withdrawn_permission").clear_permission(apps, None)
    assert list(Signer.objects.filter(**LICENCE)) == [stayer]


def test_an_import_does_not_rename_or_relicense_withdrawn_footage(team, add_signs, figures):
    leaver = add_signs("Leaver", "WATER")
    Signer.objects.update(name="")
    withdraw_signer(team.administrator, leaver)
    assert "has withdrawn" in import_water(figures, "Another name", {}).failed[0]["reason"]
    assert Recording.objects.get().signer == leaver

    erase_signer(ignore_progress, leaver.pk)
    for signer_name in ("", "Starter signer E"):
        assert "has withdrawn" in import_water(figures, signer_name, LICENCE).failed[0]["reason"]
    assert not Recording.objects.exists()
    assert import_water(figures, "Returning", {}).imported == 1
    assert Recording.objects.get().signer.permission == Signer.Permission.NONE


def test_submitting_the_withdrawal_form_twice_does_not_erase(team):
    leaver = Signer.objects.create(name="Leaver")
    client, url = team.get_client(team.administrator), reverse("withdrawal", args=[leaver.pk])
    assert 'name="step" value="withdraw"' in client.get(url).text
    for _ in range(2):
        response = client.post(url, {"name": "Leaver", "step": "withdraw"}, follow=True)
    assert "recorded already" in response.text and not Job.objects.exists()
