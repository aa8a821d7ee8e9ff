"""Signs users out of every browser."""

from collections.abc import Iterable

from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.core import signing
from django.db.models import QuerySet


def delete_sessions(sessions: QuerySet[Session], user_ids: Iterable[int]) -> None:
    """Delete those of `sessions` in which one of `user_ids` is signed in."""
    expected_ids, salt = {str(user_id) for user_id in user_ids}, SessionStore().key_salt
    keys = []
    for key, data in sessions.values_list("pk", "session_data").iterator():
        try:
            if signing.loads(data, salt=salt).get(SESSION_KEY) in expected_ids:
                keys.append(key)
        except signing.BadSignature:
            keys.append(key)  # signed with another secret key, and valid again if that key returns
    sessions.filter(pk__in=keys).delete()
