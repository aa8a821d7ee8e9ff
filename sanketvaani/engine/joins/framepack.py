"""Interpolate with FramePack, a video diffusion model that is conditioned on both ends of a join."""

import gc
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial
from threading import Lock
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from sanketvaani.engine.video.frames import RGB_TO_YUV, Frame, PosedFrame, from_rgb, get_planes
from sanketvaani.errors import InputError
from sanketvaani.storage.hashing import stored_as
from sanketvaani.storage.store import compute_fingerprint

VERSION = 1  # increment when the same settings would give other frames
# It names no sign, so that the model has no handshape to add.
PROMPT = (
    "A person moves their hands smoothly from one position to the next. The camera and backdrop are still."
)
GUIDANCE = 9.0
SEED = 0

_SIZE_MULTIPLE = 16
_YUV_TO_RGB = np.linalg.inv(np.vstack([RGB_TO_YUV, (0, 0, 0, 1)]))[:3]
_generation_lock = Lock()  # the scheduler keeps state, and one join fills a GPU


@stored_as("Weights", "transformer", "base", "image_encoder")
@dataclass(frozen=True)
class Weights:
    """The model's components. Each is a Hugging Face repository name or a directory."""

    transformer: str
    base: str
    image_encoder: str


@dataclass(frozen=True)
class FramePack:
    weights: Weights
    height: int  # of the frames that it generates, which are then scaled to the anchors' size
    steps: int
    device: str

    core_to_core = True

    @property
    def key(self) -> str:
        return compute_fingerprint(
            "framepack", VERSION, self.weights, self.height, self.steps, PROMPT, GUIDANCE, SEED
        )

    def interpolate_frames(self, first: PosedFrame, last: PosedFrame, count: int) -> list[Frame]:
        import torch

        with _generation_lock:
            try:
                images = self._generate_window(_to_rgb(first.frame), _to_rgb(last.frame))
            except torch.OutOfMemoryError, MemoryError:
                images = None
            if images is None:
                # The traceback holds the tensors until the except block has ended.
                gc.collect()
                torch.cuda.empty_cache()
                raise InputError("The GPU worker ran out of memory.")
        if not np.isfinite(images).all():
            raise InputError("FramePack generated frames with NaN or infinite values.")
        size = get_planes(first.frame)[0].shape[::-1]
        return [_to_frame(images[index], size) for index in select_frame_indices(len(images), count)]

    def _generate_window(self, first: Image.Image, last: Image.Image) -> NDArray[np.float32]:
        """Return one window of RGB frames, from 0 to 1, that leads from `first` to `last`."""
        import torch

        width, height = (
            max(1, round(side * self.height / first.height / _SIZE_MULTIPLE)) * _SIZE_MULTIPLE
            for side in first.size
        )
        return _load_pipeline(self.weights, self.device)(
            image=first,
            last_image=last,
            width=width,
            height=height,
            num_frames=1,  # it makes whole windows of 37 frames, and this asks for just one
            num_inference_steps=self.steps,
            guidance_scale=GUIDANCE,
            generator=torch.Generator().manual_seed(SEED),
            output_type="np",
        ).frames[0]


def select_frame_indices(generated: int, count: int) -> list[int]:
    """Return `count` evenly spaced indices into a window of `generated` frames.

    Frame 0 reproduces the first anchor, and the last anchor would follow the final frame.
    """
    positions = np.linspace(0, generated, count + 2)[1:-1]
    return positions.round().clip(1, generated - 1).astype(int).tolist()


@lru_cache(maxsize=1)
def _load_pipeline(weights: Weights, device: str) -> Callable[..., Any]:
    """Return the pipeline on `device`, with the prompt's embeddings bound. Raise `InputError` on failure."""
    import torch

    try:
        torch.empty(1, device=device)  # before tens of gigabytes are fetched
    except torch.OutOfMemoryError:
        raise
    except (AssertionError, RuntimeError) as error:
        raise InputError(
            f"The GPU worker cannot use the device {device}: {_get_first_line(error)}"
        ) from error
    pipeline = _read_pipeline(weights)
    # The text encoders are over a third of the weights, and the prompt never changes: free them after use.
    pipeline.text_encoder.to(device)
    pipeline.text_encoder_2.to(device)
    with torch.no_grad():
        embeddings, pooled, mask = pipeline.encode_prompt(PROMPT, device=device)
    pipeline.register_modules(text_encoder=None, text_encoder_2=None)
    pipeline.to(device)
    pipeline.vae.enable_tiling()
    pipeline.set_progress_bar_config(disable=True)
    return partial(
        pipeline, prompt_embeds=embeddings, pooled_prompt_embeds=pooled, prompt_attention_mask=mask
    )


def _read_pipeline(weights: Weights) -> Any:
    """Load the pipeline into host memory, downloading `weights` if needed."""
    import diffusers
    import torch
    import transformers
    from safetensors import SafetensorError

    transformers.logging.disable_progress_bar()
    diffusers.utils.logging.disable_progress_bar()
    try:
        return diffusers.HunyuanVideoFramepackPipeline.from_pretrained(
            weights.base,
            transformer=diffusers.HunyuanVideoFramepackTransformer3DModel.from_pretrained(
                weights.transformer, dtype=torch.bfloat16, low_cpu_mem_usage=False
            ),
            feature_extractor=transformers.SiglipImageProcessorPil.from_pretrained(
                weights.image_encoder, subfolder="feature_extractor"
            ),
            image_encoder=transformers.SiglipVisionModel.from_pretrained(
                weights.image_encoder, subfolder="image_encoder", dtype=torch.float16
            ),
            dtype=torch.float16,
            low_cpu_mem_usage=False,
        )
    except (OSError, ValueError, RuntimeError, SafetensorError) as error:
        raise InputError(
            f"The GPU worker cannot load FramePack's weights: {_get_first_line(error)}"
        ) from error


def _get_first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0]


def _to_rgb(frame: Frame) -> Image.Image:
    y, *colours = get_planes(frame)
    yuv = cv2.merge([y, *(cv2.resize(plane, y.shape[::-1]) for plane in colours)])
    return Image.fromarray(cv2.transform(yuv, _YUV_TO_RGB))


def _to_frame(image: NDArray[np.float32], size: tuple[int, ...]) -> Frame:
    scaled = cv2.resize(image, size, interpolation=cv2.INTER_CUBIC)
    return from_rgb((scaled * 255).round().clip(0, 255).astype(np.uint8))
