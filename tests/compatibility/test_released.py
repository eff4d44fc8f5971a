"""The data of every earlier release loads without loss. `record_release.py` wrote the immutable fixtures."""

import gzip
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import discord
import pytest

from bot.core.screens import build_gm_screen, build_live_screen, has_public_screen
from bot.demo.simulator import MessageSnapshot, run_simulation
from rules.discovery.models import DiscoverySite
from rules.entity import ENTITY_TYPES, Entity
from tests.compatibility.persisted_names import REQUIRED_SUFFIX, collect_persisted_names
from tests.support.harness import BotHarness

pytestmark = pytest.mark.usefixtures("active_registry")


@pytest.fixture(
    params=sorted(Path(__file__).parents[1].joinpath("formats", "released").iterdir()),
    ids=lambda directory: directory.name,
)
def read_release_file(request):
    def read_file(filename):
        content = (request.param / filename).read_bytes()
        return gzip.decompress(content) if filename.endswith(".gz") else content

    return read_file


def contains_recursively(actual, expected):
    """Return whether `actual` equals `expected`, ignoring additional dict keys at any depth."""
    if isinstance(expected, dict):
        return all(key in actual and contains_recursively(actual[key], value) for key, value in expected.items())
    if isinstance(expected, list):
        return len(actual) == len(expected) and all(map(contains_recursively, actual, expected, strict=True))
    return actual == expected


async def assert_campaign_intact(harness, read_file):
    expected_values = json.loads(read_file("seen.json"))
    lines = list(map(json.loads, read_file("export.jsonl.gz").splitlines()))
    game = await harness.load_game()
    assert (game.dynasty.profit_factor, game.calendar.day) == (expected_values["profit_factor"], expected_values["day"])
    for line in lines:
        if entity_type := ENTITY_TYPES.get(line.get("thing")):
            entity = game.entities.require(entity_type, line["body"]["id"])
            line["body"].pop("gms", None)  # the importing user becomes a GM
            assert line["version"] < entity_type.version or contains_recursively(
                entity.model_dump(mode="json"), line["body"]
            ), entity.key
    for entity in game.entities.find_all(Entity):
        build_gm_screen(game, entity)
        assert not has_public_screen(entity) or build_live_screen(game, entity).blocks
    titles = [line["title"] for line in lines if "title" in line]
    exported_lines = map(json.loads, (await harness.export_campaign())[1].splitlines())
    assert [line["title"] for line in exported_lines if "title" in line][: len(titles)] == titles
    assert game.campaign.name.encode() in (await harness.export_campaign(what="gm"))[1]


async def test_released_export_imports(harness, read_release_file):
    await harness.gm.run_command("campaign import", file=("export.jsonl", read_release_file("export.jsonl.gz")))
    await assert_campaign_intact(harness, read_release_file)


async def test_released_database_opens_with_working_buttons_and_undo(tmp_path, read_release_file):
    path, expected_values = tmp_path / "released.db", json.loads(read_release_file("seen.json"))
    path.write_bytes(read_release_file("database.db.gz"))
    url = f"sqlite+aiosqlite:///{path}"
    async with run_simulation(url) as env:
        harness = BotHarness(env, url)
        with closing(sqlite3.connect(path)) as database, database:
            for table_name in "campaign", "place":
                database.execute(f"UPDATE {table_name} SET guild_id = ?", [harness.guild.id])
        await harness.gm.run_command("campaign gm", user=harness.gm)
        await assert_campaign_intact(harness, read_release_file)

        async def count_draws():
            return len((await harness.load_game()).entities.require(DiscoverySite, expected_values["site"]).draws)

        view = discord.ui.View(timeout=None).add_item(
            discord.ui.Button(label="Old", custom_id=expected_values["draw_card"])
        )
        view.stop()
        initial_draw_count = await count_draws()
        message = await env.bot.get_partial_messageable(harness.channel.id).send(view=view)
        await harness.gm.press_button("Old", MessageSnapshot.from_message(message))
        assert await count_draws() == initial_draw_count + 1
        for _ in range(6):  # far enough to undo actions of the release itself
            await harness.gm.run_command("campaign undo")
            assert "Undone" in (await harness.gm.press_button("Undo")).text
        assert await count_draws() <= initial_draw_count


def test_no_persisted_name_is_removed_and_new_fields_have_defaults(read_release_file):
    current_names_by_location = collect_persisted_names()
    for location, released_names in json.loads(read_release_file("names.json.gz")).items():
        category, name, version, *_ = [*location.partition(".")[0].split(), "", ""]
        if category == "thing" and int(version) < ENTITY_TYPES[name].version:
            continue  # the entity's `upgrade` handles the change
        current_names = current_names_by_location.get(location, [])
        assert {name.rstrip(REQUIRED_SUFFIX) for name in released_names} <= {
            name.rstrip(REQUIRED_SUFFIX) for name in current_names
        }, location
        assert {name for name in current_names if name.endswith(REQUIRED_SUFFIX)} <= set(released_names), location
