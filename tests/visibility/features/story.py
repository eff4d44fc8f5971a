"""Hidden and revealed NPCs, notes, an edited recap that is not posted, and a posted one."""

from rules.characters.profile import Profile
from rules.npcs.models import Npc
from rules.worlds.models import LonePlanet

STEP_PATTERN = r"npc.|recap\.|campaign.(recap|note|overview|log|entry|session)$"
SECRETS_BY_KIND = {
    "npc": {"one that is not revealed": "zqnpc", "the GM's notes and the stat block": "zqmotive zqgear"},
    "recap": {"a draft": "zqdraft"},
    "campaign": {"a GM's note in the log": "zqlognote"},
}


async def set_up(harness):
    gm = harness.gm
    await gm.run_command("campaign note", text="The envoy arrives")
    await gm.run_command("campaign note", text="The envoy is Zqlognote", secret=True)
    await gm.run_command("campaign recap")
    await gm.press_button("Post to channel")
    await gm.run_command("campaign session")
    await gm.run_command("campaign recap", session=2)
    await gm.submit_modal(await gm.press_button("Edit…"), text="Zqdraft")
    await harness.edit_game(_add_npcs)


def _add_npcs(game):
    planet = game.entities.find_latest(LonePlanet, public=False)
    for index in range(9):
        game.entities.add(Npc(name=f"Clerk {index}", revealed=True))
    secrets = {"gm_notes": "Zqmotive", "profile": Profile(characteristics={"WS": 30}, wounds=9, gear=["Zqgear"])}
    game.entities.add(Npc(name="Vask", revealed=True, location=f"{planet.id}.{planet.world.id}", **secrets))
    game.entities.add(Npc(name="Zqnpc", **secrets))
