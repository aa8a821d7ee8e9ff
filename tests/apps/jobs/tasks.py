"""Tasks and start-up hooks for the tests."""

import ctypes
import faulthandler
import os
import resource
import signal
import time
from pathlib import Path

from django.db import transaction

from apps.jobs.registry import register_task
from sanketvaani.errors import InputError, StorageUnavailable

warmed_up_pid = None


def record_warm_up():
    global warmed_up_pid
    warmed_up_pid = os.getpid()


def describe_first_signs(signs):
    if signs and not signs.exists():
        raise InputError(f"There is no {signs}.")
    return f"Signs: {signs}"


def add_numbers(progress, a, b):
    progress(2, 2, "added")
    return {"sum": a + b}


def describe_worker(progress):
    return {"warm": warmed_up_pid == os.getpid(), "nice": os.nice(0)}


def raise_input_error(progress):
    raise InputError("That file is not a video.")


def raise_runtime_error(progress):
    raise RuntimeError("a private detail")


def return_a_set(progress):
    return {1}


def kill_worker(progress):
    os.kill(os.getpid(), signal.SIGKILL)


def wait_for_file(progress, path):
    while not Path(path).exists():
        progress(1, 2, "waiting")
        time.sleep(0.02)
    return "found"


def cause_segfault(*anything):
    faulthandler.disable()
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    ctypes.string_at(0)


def need_storage(progress, path):
    if not Path(path).exists():
        raise StorageUnavailable("The disk is full.")


def add_group(progress, then):
    from django.contrib.auth.models import Group

    from apps.jobs import claims, queue
    from apps.jobs.models import Job

    if then == "cancel":
        queue.cancel_job(Job.objects.get())
    with transaction.atomic():
        Group.objects.create(name="made by a job")
        claims.complete_job("concluded")
    raise KeyboardInterrupt  # as if the worker died before it could report


def distribute_items(progress, directory):
    """Distribute four items, and block on the first until another worker has done two and crashed."""
    from apps.jobs.subtasks import distribute_subtasks

    def process_locally(path):
        while not Path(directory, "fatal.tried").exists():
            time.sleep(0.02)
        Path(path).write_text("own")

    names = [f"{directory}/{name}" for name in ("first", "second", "third", "fatal")]
    distribute_subtasks(
        names,
        process_locally,
        f"{__name__}.process_remotely",
        lambda remaining: progress(4 - len(remaining), 4, ""),
    )


def process_remotely(path):
    if path.endswith("fatal"):
        Path(f"{path}.tried").touch()
        cause_segfault()
    Path(path).write_text("helper")


def import_drawn_sign(progress, directory, gloss):
    from tests.support.small_dictionary import import_signs

    import_signs(Path(directory), "Figure", gloss)


def register_tasks():
    for function in (
        add_numbers,
        describe_worker,
        raise_input_error,
        raise_runtime_error,
        return_a_set,
        kill_worker,
        wait_for_file,
        cause_segfault,
        need_storage,
        add_group,
        distribute_items,
        process_remotely,
        import_drawn_sign,
    ):
        register_task(f"{__name__}.{function.__name__}", function)
