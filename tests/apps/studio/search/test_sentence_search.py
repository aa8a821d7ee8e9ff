from django.db import connection
from django.urls import reverse

from apps.dictionary.models import Sentence
from apps.dictionary.sentence_search import find_similar_sentences
from tests.support.search_factories import copy_clip, mark_signer_withdrawn

TEXTS = [
    "Take the tablets before food.",
    "Take the tablets after food.",
    "Don’t drink the water.",
    "Drink the water.",
    "Water, water, water!",
    "You cannot <b>swim</b> here.",
    "The sky is blue.",
]


def create_sentence(clip, text, **fields):
    return Sentence.objects.create(recording=clip.recording, text=text, start=0, end=1, **fields)


def search_texts(text):
    return [sentence.text for sentence in find_similar_sentences(text)]


def test_words_are_stemmed_and_meaningful_function_words_count(clips):
    for text in TEXTS:
        create_sentence(clips["SIGN-A"], text)
    before, after, negated, plain, repeated, swim, _ = TEXTS
    assert search_texts("taking a tablet BEFORE the food") == [before, after]
    assert search_texts("taking a tablet after the food") == [after, before]
    assert search_texts("Do not drink water") == [negated, plain, repeated, swim]
    assert search_texts("Drinking water") == [plain, negated, repeated]
    assert search_texts("can't")[0] == negated and swim in search_texts("not")
    assert search_texts("") == search_texts("?! \0") == search_texts("zebra") == []
    assert search_texts(" ".join(map(str, range(999)))) == []
    assert search_texts("sky' | & !(\\ :* x.org/it's") == TEXTS[-1:]
    with connection.cursor() as cursor:
        # Were there no index, it could only be a scan of the table.
        cursor.execute("SET LOCAL enable_seqscan = off; SET LOCAL enable_indexscan = off")
        cursor.execute("SET LOCAL enable_nestloop = off")
    assert "sentence_words" in find_similar_sentences("water").explain()


def test_both_screens_leave_out_dropped_sentences_and_those_of_withdrawn_signers(clips, admin_client):
    kept = create_sentence(clips["SIGN-A"], "You cannot <b>swim</b> here.")
    create_sentence(clips["SIGN-A"], "Swim.", dropped=True)
    mark_signer_withdrawn(create_sentence(copy_clip(clips["SIGN-A"], None), "Swim now."))
    offered = admin_client.get(reverse("pages:sentences"), {"q": "swimming"}).json()["results"]
    assert [result["sentence"] for result in offered] == [kept.pk]
    page = admin_client.get(reverse("searching:search"), {"q": "swimming"})
    assert page.context["sentences"] == [(kept, True)] and "&lt;b&gt;swim" in page.text
    assert all(reverse(f"annotating:{name}", args=[kept.pk]) in page.text for name in ("video", "editor"))
