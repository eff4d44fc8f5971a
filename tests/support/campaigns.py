"""Builds a campaign that contains every entity type, through the real bot's commands."""

from bot.demo import scenario
from bot.demo.autoplay import autoplay_decisions
from bot.demo.scripted_rolls import script_rolls
from rules.discovery.cards import DiscoveryDeck
from rules.expeditions.models import ExpeditionSetting
from rules.surface.models import Trek
from rules.surface.services import TREK_NAME
from rules.worlds.repository import require_world
from tests.support.dice import ScriptedDice
from tests.support.voyages import get_event_rolls, run_voyage


async def populate_campaign(harness):
    """Play the demo without sheets, then create each remaining entity type. A voyage, a site and a battle stay open."""
    gm, captain = harness.gm, harness.players[0]
    for step in (
        scenario.create_crew,
        scenario.build_flagship,
        scenario.generate_subsector,
        scenario.travel_to_system,
        scenario.survey_world,
        scenario.roll_treasure,
        scenario.found_colony,
        scenario.advance_one_year,
        scenario.start_discovery_site,
    ):
        await step(harness)
    script_rolls(harness, "the rest")
    await gm.run_command("explore planet", name="Hesper")
    await gm.run_command("explore creature")
    await gm.run_command("treasure roll", count=3)
    await gm.run_command("treasure port", modifier=10)
    await gm.run_command("endeavour start", name="The Trade Route")
    await captain.run_command("shipyard new", name="Second Thoughts")
    await gm.run_command("crew import", text="WS 35", explorer=(await harness.load_game()).crew[0].id)
    await gm.press_button("Save")
    await gm.run_command("crew import", text="Bosun WS 30 Wounds: 9/12 Skills: either Dodge or Pilot (pick one)")

    await gm.run_command("psychic")
    modal = await gm.press_button("Message to the ship…")
    await gm.submit_modal(modal, correspondent="Footfall", text="Come at once", reach=["segmentum"])

    await gm.run_command("explore expedition", motive="A Missing Dynasty")
    await gm.press_button("Post to channel")
    await gm.press_button("Spring a danger")
    await gm.press_button("Back to the brief")
    await gm.press_button("Rewards")
    await gm.press_button("Grant")
    await gm.run_command("campaign recap")
    await gm.run_command("table import", file=("Omens.txt", b"Calm"))
    await gm.press_button("Save")
    await gm.run_command("table roll", name="Omens")
    await gm.run_command("table import", file=("Rumours.txt", b"A wreck; Morale -1"))
    await gm.run_command("table builtin", name="Colony events")
    await gm.select_option("Plague")
    await gm.run_command("endeavour standing")
    await gm.press_button("GM")
    await gm.submit_modal(await gm.press_button("Add…"), faction="The Navis Nobilite")
    await gm.submit_modal(await gm.press_button("Add…"), bond=["haven"], faction="Port Wander")

    await gm.run_command("sector faction", name="Legio Ignatum", player=captain)
    await gm.run_command(
        "sector world", name=scenario.find_destination()[1], type="forge", controller="Legio Ignatum", armoury=100
    )
    await autoplay_decisions(harness, await gm.run_command("sector end-phase"))
    await harness.edit_game(lambda game: game.entities.get_singleton(DiscoveryDeck).taken.append("2♣"))

    def add_finished_trek(game):  # an open one would take explorers from their site
        setting = ExpeditionSetting(site="death-zone", world=require_world(game, "Hesper").ref)
        game.entities.add(Trek(name=TREK_NAME, setting=setting, posted=True, trail=[1, 2], days=6, ended=True))

    await harness.edit_game(add_finished_trek)

    def start_voyage(game):
        game.dice = ScriptedDice(*get_event_rolls("distress_call"))  # its decision keeps the voyage open
        run_voyage(game, days=12)

    await harness.edit_game(start_voyage)  # /warp travel would recall the team, which closes its site
    await captain.run_command("warp status")
    await gm.run_command("fight start", foe="Stranded Ork", count=2, team="all")
    await gm.run_command("fight end")
    script_rolls(harness, "the battle")
    await gm.run_command("battle start")
