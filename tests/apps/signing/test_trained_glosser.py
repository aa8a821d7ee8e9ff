"""Training, evaluating and loading the site's glosser."""

import random
import re
from functools import partial
from string import ascii_lowercase
from types import SimpleNamespace

import pytest
from django.core.management import call_command
from django.utils import timezone

from apps.core.models import AuditAction
from apps.dictionary.models import Clip, Gloss, Recording, Sense, Sentence, Signer, SignType
from apps.signing.models import Approval, SentenceVideo
from apps.signing.training.glosser import (
    get_model_path,
    iter_annotated_pairs,
    iter_approved_pairs,
    load_trained_glosser,
)
from sanketvaani.engine.formats.gloss_pairs import read_pairs
from sanketvaani.engine.formats.tables import write_table
from sanketvaani.engine.language.trained import training
from sanketvaani.engine.language.trained.glosser import TrainedGlosser
from sanketvaani.engine.language.trained.network import Network
from sanketvaani.engine.language.trained.pairs import Pair, score_proposals, split_pairs
from sanketvaani.engine.language.trained.vocabulary import Vocabulary
from sanketvaani.errors import InputError


@pytest.fixture(autouse=True)
def no_model_left():
    yield
    get_model_path().unlink(missing_ok=True)


def generate_rows(count):
    rng = random.Random(0)
    for number in range(count):
        name = "".join(rng.choices(ascii_lowercase, k=6))
        verb, sign = rng.choice([("took", "TAKE"), ("bought", "BUY"), ("lost", "LOSE")])
        yield f"{name} {verb} {number} pills.", f"{name} TABLET {number} {sign}"


def test_the_command_learns_order_and_signs_and_copies_what_it_never_saw(db, tmp_path, capsys):
    (tmp_path / "pairs.csv").write_bytes(write_table([("text", "glosses"), *generate_rows(100)]))
    call_command("train_glosser", pairs=tmp_path / "pairs.csv")
    exact = re.search(r"Trained on 90 sentences. Of 10 held out, (\d+)%", capsys.readouterr().out)
    assert int(exact[1]) >= 80
    assert load_trained_glosser().propose(
        ["", "Meena bought 2.5 pills.", "word " * 81, "Ravi lost 700 pills."]
    ) == [
        None,
        ["MEENA", "TABLET", "2.5", "BUY"],
        None,
        ["RAVI", "TABLET", "700", "LOSE"],
    ]


def test_a_worse_model_replaces_the_sites_only_when_asked(db, tmp_path, capsys, monkeypatch):
    """The existing model is a perfect stub, and the new one is trained for a single pass."""
    rows = dict(generate_rows(100))
    (tmp_path / "pairs.csv").write_bytes(write_table([("text", "glosses"), *rows.items()]))
    monkeypatch.setattr(training, "train_model", partial(training.train_model, epochs=1))
    get_model_path().parent.mkdir(exist_ok=True)
    get_model_path().write_bytes(b"the site's")
    perfect = SimpleNamespace(propose=lambda texts: [rows[text].upper().split() for text in texts])
    monkeypatch.setattr("apps.signing.training.glosser.load_trained_glosser", lambda: perfect)
    call_command("train_glosser", pairs=tmp_path / "pairs.csv")
    assert "Not saved: the site's model matches 100.0%" in capsys.readouterr().out
    assert get_model_path().read_bytes() == b"the site's"
    call_command("train_glosser", "--replace", pairs=tmp_path / "pairs.csv")
    assert "TABLET" in str(TrainedGlosser.load(get_model_path()).vocabulary)
    assert AuditAction.objects.filter(code="glosser.train").count() == 1


def test_the_model_is_loaded_once_and_again_when_its_file_changes():
    with pytest.raises(InputError, match="train_glosser"):
        load_trained_glosser()
    for gloss in ("WATER", "MILK"):
        vocabulary = Vocabulary.from_pairs([Pair("Drink.", (gloss,))])
        TrainedGlosser(Network(vocabulary), vocabulary, 0.5).save(get_model_path())
        assert load_trained_glosser().vocabulary == vocabulary
        assert load_trained_glosser() is load_trained_glosser()
    get_model_path().write_bytes(get_model_path().read_bytes()[:-100])
    with pytest.raises(InputError, match="Train it again"):
        load_trained_glosser()


