"""Maps task names to functions. Each app registers its own in its `tasks` module."""

from collections.abc import Callable
from typing import Any

from django.utils.module_loading import autodiscover_modules

_FUNCTIONS: dict[str, Callable[..., Any]] = {}


def register_task(name: str, function: Callable[..., Any]) -> None:
    """Register `function` under `name`. Job rows store its keyword arguments, so their names are fixed."""
    if _FUNCTIONS.setdefault(name, function) is not function:
        raise ValueError(f"Another function is already registered as the task {name!r}.")


def get_task(name: str) -> Callable[..., Any]:
    """Return the function registered under `name`. Raise LookupError if no app registers it."""
    if name not in _FUNCTIONS:
        autodiscover_modules("tasks")
    if name not in _FUNCTIONS:
        raise LookupError(f"No task is registered as {name!r}.")
    return _FUNCTIONS[name]
