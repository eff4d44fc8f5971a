"""Guard ships, raw compounds and a colony that harvests archeotech."""

from rules.colony import harvest
from rules.worlds.repository import PlaceLocation
from tests.support.colonies import create_colony
from tests.support.world_rules import add_guarded_system

STEP_PATTERN = r"battle\.guards|explore\.(ask_)?(curative|toxin)|colony\.mechanicus_claim"


def _add_colony(game):
    system = add_guarded_system(game)
    world = system.places[0]
    world.inhabitants.notes = "Zqguards"
    colony = create_colony(game, size=3, default_total=8, location=PlaceLocation(system, world), name="Digsite")
    harvest.set_harvest(game, colony, world.deposits[-1].id)


SECRETS_BY_KIND = {"system": {"the notes on guarded inhabitants": "zqguards"}}


async def set_up(harness):
    await harness.edit_game(_add_colony)
    for label in "The Brood", "Curative", "Toxin":
        await harness.gm.run_command("explore show", name="Lair")
        await harness.gm.select_option("Hesper")
        await harness.gm.select_option(label)
    await harness.gm.run_command("colony show", colony="Digsite")
    await harness.gm.press_button("GM")
