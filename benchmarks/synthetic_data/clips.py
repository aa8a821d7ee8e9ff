"""Synthetic glosses and clips, without video."""

import random
import re
import string
from collections.abc import Iterator, Sequence
from itertools import cycle, islice, product

from sanketvaani.engine.footage.colour import ColourProfile
from sanketvaani.engine.footage.framing import Framing
from sanketvaani.engine.footage.scene import Scene
from sanketvaani.engine.footage.track import Anchor

TAKES_PER_GLOSS, SIGNER_COUNT = 3, 5
PHRASE_FRACTION = 0.25  # each phrase starts with a word of the sentences, which is the hard case


def generate_gloss_names(words: Sequence[str], rng: random.Random) -> Iterator[str]:
    """Yield unique synthetic gloss names. Some are phrases that start with one of `words`."""
    starts = [word for word in words if re.fullmatch("[A-Z]{2,}", word)]
    for letters in product(string.ascii_uppercase, repeat=4):
        name = "Q" + "".join(letters)
        yield f"{rng.choice(starts)}-{name}" if rng.random() < PHRASE_FRACTION else name


def add_clips(names: Sequence[str], clip_count: int, rng: random.Random) -> None:
    """Create `clip_count` clips, divided evenly among the glosses `names`, with about 100 per recording."""
    from apps.dictionary.labels import resolve_sign_type
    from apps.dictionary.models import Clip, EnglishWord, Gloss, Recording, Sense, Signer, SignType

    new_names = set(names) - set(Gloss.objects.values_list("name", flat=True))
    glosses = Gloss.objects.bulk_create(Gloss(name=name) for name in sorted(new_names))
    new_senses = Sense.objects.bulk_create(Sense(gloss=gloss) for gloss in glosses)
    EnglishWord.objects.bulk_create(EnglishWord(sense=s, text=f"{s.gloss.name}QQ") for s in new_senses[::4])
    senses, types = dict(Sense.objects.values_list("gloss__name", "id")), list(SignType.objects.all())
    signers = [Signer.objects.get_or_create(name=f"Signer {number}")[0] for number in range(SIGNER_COUNT)]
    scene = Scene(
        Framing(Anchor(0.6, 0.5, 0.3), 0, 1), ColourProfile(*[(128.0, 128.0, 128.0)] * 4), ""
    ).to_json()
    recordings = Recording.objects.bulk_create(
        Recording(signer=signers[n % SIGNER_COUNT], digest=rng.randbytes(32).hex(), seconds=200, scene=scene)
        for n in range(clip_count // 100 + 1)
    )
    rows = (
        Clip(
            sense_id=senses[name],
            type=resolve_sign_type(name, "", "", types),
            recording=rng.choice(recordings),
            **{"start": at % 100 * 2, "core_start": at % 100 * 2 + 0.5},
            **{"core_end": at % 100 * 2 + 1.5, "end": at % 100 * 2 + 2},
            **{end: [rng.random() for _ in range(4)] for end in ("entry", "exit")},
            **{side: rng.random() < 0.2 for side in ("rests_before", "rests_after")},
            position=Clip.Position.MIDDLE,
            context=f"{rng.choice(names)} _ {rng.choice(names)}",
        )
        for at, name in enumerate(islice(cycle(names), clip_count))
    )
    Clip.objects.bulk_create(rows, batch_size=2000)
