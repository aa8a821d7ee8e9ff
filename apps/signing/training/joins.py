"""Trains a signer's interpolator, which is enabled only if it beats the default engine."""

import hashlib
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q, QuerySet

from apps.core import audit
from apps.core.permissions import require_permission
from apps.core.storage import get_derived_store
from apps.dictionary.models import Clip, Recording, Signer
from apps.jobs import queue
from apps.jobs.claims import complete_job
from apps.jobs.cluster_heartbeats import get_live_clusters
from apps.jobs.models import ACTIVE_STATES, Job
from apps.jobs.task_names import TaskName
from apps.signing.models import JoinModel
from apps.signing.training.join_footage import iter_runs, split_recordings
from sanketvaani.engine.joins.join import DEFAULT_INTERPOLATOR
from sanketvaani.engine.joins.learned.comparison import Comparison, compare_interpolators
from sanketvaani.engine.joins.learned.interpolator import LearnedInterpolator
from sanketvaani.errors import InputError
from sanketvaani.storage.hashing import to_stored_json
from sanketvaani.storage.scratch import create_scratch_directory
from sanketvaani.system.thread_pool import Progress

_STATES_WITH_WEIGHTS = (JoinModel.State.ON, JoinModel.State.OFF)


def get_signers_in_use() -> QuerySet[Signer]:
    """Return the signers who have at least one clip in use."""
    return Signer.objects.filter(pk__in=Clip.objects.filter_in_use().values("recording__signer"))


@transaction.atomic
def request_training(user: User, signer: Signer) -> Job:
    """Enqueue the training of a join model for `signer`, or return the job that is already active.

    The job goes to the GPU cluster if it has a live worker.
    """
    require_permission(user, "signing.add_joinmodel")
    split_recordings(Signer.objects.select_for_update(no_key=True).get(pk=signer.pk))
    cluster = "gpu" if "gpu" in get_live_clusters() else "cpu"
    job, is_new = queue.enqueue_unique(
        TaskName.TRAIN_JOINS, title=f"Train joins for {signer}", cluster=cluster, user=user, pk=signer.pk
    )
    if is_new:
        message = "Requested the training of a join model on their footage."
        audit.record_action(user, signer, message, action="join_model.request_training")
    return job


def run_training(progress: Progress, pk: int) -> dict[str, Any]:
    """Task: train a join model for the signer `pk`, and return the job's result."""
    if not (signer := Signer.objects.filter(pk=pk).first()):
        raise InputError(f"Signer {pk} has been deleted.")
    return _build_job_result(train_model(signer, progress))


def _build_job_result(model: JoinModel) -> dict[str, Any]:
    return {"model": str(model), "state": model.get_state_display(), "figures": model.figures}


def train_model(signer: Signer, progress: Progress, steps: int | None = None) -> JoinModel:
    """Train a join model for `steps` steps, compare it with the default engine, and save the result."""
    import torch

    from sanketvaani.engine.joins.learned.training import STEPS, train_interpolator

    steps = steps or STEPS
    training_ids, held_out_ids = split_recordings(signer)
    full, small = settings.PROFILE.full, settings.PROFILE.renditions[-1]
    with create_scratch_directory(get_derived_store().root / "join-training") as temporary_directory:
        path = Path(temporary_directory, "model.safetensors")
        try:
            train_interpolator(
                iter_runs(training_ids, small, progress, "Reading footage"),
                path,
                steps=steps,
                progress=progress,
            )
            weights = path.read_bytes()
            key = hashlib.sha256(weights).hexdigest()[:40]
            held_out_runs = iter_runs(held_out_ids, full, progress, "Comparing with the default")
            comparison = compare_interpolators(
                LearnedInterpolator(path, key), DEFAULT_INTERPOLATOR, held_out_runs
            )
        except torch.OutOfMemoryError as error:
            raise InputError("The GPU worker ran out of memory.") from error
    model = JoinModel(signer=signer, weights=weights, key=key, held_out=len(held_out_ids), steps=steps)
    return save_training_result(model, training_ids, comparison)


@transaction.atomic
def save_training_result(model: JoinModel, training_ids: list[int], comparison: Comparison) -> JoinModel:
    """Save `model` with its metrics, and complete the current job.

    A model that beats the default is enabled and replaces the signer's previous one; otherwise its weights
    are discarded. Raise InputError if training footage was withdrawn or deleted meanwhile.
    """
    recordings = Recording.objects.filter(pk__in=training_ids)
    signers = Signer.objects.filter(Q(pk=model.signer_id) | Q(pk__in=recordings.values("signer")))
    # With these rows locked, a withdrawal is either visible here, or commits later and finds the model.
    withdrawn = any(signer.withdrawn_at for signer in list(signers.select_for_update(no_key=True)))
    if withdrawn or recordings.count() < len(training_ids):
        raise InputError("Footage was withdrawn or deleted during the training, so no model was saved.")
    model.figures = to_stored_json(comparison)
    if comparison.better:
        previous = JoinModel.objects.filter(signer=model.signer_id, state__in=_STATES_WITH_WEIGHTS)
        previous.update(state=JoinModel.State.REPLACED, weights=b"")
        model.state = JoinModel.State.ON
    else:
        model.state, model.weights = JoinModel.State.LOST, b""
    model.save()
    model.recordings.set(training_ids)
    complete_job(_build_job_result(model))
    return model


def withdraw_join_models(signer: Signer) -> None:
    """Mark the models derived from `signer` as withdrawn, and cancel their training jobs.

    Call it inside the withdrawal's transaction.
    """
    JoinModel.objects.filter_derived_from(signer).filter(state__in=_STATES_WITH_WEIGHTS).update(
        state=JoinModel.State.WITHDRAWN
    )
    for job in _get_active_training_jobs(signer):
        queue.cancel_job(job)


def _get_active_training_jobs(signer: Signer) -> QuerySet[Job]:
    return Job.objects.filter(state__in=ACTIVE_STATES, task=TaskName.TRAIN_JOINS, arguments={"pk": signer.pk})
