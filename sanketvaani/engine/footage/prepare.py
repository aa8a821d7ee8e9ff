"""Prepare a clip from an interval of an original: reframe, match colours, matte, retime and encode."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import compress, islice, starmap
from pathlib import Path

import cv2
import numpy as np

from sanketvaani.engine.footage.boundaries import Boundaries
from sanketvaani.engine.footage.colour import ColourProfile, compute_colour_correction
from sanketvaani.engine.footage.easing import ease_margin
from sanketvaani.engine.footage.framing import reframe_plane, reframe_points
from sanketvaani.engine.footage.matting import Matte
from sanketvaani.engine.footage.pace import Pace, select_core_frames, select_margin_frames
from sanketvaani.engine.footage.scene import Scene
from sanketvaani.engine.footage.source import read_images
from sanketvaani.engine.footage.track import SAMPLE_RATE, Floats, Track
from sanketvaani.engine.video.cards import draw_practice_watermark
from sanketvaani.engine.video.clip_file import get_clip_path, write_clip
from sanketvaani.engine.video.frames import RGB_TO_YUV, Frame, PosedFrame, allocate_frame, get_planes
from sanketvaani.engine.video.profile import PRESET, X264_PARAMS, Profile
from sanketvaani.storage.hashing import stored_as
from sanketvaani.storage.store import Store, compute_fingerprint

VERSION = 3  # increment when the same recipe would give other frames

_REST_SECONDS = 0.16
_BACKDROP_SAMPLES = 6


@stored_as("Recipe", "original", "scene", "look", "boundaries", "pace", "practice", "profile", "rest")
@dataclass(frozen=True)
class Recipe:
    """All inputs that determine a prepared clip's frames."""

    original: str  # the file's hash
    scene: Scene
    target_colours: ColourProfile  # the signer's, to which colours are matched
    boundaries: Boundaries
    pace: Pace
    practice: bool
    profile: Profile
    rest: bool = False  # only the first frame, held for a moment

    @cached_property
    def key(self) -> str:
        return compute_fingerprint(VERSION, PRESET, X264_PARAMS, self)


def prepare_clip(recipe: Recipe, original: Path, track: Track, store: Store) -> None:
    """Encode the clip that `recipe` describes, and write it to its local path in `store`."""
    fps, edges = recipe.profile.fps, recipe.boundaries
    start, core_start, core_end, end = (
        round(seconds * fps) for seconds in (edges.start, edges.core_start, edges.core_end, edges.end)
    )
    end = min(end, int(track.seconds * fps))
    core_start = min(core_start, end - 1)
    core_end = min(max(core_end, core_start + 1), end)
    samples = track.get_sample_indices(np.arange(start, end) / fps)
    posed_frames = starmap(PosedFrame, iter_posed_frames(recipe, original, track, start / fps, end / fps))
    path, pace = get_clip_path(store, recipe.key), recipe.pace
    write = partial(write_clip, path, profile=recipe.profile, detail=_count_source_rows(recipe, original))
    if recipe.rest:
        write([], [next(posed_frames)] * round(_REST_SECONDS * fps), [])
        return
    before, inside, after = np.split(samples, [core_start - start, core_end - start])
    masks = (
        select_margin_frames(track, np.append(before, inside[0])[::-1], pace, fps)[:0:-1],
        select_core_frames(track, inside, pace, fps),
        select_margin_frames(track, np.append(inside[-1], after), pace, fps)[1:],
    )
    lead_in, core, lead_out = (compress(islice(posed_frames, len(keep)), keep) for keep in masks)
    write(lead_in, core, lead_out, retimed=partial(ease_margin, reach=round(pace.ease * fps)))


def compute_hand_positions(track: Track, scene: Scene) -> Floats:
    """Return hand positions relative to the anchor, as [sample, hand, xy] in shoulder widths."""
    framing, points = scene.framing, track.hands
    # Below the frame the model can only guess, and a viewer sees no difference.
    points[..., 1] = points[..., 1].clip(max=min(1.0, framing.bottom) + 0.1 * framing.anchor.width)
    return framing.anchor.normalize_points(points).astype(np.float32)


def iter_posed_frames(
    recipe: Recipe, original: Path, track: Track, start: float, end: float
) -> Iterator[tuple[Frame, Floats]]:
    """Yield each prepared frame from `start` to `end` seconds, with its pose in frame heights."""
    fps, size = recipe.profile.fps, recipe.profile.full
    points = track.points[track.get_sample_indices(np.arange(round(start * fps), round(end * fps)) / fps)]
    poses = reframe_points(points, recipe.scene.framing, size.width, size.height)
    return zip(_render_frames(recipe, original, track, start, end), poses, strict=False)


def _count_source_rows(recipe: Recipe, original: Path) -> float:
    """Return how many decoded source rows the crop spans."""
    framing = recipe.scene.framing
    height = framing.get_source_height(recipe.profile.full.height)
    return len(next(read_images(original, recipe.profile.fps, height=height))) * (
        framing.bottom - framing.top
    )


def _render_frames(recipe: Recipe, original: Path, track: Track, start: float, end: float) -> Iterator[Frame]:
    """Yield the colour-corrected, matted and reframed frames from `start` to `end` seconds."""
    scene, size = recipe.scene, recipe.profile.full
    to_yuv = RGB_TO_YUV @ np.vstack(
        [compute_colour_correction(scene.look, recipe.target_colours), (0, 0, 0, 1)]
    )
    original_backdrop = (to_yuv @ (*scene.look.backdrop, 1)).round().clip(0, 255)
    height = scene.framing.get_source_height(size.height)

    def read_posed_images(fps: int) -> Iterator[tuple[np.ndarray, Floats]]:
        images = read_images(original, fps, height=height, start=start, end=end)
        for frame_index, image in enumerate(images, round(start * fps)):
            pose = track.points[
                track.get_sample_indices(np.array((frame_index + 0.5) / fps - 0.5 / SAMPLE_RATE))
            ]
            yield cv2.transform(image, to_yuv), pose * len(image)

    matte, backdrop = None, original_backdrop
    if not (scene.note or recipe.practice):
        samples = list(
            islice(read_posed_images(math.ceil(_BACKDROP_SAMPLES / (end - start))), 2 * _BACKDROP_SAMPLES)
        )
        matte = Matte(samples, original_backdrop, scene.framing.anchor.width * len(samples[0][0]))
        backdrop = (RGB_TO_YUV @ (*recipe.profile.backdrop, 1)).round()
    for yuv, pose in read_posed_images(recipe.profile.fps):
        if matte:
            yuv = matte.replace_backdrop(yuv, pose, backdrop)
        frame = allocate_frame(size.width, size.height)
        for source, target, level in zip(cv2.split(yuv), get_planes(frame), backdrop, strict=True):
            target[:] = reframe_plane(source, scene.framing, target.shape[1], len(target), level)
        if recipe.practice:
            draw_practice_watermark(frame)
        yield frame
