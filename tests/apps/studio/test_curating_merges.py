import pytest
from django.urls import reverse

from apps.dictionary.importing.sources import import_practice
from apps.dictionary.lexicon import Dictionary
from apps.dictionary.models import Clip, Gloss, Sense
from apps.pages.playlist import get_public_playlist
from apps.studio.curation.coverage import compute_word_coverage
from apps.studio.curation.merging import merge_glosses, merge_senses, rename_gloss
from sanketvaani.errors import InputError
from sanketvaani.system.thread_pool import ignore_progress
from tests.support.clip_factories import get_clip
from tests.support.review_client import ReviewClient


def get_gloss(name):
    return Gloss.objects.get(name=name)


def find_clip_ids(word):
    return {take.clip for sense in Dictionary().get_senses([word]).get(word, []) for take in sense.takes}


def test_a_merge_is_previewed_first_and_breaks_no_page(staff):
    page, client = staff.create_published_page("# Drink water"), staff.get_client(staff.interpreter)
    version, water, drink = get_public_playlist(page).version, get_clip("WATER"), get_clip("DRINK")
    Clip.objects.filter(pk__in=[water.pk, drink.pk]).update(preferred=True)
    water.sense.words.create(text="AQUA")
    water.sense.examples.create(text="The water is cold.")
    selection = {"action": "merge", "_selected_action": [water.sense.gloss_id, drink.sense.gloss_id]}
    url = client.post(reverse("admin:dictionary_gloss_changelist"), selection).url
    form = {"target": drink.sense.gloss_id, "keep": "yes"}
    preview_response = client.post(url, form)
    assert "WATER goes into DRINK, with 1 clip, 1 English word, 1 example." in preview_response.text
    assert "1 approved sentence with these signs stays approved" in preview_response.text
    form["seen"] = preview_response.context["seen"]
    assert "no longer finds" in client.post(url, form | {"keep": "no"}).text
    assert get_clip("WATER") == water
    assert staff.get_client(staff.editor).post(url, form).status_code == 403

    assert client.post(url, form).status_code == 302
    assert {word.text for word in drink.sense.words.all()} == {"AQUA", "WATER"}
    assert drink.sense.examples.count() == 1 and Clip.objects.get(preferred=True) == drink
    assert get_public_playlist(page).version == version
    assert import_practice(ignore_progress).imported == 0 and not Gloss.objects.filter(name="WATER").exists()
    assert find_clip_ids("WATER") == {water.pk, drink.pk}


@pytest.mark.parametrize(("keep", "shown"), [(True, "HELP"), (False, "AID")])
def test_a_correction_that_names_the_old_gloss_plans_again(staff, keep, shown):
    page, clip = staff.create_published_page("# Drink water"), get_clip("HELP")
    desk = ReviewClient(staff, page, "Drink water")
    desk.post_correction({"token": 0}, {"token": 1}, {"gloss": "help"})
    rename_gloss(staff.interpreter, get_gloss("HELP"), "aid", keep)
    assert (find_clip_ids("AID"), find_clip_ids("HELP")) == ({clip.pk}, {clip.pk} if keep else set())
    assert desk.post_correction({"token": 2})[0] == [(shown, "sign")]


def test_merging_senses_says_when_the_old_word_finds_another_first(staff):
    water, drink = get_clip("WATER").sense, get_clip("DRINK").sense
    plants = Sense.objects.create(gloss=water.gloss, label="plants")
    assert "still has other senses" in merge_senses(staff.interpreter, drink, [water], True).cautions[0]
    assert "The gloss WATER is deleted." in merge_senses(staff.interpreter, drink, [plants], False).steps
    assert drink.clips.count() == 2 and not find_clip_ids("WATER")


def test_invalid_renames_and_merges_are_rejected(staff):
    for name, expected_error in [
        ("drink", "Merge the two"),
        ("?!", "a letter or a digit"),
        ("x" * 101, "100"),
    ]:
        with pytest.raises(InputError, match=expected_error):
            rename_gloss(staff.interpreter, get_gloss("WATER"), name, True)
    with pytest.raises(InputError, match="manual letter B"):
        merge_glosses(staff.interpreter, get_gloss("WATER"), [get_gloss("DRINK"), get_gloss("B")], True)
    assert get_gloss("DRINK").senses.get().clips.count() == 1
    response = staff.get_client(staff.interpreter).get(
        reverse("curating:merge_senses") + "?id=x", follow=True
    )
    assert "Select 2 to 20 senses" in response.text


def test_coverage_follows_pages_and_new_signs(staff):
    staff.create_published_page("# Drink water\n\nDrink tea.")
    before = compute_word_coverage()
    assert (before.words, before.signed, before.lacking, before.percent) == (4, 3, 1, 75)
    get_clip("WATER").sense.words.create(text="TEA")
    assert (compute_word_coverage().recorded_since, compute_word_coverage().percent) == (1, 100)
    assert "100%" in staff.get_client(staff.interpreter).get(reverse("curating:dashboard")).text
