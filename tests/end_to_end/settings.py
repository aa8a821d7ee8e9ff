"""The real settings, with small videos, quick password hashes and no sample pages."""

from sanketvaani.engine.video.profile import Profile, Rendition
from sanketvaani.settings import *  # noqa: F403

PROFILE = Profile(renditions=(Rendition("full", 320, 240, 23), Rendition("low", 160, 120, 27)))
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
INSTALLED_APPS = [*INSTALLED_APPS, "tests.end_to_end"]  # noqa: F405
# With their usual low priority, these workers would wait for the other test processes.
CLUSTERS = CLUSTERS | {"cpu": {"workers": 1, "nice": 0}}  # noqa: F405
CLUSTERS_TO_RUN = ["interactive", "cpu"]
