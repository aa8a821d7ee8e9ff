"""Senses and suggestions with the real encoder, on rows that have no video."""

import json

from django.contrib.admin.models import LogEntry
from django.urls import reverse

from apps.consent.actions.recall_clip import recall_clip
from apps.dictionary.lexicon import Dictionary
from apps.dictionary.models import (
    Clip,
    EnglishWord,
    SenseExample,
    Signer,
    WordVector,
)
from apps.dictionary.preparation import build_recipe, build_rest_recipe
from apps.pages import learning, wanted_list
from apps.pages.actions.review import withdraw_approval
from apps.pages.models import Line
from sanketvaani.engine.selection.embedding import Embedder
from tests.support.jobs import run_jobs
from tests.support.sense_factories import (
    SCENE,
    create_approved_line,
    create_clip,
    get_chosen_sense,
    get_takes,
    numbers,
    plan_text,
)

ILLNESS, WEATHER = "She caught a cold and has a runny nose.", "It is very cold outside in winter."


def create_line(people, text):
    return Line.objects.create(page=people.create_page(), key=f"{next(numbers)}", text=text, wording=text)


def test_the_papers_cases_and_a_cold_get_their_senses(db):
    create_clip("COLD", "illness", ILLNESS)
    create_clip("COLD", "weather", WEATHER)
    create_clip("LIGHT", "lamp", "Switch off the light when you leave the room.")
    create_clip("LIGHT", "sun", "Leaves use light from the sun to make food.")
    create_clip("FAIR", "carnival", "We bought toys at the village fair.")
    create_clip("FAIR", "just", "The judge gave a fair decision.")
    create_clip("BANK", "finance", "She took a loan from the bank.")
    create_clip("BANK", "river", "They sat on the bank of the river.")
    cases = [
        ("I have a cold.", "COLD", "illness"),
        ("Do not turn on the light if you smell gas.", "LIGHT", "lamp"),
        ("Plants need light and water to grow.", "LIGHT", "sun"),
        ("The town holds a big fair every winter.", "FAIR", "carnival"),
        ("The king was known for his fair rule.", "FAIR", "just"),
        ("The bank checks your income first.", "BANK", "finance"),
        ("Crocodiles rest on the muddy bank.", "BANK", "river"),
    ]
    assert [get_chosen_sense(text, gloss) for text, gloss, _ in cases] == [
        (label, False) for *_, label in cases
    ]


def test_a_sole_sense_that_fits_badly_goes_to_review(db):
    create_clip("COLD", "weather", WEATHER)
    create_clip("BANK", "finance", "She took a loan from the bank.")
    create_clip("LIGHT", "lamp")
    assert get_chosen_sense("I have a cold.", "COLD") == ("weather", True)
    assert get_chosen_sense("The night is cold.", "COLD") == ("weather", False)
    assert get_chosen_sense("Crocodiles rest on the muddy bank.", "BANK") == ("finance", True)
    assert get_chosen_sense("The bag is light.", "LIGHT") == ("lamp", True)


def test_one_example_of_a_homonyms_sense_does_not_cover_its_other_meaning(db):
    create_clip("STOOL", "", "Check your stool for blood.")
    assert get_chosen_sense("Give a stool sample to the lab.", "STOOL") == ("", False)
    assert get_chosen_sense("The stool has three legs.", "STOOL") == ("", True)


def test_the_encoder_runs_only_for_an_ambiguous_word(db, monkeypatch):
    create_clip("WATER", "", "Boil the water.")
    create_clip("I", "pronoun", "I am here.")
    create_clip("COLD", "weather", WEATHER)
    SenseExample.objects.exclude(sense__gloss__name="COLD").update(model="an earlier model")
    embedded_uses, embed = [], Embedder.embed_senses
    monkeypatch.setattr(
        Embedder, "embed_senses", lambda self, uses: embedded_uses.extend(uses) or embed(self, uses)
    )
    plan_text("I drink water and juice.")
    assert embedded_uses == []
    plan_text("I drink cold water.")
    assert [text[start:end] for text, (start, end) in embedded_uses] == ["cold"]


