"""Describes how a child process ended."""

import signal


def describe_exit_status(return_code: int) -> str:
    """Return a predicate such as "exited with status 3". A negative `return_code` is a signal number."""
    if return_code >= 0:
        return f"exited with status {return_code}"
    return f"was terminated by signal {-return_code} ({signal.strsignal(-return_code)})"
