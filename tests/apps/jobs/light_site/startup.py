"""Replaces the start-up hooks with ones that load no models and import no clips."""

from sanketvaani.runtime.startup_hooks import register_setup_hook, register_worker_hook
from tests.apps.jobs import tasks

register_setup_hook("content", tasks.describe_first_signs)
register_worker_hook("scheduler", tasks.register_tasks)
# A hook that fails must not prevent the next one.
register_worker_hook("models", lambda: tasks.raise_runtime_error(None), cluster="interactive")
register_worker_hook("warm-up", tasks.record_warm_up, cluster="interactive")
