import pytest

from tests.support import search_factories


@pytest.fixture
def clips(db):
    return search_factories.create_indexed_clips()
