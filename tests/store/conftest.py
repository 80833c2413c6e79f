import pytest

from shared.store.database import Database
from shared.store.schema import migrate


@pytest.fixture
async def database(postgres_url):
    opened = Database(postgres_url, size=4)
    await migrate(opened)
    yield opened
    await opened.close()
