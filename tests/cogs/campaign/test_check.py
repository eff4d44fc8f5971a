"""/campaign check, through the bot."""

import gzip
import json
from pathlib import Path

from bot.db.models import ENTITY_TABLE, JOURNAL_TABLE
from bot.db.records import EVENTS_ADAPTER, WriteBatch
from cogs.shipyard.draft_step_views import DRAFT_STEPS as SHIPYARD_DRAFT_STEPS
from rules.colony.models import Colony
from rules.entity import ENTITY_TYPES
from rules.ships.models import get_flagship
from rules.validation import CampaignValidator, validate_campaign, validate_log_entry
from rules.validation.limits import DRAFT_STEPS
from tests.support.campaigns import populate_campaign
from tests.support.workspaces import (
    build_orbital_features_node,
    build_planet_node,
    build_system_node,
    build_xenos_node,
    serialize_workspace,
)

RELEASED_EXPORTS = sorted((Path(__file__).parents[2] / "formats" / "released").glob("*/export.jsonl.gz"))


def corrupt_flagship(game):
    ship = get_flagship(game)
    ship.hull_id, ship.battle, ship.components[0].base = "nope", "gone", "unknown_drive"


async def test_only_a_gm_can_check(harness):
    await harness.create_crew()
    assert "Only a GM" in (await harness.players[0].run_command("campaign check")).text
    reply = await harness.gm.run_command("campaign check")
    assert "No problems found" in reply.text
    assert not reply.public_messages


async def test_repair_all_previews_then_restores_status_and_travel(harness):
    await harness.create_crew()
    await harness.edit_game(corrupt_flagship)
    corrupted_bodies = await harness.load_entity_bodies()
    assert "3 problems found" in (await harness.gm.run_command("campaign check")).text
    assert "Take the ship out of battle" in (await harness.gm.press_button("Repair all…")).text
    assert await harness.load_entity_bodies() == corrupted_bodies

    reply = await harness.gm.press_button("Repair")
    assert "No problems found" in reply.text
    assert not reply.public_messages
    assert len(get_flagship(await harness.load_game()).components) == 10
    assert "Patient Avarice" in (await harness.gm.run_command("campaign status")).text
    assert (await harness.gm.run_command("warp travel", days=5)).public_messages


async def test_one_repair_is_applied_alone_and_can_be_undone(harness):
    await harness.create_crew()
    await harness.edit_game(corrupt_flagship)
    corrupted_bodies = await harness.load_entity_bodies()
    await harness.gm.run_command("campaign check")
    assert "Apply 1 repair?" in (await harness.gm.select_option("Problem 1")).text
    assert "2 problems found" in (await harness.gm.press_button("Repair")).text
    await harness.gm.run_command("campaign undo")
    await harness.gm.press_button("Undo")
    assert await harness.load_entity_bodies() == corrupted_bodies


async def test_an_outdated_preview_repairs_nothing(harness):
    await harness.create_crew()
    await harness.edit_game(corrupt_flagship)
    await harness.gm.run_command("campaign check")
    await harness.gm.press_button("Repair all…")
    await harness.edit_game(lambda game: game.campaign.seating.append("gone"))
    corrupted_bodies = await harness.load_entity_bodies()
    assert "nothing was repaired" in (await harness.gm.press_button("Repair")).text
    assert await harness.load_entity_bodies() == corrupted_bodies


async def test_the_report_and_the_preview_are_paged(harness):
    await harness.create_crew()
    await harness.edit_game(lambda game: game.campaign.seating.extend(f"gone{n}" for n in range(7)))
    assert "gone5" not in (await harness.gm.run_command("campaign check")).text
    assert "gone5" in (await harness.gm.press_button("Next")).text
    await harness.gm.press_button("Repair all…")
    assert "gone6" in (await harness.gm.press_button("Next")).text
    assert "Applied 7 repairs" in (await harness.gm.press_button("Repair")).text


async def test_an_unreadable_row_is_reported_and_references_to_it_are_kept(harness):
    await harness.create_crew()
    explorer_id = (await harness.load_game()).campaign.captain
    await harness.edit_game(corrupt_flagship)
    update = ENTITY_TABLE.update().where(ENTITY_TABLE.c.id == explorer_id).values(body='{"name": 5}')
    await harness.bot.repository.save_batch(WriteBatch(statements=[update]))
    await harness.restart_bot()
    report = (await harness.gm.run_command("campaign check")).text
    assert "4 problems found" in report
    assert "cannot be read" in report
    await harness.gm.press_button("Repair all…")
    assert "1 problem found" in (await harness.gm.press_button("Repair")).text
    assert (await harness.load_game()).campaign.captain == explorer_id


async def test_a_campaign_with_every_kind_is_valid_until_a_holding_or_a_world_changes(harness):
    await populate_campaign(harness)
    assert "No problems found" in (await harness.gm.run_command("campaign check")).text
    for entry in await harness.bot.repository.fetch_rows(JOURNAL_TABLE.select()):
        assert validate_log_entry(entry.title, EVENTS_ADAPTER.validate_json(entry.facts)) == []

    profit_factor, [colony] = await harness.load_profit_factor(), (await harness.load_game()).entities.find_all(Colony)

    def corrupt_colony(game):
        game.dynasty.holdings[colony.id].value += 7
        game.entities.require(Colony, colony.id).world = "gone.gone"

    await harness.edit_game(corrupt_colony)
    assert [violation.is_fatal for violation in validate_campaign(await harness.load_game())] == [False, False]
    await harness.gm.run_command("campaign check")
    assert "Profit Factor changes by -7" in (await harness.gm.press_button("Repair all…")).text
    await harness.gm.press_button("Repair")
    assert await harness.load_profit_factor() == profit_factor
    assert colony.name in (await harness.gm.run_command("colony list")).text


async def test_an_imported_generator_workspace_is_valid(harness):
    creature = build_xenos_node(wounds=10**9, description="Bestial Archetype: Herd Beast")  # it has no nature
    workspace = serialize_workspace(
        build_system_node(
            outer=[
                build_planet_node(
                    "Winter's Gate", build_orbital_features_node(build_planet_node("Sleet")), notes="x" * 5_000
                )
            ]
        ),
        creature,
    )
    await harness.gm.run_command("explore import", file=("campaign.rtw", workspace))
    game = await harness.load_game()
    assert (
        len(game.entities.get_names(ENTITY_TYPES["system"]))
        == len(game.entities.get_names(ENTITY_TYPES["creature"]))
        == 1
    )
    assert validate_campaign(game) == []


def test_the_valid_draft_steps_are_those_of_the_builder():
    assert set(DRAFT_STEPS) == set(SHIPYARD_DRAFT_STEPS)


def test_every_released_export_is_valid():
    assert RELEASED_EXPORTS
    for path in RELEASED_EXPORTS:
        validator, violations = CampaignValidator(), []
        for line in map(json.loads, gzip.decompress(path.read_bytes()).splitlines()):
            if "thing" in line:
                violations += validator.add_entity(
                    ENTITY_TYPES[line["thing"]].deserialize(json.dumps(line["body"]), line["version"])
                )
            elif "title" in line:
                violations += validator.validate_log_entry(line["title"], EVENTS_ADAPTER.validate_python(line["facts"]))
        assert violations + validator.finish() == []
