"""A whole campaign through the real bot, in which each feature uses the results of the previous one."""

import os

import pytest

from bot.demo import scenario
from bot.demo.autoplay import autoplay_decisions
from bot.demo.scripted_rolls import RollScript, script_rolls
from rules.battle.assault import RollSurrender
from rules.battle.models import Battle
from rules.battle.pirate_dens import count_den_ships
from rules.colony import cycle
from rules.colony.models import Colony
from rules.discovery.models import DiscoverySite
from rules.entity import ENTITY_TYPES, Entity
from rules.expeditions.models import Encounter, Expedition
from rules.fight.models import Fight
from rules.ships import critical_effects
from rules.ships.models import Ship, get_flagship
from rules.treasure.models import TreasureItem
from rules.warp import legs
from rules.warp.models import Voyage
from rules.worlds.models import StarSystem
from rules.worlds.repository import find_orbited_world
from rules.worlds.surroundings import find_current_system
from tests.support.campaigns import populate_campaign
from tests.support.factories import get_saved_bodies
from tests.support.harness import BotHarness
from tests.support.voyages import CLEAR_SAILING_ROLL

FALLBACK_SEED_COUNT = int(os.environ.get("VOIDFARER_TEST_SEEDS", "2"))
CLEAR_SAILING = RollScript(legs._roll_leg, [CLEAR_SAILING_ROLL] * 4, sides=10)
SURRENDER = RollScript(RollSurrender.apply_to_battle, [100], sides=100)
NO_EXPLOSION = RollScript(critical_effects._apply_catastrophic_damage, [1], sides=10)
STABLE_COLONY = RollScript(cycle._roll_growth, [5] * 41, sides=10)  # ten years with no change of Size


@pytest.fixture(params=["", *(f" variant {index}" for index in range(1, FALLBACK_SEED_COUNT))], ids=repr)
def fallback_seed(harness, request):
    """Repeats a test with other results for every unscripted roll. The first run has the demo's own."""
    harness.seed_suffix = request.param


def weaken_pirate_ships(game):
    """Cripple each enemy and lower its Morale, so that it rolls to surrender on its first turn."""
    for unit in game.entities.find_all(Battle)[0].units:
        if (ship := game.entities.require(Ship, unit.ship)).npc:
            ship.hull_integrity, ship.morale = 0, 50


@pytest.mark.usefixtures("fallback_seed")
async def test_full_scenario_across_all_features(harness):
    gm, captain = harness.gm, harness.players[0]

    async def run_step(step):
        await step(harness)
        return await harness.load_game()

    game = await run_step(scenario.create_crew)
    assert (len(game.crew), game.captain.user_id, game.dynasty.profit_factor) == (4, captain.id, 40)

    game = await run_step(scenario.build_flagship)
    assert (get_flagship(game).name, get_flagship(game).hull.name) == (
        scenario.SHIP_NAME,
        "Tempest-class strike frigate",
    )

    game = await run_step(scenario.generate_subsector)
    assert len(game.entities.find_all(StarSystem, public=True)) == 9
    assert find_current_system(game).name != scenario.SYSTEM_NAME

    game = await run_step(scenario.travel_to_system)
    [voyage] = game.entities.find_all(Voyage)
    assert (voyage.ending, voyage.planned, find_current_system(game).name) == (
        "arrived",
        scenario.PASSAGE_DAYS,
        scenario.SYSTEM_NAME,
    )
    assert game.calendar.day == voyage.elapsed

    game = await run_step(scenario.survey_world)
    world = find_orbited_world(game)
    assert (world.place.habitability, world.place.surveyed, world.system.scanned) == ("verdant", True, True)
    assert game.calendar.day > voyage.elapsed

    game = await run_step(scenario.start_expedition)
    [expedition], [encounter] = game.entities.find_all(Expedition), game.entities.find_all(Encounter)
    assert (expedition.setting.world, len(expedition.team), encounter.waiting) == (world.ref, 2, [])

    await scenario.start_discovery_site(harness)
    [site] = (await run_step(scenario.draw_discovery_card)).entities.find_all(DiscoverySite)
    assert (site.world, len(site.cards), len(site.draws), site.waiting) == (world.ref, 5, 1, [])

    treasure = (await run_step(scenario.roll_treasure)).entities.find_all(TreasureItem)[0]
    assert treasure.name not in [component.name for component in get_flagship(game).components]
    game = await run_step(scenario.install_treasure)
    assert treasure.name in [component.name for component in get_flagship(game).components]

    pirate_strength = count_den_ships(find_current_system(game).pirates)
    await scenario.start_pirate_battle(harness)
    await harness.edit_game(weaken_pirate_ships)
    script_rolls(harness, "battle", SURRENDER, NO_EXPLOSION)
    await autoplay_decisions(harness, await gm.run_command("battle show"))
    game = await harness.load_game()
    assert (game.entities.find_all(Battle)[0].outcome, count_den_ships(find_current_system(game).pirates)) == (
        "victory",
        pirate_strength - 1,
    )

    wealth = game.dynasty.wealth
    game = await run_step(scenario.found_colony)
    [colony] = game.entities.find_all(Colony)
    assert (colony.stage, colony.world, colony.growth_bonus) == ("active", world.ref, 2)
    assert game.dynasty.wealth == wealth - colony.invested - 2
    assert game.dynasty.profit_factor > game.dynasty.wealth

    day = game.calendar.day
    game = await run_step(scenario.advance_one_year)
    assert (game.calendar.day, game.entities.find_all(Colony)[0].cycles) == (day + 365, 4)

    script_rolls(harness, "decade", STABLE_COLONY)
    await gm.run_command("campaign advance", days=3650)
    assert (await harness.load_game()).entities.find_all(Colony)[0].cycles > 4
    await gm.run_command("campaign undo")
    await gm.press_button("Undo")
    assert get_saved_bodies(await harness.load_game()) == get_saved_bodies(game)

    other_harness = BotHarness(harness.env, harness.database_url, "Other")
    await other_harness.gm.run_command("campaign import", file=await harness.export_campaign())
    imported_bodies = get_saved_bodies(await other_harness.load_game())
    assert {key for key, body in get_saved_bodies(game).items() if imported_bodies[key] != body} <= {("campaign", "0")}
    assert scenario.COLONY_NAME in (await other_harness.gm.run_command("colony show")).text


