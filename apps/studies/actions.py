"""Creates, opens, closes and deletes rating studies."""

from collections.abc import Collection, Sequence

from django.contrib.auth.models import User
from django.db import transaction

from apps.core import audit
from apps.core.permissions import require_permission
from apps.core.storage import get_media_store
from apps.dictionary.lexicon import Dictionary
from apps.dictionary.models import Signer
from apps.jobs import queue
from apps.jobs.cluster_heartbeats import get_live_clusters
from apps.jobs.task_names import TaskName
from apps.signing.models import JoinModel
from apps.studies.models import Engine, Item, Study, Video
from sanketvaani.engine.language.segmentation.validation import check_text
from sanketvaani.errors import InputError

MAX_SENTENCES = 20
MAX_CHARACTERS = 200


def get_unavailable_engines() -> dict[str, str]:
    """Return the join engines that this site cannot run now, each with the reason."""
    unavailable: dict[str, str] = {}
    if not JoinModel.objects.filter(state=JoinModel.State.ON).exists():
        unavailable[Engine.LEARNED] = "No signer's learned model is switched on."
    if "gpu" not in get_live_clusters():
        unavailable[Engine.FRAMEPACK] = "FramePack needs a GPU worker, and none is running."
    return unavailable


@transaction.atomic
def create_study(
    user: User, title: str, sentences: str, engines: Collection[str], kind: str, signer: Signer | None = None
) -> Study:
    """Create a study, and enqueue the rendering of its videos. `sentences` has one sentence per line."""
    require_permission(user, "studies.add_study")
    texts = _parse_sentences(sentences)
    chosen = [engine for engine in Engine.values if engine in engines]
    _check_engines(chosen, signer)
    Dictionary().require_signs()
    study = Study.objects.create(title=title, kind=kind, engines=chosen, signer=signer)
    Item.objects.bulk_create(Item(study=study, text=text) for text in texts)
    study.job = queue.enqueue_job(
        TaskName.RENDER_STUDY,
        title=f"Make the videos of “{study}”",
        cluster="gpu" if Engine.FRAMEPACK in chosen else "cpu",
        user=user,
        pk=study.pk,
    )
    study.save(update_fields=["job"])
    audit.record_action(user, study, f"Created it, to compare {', '.join(chosen)}.", action="study.create")
    return study


@transaction.atomic
def open_study(user: User, study: Study, watched: Collection[int], reason: str = "") -> None:
    """Open the study to raters, who see only the items whose IDs are in `watched`.

    `reason` is required if any of those items has a blocking problem.
    """
    require_permission(user, "studies.change_study")
    require_permission(user, "pages.review_page")
    items = list(Item.objects.filter_permitted().filter(study=study, pk__in=watched))
    if not watched:
        raise InputError("Watch the videos, and select each sentence that raters may see.")
    if len(items) < len(set(watched)):
        raise InputError("A selected sentence can no longer be shown. Check the selection again.")
    problems = " ".join(problem for item in items for problem in item.problems)
    if problems and not (reason := " ".join(reason.split())):
        raise InputError("A selected sentence has blocking problems. Give a reason for accepting them.")
    study.items.update(approved=False)
    study.items.filter(pk__in=watched).update(approved=True)
    _set_state(study, Study.State.OPEN)
    accepted = f" Accepted: {problems} Reason: {reason}" if problems else ""
    texts = ", ".join(f"“{item}”" for item in items)
    audit.record_action(
        user, study, f"Opened it, having watched the videos of {texts}.{accepted}", action="study.open"
    )


@transaction.atomic
def close_study(user: User, study: Study) -> None:
    """Close the study to raters. Raise InputError if it is not open."""
    require_permission(user, "studies.change_study")
    if study.state != Study.State.OPEN:
        raise InputError("This study is not open.")
    _set_state(study, Study.State.CLOSED)
    audit.record_action(user, study, "Closed it.", action="study.close")


@transaction.atomic
def stop_rendering(user: User, study: Study) -> None:
    """Cancel the study's rendering job, if it is active."""
    require_permission(user, "studies.change_study")
    if study.job and queue.cancel_job(study.job):
        audit.record_action(user, study, "Stopped rendering its videos.", action="study.stop_rendering")


@transaction.atomic
def resume_rendering(user: User, study: Study) -> None:
    """Retry the study's rendering job, if it failed or was cancelled."""
    require_permission(user, "studies.change_study")
    if study.job and queue.retry_job(study.job):
        audit.record_action(user, study, "Resumed rendering its videos.", action="study.resume_rendering")


@transaction.atomic
def delete_study(user: User, study: Study) -> None:
    """Cancel the study's job, and delete the study with its ratings and video files."""
    require_permission(user, "studies.delete_study")
    if study.job:
        queue.cancel_job(study.job)
    paths = [video.path for video in Video.objects.filter(item__study=study)]
    study.delete()
    transaction.on_commit(
        lambda: get_media_store().delete_files(paths), robust=True
    )  # clean-up retries on failure


def _parse_sentences(sentences: str) -> list[str]:
    """Return the distinct non-empty lines of `sentences`. Raise InputError if they break a limit."""
    texts = list(dict.fromkeys(text for line in sentences.splitlines() if (text := " ".join(line.split()))))
    if not 1 <= len(texts) <= MAX_SENTENCES:
        raise InputError(f"A study has 1 to {MAX_SENTENCES} sentences, and this has {len(texts):,}.")
    for text in texts:
        try:
            check_text(text, MAX_CHARACTERS)
        except InputError as error:
            raise InputError(f"“{text[:40]}”: {error}") from error
    return texts


def _check_engines(engines: Sequence[str], signer: Signer | None) -> None:
    """Raise InputError unless there are at least two `engines` and each can run for `signer`."""
    if len(engines) < 2:
        raise InputError("Choose at least two engines to compare.")
    for engine, reason in get_unavailable_engines().items():
        if engine in engines:
            raise InputError(reason)
    learned = Signer.objects.filter(join_models__state=JoinModel.State.ON)
    if Engine.LEARNED in engines and signer not in learned:
        raise InputError(f"Choose a signer whose learned model is on: {', '.join(map(str, learned))}.")


def _set_state(study: Study, state: Study.State) -> None:
    study.state = state
    study.save(update_fields=["state"])
