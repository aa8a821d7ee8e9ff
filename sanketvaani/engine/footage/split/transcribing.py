"""Transcribe a voice-over. This is the only module that uses Whisper."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from transformers import WhisperForConditionalGeneration, WhisperProcessor
from transformers.utils import logging

from sanketvaani.engine.footage.split.audio import SAMPLE_RATE, read_audio
from sanketvaani.engine.footage.split.segments import Segment
from sanketvaani.errors import InputError
from sanketvaani.system.thread_pool import Progress

_PADDING_SECONDS = 0.2  # seconds
_WINDOW_SECONDS = 30  # seconds; Whisper's input length
_MAX_TOKENS_PER_SECOND = 8  # more than anyone says; on noise it would otherwise repeat itself at length


def transcribe_segments(
    path: Path, segments: Sequence[Segment], model_name: str, progress: Progress
) -> list[Segment]:
    """Return `segments` with their transcripts, from the Whisper model `model_name`."""
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        processor = WhisperProcessor.from_pretrained(model_name)
        model = WhisperForConditionalGeneration.from_pretrained(model_name)
    except (OSError, ValueError) as error:
        raise InputError(
            f"Cannot load the speech model {model_name}: {str(error).splitlines()[0]}"
        ) from error
    english = {"language": "en"} if getattr(model.generation_config, "is_multilingual", False) else {}
    transcripts: list[list[str]] = [[] for _ in segments]
    for index, audio in _iter_segment_audio(path, segments):
        progress(index, len(segments), "Transcribing")
        features = processor(audio, sampling_rate=SAMPLE_RATE, return_tensors="pt").input_features
        limit = 8 + _MAX_TOKENS_PER_SECOND * len(audio) // SAMPLE_RATE
        with torch.inference_mode():
            tokens = model.generate(features.to(model.dtype), max_new_tokens=limit, **english)
        transcripts[index] += processor.batch_decode(tokens, skip_special_tokens=True)[0].split()
    return [
        replace(segment, transcript=" ".join(words))
        for segment, words in zip(segments, transcripts, strict=True)
    ]


def _iter_segment_audio(path: Path, segments: Sequence[Segment]) -> Iterator[tuple[int, np.ndarray]]:
    """Yield each segment's index and samples in one pass over the file. A long one yields several parts."""
    blocks, buffer, position = read_audio(path), np.zeros(0, np.float32), 0
    for index, segment in enumerate(segments):
        first, last = (
            round(time * SAMPLE_RATE)
            for time in (segment.start - _PADDING_SECONDS, segment.end + _PADDING_SECONDS)
        )
        for start in range(max(0, first), last, _WINDOW_SECONDS * SAMPLE_RATE):
            end, parts = min(last, start + _WINDOW_SECONDS * SAMPLE_RATE), []
            while position < end:
                if not len(buffer):
                    buffer = np.asarray(next(blocks, np.zeros(end - position)), np.float32)
                taken, buffer = buffer[: end - position], buffer[end - position :]
                if position + len(taken) > start:
                    parts.append(taken[max(0, start - position) :])
                position += len(taken)
            yield index, np.concatenate(parts)