def test_a_take_is_chosen_by_its_neighbours_its_position_and_its_type(db):
    spelled = create_clip("WATER", type="fingerspelling", position="first", context="_ DRINK")
    last = create_clip("WATER", position="last", context="RIVER _")
    first = create_clip("WATER", position="first", context="_ POUR")
    before_drink = create_clip("WATER", position="first", context="_ DRINK")
    alone = create_clip("WATER")
    texts = ["Drink water.", "Buy water.", "Water."]
    assert [get_takes(text, "WATER")[0].clip for text in texts] == [before_drink.pk, first.pk, alone.pk]
    for clip in (last, spelled):
        Clip.objects.update(preferred=False)
        Clip.objects.filter(pk=clip.pk).update(preferred=True)
        assert get_takes("Drink water.", "WATER")[0].clip == clip.pk
    create_clip("YOU")
    assert create_clip("YOU", type="pointing").pk == get_takes("You sleep.", "YOU")[0].clip


def test_a_text_gets_just_the_phrases_that_could_match_in_it(db):
    expected = {"TAKE-A-BATH", "WASH-HAND", "COLOR-BLIND", "X-RAY", "2-MILLIGRAM", "BIG-TOOTH"}
    for name in (*expected, "TAKE-OFF", "HAND-PUMP"):
        create_clip(name)
    texts = "She took baths and washed her hands.", "Colour blind? An x-ray, two mg, big teeth."
    assert Dictionary().get_phrases(*texts) == expected
    assert Dictionary().get_phrases("?") == set()


def record_missing_words(people, text):
    """Add the fingerspelled words of `text` to the list of missing signs, and embed them."""
    wanted_list.record_spelled_words([(create_line(people, text), plan_text(text))], Dictionary())
    run_jobs()


def get_suggested_senses(people):
    rows = people.get_client(people.interpreter).get(reverse("pages:wanted")).context["rows"]
    return {row["gloss"]: [str(sense) for sense in row["near"]] for row in rows if row["near"]}


def test_a_near_word_is_used_only_once_an_interpreter_accepts_it(people):
    doctor, _, _ = create_clip("DOCTOR"), create_clip("STOMACH"), create_clip("TRACTOR")
    record_missing_words(people, "The physician sees the belly.")
    assert get_suggested_senses(people) == {"PHYSICIAN": ["DOCTOR"], "BELLY": ["STOMACH"]}
    assert not get_takes("Ask the physician.", "PHYSICIAN")

    choice = {"accept": f"{doctor.sense_id} PHYSICIAN"}
    assert people.get_client(people.editor).post(reverse("pages:wanted"), choice).status_code == 403
    client = people.get_client(people.interpreter)
    for bad in (f"{doctor.sense_id} BELLY", f"{doctor.sense_id} \0", "x", "9" * 5000):
        assert (
            "no longer suggested" in client.post(reverse("pages:wanted"), {"accept": bad}, follow=True).text
        )
    assert "is signed as DOCTOR" in client.post(reverse("pages:wanted"), choice, follow=True).text
    assert get_takes("Ask the physicians.", "PHYSICIAN")[0].clip == doctor.pk
    assert LogEntry.objects.filter(user=people.interpreter, change_message__contains="PHYSICIAN").count() == 1

    (offer,) = client.get(reverse("pages:takes"), {"q": "belly"}).json()["results"]
    decision = json.dumps({"do": "accept"} | offer["suggestion"])
    client.post(reverse("pages:line", args=[Line.objects.first().pk]), decision, "application/json")
    assert get_takes("Rub the belly.", "BELLY")[0].clip == offer["choice"]
    assert EnglishWord.objects.count() == 2 and not get_suggested_senses(people)


