"""Joins on a CUDA GPU, with real kernels and real out-of-memory errors."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import pytest
import torch
from safetensors.torch import load_file

from sanketvaani.engine.footage import practice
from sanketvaani.engine.joins import framepack
from sanketvaani.engine.joins.learned.inference import generate_frames, load_network
from sanketvaani.engine.joins.learned.interpolator import LearnedInterpolator
from sanketvaani.engine.joins.learned.runs import FrameRun
from sanketvaani.engine.joins.learned.training import train_interpolator
from sanketvaani.engine.ml.devices import CPU
from sanketvaani.engine.video.frames import PosedFrame
from sanketvaani.errors import InputError

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="Needs a CUDA GPU")


@pytest.fixture(scope="module")
def run():
    return FrameRun(list(practice._draw_frames("WATER")), practice.generate_practice_track("WATER").points)


@pytest.fixture(scope="module")
def ends(run):
    return [PosedFrame(run.frames[index], run.poses[index]) for index in (12, 20)]


@pytest.fixture(scope="module")
def model(run, tmp_path_factory):
    path = tmp_path_factory.mktemp("cuda") / "model.safetensors"
    train_interpolator([run], path, steps=40)
    return LearnedInterpolator(path, "cuda")


@contextmanager
def exhaust_gpu_memory():
    """Make every new GPU allocation fail until exit."""
    torch.cuda.empty_cache()
    torch.cuda.set_per_process_memory_fraction(1e-9)
    try:
        yield
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)


def test_a_gpu_learns_what_a_cpu_does(run, model, tmp_path):
    train_interpolator([run], tmp_path / "cpu", steps=40, device=CPU)
    gpu_weights, cpu_weights = (
        load_file(path)["outlet.weight"].flatten() for path in (model.path, tmp_path / "cpu")
    )
    assert torch.cosine_similarity(gpu_weights, cpu_weights, 0) > 0.5  # they start as zeros


def test_half_precision_batches_match_the_cpu_frames(model, ends):
    network, calls = load_network(model.path, torch.device("cuda")), []
    network.outlet.register_forward_hook(lambda *call: calls.append((len(call[-1]), call[-1].dtype)))
    generated = np.array(generate_frames(network, *ends, 18), int)
    assert calls == [(32, torch.float16), (4, torch.float16)]  # each frame is drawn from both anchors
    assert np.abs(generated - generate_frames(load_network(model.path, CPU), *ends, 18)).mean() < 0.1
    with ThreadPoolExecutor(4) as pool:
        for frames in pool.map(lambda _: model.interpolate_frames(*ends, 18), range(4)):
            assert np.array_equal(frames, generated)


def test_a_join_falls_back_to_the_cpu_when_gpu_memory_is_exhausted(model, ends, caplog):
    with exhaust_gpu_memory():
        generated = model.interpolate_frames(*ends, 7)
    assert "on the CPU" in caplog.text and "out of memory" in caplog.text
    assert np.array_equal(generated, generate_frames(load_network(model.path, CPU), *ends, 7))


def test_framepack_is_loaded_once_and_recovers_from_out_of_memory(ends, tmp_path):
    from tests.support.tiny_framepack import save_tiny_framepack

    engine = framepack.FramePack(framepack.Weights(**save_tiny_framepack(tmp_path)), 48, 2, "cuda")
    frames, loads = engine.interpolate_frames(*ends, 5), framepack._load_pipeline.cache_info().misses
    assert np.shape(frames) == (5, *ends[0].frame.shape)
    for same in ends:
        assert not np.array_equal(frames, engine.interpolate_frames(same, same, 5))
    pipeline = framepack._load_pipeline(engine.weights, "cuda").func
    parts = pipeline.transformer, pipeline.vae, pipeline.image_encoder
    assert [part.dtype for part in parts] == [torch.bfloat16, torch.float16, torch.float16]
    assert {part.device.type for part in parts} == {"cuda"}

    allocated = torch.cuda.memory_allocated()
    with exhaust_gpu_memory(), pytest.raises(InputError, match="ran out of memory"):
        replace(engine, height=576).interpolate_frames(*ends, 5)
    assert torch.cuda.memory_allocated() <= allocated
    assert np.array_equal(frames, engine.interpolate_frames(*ends, 5))
    assert framepack._load_pipeline.cache_info().misses == loads
