"""Decode and compare the videos that tests make."""

import av
import numpy as np

from sanketvaani.engine.footage.practice import HAND_COLOUR


def decode_frames(path):
    """Yield every frame as RGB. Fail if the decoder has to conceal an error."""
    with av.open(str(path)) as container:
        container.streams.video[0].codec_context.options = {"err_detect": "explode+bitstream+buffer"}
        for frame in container.decode(video=0):
            assert not frame.is_corrupt
            yield frame.to_ndarray(format="rgb24")


def locate_hands(frame):
    """Return the positions of the practice figure's two hands, as fractions of the frame's height."""
    rows, columns = np.nonzero(np.abs(frame[::4, ::4].astype(int) - HAND_COLOUR).sum(axis=2) < 60)
    points = np.column_stack([columns, rows]) * 4 / len(frame)
    return [
        side.mean(axis=0) if len(side) else None
        for side in (points[points[:, 0] > 2 / 3], points[points[:, 0] < 2 / 3])
    ]


def compute_mean_difference(first, second):
    """Return the mean absolute difference of two frames, in levels of 0 to 255."""
    return np.abs(first[::4, ::4].astype(int) - second[::4, ::4]).mean()