def test_too_few_different_sentences_are_refused(db, tmp_path):
    (tmp_path / "pairs.csv").write_bytes(write_table([("text", "glosses"), *list(generate_rows(60)) * 2]))
    with pytest.raises(InputError, match=r"at least 100 .* found 60"):
        call_command("train_glosser", pairs=tmp_path / "pairs.csv")
    assert not get_model_path().exists()


@pytest.mark.parametrize("row", ["Drink.", ",DRINK", "Sit, then drink.,SIT DRINK", "go " * 81 + ",GO"])
def test_a_bad_row_is_named(tmp_path, row):
    (tmp_path / "pairs.csv").write_text(f"text,glosses\nEat.,EAT\n{row}\n")
    with pytest.raises(InputError, match=r"pairs\.csv, line 3"):
        read_pairs(tmp_path / "pairs.csv")


def test_no_held_out_sentence_is_trained_on():
    earlier = [Pair(f"Take {number}", ("EARLIER",)) for number in range(200)]
    later = [Pair(f"take {number}.", ("LATER",)) for number in range(200)]
    pairs, held_out = split_pairs(earlier + later)
    assert (len(pairs), len(held_out), {*pairs, *held_out}) == (180, 20, set(later))


def test_the_score_counts_order_and_missing_proposals():
    result = score_proposals([["A", "B"], ["B", "A"], None], [Pair("a b", ("A", "B"))] * 3)
    assert (result.exact, result.in_order) == pytest.approx((1 / 3, 1 / 2))


def test_only_active_approvals_of_a_sentences_own_glosses_are_training_pairs(db, django_user_model):
    reviewer = django_user_model.objects.create(username="asha")
    for wording, glosses, lead_in, revoked_at in [
        ("Drink water.", ["WATER", "DRINK"], "", None),
        ("Boil milk.", ["WHOLE-SENTENCE"], "", None),
        ("Swim.", ["SWIM", "NOT"], "Do not:", None),
        ("Eat.", ["SLEEP"], "", timezone.now()),
    ]:
        plan = {"glosses": glosses}
        video = SentenceVideo.objects.create(
            digest=wording, wording=wording, lead_in=lead_in, plan=plan, pieces={}, frames=1, practice=True
        )
        Approval.objects.create(
            key=wording, text="As shown", video=video, reviewer=reviewer, revoked_at=revoked_at
        )
    assert list(iter_approved_pairs()) == [Pair("Drink water.", ("WATER", "DRINK"))]


def test_only_certain_and_fully_approved_annotations_are_training_pairs(db):
    signer = Signer.objects.create(name="Asha")
    recording = Recording.objects.create(signer=signer, name="a", digest="a", seconds=9, scene={}, track=b"")
    sentence = Sentence.objects.create(recording=recording, text="Parents come.", start=0, end=9)
    measured = {"entry": {}, "exit": {}, "rests_before": True, "rests_after": True}
    for gloss, start, end, extent in [
        ("COME", 5, 6, "sign"),
        ("MOTHER", 1, 2, "sign"),
        ("FATHER", 3, 4, "sign"),
        ("PARENT", 1, 4, "combined"),
    ]:
        times = {"start": start, "core_start": start, "core_end": end, "end": end}
        sense = Sense.objects.create(gloss=Gloss.objects.create(name=gloss))
        kind = SignType.objects.filter(role="word").first()
        sentence.clips.create(recording=recording, sense=sense, type=kind, extent=extent, **times, **measured)
    for rows, change in [
        (Clip.objects.filter(start=5), {"status": "draft"}),
        (Clip.objects.filter(start=5), {"status": "wrong"}),
        (Sentence.objects.all(), {"dropped": True}),
        (Sentence.objects.all(), {"doubt": "A clap is missing."}),
        (Signer.objects.filter(name="Asha"), {"withdrawn_at": timezone.now()}),
    ]:
        assert list(iter_annotated_pairs()) == [Pair("Parents come.", ("PARENT", "COME"))]
        before = rows.values(*change).get()
        rows.update(**change)
        assert list(iter_annotated_pairs()) == []
        rows.update(**before)
