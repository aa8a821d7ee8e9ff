"""The script and pose track of a recording of three sentences."""

from apps.dictionary.models import Sentence
from benchmarks.long_recordings import (
    join_tracks,
)
from sanketvaani.engine.footage.practice import generate_practice_track

TEXTS = ["Wash hands.", "Drink water.", "Read books."]
TRACK, SPANS = join_tracks([generate_practice_track(text) for text in TEXTS], [1.6] * 4)
SCRIPT = "# Health\n" + "\n".join(TEXTS)


def list_kept_sentences():
    return [(each.text, bool(each.doubt)) for each in Sentence.objects.filter(dropped=False)]
