"""The recognition app's models."""

from apps.recognition.models.poses import ClipPose, IndexingFailure, get_recognizable_clips
from apps.recognition.models.read_backs import ReadBack
from apps.recognition.models.translators import SentencePose, TranslatorModel

__all__ = [
    "ClipPose",
    "IndexingFailure",
    "ReadBack",
    "SentencePose",
    "TranslatorModel",
    "get_recognizable_clips",
]
