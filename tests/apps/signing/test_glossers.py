"""The model glosser that is applied after the rules, and its prompt."""

import json

import pytest
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Group, User
from django.urls import reverse
from django.utils import timezone

from apps.dictionary.lexicon import WHOLE_SENTENCE_GLOSS, Dictionary
from apps.signing.glossers import find_nearest_examples, get_rule_card
from apps.signing.json_output import gloss_text_to_json
from apps.signing.models import Approval, RuleCard, SentenceVideo
from apps.signing.planning import Wording, plan_wordings
from sanketvaani.engine.language.checks.gloss_editing import make_typed_word
from tests.support.chat_server import run_chat_server


@pytest.fixture
def server(db, settings):
    with run_chat_server("DRINK WATER") as running:
        settings.GLOSSER, settings.LLM_URL = "llm", running.url
        yield running


def create_approval(wording, glosses, problems=(), **fields):
    """Create an approved video of `wording` with the space-separated `glosses`."""
    plan = {"glosses": glosses.split(), "problems": [{"code": code} for code in problems]}
    video = SentenceVideo.objects.create(
        digest=glosses, wording=wording, plan=plan, pieces={}, frames=1, practice=True
    )
    reviewer, _ = User.objects.get_or_create(username="reviewer")
    Approval.objects.create(text=wording, video=video, reviewer=reviewer, **fields)


def test_the_json_names_the_glosser_or_its_failure(server):
    made, failed = gloss_text_to_json("Drink water. Drink milk.")["sentences"]
    assert (made["glosses"], made["glosser"], made["problems"]) == (["DRINK", "WATER"], "llm", [])
    assert (failed["glosses"], failed.get("glosser")) == (["MILK", "DRINK"], None)
    assert [(p["code"], p["blocking"]) for p in failed["problems"]] == [("fallback", False)]


def test_the_rules_glosser_sends_no_request(server, settings):
    settings.GLOSSER = "rules"
    assert gloss_text_to_json("Drink water.")["sentences"][0]["glosses"] == ["WATER", "DRINK"]
    assert server.asked == []


def test_an_untrained_glosser_falls_back_to_the_rules(db, settings):
    settings.GLOSSER = "trained"
    (problem,) = gloss_text_to_json("Drink water.")["sentences"][0]["problems"]
    assert problem["message"].startswith("The trained glosser failed")
    assert "broke down" not in problem["message"]


def test_an_edit_is_never_sent(server):
    edited = Wording("Rest.", edit=[(make_typed_word("REST", (0, 4)), None)])
    plans = plan_wordings([edited, Wording("Drink water."), Wording("Run.")], Dictionary(), None, None)
    assert [[t.word.gloss for t in plan.tokens] for plan in plans] == [["REST"], ["DRINK", "WATER"], ["RUN"]]
    assert [sum(p.code == "fallback" for p in plan.problems) for plan in plans] == [0, 0, 1]
    assert [json.loads(r["messages"][-1]["content"])["english"] for r in server.asked] == [
        "Drink water.",
        "Run.",
    ]


def test_the_nearest_active_approvals_are_the_examples(server):
    create_approval("Boil water.", "BOIL WATER")
    create_approval("Boil water.", "WATER BOIL")
    create_approval("Read books.", "BOOK READ")
    create_approval("Drink water now.", "NOW WATER", revoked_at=timezone.now())
    create_approval("Drink no water.", "WATER DRINK", problems=["meaning"])
    create_approval("Drink water daily.", WHOLE_SENTENCE_GLOSS)
    assert find_nearest_examples("Drink water.") == [
        ("Boil water.", ["WATER", "BOIL"]),
        ("Read books.", ["BOOK", "READ"]),
    ]
    gloss_text_to_json("Drink water.")
    assert server.asked[0]["messages"][-2]["content"] == "WATER BOIL"


def test_interpreters_edit_the_rule_card(server, client):
    user, url = User.objects.create(username="asha", is_staff=True), reverse("admin:signing_rulecard_add")
    client.force_login(user)
    user.groups.set(Group.objects.filter(name="Editor"))
    assert client.post(url, {"text": "Anything goes."}).status_code == 403
    user.groups.set(Group.objects.filter(name="Interpreter"))
    assert client.get(url).context["adminform"].form.initial == {"text": get_rule_card()}
    assert client.post(url, {"text": "x" * 4001}).context["errors"]
    for text in ("Verb last.", "Verb first."):
        client.post(url, {"text": text})

    assert [
        entry.get_edited_object().text for entry in LogEntry.objects.filter(user=user).order_by("pk")
    ] == [
        "Verb last.",
        "Verb first.",
    ]
    old = reverse("admin:signing_rulecard_change", args=[RuleCard.objects.last().pk])
    assert "Verb last." in client.get(old).text
    assert client.post(old, {"text": "Rewritten."}).status_code == 403
    gloss_text_to_json("Drink water.")
    assert server.asked[0]["messages"][0]["content"].endswith("Verb first.")
