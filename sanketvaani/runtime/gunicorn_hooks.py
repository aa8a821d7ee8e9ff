"""gunicorn's configuration module, which it imports before Django is set up."""

from sanketvaani.runtime.startup_hooks import run_web_hooks


def post_worker_init(worker: object) -> None:
    """Run the apps' web hooks in a newly forked web process."""
    run_web_hooks()
