import pytest

from tests.support.repositories import open_repository


@pytest.fixture
async def repository(database_url):
    async with open_repository(database_url) as repository:
        yield repository
