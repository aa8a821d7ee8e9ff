"""Generate, cache and read joins."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from sanketvaani.engine.joins.alignment import estimate_torso_transform, warp_frame
from sanketvaani.engine.joins.cuts import Cut, Link, choose_cut, get_core_to_core_cut
from sanketvaani.engine.joins.interpolator import Interpolator
from sanketvaani.engine.joins.layers import LayeredInterpolator
from sanketvaani.engine.video.clip_file import ClipFile
from sanketvaani.engine.video.frames import Frame, PosedFrame, get_planes, resize_frame
from sanketvaani.engine.video.packets import PacketFile, PacketRun, encode_constant_qp
from sanketvaani.engine.video.profile import Profile, Rendition
from sanketvaani.storage.store import Store, compute_fingerprint
from sanketvaani.system.thread_pool import Progress, ignore_progress, map_in_threads

VERSION = 4  # increment when the same clips would give another join
DEFAULT_INTERPOLATOR: Interpolator = LayeredInterpolator()


@dataclass(frozen=True)
class Join:
    """A transition between two prepared clips."""

    first: str  # keys of prepared clips
    second: str
    link: Link
    engine: Interpolator = DEFAULT_INTERPOLATOR

    def get_path(self, store: Store, rendition: Rendition) -> Path:
        """Return the path at which this join is cached in `rendition`."""
        inputs = self.first, self.second, self.link.value, self.engine.key, rendition
        return store.get_path("joins", f"{self.first}-{compute_fingerprint(VERSION, *inputs)}")


def make_joins(
    joins: Iterable[Join],
    store: Store,
    profile: Profile,
    renditions: Sequence[Rendition],
    progress: Progress = ignore_progress,
) -> None:
    """Generate and store, in parallel, the renditions of `joins` that `store` does not have."""
    paths = {join: {each: join.get_path(store, each) for each in renditions} for join in dict.fromkeys(joins)}
    missing_paths = store.prefetch_and_get_missing(
        path for join_paths in paths.values() for path in join_paths.values()
    )
    pending = [
        (join, missing_renditions)
        for join, join_paths in (paths.items() if missing_paths else ())
        if (
            missing_renditions := [
                rendition for rendition, path in join_paths.items() if path in missing_paths
            ]
        )
    ]
    results = map_in_threads(lambda item: _make_join(*item, store, profile), pending)
    for done, (_, future) in enumerate(results, 1):
        future.result()
        progress(done, len(pending), "Joining signs")


def read_join(
    join: Join, store: Store, second: ClipFile, rendition: Rendition
) -> tuple[int, list[PacketRun]]:
    """Return how many frames of the first clip's margin to show, and the packet runs up to the second
    core.
    """
    file = PacketFile(store.get_local_path(join.get_path(store, rendition)))
    leave, whole_margin = file.read_array("cut").tolist()
    return leave, [file.read_packets("bridge"), second.read_lead_in(rendition) if whole_margin else []]


def choose_join_cut(join: Join, first: ClipFile, second: ClipFile, fps: int) -> Cut:
    """Return the cut for `join`, according to its link and its engine."""
    margins = first.read_margin("out"), second.read_margin("in")
    if join.engine.core_to_core and join.link in (Link.FLOW, Link.SPELL):
        return get_core_to_core_cut(*margins, fps)
    return choose_cut(*margins, join.link, fps)


def render_transition(
    leaving: PosedFrame, entering: list[PosedFrame], count: int, engine: Interpolator
) -> list[Frame]:
    """Return `count` generated frames, then the aligned margin frames of `entering` in playback order.

    `entering` is ordered outwards from the core. Its first frame belongs to the core, and is not returned.
    """
    height, width = max(get_planes(posed_frame.frame)[0].shape for posed_frame in (leaving, entering[0]))
    leaving, *entering = (
        PosedFrame(resize_frame(each.frame, width, height), each.pose) for each in (leaving, *entering)
    )
    if margin_length := len(entering) - 1:
        matrix = estimate_torso_transform(leaving, entering[-1])
        entering = [
            warp_frame(posed_frame, matrix, step / (margin_length + count))
            for step, posed_frame in enumerate(entering[1:], 1)
        ]
    return engine.interpolate_frames(leaving, entering[-1], count) + [
        posed_frame.frame for posed_frame in entering[:margin_length][::-1]
    ]


def _make_join(join: Join, renditions: Sequence[Rendition], store: Store, profile: Profile) -> None:
    """Render `join` once, then encode and store it in each of `renditions`."""
    first, second = ClipFile(store, join.first), ClipFile(store, join.second)
    cut = choose_join_cut(join, first, second, profile.fps)
    whole_margin = join.link is Link.REST  # which is encoded already
    frames = []
    if cut.between:
        (leaving,) = first.decode_margin_frames("out", cut.leave, cut.leave)
        entering = second.decode_margin_frames("in", cut.enter if whole_margin else 0, cut.enter)
        frames = render_transition(leaving, entering, cut.between, join.engine)
    for rendition in renditions:
        transition = encode_constant_qp(frames, rendition, profile.fps)
        PacketFile.write_file(
            join.get_path(store, rendition),
            {"bridge": transition},
            {"cut": np.array([cut.leave, whole_margin])},
        )
    store.publish_files(join.get_path(store, rendition) for rendition in renditions)
