"""The real settings, with small videos so that the site can be killed hundreds of times."""

from sanketvaani import settings as real
from sanketvaani.engine.video.profile import Profile, Rendition
from sanketvaani.settings import *  # noqa: F403

PROFILE = Profile(renditions=(Rendition("full", 240, 180, 23), Rendition("low", 160, 120, 27)))
INSTALLED_APPS = [*real.INSTALLED_APPS, "benchmarks.faults"]
CLUSTERS = real.CLUSTERS | {"cpu": {"workers": 2, "nice": 0}}
CLUSTERS_TO_RUN = ["cpu", "webhooks"]
WORKER_THREADS = 1