def test_exact_words_neither_get_nor_give_a_suggestion(people):
    exact = ["FIRST", "GRAM", "NO", "INSULIN", "METFORMIN", "IF", "AFTER", "DIGOXIN"]
    for name in (*exact, "MEDICINE"):
        create_clip(name)
    record_missing_words(
        people, "Never give a third kilogram of morphine, ramipril or Crocin before lunch unless it helps."
    )
    record_missing_words(people, "Take levothyroxine, a medication.")
    assert get_suggested_senses(people) == {"MEDICATION": ["MEDICINE"]}
    assert not WordVector.objects.filter(word__in=exact, vector__isnull=False).exists()


def test_an_approved_sense_is_an_example_until_the_approval_is_revoked(people, monkeypatch):
    illness, water = create_clip("COLD", "illness"), create_clip("WATER")
    create_clip("COLD", "weather", WEATHER)
    assert get_chosen_sense("I have a cold.", "COLD") == ("illness", True)
    create_approved_line(people, "Boil the water.", "WATER", water)
    line = create_approved_line(people, "He has a bad cold.", "COLD", illness)
    run_jobs()
    assert illness.sense.examples.get().vector is not None and not water.sense.examples.exists()
    assert get_chosen_sense("I have a cold.", "COLD") == ("illness", False)
    withdraw_approval(people.interpreter, line)
    assert not illness.sense.examples.exists()

    monkeypatch.setattr(learning, "MAX_EXAMPLES_PER_SENSE", 1)
    illness.sense.examples.create(text=ILLNESS)
    for text in ("A cold is common.", "Rest if you get a cold."):
        create_approved_line(people, text, "COLD", illness)
    assert {example.text for example in illness.sense.examples.all()} == {ILLNESS, "Rest if you get a cold."}
    recall_clip(people.interpreter, illness)
    assert illness.sense.examples.get().text == ILLNESS


def test_a_model_of_another_width_replaces_the_vectors(people, settings, tmp_path):
    from transformers import AutoTokenizer, BertConfig, BertModel

    create_clip("COLD", "illness", ILLNESS)
    create_clip("COLD", "weather", WEATHER)
    create_clip("DOCTOR")
    record_missing_words(people, "Ask the physician.")
    AutoTokenizer.from_pretrained(settings.EMBEDDING_MODEL).save_pretrained(tmp_path)
    BertModel(BertConfig(hidden_size=24, num_hidden_layers=1, intermediate_size=8)).save_pretrained(tmp_path)
    settings.EMBEDDING_MODEL = str(tmp_path)

    assert get_takes(ILLNESS, "COLD")[0].sense == "illness"
    assert {(each.model, len(each.vector)) for each in SenseExample.objects.all()} == {(str(tmp_path), 24)}
    assert not get_suggested_senses(people)
    run_jobs()
    assert set(WordVector.objects.values_list("model", flat=True)) == {str(tmp_path)}


def test_chosen_clips_and_the_rest_pose_load_in_one_query_each(db, django_assert_num_queries):
    first, second = create_clip("WATER"), create_clip("A", type="fingerspelling")
    second.sentence = second.recording.sentences.create(start=0, end=2, scene=SCENE | {"note": "Its own."})
    second.save()
    Signer.objects.update(look=dict.fromkeys(SCENE["look"], (9, 9, 9)))
    clips = list(Clip.objects.order_by("id"))
    keys, rests = (
        {clip.pk: build_recipe(clip).key for clip in clips},
        [build_rest_recipe(clip).key for clip in clips],
    )
    signer = Dictionary().get_signer(first.recording.signer_id)
    for picked, rest in ((None, rests[0]), (second, rests[1])):
        Signer.objects.update(rest_clip=picked)
        dictionary = Dictionary()
        with django_assert_num_queries(2):
            assert dictionary.load_recipe_keys(keys) == keys
            assert dictionary.load_rest_key(signer) == rest
