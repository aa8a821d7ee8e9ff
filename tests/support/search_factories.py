"""Create indexed clips that have synthetic landmarks and no video."""

import random
import zlib

import numpy as np
from django.db.models.functions import Now

from apps.dictionary.models import Clip, Recording, Sense, Signer
from apps.recognition.indexing import save_pose
from benchmarks.synthetic_data.clips import add_clips
from sanketvaani.engine.recognition.landmarks import LANDMARK_COUNT, SHOULDERS, Landmarks

NAMES = [f"SIGN-{letter}" for letter in "ABCDEFGHIJKL"]


def generate_landmarks(name, noise=0.0):
    """Return landmarks that are seeded by `name`. `noise` simulates another take."""
    rng = np.random.default_rng(zlib.crc32(name.encode()))
    points = np.linspace(*rng.uniform(-0.6, 0.6, (2, LANDMARK_COUNT, 3)), 8)
    points += noise * rng.normal(size=points.shape)
    points[:, SHOULDERS] = [[0.5, 0, 0], [-0.5, 0, 0]]
    return Landmarks(points.astype(np.float32))


def create_indexed_clips():
    add_clips(NAMES, len(NAMES), random.Random(0))
    clips = {clip.sense.gloss.name: clip for clip in Clip.objects.filter(sense__gloss__name__in=NAMES)}
    for name, clip in clips.items():
        save_pose(clip, generate_landmarks(name))
    return clips


def copy_clip(clip, landmarks, gloss=None, **fields):
    """Copy `clip` to a new signer, and index the copy with `landmarks` if they are given."""
    take, recording = Clip.objects.get(pk=clip.pk), Recording.objects.get(pk=clip.recording_id)
    recording.pk, recording.signer = None, Signer.objects.create()
    recording.digest = f"{recording.signer_id:064}"
    recording.save()
    take.pk, take.recording = None, recording
    take.sense = Sense.objects.get(gloss__name=gloss) if gloss else take.sense
    for name, value in fields.items():
        setattr(take, name, value)
    take.save()
    if landmarks:
        save_pose(take, landmarks)
    return take


def mark_signer_withdrawn(clip):
    Signer.objects.filter(pk=clip.recording.signer_id).update(withdrawn_at=Now())
