"""The real settings, with an app that replaces the costly start-up hooks.

`run` starts only the clusters in TEST_CLUSTERS, as each takes seconds to start.
"""

import os

from sanketvaani.settings import *  # noqa: F403

INSTALLED_APPS = [*INSTALLED_APPS, "tests.apps.jobs.light_site"]  # noqa: F405
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
if (_NAMES := os.environ.get("TEST_CLUSTERS", "cpu")) != "all":
    CLUSTERS_TO_RUN = _NAMES.split()
