"""Fixtures for the API's tests."""

import pytest
from rest_framework.test import APIClient

from apps.api import tokens


@pytest.fixture
def create_api_client(db, monkeypatch):
    """Return a function that creates an API client with a user's token, or an anonymous one."""
    monkeypatch.setattr("apps.api.views.pending.WAIT_SECONDS", 0)

    def create_client(user=None):
        api_client = APIClient()
        api_client.default_format = "json"
        if user:
            api_client.credentials(HTTP_AUTHORIZATION=f"Bearer {tokens.issue_token(user, user, 'Tests')[1]}")
        return api_client

    return create_client
