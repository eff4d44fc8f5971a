"""A shared table that rolls a secret one and fights a hidden NPC, a secret result, and two previews."""

import json

from rules.characters.profile import Profile
from rules.npcs.models import Npc
from tests.support.custom_tables import save_table

STEP_PATTERN = r"table\b.*"
SECRETS_BY_KIND = {
    "table": {"one that is not shared": "zqtable zqrow", "a hidden NPC that a row names": "zqfoe"},
    "table_draft": {"a preview": "zqpreview"},
    "table_result": {"a roll on a secret table": "zqtable zqrow"},
    "disabled_rows": {},
}


async def set_up(harness):
    gm = harness.gm
    await harness.edit_game(_add_tables)
    await gm.run_command("table roll", name="Zqtable", apply=False)
    await gm.run_command("table builtin", name="Colony events")
    await gm.run_command("table import", file=("Rumours.txt", b"Zqpreview\n" * 16))
    tables = [{"name": name, "formula": "1", "rows": [{"low": 1, "high": 1, "text": "Zqpreview"}]} for name in "AB"]
    pack = {"format": "voidfarer-pack", "version": 1, "tables": tables}
    await gm.run_command("table import", file=("pack.json", json.dumps(pack).encode()))


def _add_tables(game):
    game.entities.add(Npc(name="Zqfoe", profile=Profile(characteristics={"WS": 30}, wounds=9)))
    for index in range(19):
        save_table(game, f"Filler {index}", "Nothing")
    save_table(game, "Zqtable", "Zqrow; Morale -1")
    row = "Tales of [[Zqtable]]; test Command; fail: roll on Zqtable, fight 2 Zqfoe\n"
    save_table(game, "Rumours", row * 16, access="shared")
