import logging

import pytest
from hypothesis import settings

from bot.demo.simulator import run_simulation
from tests.support import postgres
from tests.support.features import load_registry
from tests.support.harness import BotHarness

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture
async def database_url(tmp_path):
    if not postgres.SERVER_URL:
        yield f"sqlite+aiosqlite:///{tmp_path}/test.db"
        return
    async with postgres.create_temporary_database() as url:
        yield url


@pytest.fixture
async def harness(database_url, caplog, request):
    """A BotHarness with no campaign. An error in the bot's log fails the test, unless the test is marked `errors`."""
    async with run_simulation(database_url) as env:
        bot_harness = BotHarness(env, database_url)
        bot_harness.seed_dice(0)
        yield bot_harness
    if not request.node.get_closest_marker("errors"):
        errors = [record for record in caplog.get_records("call") if record.levelno >= logging.ERROR]
        assert not errors, logging.Formatter().format(errors[0])


@pytest.fixture
def active_registry():
    """Lets a test build screens outside a handler."""
    with load_registry().set_active():
        yield
