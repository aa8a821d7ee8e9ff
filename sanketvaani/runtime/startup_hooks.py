"""The registry of what apps do when the site, a web process or a worker starts.

An app registers its hooks in its `startup` module, which is imported when hooks are first needed, in the
order of INSTALLED_APPS. Registering a name again replaces its hook, so that a test site can substitute one.
"""

import logging
from collections.abc import Callable
from pathlib import Path

from django.utils.module_loading import autodiscover_modules

logger = logging.getLogger(__name__)

type SetupHook = Callable[[Path | None], str]
type ProcessHook = Callable[[], None]

_SETUP_HOOKS: dict[str, SetupHook] = {}
_WEB_HOOKS: dict[str, ProcessHook] = {}
_WORKER_HOOKS: dict[str | None, dict[str, ProcessHook]] = {}  # by cluster; None stands for all


def register_setup_hook(name: str, hook: SetupHook) -> None:
    """Have `web` and `run` call `hook` at each start, with the `--signs` path, and print what it returns."""
    _SETUP_HOOKS[name] = hook


def register_web_hook(name: str, hook: ProcessHook) -> None:
    """Have each web process call `hook` after it is forked."""
    _WEB_HOOKS[name] = hook


def register_worker_hook(name: str, hook: ProcessHook, cluster: str | None = None) -> None:
    """Have each worker of `cluster`, or of any cluster if that is None, call `hook` after it is forked."""
    _WORKER_HOOKS.setdefault(cluster, {})[name] = hook


def run_setup_hooks(signs: Path | None) -> list[str]:
    """Call each setup hook with `signs`, and return their lines of output."""
    autodiscover_modules("startup")
    return [hook(signs) for hook in _SETUP_HOOKS.values()]


def run_web_hooks() -> None:
    """Call each web hook."""
    autodiscover_modules("startup")
    for hook in _WEB_HOOKS.values():
        hook()


def run_worker_hooks(cluster: str) -> None:
    """Call the hooks of all clusters, then those of `cluster`. A hook that fails is logged and skipped."""
    autodiscover_modules("startup")
    for name, hook in (_WORKER_HOOKS.get(None, {}) | _WORKER_HOOKS.get(cluster, {})).items():
        try:
            hook()
        except Exception:
            logger.exception("The start-up hook %r failed in the %s cluster.", name, cluster)
