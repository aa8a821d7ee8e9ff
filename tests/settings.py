"""The site's settings, with a temporary data directory for each test process."""

import atexit
import os
import shutil
import tempfile

os.environ["SANKETVAANI_DATA"] = tempfile.mkdtemp(prefix="sanketvaani-tests-")
os.environ.pop("DATABASE_URL", None)
atexit.register(shutil.rmtree, os.environ["SANKETVAANI_DATA"], ignore_errors=True)
# pytest-xdist's controller loads these settings first, so its workers inherit its directory.
os.environ.setdefault("SANKETVAANI_TEST_RUN_CACHE", tempfile.mkdtemp(dir=os.environ["SANKETVAANI_DATA"]))

from sanketvaani.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]  # the real one is slow on purpose
WHITENOISE_AUTOREFRESH = True  # or each test client would list every static file
