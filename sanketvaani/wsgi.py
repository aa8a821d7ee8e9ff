"""The WSGI application that gunicorn serves."""

import os
from importlib import import_module

from django.conf import settings
from django.core.wsgi import get_wsgi_application

from sanketvaani.runtime.concurrency_limit import ConcurrencyLimiter

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "sanketvaani.settings")
application = ConcurrencyLimiter(get_wsgi_application())
# Loads every view before the server forks, so that its processes share them and no visitor waits for it.
import_module(settings.ROOT_URLCONF)
