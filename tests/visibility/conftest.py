import asyncio
import sqlite3
from contextlib import closing
from dataclasses import dataclass
from random import Random
from unittest.mock import patch

import pytest

from bot.db.models import ENTITY_TABLE
from bot.demo.simulator import MessageSnapshot, run_simulation
from rules.game import Game
from tests.support.crawler import Crawler, CrawlUser
from tests.support.harness import BotHarness
from tests.visibility.scenarios import SCENARIO_SETUPS, change_every_secret


@dataclass(frozen=True)
class Scenario:
    """A saved campaign, and a variant of it at `variant_url` that differs only in its secrets."""

    url: str
    variant_url: str
    game: Game
    people: dict[str, CrawlUser]
    public: list[MessageSnapshot]  # public messages sent during set-up
    private: list[MessageSnapshot]  # the GM's ephemeral messages from set-up

    def create_crawler(self, role, *, use_variant=False, **options):
        return Crawler(self.variant_url if use_variant else self.url, self.people[role], **options)


def _copy_database(source, target):
    with closing(sqlite3.connect(source)) as source_connection, closing(sqlite3.connect(target)) as target_connection:
        source_connection.backup(target_connection)
    return f"sqlite+aiosqlite:///{target}"


def _copy_variant_database(source, target, original):
    """Copy `source` to `target` with the revisions of `original`, so that the same custom ids work in both."""
    url = _copy_database(source, target)
    with closing(sqlite3.connect(target, autocommit=True)) as connection:
        connection.execute("ATTACH ? AS original", [str(original)])
        connection.execute(
            f"UPDATE {ENTITY_TABLE.name} AS new SET revision = old.revision FROM original.{ENTITY_TABLE.name} AS old "
            "WHERE (new.campaign_id, new.kind, new.id) = (old.campaign_id, old.kind, old.id)"
        )
    return url


async def _create_users(harness):
    """Return users by role, including the GMs of campaigns in another channel and in another guild."""
    other_channel = harness.guild.create_text_channel("annex")
    creator = harness.bind_to_channel(harness.gm, other_channel)
    neighbour = harness.bind_to_channel(harness.players[3], other_channel)
    await creator.run_command("campaign new", name="Next door")
    await creator.run_command("campaign gm", user=neighbour)
    assert (await neighbour.run_command("explore system", empty=True)).messages[0].controls
    other_harness = BotHarness(harness.env, harness.database_url, "Another server")
    await other_harness.create_crew(0)
    users = {
        "gm": harness.gm,
        "captain": harness.players[0],
        "explorer": harness.players[1],
        "neighbour": neighbour,
        "bystander": harness.players[3],  # the same user as "neighbour", in this channel
        "stranger": other_harness.gm,
    }
    return {role: CrawlUser.from_person(person) for role, person in users.items()}


async def _build_scenarios(directory):
    live_path, scenarios_by_name = directory / "live", {}
    async with run_simulation(url := f"sqlite+aiosqlite:///{live_path}") as env:
        harness, earlier_message_ids = BotHarness(env, url), set()
        for name, set_up in SCENARIO_SETUPS.items():
            harness.seed_dice(0)
            await set_up(harness)
            users = scenarios_by_name["orbit"].people if scenarios_by_name else await _create_users(harness)
            game = await harness.load_game()
            messages = [
                snapshot for snapshot in harness.gm.visible_messages if snapshot.message.id not in earlier_message_ids
            ]
            earlier_message_ids |= {snapshot.message.id for snapshot in messages}
            saved_url = _copy_database(live_path, directory / name)
            await harness.edit_game(change_every_secret)
            public = [snapshot for snapshot in messages if not snapshot.is_private]
            private = [snapshot for snapshot in messages if snapshot.is_private]
            variant_url = _copy_variant_database(live_path, directory / f"{name} variant", directory / name)
            scenarios_by_name[name] = Scenario(saved_url, variant_url, game, users, public, private)
            _copy_database(directory / "orbit", live_path)
    return scenarios_by_name


@pytest.fixture(scope="package")
def scenarios(tmp_path_factory):
    """Scenarios by name. Each is set up once on SimCord, on top of "orbit", and saved to a database file."""
    random = Random(0)  # the same ids in every run
    with patch("secrets.randbits", random.getrandbits), patch("rules.unit_of_work.Random", lambda _: random):
        return asyncio.run(_build_scenarios(tmp_path_factory.mktemp("scenarios")))
