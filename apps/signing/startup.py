"""Registers the loading of language models by interactive workers."""

from apps.signing.warmup import load_models
from sanketvaani.runtime.startup_hooks import register_worker_hook

register_worker_hook("models", load_models, cluster="interactive")