@pytest.mark.usefixtures("fallback_seed")
async def test_sample_campaign_has_healthy_colony_and_is_playable(harness):
    await scenario.create_sample_campaign(harness)
    game, site_message = await harness.load_game(), harness.gm.visible_messages[-2]
    [colony] = game.entities.find_all(Colony)
    assert (colony.size > 1, colony.crises) == (True, [])
    assert (game.captain.name, len(game.campaign.stations)) == ("Isolde Varrow", 5)
    assert [fight.outcome for fight in game.entities.find_all(Fight)] == ["victory"]
    assert [entity.kind for entity in game.entities.find_all(Entity, waiting=True)] == ["site"]
    assert any(card.face_up for card in game.entities.find_all(DiscoverySite)[0].cards)
    script_rolls(harness, "visitor")
    await harness.gm.press_button("Draw card", site_message)
    assert sum(card.drawn for card in (await harness.load_game()).entities.find_all(DiscoverySite)[0].cards) == 1
    assert (await harness.gm.run_command("explore planet")).messages[0].find_button("Post to channel")
    await harness.gm.run_command("warp travel", days=12, skip_trip_out=True)
    await harness.gm.press_button("Recall them and leave")
    assert len((await harness.load_game()).entities.find_all(Voyage)) == 2


async def test_commands_give_guidance_after_voyage_without_destination(harness):
    for step in scenario.create_crew, scenario.generate_subsector:
        await step(harness)
    captain = harness.players[0]
    script_rolls(harness, "voyage", CLEAR_SAILING)
    assert "Put the ship here" in (await captain.run_command("warp travel", days=5)).text
    for command, options, expected_hint in (
        ("explore scan", {}, "/explore travel"),
        ("explore travel", {}, "/warp travel"),
        ("explore survey", {}, "Put the ship here"),
        ("warp travel", {"destination": scenario.SYSTEM_NAME}, "days option"),
        ("colony found", {"type": "research"}, "/colony adjust"),
    ):
        assert expected_hint in (await captain.run_command(command, **options)).text
    script_rolls(harness, "voyage", CLEAR_SAILING)
    assert (
        (await captain.run_command("warp travel", destination=scenario.SYSTEM_NAME, days=5))
        .public_messages[0]
        .find_button("Scan")
    )
    assert find_current_system(await harness.load_game()).name == scenario.SYSTEM_NAME
    assert f"In {scenario.SYSTEM_NAME}" in (await captain.run_command("campaign status")).text


async def test_surveyed_world_buttons_require_role(harness):
    for step in scenario.create_crew, scenario.build_flagship, scenario.generate_subsector, scenario.travel_to_system:
        await step(harness)
    await scenario.survey_world(harness)
    initial_bodies = await harness.load_entity_bodies()
    for label in "Plan an expedition", "Deal a site", "Found a colony":
        assert "Only" in (await harness.players[1].press_button(label)).text
    assert await harness.load_entity_bodies() == initial_bodies
    await harness.gm.submit_modal(await harness.gm.press_button("Deal a site"), difficulty=["3"], name="The Pit")
    game = await harness.load_game()
    [site] = game.entities.find_all(DiscoverySite)
    assert (site.name, site.difficulty, site.stage, site.world) == ("The Pit", 3, "open", find_orbited_world(game).ref)


@pytest.mark.usefixtures("fallback_seed")
async def test_populated_campaign_has_every_entity_type(harness):
    await populate_campaign(harness)
    game = await harness.load_game()
    assert {kind for kind, _ in get_saved_bodies(game)} == set(ENTITY_TYPES)
    assert all(game.entities.find_all(kind, open=True) for kind in (Voyage, DiscoverySite, Battle))
