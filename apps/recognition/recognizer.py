"""Spots the dictionary's signs in continuous video."""

from collections.abc import Collection
from functools import lru_cache

from apps.recognition.models import ClipPose
from sanketvaani.engine.recognition.glosses import RecognizedSign, Sign
from sanketvaani.engine.recognition.landmarks import Landmarks
from sanketvaani.engine.recognition.spotting import Spotter
from sanketvaani.engine.selection.lexicon import Role
from sanketvaani.errors import InputError

MAX_CLIPS = 10_000  # spotting compares each input frame with each frame of each clip


class SignRecognizer:
    """Recognises the signs of the given clips in a sequence of landmarks."""

    def __init__(self, clip_ids: Collection[int]) -> None:
        rows = ClipPose.objects.filter(pk__in=clip_ids).order_by("pk")
        self.signs: dict[int, Sign] = {}
        poses = []
        for pk, points, sense, gloss, role in rows.values_list(
            "pk", "points", "clip__sense", "clip__sense__gloss__name", "clip__type__role"
        ).iterator():
            poses.append(Landmarks.from_bytes(points))
            self.signs[pk] = Sign(sense, gloss, Role(role), poses[-1].seconds)
        if not poses:
            raise InputError("The dictionary has no recorded signs to recognise. Import some first.")
        self._spotter, self._order = Spotter(poses), list(self.signs.values())

    def recognize_signs(self, landmarks: Landmarks) -> list[RecognizedSign]:
        """Return each sign spotted in `landmarks`, with its start and end in seconds."""
        return [
            RecognizedSign(self._order[spot.sign], spot.start, spot.end)
            for spot in self._spotter.spot_signs(landmarks)
        ]


def get_recognizer(required_clip_ids: Collection[int] = ()) -> SignRecognizer:
    """Return a cached recogniser for the dictionary's clips, always including `required_clip_ids`.

    Of more than `MAX_CLIPS` clips, it uses the preferred and then the oldest.
    """
    usable = ClipPose.objects.filter_usable()
    key_fields = "pk", "made_at", "clip__sense", "clip__sense__gloss__name"
    rows = {*usable.order_by("-clip__preferred", "pk").values_list(*key_fields)[:MAX_CLIPS]}
    return _build_recognizer(
        frozenset(rows.union(usable.filter(pk__in=required_clip_ids).values_list(*key_fields)))
    )


@lru_cache(maxsize=1)
def _build_recognizer(rows: frozenset[tuple[int, ...]]) -> SignRecognizer:
    """Build the recogniser. `rows` is the cache key, so it is rebuilt when a pose or label changes."""
    return SignRecognizer([row[0] for row in rows])
