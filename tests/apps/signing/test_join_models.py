"""A signer's learned interpolator, from training in the admin to erasure."""

from io import StringIO

import numpy as np
import pytest
from django.core.management import call_command
from django.urls import reverse

from apps.consent.actions.erase_signer import request_erasure
from apps.consent.actions.withdraw_signer import withdraw_signer
from apps.core.models import AuditAction
from apps.core.storage import get_derived_store
from apps.dictionary.lexicon import Dictionary
from apps.dictionary.models import Recording
from apps.jobs import cluster_heartbeats
from apps.jobs.models import Job
from apps.signing.join_models import apply_learned_joins
from apps.signing.models import JoinModel
from apps.signing.planning import Wording, plan_wordings
from apps.signing.rendering import build_shot_lists, sign_text
from apps.signing.training.joins import request_training, train_model
from sanketvaani.engine.joins.join import DEFAULT_INTERPOLATOR
from sanketvaani.errors import InputError
from sanketvaani.system.thread_pool import ignore_progress
from tests.support.jobs import run_jobs

LIST, TRAIN = (f"admin:signing_joinmodel_{name}" for name in ("changelist", "train"))


class BlankEngine:
    """An engine that returns black frames, so that any model beats it."""

    def interpolate_frames(self, first, last, count):
        return [np.zeros_like(first.frame)] * count


@pytest.fixture
def asha(add_signs, monkeypatch):
    monkeypatch.setattr("sanketvaani.engine.joins.learned.training.STEPS", 2)
    monkeypatch.setattr("sanketvaani.engine.joins.learned.comparison.MIN_WINDOWS", 1)
    monkeypatch.setattr("apps.signing.training.joins.DEFAULT_INTERPOLATOR", BlankEngine())
    return add_signs("Asha", "CLEAN", "WATER")


def get_engine_keys(text):
    """Return the keys of the engines that would generate the joins of `text`."""
    dictionary = Dictionary()
    (shots,) = build_shot_lists(plan_wordings([Wording(text)], dictionary, None, None), dictionary)
    return {shot.join.engine.key for shot in shots if shot.join}


def test_a_model_that_wins_makes_only_its_signers_joins_until_it_is_switched_off(
    team, asha, add_signs, tmp_path, monkeypatch, django_assert_num_queries
):
    ravi, admin = add_signs("Ravi", "HELP"), team.get_client(team.administrator)
    assert team.get_client(team.interpreter).post(reverse(TRAIN), {"signer": asha.pk}).status_code == 403
    assert "Ravi needs two recordings" in admin.post(reverse(TRAIN), {"signer": ravi.pk}).text
    admin.post(reverse(TRAIN), {"signer": asha.pk})
    assert request_training(team.administrator, asha) == Job.objects.get(cluster="cpu")
    sign_text("Clean water.", tmp_path / "default.mp4")
    run_jobs()

    model = JoinModel.objects.get()
    assert (model.state, model.held_out, model.recordings.count()) == ("on", 1, 1)
    assert model.format_metric("hand_error") in admin.get(reverse(LIST)).text
    assert (get_engine_keys("Clean water."), get_engine_keys("Help.")) == (
        {model.key},
        {DEFAULT_INTERPOLATOR.key},
    )
    assert get_engine_keys("Clean water helps.") == {model.key, DEFAULT_INTERPOLATOR.key}
    sign_text("Clean water.", tmp_path / "learned.mp4")
    assert (tmp_path / "learned.mp4").read_bytes() != (tmp_path / "default.mp4").read_bytes()
    assert team.create_published_page("# Clean water").lines.get().video.engine == "learned"
    plans = plan_wordings([Wording("Clean water.")] * 3, Dictionary(), None, None)
    with django_assert_num_queries(1):
        apply_learned_joins(plans, [])

    def run_action(action, chosen):
        return admin.post(
            reverse(LIST), {"action": action, "_selected_action": [chosen.pk]}, follow=True
        ).text

    run_action("switch_off", model)
    assert get_engine_keys("Clean water.") == {DEFAULT_INTERPOLATOR.key}
    run_action("switch_on", model)

    monkeypatch.setattr("sanketvaani.engine.joins.learned.comparison.MIN_WINDOWS", 1000)
    call_command("train_joins", "--signer", "asha", "--steps", "1", stdout=(stdout := StringIO()))
    loser = JoinModel.objects.first()
    assert "No better than the default" in stdout.getvalue() and (loser.steps, loser.weights) == (1, b"")
    assert AuditAction.objects.get(code="join_model.train").entry.get_edited_object() == loser
    assert "was not changed" in run_action("switch_on", loser)
    assert get_engine_keys("Clean water.") == {model.key}


def test_withdrawal_stops_a_model_and_its_training_and_erasure_destroys_it(team, asha, tmp_path):
    replaced, model = (train_model(asha, ignore_progress, steps) for steps in (1, 2))
    replaced.refresh_from_db()
    assert (replaced.state, replaced.weights, model.state) == ("replaced", b"", "on")
    team.create_published_page("# Clean water")
    assert [file.read_bytes() for file in get_derived_store().root.glob("join-models/*/*")] == [model.weights]
    cluster_heartbeats.write_heartbeat("gpu")
    job = request_training(team.administrator, asha)

    def withdraw_meanwhile(done, total, note):
        if note.startswith("Comparing"):
            withdraw_signer(team.administrator, asha)

    with pytest.raises(InputError, match="withdrawn or deleted during the training"):
        train_model(asha, withdraw_meanwhile, 1)
    job.refresh_from_db()
    assert (job.cluster, job.state) == ("gpu", "cancelled")
    assert [each.state for each in JoinModel.objects.all()] == ["withdrawn", "replaced"]

    request_erasure(team.administrator, asha)
    run_jobs()
    assert not JoinModel.objects.exists()
    assert not list(tmp_path.rglob("*.safetensors"))


def test_a_model_is_withdrawn_with_the_signer_of_reattributed_footage(team, asha, add_signs):
    model, ravi = train_model(asha, ignore_progress, 1), add_signs("Ravi", "HELP")
    Recording.objects.filter(pk=model.recordings.get().pk).update(signer=ravi)
    withdraw_signer(team.administrator, ravi)
    assert JoinModel.objects.get().state == "withdrawn"
