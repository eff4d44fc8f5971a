"""The Captain's turn with hidden foes, a fight that the GM's explorer can join, and a finished fight."""

from dataclasses import replace

from rules.campaign.engine import run_effects
from rules.fight import setup
from rules.fight.models import FightTurn
from rules.treasure.armoury import add_named_item
from tests.support.fights import LOADOUTS, create_group, equip_explorer

STEP_PATTERN = "fight"
SECRETS_BY_KIND = {"fight": {"hidden foes": "zqhiddenfoe", "a foe's stat block": "zqfoetalent zqfoearmour"}}


def _equip_crew(game):
    for explorer in game.crew:
        equip_explorer(game, explorer, LOADOUTS[0])
        explorer.fate = 1
    game.captain.career = "Rogue Trader"
    weapon = add_named_item(game, game.captain.id, "Laspistol")
    weapon.design = replace(weapon.design, origin="finely-wrought", quirks=("trusty",))


def _start_fights(game):
    captain = game.captain
    other = next(explorer for explorer in game.crew if explorer is not captain)
    run_effects(game, setup.create_fight(game, "Brawl", [other], [create_group("colonist")]))
    groups = [create_group("stranded-ork"), create_group("squig", name="Zqhiddenfoe", hidden=True)]
    fight = setup.create_fight(game, "Ford", [captain], [*groups, create_group("colonist", side="explorers")])
    run_effects(game, fight)
    foe = fight.combatants[1].character
    foe.profile.talents.append("Zqfoetalent")
    foe.profile.armour, foe.wounds = "Zqfoearmour (Body 2)", 3
    foe.profile.wounds = 500  # its defeat would reveal the hidden foes
    fight.turn, fight.queue = FightTurn(actor=1, half_actions=2), [2]
    fight.combatants[0].has_delayed_action = True


async def set_up(harness):
    gm = harness.gm
    await harness.edit_game(_equip_crew)
    await gm.run_command("fight start", foe="Colonist", team="all")
    await gm.run_command("fight end")
    await harness.edit_game(_start_fights)
    await gm.run_command("crew join", name="Hespera")
    await gm.run_command("fight show", fight="Brawl")
    await gm.press_button("My options")
    await gm.run_command("fight show", fight="Ford")
    for name in ("Stranded Ork", (await harness.load_game()).captain.name):
        await gm.press_button("GM")
        await gm.select_option(name)
    await gm.press_button("GM")
