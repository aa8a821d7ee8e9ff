"""Registers the thread for periodic tasks with every web and worker process."""

from apps.maintenance import scheduler
from sanketvaani.runtime.startup_hooks import register_web_hook, register_worker_hook

register_web_hook("scheduler", scheduler.start_scheduler)
register_worker_hook("scheduler", scheduler.start_scheduler)
