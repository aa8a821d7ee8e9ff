"""The interface of the engines that generate a join's frames."""

from typing import Protocol

from sanketvaani.engine.video.frames import Frame, PosedFrame


class Interpolator(Protocol):
    """A generator of the frames between two posed frames."""

    @property
    def key(self) -> str:
        """The cache key of this engine's joins. It changes whenever the output would, and loads no model."""

    @property
    def core_to_core(self) -> bool:
        """Whether it generates the whole transition between two cores, not only the gap between margins."""

    def interpolate_frames(self, first: PosedFrame, last: PosedFrame, count: int) -> list[Frame]:
        """Return `count` evenly spaced frames between `first` and `last`, excluding both. Must be
        thread-safe.
        """
