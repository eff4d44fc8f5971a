"""The dashboard, orders and cycles of a colony, through the real bot."""

import pytest

from rules.colony.models import Colony
from rules.discovery.models import DiscoverySite, SitePhenomenon
from rules.discovery.tables import load_phenomenon_rows
from rules.worlds.models import LonePlanet
from tests.support.colonies import create_colony, create_harvesting_colony, create_world_with_deposit, get_trait_totals


async def load_only_colony(harness):
    [colony] = (await harness.load_game()).entities.find_all(Colony)
    return colony


async def test_dashboard_shows_breakdown_warnings_and_chart(harness):
    message = (await harness.gm.run_command("colony add", type="ecclesiastical")).messages[0]
    for expected in (
        "Pays 4 Profit Factor",
        "Order 3 · Orderly",
        "base 2, Pious +1",
        "If it shrinks (20%)",
        "Bar charts",
    ):
        assert expected in message.text
    assert len(await message.read_attachments()) == 1


async def test_each_recommendation_is_applied_with_one_press(harness):
    await harness.create_crew()
    captain = harness.players[0]
    add_reply = await harness.gm.run_command("colony add", type="ecclesiastical")
    assert "falls into Riots" in add_reply.text
    await harness.gm.press_button("Post to channel")
    assert (await harness.players[1].press_button("Claim Cultural Improvement (Complacency)")).is_private
    claim_reply = await captain.press_button("Claim Cultural Improvement (Complacency)")
    assert "falls into Riots" not in claim_reply.text
    wealth = (await harness.load_game()).dynasty.wealth
    invest_reply = await captain.press_button("Invest 2 Profit Factor")
    assert "If it shrinks" not in invest_reply.text
    assert (await load_only_colony(harness)).growth_bonus == 2
    assert (await harness.load_game()).dynasty.wealth == wealth - 2


async def test_recommended_upgrade_starts_its_endeavour_once(harness):
    await harness.gm.run_command("colony add", type="agricultural")
    reply = await harness.gm.press_button("Build Trappings")
    [upgrade] = (await load_only_colony(harness)).upgrades
    assert (upgrade.type, bool(upgrade.endeavour)) == ("trappings", True)
    assert not any(message.find_button("Build Trappings") for message in reply.messages)


async def test_unmet_need_that_caused_riots_is_recommended(harness):
    await harness.gm.run_command("colony add", type="agricultural")
    await harness.gm.press_button("Post to channel")
    harness.script_dice(8, 2, 1, 1)  # it grows and needs Power, and the riots cost 1 Order and 1 Productivity
    await harness.gm.run_command("campaign advance", days=90)
    harness.seed_dice(0)
    await harness.gm.press_button("Build Power")
    assert (await load_only_colony(harness)).infrastructure[0].endeavour


async def test_dashboard_shows_only_discovered_hazards(harness):
    await harness.create_crew()
    discovered_row, secret_row = list(load_phenomenon_rows().values())[:2]

    def create_colony_and_sites(game):
        location, _ = create_world_with_deposit(game, climate="burning")
        create_colony(game, location=location, name="Cinder")
        for row, stage in ((discovered_row, "left"), (secret_row, "secret")):
            game.entities.add(
                DiscoverySite(
                    name="Pit", difficulty=2, stage=stage, world=location.ref, phenomena=[SitePhenomenon(id=row.id)]
                )
            )

    await harness.edit_game(create_colony_and_sites)
    text = (await harness.gm.run_command("colony show")).text
    assert (discovered_row.name in text, secret_row.name in text, "Burning World" in text) == (True, False, False)
    await harness.edit_game(mark_planet_surveyed)
    assert "Burning World" in (await harness.bystander.run_command("colony show", colony="cinder")).text
    assert "Colony Cinder" in (await harness.bystander.run_command("explore show", name="Hesper")).text


def mark_planet_surveyed(game):
    game.entities.find_all(LonePlanet)[0].world.surveyed = True


