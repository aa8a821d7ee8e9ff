"""Training and using the translator from poses to English."""

import random
import re
from itertools import product

import numpy as np
import pytest
import torch
from django.core.management import call_command
from django.utils import timezone

from apps.core.models import AuditAction
from apps.dictionary.lexicon import Dictionary
from apps.dictionary.models import Clip, Recording, Sentence, Signer
from apps.recognition import translator_examples as site
from apps.recognition.indexing import save_pose
from apps.recognition.models import TranslatorModel
from apps.recognition.translation import translate_to_english
from apps.recognition.translator_training import save_translator
from apps.signing.models import SentenceVideo
from apps.signing.planning import Wording, plan_wordings
from apps.signing.rendering import RenderedSentence
from apps.signing.sentence_videos import _build_stored_plan
from benchmarks.synthetic_data.clips import add_clips
from sanketvaani.engine.recognition.features import extract_features
from sanketvaani.engine.recognition.landmarks import HANDS, Landmarks
from sanketvaani.engine.recognition.translation import training
from sanketvaani.engine.recognition.translation.corpus import Example, Poses, Token, exclude_overlapping
from sanketvaani.engine.recognition.translation.rests import split_at_rests
from sanketvaani.errors import InputError
from sanketvaani.system.thread_pool import ignore_progress
from tests.support.synthetic_poses import change_speed, generate_rest, generate_sentence, generate_sign

ADJECTIVES = ["young", "tall", "happy", "tired", "angry"]
NOUNS = ["doctor", "teacher", "mother", "farmer", "nurse"]
VERBS = ["helped", "called", "waited", "laughed", "walked"]
GLOSSES = [word.upper() for word in (*ADJECTIVES, *NOUNS, *(verb[:-2] for verb in VERBS))]
ENGLISH = ["The {} {} {}.".format(*words) for words in product(ADJECTIVES, NOUNS, VERBS)]


def build_landmarks(glosses):
    """Return synthetic landmarks of a sentence with the space-separated `glosses`."""
    return generate_sentence(*(generate_sign(GLOSSES.index(gloss), 6) for gloss in glosses.split()))


def concatenate_landmarks(*segments):
    return Landmarks(np.concatenate([each.points for each in segments]))


@pytest.fixture(autouse=True)
def small_network(monkeypatch):
    monkeypatch.setattr(
        training, "SIZES", dict.fromkeys(training.SIZES, training.TrainingConfig(64, 1, 12, 6e-3, 120))
    )


@pytest.fixture
def recording(db):
    """The one recording that contains every clip."""
    add_clips(GLOSSES, len(GLOSSES), random.Random(0))
    for clip in Clip.objects.all():
        save_pose(clip, generate_sign(GLOSSES.index(clip.sense.gloss.name), 6))
    return Recording.objects.get()


def test_the_command_learns_to_translate_sentences_that_it_never_saw(recording, tmp_path, capsys):
    unseen = ["The tall nurse called.", "The angry farmer waited."]
    (path := tmp_path / "more.txt").write_text(" ".join(text for text in ENGLISH if text not in unseen))
    first, second = (
        build_landmarks("NURSE TALL CALL"),
        change_speed(build_landmarks("FARMER ANGRY WAIT"), 0.9),
    )
    assert translate_to_english(first) == ""
    call_command("train_reader", text=path)
    rate = re.search(r"rate: (\d+)% on 12 held-out .* not natural ISL", capsys.readouterr().out)
    assert int(rate[1]) <= 10
    assert translate_to_english(concatenate_landmarks(first, generate_rest(), second)) == " ".join(unseen)
    assert translate_to_english(generate_rest(40)) == ""

    call_command("train_reader", text=path, steps=1)
    assert "Not saved" in capsys.readouterr().out
    assert translate_to_english(first) == unseen[0]
    Signer.objects.filter(recordings=recording).update(withdrawn_at=timezone.now())
    assert translate_to_english(first) == ""


