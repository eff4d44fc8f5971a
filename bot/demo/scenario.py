"""The demo scenario: a dynasty's first year, in steps.

Each step scripts the rolls that decide its outcome. Its seed supplies the other rolls, on which no later step depends.
"""

from collections.abc import Awaitable, Callable
from functools import cache, wraps
from itertools import count
from typing import TYPE_CHECKING

from bot.demo.autoplay import autoplay_decisions, autoplay_fight
from bot.demo.paper_records import CHARACTER_SHEETS
from bot.demo.scripted_rolls import RollScript, restore_random_dice, script_rolls
from rules.campaign import resolution
from rules.colony import changes, creation, cycle
from rules.damage.rolls import roll_damage
from rules.dice import Dice
from rules.discovery.outcomes import DrawCard
from rules.discovery.survey import DealCards
from rules.fight import roster
from rules.fight.attacks import RollAttack
from rules.fight.reactions import RollReaction
from rules.ships import drafts
from rules.ships.acquisition import roll_acquisition_test
from rules.ships.autofill import ShipAutofiller
from rules.surface import effects as surface_effects
from rules.treasure.components import pick_component_id
from rules.treasure.generator import roll_design
from rules.warp import events, legs, navigation, voyage_effects
from rules.worlds import generator

if TYPE_CHECKING:  # SimCord is installed only with the demo
    from bot.demo.simulator import SimulatedGuild

type ScenarioStep = Callable[[SimulatedGuild], Awaitable[None]]

SHIP_NAME, SYSTEM_NAME, COLONY_NAME, SITE_NAME = "Sovereign Light", "Aurelia", "Saint's Landing", "The Sunken Reliquary"
CAMPAIGN_NAME, FIGHT_NAME = "The Sample Dynasty", "Ambush on the Trail"
PASSAGE_DAYS = 17
_FIRST_CANDIDATE_SEED = 1496
_PASSED_CHECKS = RollScript(resolution.roll_check, (17, 6, 12, 9, 14, 3, 11, 8), sides=100)
_WELCOME_MESSAGE = (
    "Press **Draw card**, or type `/warp travel days:12`, `/explore planet name:Solace` or `/help`. "
    "If options open, the arrow at the right runs it. **Viewing as** changes who you are. The story so far is above."
)


@cache
def find_destination() -> tuple[str, str]:
    """Return the seed of a system that has both pirates and a verdant world, and that world's name."""
    return next(
        (seed, body.name)
        for seed in map(str, count(_FIRST_CANDIDATE_SEED))
        if (system := generator.generate_system(Dice(seed), SYSTEM_NAME)).pirates
        for body in system.places
        if body.habitability == "verdant"
    )


def _scripted_step(fallback_seed: str, *scripts: RollScript) -> Callable[[ScenarioStep], ScenarioStep]:
    def wrap_step(step: ScenarioStep) -> ScenarioStep:
        @wraps(step)
        async def run_step(server: SimulatedGuild) -> None:
            script_rolls(server, fallback_seed, *scripts)
            await step(server)

        return run_step

    return wrap_step


@_scripted_step("crew")
async def create_crew(server: SimulatedGuild) -> None:
    """Name the campaign, appoint the Captain and have the other players join, without sheets."""
    await server.gm.run_command("campaign settings", name=CAMPAIGN_NAME)
    await server.gm.run_command("crew captain", user=server.players[0])
    for player in server.players[1:]:
        await player.run_command("crew join")


@_scripted_step("sheets")
async def import_crew(server: SimulatedGuild) -> None:
    """Name the campaign, add a fifth player and import each player's sheet, which appoints the officers."""
    server.add_player("Navigator")
    await server.gm.run_command("campaign settings", name=CAMPAIGN_NAME)
    for player, sheet in zip(server.players, CHARACTER_SHEETS, strict=True):
        await server.gm.run_command("crew import", user=player, file=("sheet.txt", sheet.encode()))
        await server.gm.press_button("Save")


