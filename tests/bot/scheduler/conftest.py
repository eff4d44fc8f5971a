import pytest

from tests.support.scheduling import SchedulerClock


@pytest.fixture
async def clock(harness):
    """An injected clock, on a campaign of three explorers with two Fate Points each."""
    await harness.create_crew(3, fate=2)
    return SchedulerClock(harness)