def test_training_uses_trainable_recordings_and_valid_videos(recording, monkeypatch, capsys):
    detected_starts = []
    monkeypatch.setattr(
        site, "find_landmarks", lambda *_, start, end: detected_starts.append(start) or generate_sign(0)
    )
    other = Recording.objects.create(signer=Signer.objects.last(), digest="b", seconds=9, scene={}, track=b"")
    for start, fields in enumerate([{}, {"dropped": True}, {"doubt": "No clap."}, {"text": ""}]):
        other.sentences.create(start=start, end=9, **{"text": "Wash your hands."} | fields)
    texts = [*ENGLISH[:98], "The tall zebra helped."]  # which has no sign, and no letters to spell it
    for plan in plan_wordings(list(map(Wording, texts)), Dictionary(), None, None):
        outcome = _build_stored_plan(RenderedSentence(plan, (0, 1), [(0, 1)] * len(plan.tokens))).to_json()
        SentenceVideo.objects.create(
            digest=outcome["text"], plan=outcome, pieces={}, frames=1, practice=False
        )
    assert list(site.iter_stitched_examples()) == list(site.iter_planned_examples(texts, ignore_progress))

    with pytest.raises(InputError, match=r"at least 100 .* found 99"):
        call_command("train_reader", steps=1)
    other.sentences.create(start=5, end=9, text="Drink water.")
    call_command("train_reader", steps=1)
    assert "Trained on 90 sentences" in capsys.readouterr().out
    assert set(TranslatorModel.objects.get().recordings.all()) == {recording, other}
    Sentence.objects.filter(start=5).update(start=6)
    site.index_sentences(ignore_progress)
    assert detected_starts == [0, 5, 6]
    Signer.objects.filter(recordings=other).update(withdrawn_at=timezone.now())
    assert list(site.iter_recorded_examples()) == []


def test_a_withdrawal_or_a_new_pose_version_makes_a_model_unusable(recording):
    first, (second, stranger) = recording.signer, Signer.objects.exclude(recordings=recording)[:2]
    models = TranslatorModel.objects
    save_translator(b"weights", {recording.pk}, {first.pk})
    assert AuditAction.objects.get(code="translator.train").entry.get_edited_object() == models.get()
    Recording.objects.update(signer=second)
    assert [models.filter_derived_from(each).count() for each in (first, second, stranger)] == [1, 1, 0]
    for signer, usable in (stranger, True), (first, False), (second, False):
        Signer.objects.update(withdrawn_at=None)
        Signer.objects.filter(pk=signer.pk).update(withdrawn_at=timezone.now())
        assert models.filter_usable().exists() == usable
    with pytest.raises(InputError, match="withdrawn or deleted during"):
        save_translator(b"later", {recording.pk}, {first.pk})
    Signer.objects.update(withdrawn_at=None)
    models.update(version=0)
    assert not models.filter_usable().exists()
    models.filter_derived_from(first).delete()
    assert not models.exists()


def test_an_excluded_body_part_does_not_affect_the_encoder():
    poses = {seed: Poses(generate_sign(seed), 1, seed) for seed in range(3)}
    examples = [Example.from_sign(GLOSSES[seed], seed) for seed in poses]
    handless = generate_sign(0)
    handless.points[:, HANDS] = np.nan
    for parts, alike in (["body"], True), (["body", "hands"], False):
        network = training.train_translator(examples, poses, 1, parts=parts).network
        memory = network.encode_sentences(
            [torch.from_numpy(extract_features(each)) for each in (generate_sign(0), handless)]
        ).memory
        assert torch.allclose(*memory, atol=1e-5) == alike


def test_nothing_with_an_unseen_sentences_words_or_glosses_is_trained_on():
    def build_stitched_example(text, glosses):
        return Example(text, tuple(Token(gloss, (0, 0), (1,)) for gloss in glosses.split()))

    unseen = [build_stitched_example("I drink water.", "I WATER DRINK"), Example.from_recording("Sit.", -1)]
    alike = [
        build_stitched_example("I drank water.", "I WATER DRINK"),
        Example.from_recording("i drink, water", -2),
    ]
    others = [build_stitched_example("Drink water.", "WATER DRINK"), Example.from_recording("Stand.", -3)]
    assert exclude_overlapping(unseen, alike + others) == others


def test_long_signing_is_split_at_rests_but_not_at_pauses():
    assert (
        len(
            split_at_rests(
                concatenate_landmarks(
                    generate_sign(0), generate_rest(4), generate_sign(1), generate_rest(30), generate_sign(2)
                )
            )
        )
        == 2
    )
    lengths = [len(each) for each in split_at_rests(concatenate_landmarks(*map(generate_sign, range(200))))]
    assert sum(lengths) == 2400 and max(lengths) <= 750
