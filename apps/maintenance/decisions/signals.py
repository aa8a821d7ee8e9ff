"""Records a decision as soon as it is committed. The periodic task finds any that sends no signal."""

import threading
from collections.abc import Iterable
from typing import Any

from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import User
from django.contrib.contenttypes.models import ContentType
from django.db import transaction
from django.db.models import Model
from django.db.models.signals import m2m_changed, post_delete, post_save

from apps.api.models import Webhook
from apps.core.audit import rows_audited
from apps.dictionary.models import Signer
from apps.pages.events import Event, page_event
from apps.pages.models import AllowedHost, Page
from apps.signing.models import Approval


class _PendingRows(threading.local):
    """Lets a transaction that sends many signals compare each model's rows once."""

    def __init__(self) -> None:
        self.row_ids: dict[type[Model], set[int] | None] = {}  # None stands for all rows


_pending = _PendingRows()


def connect_receivers() -> None:
    """Connect to every signal that can indicate a decision."""
    page_event.connect(_handle_page_event)
    rows_audited.connect(_schedule_recording)
    post_save.connect(_handle_audit_entry, LogEntry)
    post_save.connect(_handle_user_save, User)
    for saved_model in (Signer, Webhook):
        post_save.connect(_handle_row_change, saved_model)
    m2m_changed.connect(_handle_role_change, User.groups.through)
    for deleted_model in (Page, Webhook, AllowedHost):
        post_delete.connect(_handle_row_change, deleted_model)


def _handle_page_event(event: Event, page: Page, **signal: Any) -> None:
    if event in (Event.PUBLISHED, Event.UNPUBLISHED):
        _schedule_recording(Page, [page.pk])
    elif event == Event.VIDEO_PULLED:
        _schedule_recording(Approval)


def _handle_audit_entry(instance: LogEntry, **signal: Any) -> None:
    row_id = str(instance.object_id)
    if instance.content_type_id and row_id.isdecimal():
        model = ContentType.objects.get_for_id(instance.content_type_id).model_class()
        if model and model is not Page:  # every save and approval writes an entry on its page
            _schedule_recording(model, [int(row_id)])


def _handle_row_change(sender: type[Model], instance: Model, **signal: Any) -> None:
    _schedule_recording(sender, [instance.pk])


def _handle_user_save(instance: User, update_fields: frozenset[str] | None, **signal: Any) -> None:
    if update_fields != {"last_login"}:
        _schedule_recording(User, [instance.pk])


def _handle_role_change(action: str, **signal: Any) -> None:
    if action.startswith("post_"):
        _schedule_recording(User)


def _schedule_recording(sender: type[Model], row_ids: Iterable[int] | None = None, **signal: Any) -> None:
    """Check the `sender` rows with `row_ids`, or all of them, for decisions after the commit."""
    scope = _pending.row_ids.get(sender, set())
    _pending.row_ids[sender] = None if scope is None or row_ids is None else scope.union(row_ids)
    transaction.on_commit(_record_pending_decisions, robust=True)


def _record_pending_decisions() -> None:
    """Record the decisions in the rows that this thread has scheduled."""
    # Imported here because the kinds import the actions, which no process should load at start-up.
    from apps.core.record_files import copy_to_backup_directories
    from apps.maintenance.decisions.recording import KINDS, record_decisions

    scopes, _pending.row_ids = _pending.row_ids, {}
    results = [record_decisions([kind], scope=scopes[kind.model]) for kind in KINDS if kind.model in scopes]
    if any(results):
        copy_to_backup_directories()
