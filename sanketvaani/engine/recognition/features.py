"""Per-sample features of signing: hand locations, handshapes and the face.

Each is scaled so that the Euclidean distance between two samples measures their dissimilarity.
"""

import numpy as np

from sanketvaani.engine.footage.track import Floats
from sanketvaani.engine.recognition import landmarks as rows
from sanketvaani.engine.recognition.landmarks import Landmarks, interpolate_gaps

# In shoulder widths below the shoulders. A hand counts for less and less between the two, as one camera
# sees a resting hand and another does not.
_SIGNING_Y, _RESTING_Y = 0.85, 1.15
_REST_POSITIONS = np.array([[0.5, _RESTING_Y], [-0.5, _RESTING_Y]], np.float32)

_TIPS, _KNUCKLES = [4, 8, 12, 16, 20], [2, 5, 9, 13, 17]
# Pairs of a hand's points whose distances no turn of the hand changes, and their usual lengths in palms.
_SPANS = np.array(
    [
        *[(0, tip) for tip in _TIPS],
        *zip(_KNUCKLES, _TIPS, strict=True),
        *[(4, tip) for tip in _TIPS[1:]],
        (4, 17),
        *[(tip, tip + 4) for tip in _TIPS[1:-1]],
    ]
)
_TYPICAL_SPANS = np.array([1.2, 1.5, 1.4, 1.3, 1.2, *[0.65] * 5, 0.6, 0.65, 0.7, 0.8, 0.85, 0.4, 0.25, 0.3])

_LOCATION_WEIGHT, _ELBOW_WEIGHT, _SHAPE_WEIGHT, _ORIENTATION_WEIGHT, _FACE_WEIGHT = 2.0, 1.0, 0.5, 0.3, 1.0


def extract_features(landmarks: Landmarks) -> Floats:
    """Return the features of body, hands and face together, as [sample, feature]."""
    return np.concatenate(list(extract_feature_groups(landmarks).values()), axis=1)


def extract_feature_groups(landmarks: Landmarks) -> dict[str, Floats]:
    """Return [sample, feature] for "body", "hands" and "face". Undetected values are 0, the typical value."""
    points = landmarks.points
    body = interpolate_gaps(points[:, rows.BODY, :2])
    raised = ((_RESTING_Y - body[:, rows.PALMS, 1:]) / (_RESTING_Y - _SIGNING_Y)).clip(0, 1)
    positions = [
        (body[:, joint] - _REST_POSITIONS) * raised * _LOCATION_WEIGHT / 2**0.5
        for joint in (rows.WRISTS, rows.PALMS)
    ]
    hands = points[:, rows.HANDS].reshape(len(points), 2, 21, 3)
    groups = {
        "body": np.concatenate(
            [*positions, (body[:, rows.ELBOWS] - _REST_POSITIONS) * raised * _ELBOW_WEIGHT], axis=2
        ),
        "hands": np.stack(
            [interpolate_gaps(_extract_hand_features(hands[:, side]), longest=2) for side in (0, 1)], axis=1
        )
        * raised,
        "face": interpolate_gaps(_extract_face_features(points[..., :2])) * _FACE_WEIGHT,
    }
    return {
        name: np.nan_to_num(part.reshape(len(points), -1)).astype(np.float32) for name, part in groups.items()
    }


def _extract_hand_features(hand: Floats) -> Floats:
    """Return handshape and orientation features from [sample, point, xyz] of one hand."""
    palm = _compute_norms(hand[:, _KNUCKLES[1:]] - hand[:, :1]).mean(axis=1, keepdims=True)
    spans = _compute_norms(hand[:, _SPANS[:, 0]] - hand[:, _SPANS[:, 1]]) / palm - _TYPICAL_SPANS
    along, across = hand[:, 9] - hand[:, 0], hand[:, 5] - hand[:, 17]
    axes = [axis / _compute_norms(axis)[:, None] for axis in (along, across, np.cross(along, across))]
    fingers = (hand[:, _TIPS] - hand[:, _KNUCKLES]).reshape(len(hand), 15) / palm
    return np.concatenate(
        [spans * _SHAPE_WEIGHT, *(each * _ORIENTATION_WEIGHT for each in (*axes, fingers))], axis=1
    )


def _extract_face_features(points: Floats) -> Floats:
    """Return mouth, eye, brow and head pose features, relative to a neutral face."""

    def compute_distance(first: int | list[int], second: int | list[int]) -> Floats:
        return _compute_norms(points[:, np.atleast_1d(first)] - points[:, np.atleast_1d(second)]).mean(axis=1)

    eyes = points[:, rows.EYE_CORNERS]
    width = compute_distance(*rows.EYE_CORNERS)
    gaps = [
        compute_distance(rows.UPPER_LIP, rows.LOWER_LIP),
        compute_distance(*rows.MOUTH_CORNERS),
        compute_distance(rows.NOSE, rows.CHIN),
        compute_distance(rows.UPPER_LIDS, rows.LOWER_LIDS),
        compute_distance(rows.BROWS, rows.LOWER_LIDS),
        compute_distance(*rows.INNER_BROWS),
    ]
    turn, tilt = points[:, rows.NOSE] - eyes.mean(axis=1), eyes[:, 0, 1] - eyes[:, 1, 1]
    return np.column_stack([*gaps, turn, tilt]) / width[:, None] - (
        0.05,
        0.55,
        0.75,
        0.08,
        0.3,
        0.3,
        0,
        0.45,
        0,
    )


def _compute_norms(vectors: Floats) -> Floats:
    """Return the norms along the last axis, plus an epsilon that makes them safe divisors."""
    return np.linalg.norm(vectors, axis=-1) + 1e-6