async def test_harvest_choice_survives_restart_and_overdue_cycles_then_run(harness):
    await harness.create_crew()
    captain = harness.players[0]
    await harness.edit_game(
        lambda game: create_colony(game, "mining", 3, 8, location=create_world_with_deposit(game)[0])
    )
    await captain.run_command("colony show")
    harvest_reply = await captain.submit_modal(await captain.press_button("Harvest…"))
    assert "Harvest Industrial Metal, Abundance 50" in harvest_reply.text
    harness.script_dice(5, 6)
    advance_reply = await harness.gm.run_command("campaign advance", days=200)
    assert "Industrial Metal on Hesper 50 → 48" in advance_reply.text
    assert "your turn" in advance_reply.text
    await harness.restart_bot()
    assert "Only the Captain" in (await harness.players[1].press_button("Always take profit")).text
    harness.script_dice(1, 5, 6, 2)
    await captain.press_button("Always take profit")
    colony = await load_only_colony(harness)
    assert (colony.cycles, get_trait_totals(colony)[0], (await harness.load_game()).dynasty.wealth) == (2, 5, 42)
    assert (await harness.bystander.press_button("History")).text.count("growth roll 5") == 2


async def test_voyage_runs_due_colony_cycles(harness):
    await harness.create_crew(explorer_count=0)
    await harness.edit_game(create_harvesting_colony)
    await harness.gm.run_command("campaign advance", days=88)
    harness.script_dice(10, 5, 1)
    reply = await harness.gm.run_command("warp travel", days=5)
    assert ("Arrived" in reply.text, "First Light reports" in reply.text) == (True, True)
    assert (await load_only_colony(harness)).waiting


async def test_captain_can_build_invest_appoint_and_sell(harness):
    await harness.create_crew()
    captain = harness.players[0]
    await harness.edit_game(lambda game: create_colony(game, "ecclesiastical", 3, 3))
    await captain.run_command("colony show")
    await captain.submit_modal(await captain.press_button("Build…"), what=["culture:order"])
    await captain.submit_modal(await captain.press_button("Invest…"), points=" +2 ")
    harness.script_dice(6)
    appoint_reply = await captain.submit_modal(
        await captain.select_option("Appoint a Representative"), type=["cardinal"], name="Voss"
    )
    assert "Leader Voss, Cardinal, Bonus 4, Zealous" in appoint_reply.text
    await captain.select_option("Take losses of Order on Piety")
    colony = await load_only_colony(harness)
    assert (get_trait_totals(colony), colony.growth_bonus, colony.penance) == ((4, 5, 5, 4), 2, True)
    explorer_id = (await harness.load_game()).crew[1].id
    error_reply = await captain.submit_modal(await captain.select_option("Put an explorer"), who=[explorer_id])
    assert "Type their best" in error_reply.text
    reply = await captain.submit_modal(await captain.select_option("Put an explorer"), who=[explorer_id], bonus=6)
    assert "Pays 7" in reply.text
    assert "Pays 4" in (await captain.submit_modal(await captain.select_option("Sell a stake"), points=3)).text


async def test_custom_and_rolled_events_change_colony(harness):
    await harness.gm.run_command("colony add", size=5, complacency=5, order=5, productivity=5, piety=5)
    assert "is not dice" in (await harness.gm.run_command("colony event", order="lots")).text
    assert "no working Power" in (await harness.gm.run_command("colony event", disrupts="power")).text
    harness.script_dice(3, 7)
    assert "Order 5 → 2" in (await harness.gm.run_command("colony event", title="Orks", order=" –1D5")).text
    assert "house rule" in (await harness.gm.run_command("colony event")).text
    await harness.gm.run_command("colony adjust")
    await harness.gm.press_button("Finish recording")
    await harness.gm.submit_modal(await harness.gm.press_button("Buildings…"), work=["power"])
    assert get_trait_totals(await load_only_colony(harness)) == (5, 1, 7, 5)
    await harness.gm.press_button("It is lost…")
    await harness.gm.press_button("It is lost")
    assert await harness.load_profit_factor() == 40