@_scripted_step(
    "ship",
    RollScript(drafts._iter_candidate_ships, (7, 4, 4, 5, 4, 3, 3, 2, 1, 1)),
    RollScript(ShipAutofiller.install_random_component, (2, 1, 1, 3, 2, 1, 1)),
    RollScript(drafts.autofill_draft, (9,)),
)
async def build_flagship(server: SimulatedGuild) -> None:
    """Build a ship in the shipyard and commission it as the flagship."""
    captain = server.players[0]
    await captain.run_command("shipyard new", name=SHIP_NAME, ship_points=50)
    await captain.select_option("Tempest")
    await captain.press_button("Complete for me")
    await autoplay_decisions(server, await captain.press_button("Commission as flagship"))


@_scripted_step("chart", _PASSED_CHECKS)
async def generate_subsector(server: SimulatedGuild) -> None:
    """Generate a subsector, place the ship in it and link the destination system."""
    gm = server.gm
    await gm.run_command("sector generate", systems=8, revealed=True)
    await autoplay_decisions(server, await gm.press_button("Put the ship here"))
    await gm.run_command("explore system", name=SYSTEM_NAME, seed=find_destination()[0])
    await gm.select_option("Players know its name")
    await gm.run_command("sector link", to=SYSTEM_NAME, days=PASSAGE_DAYS)


@_scripted_step(
    "warp 10",
    # Three survivable events, then clear sailing however long the voyage becomes.
    RollScript(legs._roll_leg, (2, 5, 8, 6, *[10] * 20), sides=10),
    RollScript(legs._roll_leg, (89, 34, 27), sides=100),
    RollScript(events.draw_event, (5, 3)),
    RollScript(navigation._resolve_secret_test, (61, 90, 66)),  # a true estimate, no chart, and steering by 1 degree
    RollScript(voyage_effects._extend_course, (8,), sides=10),
    RollScript(resolution.roll_check, (90, 71, *_PASSED_CHECKS.faces), sides=100),
    RollScript(resolution.reroll_with_fate, (66, 7), sides=100),
)
async def travel_to_system(server: SimulatedGuild) -> None:
    """Complete a warp voyage to the destination system."""
    captain = server.players[0]
    await captain.run_command("sector map", system=SYSTEM_NAME)
    await autoplay_decisions(server, await captain.press_button("Set sail"))


@_scripted_step("survey", _PASSED_CHECKS)
async def survey_world(server: SimulatedGuild) -> None:
    """Scan the system, travel to its verdant world and survey it."""
    captain, explorator = server.players[:2]
    await autoplay_decisions(server, await explorator.press_button("Scan"))
    await autoplay_decisions(server, await captain.run_command("explore travel", to=find_destination()[1]))
    await explorator.press_button("Survey")


@_scripted_step(
    "trek",
    RollScript(resolution.roll_check, [*_PASSED_CHECKS.faces] * 8, sides=100),
    RollScript(surface_effects._RollTravelEvent.apply, (1,)),
)
async def trek_across_world(server: SimulatedGuild) -> None:
    """Land three explorers on the surveyed world, and walk to the nearest region."""
    captain = server.players[0]
    await autoplay_decisions(server, await captain.run_command("explore trek"))  # some landing sites test Fear
    for player in server.players[1:3]:
        reply = await player.press_button("Join team")
    trek_message = next(message for message in reply.public_messages if message.find_button("End trek"))
    select = trek_message.controls[0]
    await autoplay_decisions(server, await captain.use_control(trek_message, select, [select["options"][0]["value"]]))


@_scripted_step("fight", RollScript(roster._roll_initiative, (8, 6, 9, 10)))
async def start_fight(server: SimulatedGuild) -> None:
    """Start a fight between the landed team and two foes."""
    await server.gm.run_command("fight start", foe="Hired Gun", count=2, distance=14, name=FIGHT_NAME)


@_scripted_step(
    "fight won",
    # The second foe wounds the Explorator, and the team wins in the first round.
    RollScript(RollAttack.apply_to_attack, (12, 85, 31, 24, 45)),
    RollScript(RollReaction.apply_to_attack, [90] * 6),
    RollScript(roll_damage, (7, *[9] * 12)),
)
async def win_fight(server: SimulatedGuild) -> None:
    """Play the fight to its end, and take the loot."""
    await autoplay_fight(server)
    await server.gm.submit_modal(await server.gm.press_button("Take loot"))


