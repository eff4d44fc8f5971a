import pytest
import pytest_asyncio

from tests.support.fake_discord import DiscordConditions, FakeDiscord
from tests.support.fake_discord.network import NetworkSimulator


@pytest.fixture
async def discord(database_url):
    """A FakeDiscord on the loopback interface, with the real `voidfarer` process connected to it."""
    async with FakeDiscord(env={"VOIDFARER_DATABASE_URL": database_url}) as discord:
        yield discord


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def module_discord():
    """One bot process for a whole test module. Each test uses a new guild."""
    async with FakeDiscord() as discord:
        yield discord


@pytest_asyncio.fixture(loop_scope="module")
async def shared_discord(module_discord):
    """Fails the test on a fault or a traceback. Tests need `pytest.mark.asyncio(loop_scope="module")`."""
    discord, log_length = module_discord, len(module_discord.log)
    discord.conditions, discord.response_timeout_seconds, discord.network = DiscordConditions(), 30, NetworkSimulator()
    for records in discord.faults, discord.denials, discord.requests, discord.injected_errors:
        records.clear()
    yield discord
    assert discord.faults == []
    assert "Traceback" not in discord.log[log_length:]