async def test_undo_restores_colony_and_profit_factor_at_each_step(harness):
    await harness.create_crew()
    steps = [
        ("colony add", {"size": 4, "complacency": 9, "order": 9, "productivity": 9, "piety": 9}),
        ("campaign advance", {"days": 1000}),
        ("colony event", {"size": "-2"}),
        ("colony adjust", {"order": -50}),
        ("colony found", {"type": "mining"}),
    ]
    saved_states = []
    for command, options in steps:
        game = await harness.load_game()
        saved_states.append((game.dynasty, game.entities.find_all(Colony)))
        await harness.gm.run_command(command, **options)
    for expected in reversed(saved_states):
        await harness.gm.run_command("campaign undo")
        await harness.gm.press_button("Undo")
        game = await harness.load_game()
        assert (game.dynasty, game.entities.find_all(Colony)) == expected


async def test_ten_years_of_twenty_colonies_fit_one_message(harness):
    await harness.create_crew()
    await harness.edit_game(
        lambda game: [
            create_harvesting_colony(game, default_total=30, policy="reinvest", abundance=300) for _ in range(20)
        ]
    )
    [report] = (await harness.gm.run_command("campaign advance", days=3650)).messages
    assert ("800 colony cycles" in report.text, len(report.text.splitlines()) < 30) == (True, True)
    assert "1 of 2" in str((await harness.bystander.run_command("colony list")).messages[0].components)


async def test_dashboard_shows_phenomena_encountered_by_expedition(harness):
    await harness.create_crew()
    await harness.edit_game(lambda game: create_colony(game, location=create_world_with_deposit(game)[0]))
    await harness.gm.run_command("explore expedition", world="Hesper", phenomenon="Rage of Storms")
    await harness.gm.press_button("Post to channel")
    assert "Rage of Storms" not in (await harness.bystander.run_command("colony show")).text
    await harness.gm.run_command("explore danger", name="Rage of Storms")
    await harness.gm.press_button("Post to channel")
    assert "Rage of Storms. The tempest" in (await harness.bystander.run_command("colony show")).text


async def test_building_endeavour_does_not_become_current(harness):
    await harness.gm.run_command("colony add", size=3)
    await harness.gm.run_command("endeavour start", name="The Long Haul")
    await harness.gm.submit_modal(await harness.gm.press_button("Build…"), what=["arbites:"])
    assert "The Long Haul: Achievement Points 0 → 50" in (await harness.gm.run_command("endeavour award")).text


@pytest.mark.parametrize(
    ("rolls", "cause"),
    [
        ([2], "last Size to a growth roll of 2"),
        ([8, 2, 5, 5, *[1] * 20], "last Size to Anarchy"),  # it grows, riots over its need, and loses all Order
    ],
)
async def test_ghost_town_shows_cause_and_can_be_resettled(harness, rolls, cause):
    await harness.create_crew()
    await harness.gm.run_command("colony add", type="mining")
    harness.script_dice(*rolls)
    dashboard = await harness.gm.run_command("campaign advance", days=365)
    while (await load_only_colony(harness)).waiting:
        dashboard = await harness.players[0].press_button("Let it ride")
    for expected in (cause, "/campaign undo", "Nobody is left"):
        assert expected in dashboard.text
    assert (await harness.players[0].press_button("Resettle")).is_private
    await harness.gm.press_button("Resettle")
    colony = await load_only_colony(harness)
    assert (colony.size, colony.crises, colony.due) == (1, [], 365 + 90)
    assert all(total >= start for total, start in zip(get_trait_totals(colony), (1, 1, 2, 1), strict=True))


async def test_crisis_during_long_voyage_is_posted_separately(harness):
    await harness.create_crew(explorer_count=0)
    await harness.edit_game(lambda game: create_colony(game, "mining", order=0))
    await harness.gm.run_command("campaign advance", days=89)
    harness.script_dice(10)  # a clear voyage
    reply = await harness.gm.run_command("warp travel", days=5)
    assert reply.public_messages[-1].find_button("Rally the colonists")


async def test_event_description_precedes_the_chart(harness):
    await harness.gm.run_command("colony add", type="mining", size=3)
    harness.script_dice(10, then="event")
    text = (await harness.gm.run_command("colony event")).public_messages[0].text
    assert text.count("Something vital fails") == 1
    assert text.index("Something vital fails") < text.index("Bar charts")
