"""The flagship's single location, through the real bot."""

from rules.validation import validate_campaign
from rules.worlds.surroundings import LocationKind, get_flagship_location
from tests.support.voyages import get_event_rolls


async def start_suspended_voyage(harness, **options):
    harness.script_dice(*get_event_rolls("derelict"))
    return await harness.gm.run_command("warp travel", days=5, **options)


async def get_location_kind(harness):
    game = await harness.load_game()
    assert validate_campaign(game) == []
    return get_flagship_location(game).kind


async def test_ship_cannot_enter_a_system_during_a_voyage(harness):
    system_message = (await harness.gm.run_command("explore system", name="Meridian", seed="1")).messages[0]
    await start_suspended_voyage(harness)
    assert "is in the warp" in (await harness.gm.press_button("Put the ship here", system_message)).text
    assert "is in the warp" in (await harness.gm.run_command("explore travel", to="Meridian")).text
    assert await get_location_kind(harness) is LocationKind.IN_WARP