@_scripted_step("reward", RollScript(roll_acquisition_test, (22,)))
async def reward_crew(server: SimulatedGuild) -> None:
    """End the trek, have the Seneschal buy a weapon, and award XP."""
    await server.gm.press_button("End trek")
    await server.players[3].run_command("treasure acquire", item="Bolt pistol")
    await server.gm.run_command("crew xp", amount=500)


@_scripted_step("expedition", _PASSED_CHECKS)
async def start_expedition(server: SimulatedGuild) -> None:
    """Start an expedition with two explorers and resolve one danger."""
    gm = server.gm
    await gm.press_button("Plan an expedition")
    await gm.press_button("Post to channel")
    for player in server.players[:2]:
        await player.press_button("Join team")
    await autoplay_decisions(server, await gm.press_button("Spring a danger"))


@_scripted_step("treasure", RollScript(roll_design, (10, 8, 3, 7, 7), sides=10), RollScript(pick_component_id, (2,)))
async def roll_treasure(server: SimulatedGuild) -> None:
    """Roll a ship component as treasure and post it to the channel."""
    await server.gm.run_command("treasure roll", type="component")
    await server.gm.press_button("Post to channel")


@_scripted_step("refit", _PASSED_CHECKS)
async def install_treasure(server: SimulatedGuild) -> None:
    """Install the treasure component on the flagship."""
    captain = server.players[0]
    install_message = (await captain.press_button("Install…")).messages[-1]
    await autoplay_decisions(server, await captain.use_control(install_message, install_message.controls[0]))


@_scripted_step("colony", RollScript(creation.found_colony, (4,)))
async def found_colony(server: SimulatedGuild) -> None:
    """Found a colony, complete its Endeavour and invest in it."""
    gm, captain = server.gm, server.players[0]
    await captain.submit_modal(await captain.press_button("Found a colony"), type=["ecclesiastical"], name=COLONY_NAME)
    await gm.run_command("endeavour award", points=1200)
    await autoplay_decisions(server, await gm.press_button("Complete"))
    await captain.press_button("Claim Cultural Improvement")
    await captain.press_button("Invest 2")


@_scripted_step(
    "year 11",
    RollScript(cycle._roll_growth, (5, 7, 9, 4), sides=10),  # one increase of Size
    RollScript(changes.increase_size, (4,)),
)
async def advance_one_year(server: SimulatedGuild) -> None:
    """Advance the calendar by 365 days and resolve the resulting decisions."""
    await autoplay_decisions(server, await server.gm.run_command("campaign advance", days=365))


@_scripted_step(
    "site", RollScript(DealCards.apply_to_site, (49, 8, 23, 7, 2)), RollScript(resolution.roll_check, (2,), sides=100)
)
async def start_discovery_site(server: SimulatedGuild) -> None:
    """Start a discovery site and leave it scanned, with a team, and ready for a card draw."""
    start_reply = await server.gm.run_command("discovery start", difficulty=2, name=SITE_NAME)
    await autoplay_decisions(server, start_reply)
    for player in server.players[:2]:
        await player.press_button("Join team")


@_scripted_step("card", RollScript(DrawCard.apply_to_site, (5,)), _PASSED_CHECKS)
async def draw_discovery_card(server: SimulatedGuild) -> None:
    """Draw one card at the discovery site and resolve it."""
    await autoplay_decisions(server, await server.players[0].press_button("Draw card"))


@_scripted_step("pirates 1")
async def start_pirate_battle(server: SimulatedGuild) -> None:
    """Start a battle with the system's pirates and leave it at its first turn."""
    gm = server.gm
    await gm.run_command("explore show", name=SYSTEM_NAME)
    await gm.select_option("Pirate fleet")
    await gm.submit_modal(await gm.press_button("Battle the pirates"), raiders=1)


async def create_sample_campaign(server: SimulatedGuild) -> None:
    """Play the demo's steps, leaving the ship free to travel and an open discovery site in the channel."""
    for step in (
        import_crew,
        build_flagship,
        generate_subsector,
        travel_to_system,
        survey_world,
        trek_across_world,
        start_fight,
        win_fight,
        reward_crew,
        roll_treasure,
        found_colony,
        advance_one_year,
        start_discovery_site,
    ):
        await step(server)
    restore_random_dice(server)
    await server.env.bot.get_partial_messageable(server.channel.id).send(_WELCOME_MESSAGE)
