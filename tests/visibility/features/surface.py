from rules import teams
from rules.campaign.engine import run_effects, run_scene
from rules.surface import services
from rules.surface.projections import project_terrain
from rules.worlds.repository import require_world

STEP_PATTERN = r"explore surface|explore trek|surface\.|trek\.|expedition\.(protection|march)"
SECRETS_BY_KIND = {"trek": {"the region's unrevealed species": "zqspecies"}}


def _start_treks(game):
    teams.recall_teams(game)
    run_scene(game, "Recall")
    haven = require_world(game, "Haven")
    [ruins] = [marker for marker in project_terrain(haven, gm=False).markers if marker.kind == "ruins"]
    waiting_trek, effects = services.start_trek(game, require_world(game, "Cinder"), 1, "foot")
    services.set_team(game, waiting_trek, [game.crew[1].id])
    run_effects(game, waiting_trek, *effects, services.start_leg(game, waiting_trek, 2))
    for territory in haven.place.territories:
        territory.map_slot = ruins.slot if territory.revealed else ruins.slot + 10
    idle_trek, effects = services.start_trek(game, haven, ruins.slot, "foot")
    run_effects(game, idle_trek, *effects)


async def set_up(harness):
    """One team is idle beside the ruins on Haven, and another has a test pending on Cinder."""
    await harness.edit_game(_start_treks)
    for world in "Cinder", "Haven":
        await harness.gm.run_command("explore trek", world=world)
        await harness.gm.press_button("GM")
    await harness.gm.run_command("explore expedition", world="Haven", territory="The Sump")
    await harness.gm.press_button("Post to channel")
    await harness.gm.press_button("More")
    await harness.gm.run_command("explore surface", world="Haven")
    await harness.gm.run_command("explore show", name="Haven")
