"""Create cheap recordings of any length: one frame a second, with the practice figure's track."""

import hashlib
import io
from dataclasses import replace
from itertools import count

import av
import numpy as np
from django.contrib.auth.models import Group, User
from django.test import Client

from apps.dictionary.marks import get_marks, save_marks
from apps.dictionary.models import Recording, Sentence, Signer
from apps.dictionary.recordings import set_sentence_range
from sanketvaani.engine.footage.practice import generate_practice_track
from sanketvaani.engine.footage.scene import measure_scene
from sanketvaani.engine.footage.track import SAMPLE_RATE

_serial = count()


def create_recording(seconds=20, name="talk.mp4", signer=None):
    data = io.BytesIO()
    with av.open(data, "w", "mp4") as container:
        container.metadata["title"] = str(next(_serial))
        stream = container.add_stream("libx264", 1, {"preset": "ultrafast"}, width=160, height=120)
        frame = av.VideoFrame.from_ndarray(np.full((120, 160, 3), 200, np.uint8), "rgb24")
        for frame.pts in range(seconds):
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    sign = generate_practice_track("HELP")
    track = sign.select_samples(np.arange(seconds * SAMPLE_RATE) % len(sign.points))
    recording = Recording(
        signer=signer or Signer.objects.create(permission="licence", terms="CC BY 4.0", credit="A school"),
        name=name,
        digest=hashlib.sha256(data.getvalue()).hexdigest(),
        seconds=seconds,
        track=track.to_bytes(),
    )
    recording.path.parent.mkdir(parents=True, exist_ok=True)
    recording.path.write_bytes(data.getvalue())
    recording.scene = measure_scene(recording.path, sign).to_json()
    recording.save()
    return recording


def create_annotated_sentence(recording, start, end, text, marks=(), approve=True, **fields):
    sentence = Sentence(recording=recording, text=text, **fields)
    set_sentence_range(sentence, start, end)
    save_marks(sentence, marks, approve=approve)
    return sentence


def load_annotations(recording):
    """Return the recording's sentences and marks as comparable tuples, without ids."""
    return [
        (s.start, s.end, s.text, s.domain, sorted((replace(m, id=None) for m in get_marks(s)), key=repr))
        for s in recording.sentences.all()
    ]


def create_role_user(role):
    user = User.objects.create_user(role.lower(), is_staff=True)
    user.groups.add(Group.objects.get(name=role))
    return user


def create_role_client(role):
    client = Client()
    client.force_login(create_role_user(role))
    return client
