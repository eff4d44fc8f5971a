"""A group moves in from paper, plays an evening and a week by post, and prints its handouts."""

from bot.demo import scenario
from bot.demo.paper_records import CHARACTER_NAMES
from bot.demo.scripted_rolls import script_rolls
from bot.demo.simulator import SimulatedUser
from rules.colony.models import Colony
from rules.discovery.models import DiscoverySite
from rules.fight.models import Fight
from rules.ships.models import Ship
from rules.stations import Station, find_officer
from rules.validation import validate_campaign
from rules.worlds.surroundings import find_current_system
from tests.support.scheduling import SchedulerClock, load_pending_decisions

MAX_MOVE_IN_INTERACTIONS = 24
SHIP_LIST = """Name: Sovereign Light
Hull: Sword-class frigate
Jovian Pattern Class 2 Drive, Strelov 1 Warp Engine, Gellar Field, Single Void Shield Array, Command Bridge
Vitae Pattern Life Sustainer, Voidsmen Quarters, M-100 Auger Array
Dorsal: Mars Pattern Macrocannons
Dorsal: Sunsear Laser Battery
Crew: Competent (30)
Hull Integrity: 31/35
Morale: 94"""


async def move_campaign_in(harness):
    """Enter five characters, a ship, two colonies and a Profit Factor of 52 that includes them."""
    gm = harness.gm
    await scenario.import_crew(harness)
    await gm.submit_modal(await gm.run_command("shipyard import"), text=SHIP_LIST)
    await gm.press_button("Save")
    await gm.run_command("campaign adjust", profit_factor=12)
    for name, colony_type in ("Port Varrow", "mining"), ("Teth's Vigil", "research"):
        totals = {"complacency": 3, "order": 3, "productivity": 3, "piety": 3}
        await gm.run_command("colony add", type=colony_type, name=name, size=3, counted=True, **totals)


async def test_moving_in_is_short_and_leaves_nothing_to_appoint(harness, monkeypatch):
    interactions, capture_reply = [], SimulatedUser._capture_reply

    def record_interaction(person, interaction):
        interactions.append(interaction)
        return capture_reply(person, interaction)

    monkeypatch.setattr(SimulatedUser, "_capture_reply", record_interaction)
    await move_campaign_in(harness)
    assert len(interactions) <= MAX_MOVE_IN_INTERACTIONS
    game = await harness.load_game()
    stations = Station.COMMAND, Station.ENGINARIUM, Station.HELM, Station.FACTOR, Station.NAVIGATOR
    assert tuple(find_officer(game, station).name for station in stations) == CHARACTER_NAMES
    assert game.captain.user_id == harness.players[0].id
    [ship] = game.entities.find_all(Ship)
    assert (ship.name, ship.flagship, ship.hull_integrity, ship.morale) == (scenario.SHIP_NAME, True, 31, 94)
    assert (len(game.entities.find_all(Colony)), game.dynasty.profit_factor) == (2, 52)


async def test_evening_then_week_by_post_then_handouts(harness):
    gm, captain = harness.gm, harness.players[0]
    await move_campaign_in(harness)
    await gm.run_command("campaign session")
    for step in scenario.generate_subsector, scenario.travel_to_system, scenario.survey_world:
        await step(harness)
    assert find_current_system(await harness.load_game()).scanned

    await scenario.trek_across_world(harness)
    script_rolls(harness, "expedition")
    await gm.press_button("Plan an expedition")
    await gm.press_button("Post to channel")
    await scenario.start_fight(harness)
    await scenario.win_fight(harness)
    [fight] = (await harness.load_game()).entities.find_all(Fight)
    assert (fight.outcome, fight.round, len(fight.combatants)) == ("victory", 1, 5)
    fight_message, last_message = harness.bystander.visible_messages[-2:]
    assert fight_message.find_button("Log")  # no turn ping is left below it
    assert last_message.text.startswith("Victory")

    for step in scenario.reward_crew, scenario.start_discovery_site, scenario.draw_discovery_card:
        await step(harness)
    assert len((await harness.load_game()).entities.find_all(DiscoverySite)[0].draws) == 1
    recap_text, world_name = (await gm.run_command("campaign recap")).text, scenario.find_destination()[1]
    for expected_text in (
        f"crossed the warp to {scenario.SYSTEM_NAME}",
        f"surveyed {world_name}",
        f"trekked across {world_name}",
        "set out on the expedition",
        f"won the fight “{scenario.FIGHT_NAME}”",
        "Magos Teth took 4 Damage",  # 1d10+4 = 13, less a Toughness Bonus of 4 and 5 armour
        f"explored {scenario.SITE_NAME}, drawing 1 card",
        "acquired Bolt Pistol",
        "each earned 500 XP",
    ):
        assert expected_text in recap_text

    clock = SchedulerClock(harness)
    script_rolls(harness, "by post")
    await gm.run_command("campaign settings", deadline_hours=72)
    await gm.run_command("crew call", skill="Awareness")
    await harness.players[3].run_command("crew away")
    await clock.advance_hours(25)
    assert {player.id for player in harness.players} - clock.pinged_user_ids == {harness.players[3].id}
    assert "Test Awareness" in (await harness.players[4].run_command("crew inbox")).text
    for _ in range(6):
        await clock.advance_hours(24)
    assert await load_pending_decisions(harness) == []

    filename, content = await harness.export_campaign(captain, what="players", format="pdf")
    assert filename.endswith(".pdf")
    assert content.startswith(b"%PDF")
    assert validate_campaign(await harness.load_game()) == []
