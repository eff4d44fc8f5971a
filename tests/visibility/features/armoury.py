"""A used gun with a hidden curse and session powers, and a Planetary Codex of a hidden world."""

from dataclasses import replace

from rules.treasure.armoury import add_named_item

STEP_PATTERN = (
    "treasure.(hold|equipment|section|port|approval|codex|open|read_codex|power|reload|resupply|upgrade"
    "|(ask_)?(ammunition|numbers|test))"
)
SECRETS_BY_KIND = {"planet": {"the world of an unread Codex": "zqplanet"}}


def _add_items(game):
    gun = add_named_item(game, game.crew[1].id, "Lasgun")
    gun.design = replace(gun.design, origin="cursed", marks=("bloodlust",), quirks=("trusty",))
    gun.curse_hidden, gun.rounds_in_clip = True, 5
    add_named_item(game, game.crew[1].id, "Planetary Codex")
    game.crew[1].profile.characteristics["BS"] = 40


async def set_up(harness):
    await harness.gm.run_command("explore planet", name="Zqplanet Minor")
    await harness.edit_game(_add_items)
    await harness.gm.run_command("treasure codex", item="Planetary Codex", world="Zqplanet Minor")
    for item_name in "Planetary Codex", "Trusty Lasgun":
        for person in harness.gm, harness.players[1]:
            await person.run_command("treasure hold", item=item_name)
