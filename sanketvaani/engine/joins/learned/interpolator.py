"""A site's trained interpolator. torch is imported only when it first generates frames."""

import logging
import threading
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from sanketvaani.engine.video.frames import Frame, PosedFrame

logger = logging.getLogger(__name__)

_loading_lock = threading.Lock()
_gpu_lock = threading.Lock()  # or each core's thread would hold a batch in its memory


@dataclass(frozen=True)
class LearnedInterpolator:
    """An interpolator that runs trained weights on the GPU if possible, and else on the CPU."""

    path: Path  # weights written by `train_interpolator`
    key: str
    core_to_core = False

    def interpolate_frames(self, first: PosedFrame, last: PosedFrame, count: int) -> list[Frame]:
        with _loading_lock:
            from sanketvaani.engine.joins.learned.inference import generate_frames
            from sanketvaani.engine.ml.devices import CPU, select_device

        if (device := select_device()) != CPU:
            try:
                with _gpu_lock:
                    return generate_frames(_load_cached_network(self, device), first, last, count)
            except RuntimeError as error:  # as when FramePack has filled it; a page must not fail for that
                logger.warning("Drawing a join on the CPU, as the GPU failed: %s", str(error))
        with _loading_lock:
            network = _load_cached_network(self, CPU)
        return generate_frames(network, first, last, count)


@lru_cache(maxsize=8)
def _load_cached_network(model: LearnedInterpolator, device: Any) -> Any:
    from sanketvaani.engine.joins.learned.inference import load_network

    return load_network(model.path, device)
