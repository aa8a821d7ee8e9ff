"""Enqueues and renders the text that a user types on the "Sign a text" page."""

from django.contrib.auth.models import User
from django.db import transaction

from apps.core.storage import get_media_store
from apps.jobs.models import ACTIVE_STATES
from apps.jobs.queue import enqueue_job
from apps.jobs.task_names import TaskName
from apps.signing.json_output import serialize_rendered_text
from apps.signing.models import TypedText
from apps.signing.rendering import sign_text
from sanketvaani.errors import InputError
from sanketvaani.system.thread_pool import Progress

MAX_CHARACTERS = 2000  # so that one user cannot block the interactive worker for long
MAX_ACTIVE_JOBS = 10


@transaction.atomic
def request_video(user: User, text: str) -> TypedText:
    """Save `text` and enqueue its rendering. Raise InputError if `user` has too many active jobs."""
    if TypedText.objects.filter(user=user, job__state__in=ACTIVE_STATES).count() >= MAX_ACTIVE_JOBS:
        raise InputError(f"You have {MAX_ACTIVE_JOBS} texts waiting. Try again when they have been signed.")
    typed = TypedText(user=user, text=text)
    task = TaskName.RENDER_TYPED_TEXT
    typed.job = enqueue_job(
        task, title="Sign a typed text", cluster="interactive", user=user, pk=str(typed.pk)
    )
    typed.save()
    return typed


def render_typed_text(progress: Progress, pk: str) -> None:
    """Task: render the typed text `pk`, and store its video, its clips and its JSON."""
    typed = TypedText.objects.get(pk=pk)
    rendered = sign_text(typed.text, typed.video_path, progress)
    get_media_store().publish_files([typed.video_path])
    tokens = (token for sentence in rendered.sentences for token in sentence.plan.tokens)
    with transaction.atomic():
        typed.clips.set({take.clip for token in tokens for take in token.takes})
        typed.outcome = serialize_rendered_text(rendered)
        typed.save(update_fields=["outcome"])
