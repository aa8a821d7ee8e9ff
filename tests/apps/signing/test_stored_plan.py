"""The typed form of a stored plan."""

import json

from apps.signing.models import SentenceVideo
from apps.signing.stored_plan import StoredPlan, StoredProblem
from sanketvaani.engine.language.records import Word
from sanketvaani.engine.problems import Code
from sanketvaani.engine.selection.plan import Source

# The keys are in the order in which Postgres returns them.
PLAN_JSON = """{"end": 1.6, "text": "Rest.", "start": 0.0, "tokens": [{"end": 1.2, "word": {"span": [0, 4], \
"forms": ["REST"], "gloss": "REST", "critical": true}, "clips": [7], "gloss": "REST", "sense": "relax", \
"signs": ["REST"], "start": 0.4, "choice": 7, "signer": "Asha", "source": "sign"}], "dropped": [], \
"glosses": ["REST"], "problems": [{"code": "sense", "message": "Which REST?", "blocking": true}]}"""


def test_fields_are_read_with_their_types():
    plan = SentenceVideo(plan=json.loads(PLAN_JSON)).stored_plan
    (token,) = plan.tokens
    assert (plan.text, plan.glosses, plan.clip_ids) == ("Rest.", ["REST"], [7])
    assert plan.blocking_problems == [StoredProblem(Code.SENSE, "Which REST?", True)]
    assert token.word == Word("REST", (0, 4), forms=("REST",), critical=True)
    assert token.source is Source.SIGN
    assert (token.gloss, token.sense, token.signer_names, token.choice) == ("REST", "relax", "Asha", 7)
    assert (token.clip_glosses, token.is_critical, token.start, token.end) == (["REST"], True, 0.4, 1.2)


def test_round_trip_preserves_values_and_key_order():
    plan = StoredPlan.from_json(json.loads(PLAN_JSON))
    copy = plan.replace_tokens(plan.tokens).replace_problems(plan.problems)
    assert json.dumps(copy.to_json()) == PLAN_JSON


def test_replace_times_changes_only_the_times_of_a_copy():
    plan = StoredPlan.from_json(json.loads(PLAN_JSON))
    retimed = plan.replace_times((0.0, 2.5), [(0.5, 1.5)])
    expected = PLAN_JSON.replace("1.6", "2.5").replace("0.4", "0.5").replace("1.2", "1.5")
    assert json.dumps(retimed.to_json()) == expected
    assert json.dumps(plan.to_json()) == PLAN_JSON
