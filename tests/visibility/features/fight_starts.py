"""The Start fight buttons of a foe, a species, a mutiny and a trap."""

from rules.campaign.engine import run_scene
from rules.expeditions.models import Expedition
from rules.ships.gauge_effects import FightMutiny

STEP_PATTERN = r"fight\.(ask_foe|foe|ask_species|species|mutiny|encounter)"


def _start_mutiny(game):
    for expedition in game.entities.find_all(Expedition):
        expedition.team_chosen = True  # an implicit team would take every explorer off the ship
    run_scene(game, "Mutiny", FightMutiny())


async def set_up(harness):
    gm = harness.gm
    await gm.run_command("explore foe", name="Lightning Spire")
    await gm.press_button("Spring")
    await gm.press_button("Post to channel")
    await gm.run_command("crew join", name="Hespera")  # the other explorers are off the ship
    await harness.edit_game(_start_mutiny)
    await gm.run_command("campaign status")
    await gm.select_option("Mutiny")
    await gm.run_command("explore foe", name="Stranded Ork")
    await gm.run_command("explore creature")
