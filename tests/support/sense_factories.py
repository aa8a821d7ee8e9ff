"""Create senses whose clips have no video, and plan text with them."""

from itertools import count

from apps.dictionary.examples import embed_examples
from apps.dictionary.lexicon import Dictionary
from apps.dictionary.models import (
    Clip,
    Gloss,
    Recording,
    Signer,
    SignType,
)
from apps.pages.actions.review import approve_line
from apps.signing.models import SentenceVideo
from apps.signing.planning import Wording, plan_wordings
from sanketvaani.storage.hashing import to_stored_json

SCENE = {
    "framing": {"anchor": {"x": 0.6, "y": 0.5, "width": 0.3}, "top": 0, "bottom": 1},
    "look": dict.fromkeys(["backdrop", "clothes", "skin", "hair"], (128, 128, 128)),
    "note": "",
}
numbers = count()


def create_clip(gloss, label="", *examples, type="lexical", **fields):
    """Create a clip of `gloss` that has no video file, with its sense and embedded examples."""
    sense = Gloss.objects.get_or_create(name=gloss)[0].senses.get_or_create(label=label)[0]
    for text in examples:
        sense.examples.create(text=text)
    embed_examples(sense.examples.all())
    signer = Signer.objects.get_or_create(name="S")[0]
    recording = Recording.objects.create(signer=signer, digest=f"{next(numbers):064}", seconds=2, scene=SCENE)
    times = {"start": 0, "core_start": 0.5, "core_end": 1.5, "end": 2}
    poses = {"entry": [0], "exit": [0], "rests_before": True, "rests_after": True}
    type = SignType.objects.get(name=type)
    return Clip.objects.create(sense=sense, type=type, recording=recording, **times, **poses, **fields)


def plan_text(text):
    return plan_wordings([Wording(text)], Dictionary(), None, None)[0]


def get_takes(text, gloss):
    return next(token.takes for token in plan_text(text).tokens if token.word.gloss == gloss)


def get_chosen_sense(text, gloss):
    """Return the label of the sense chosen for `gloss` in `text`, and whether it is flagged for review."""
    return get_takes(text, gloss)[0].sense, any(
        problem.code == "sense" for problem in plan_text(text).problems
    )


def create_approved_line(people, text, gloss, clip):
    """Approve a line whose video uses `clip` for `gloss`, and return the line."""
    word = next(token.word for token in plan_text(text).tokens if token.word.gloss == gloss)
    token = {"source": "sign", "clips": [clip.pk], "word": to_stored_json(word)}
    video_fields = {
        "digest": f"{next(numbers)}",
        "wording": text,
        "pieces": {},
        "frames": 1,
        "practice": False,
    }
    line = people.create_page(f"# Health\n\n{text}").lines.get(text=text)
    line.video = SentenceVideo.objects.create(
        plan={"text": text, "tokens": [token], "problems": []}, **video_fields
    )
    line.video.uses.create(clip=clip)
    line.save()
    approve_line(people.interpreter, line, line.video_id)
    return line
