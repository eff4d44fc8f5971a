"""Records this release's compatibility fixtures: `uv run python -m tests.compatibility.record_release`."""

import asyncio
import gzip
import json
import tempfile
from importlib.metadata import version
from pathlib import Path

from bot.db.backup import create_backup
from bot.demo.simulator import run_simulation
from rules.discovery.models import DiscoverySite
from tests.compatibility.persisted_names import collect_persisted_names
from tests.support.campaigns import populate_campaign
from tests.support.harness import BotHarness


async def record_release_fixtures(output_directory, temporary_directory):
    url = f"sqlite+aiosqlite:///{temporary_directory}/live.db"
    async with run_simulation(url) as env:
        harness = BotHarness(env, url)
        await populate_campaign(harness)
        game = await harness.load_game()
        site_message = (await harness.gm.run_command("discovery show")).public_messages[0]
        _, export = await harness.export_campaign()
        expected_values = {
            "profit_factor": game.dynasty.profit_factor,
            "day": game.calendar.day,
            "site": game.entities.find_all(DiscoverySite, open=True)[0].id,
            "draw_card": site_message.find_button("Draw card")["custom_id"],
        }
        database = create_backup(url, temporary_directory / "copy.db").read_bytes()
    output_directory.mkdir()  # fails if it exists: released fixtures are immutable
    (output_directory / "database.db.gz").write_bytes(gzip.compress(database, mtime=0))
    (output_directory / "export.jsonl.gz").write_bytes(gzip.compress(export, mtime=0))
    (output_directory / "seen.json").write_text(json.dumps(expected_values, indent=2) + "\n")
    (output_directory / "names.json.gz").write_bytes(
        gzip.compress(json.dumps(collect_persisted_names()).encode(), mtime=0)
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary_directory:
        asyncio.run(
            record_release_fixtures(
                Path(__file__).parents[1].joinpath("formats", "released") / version("voidfarer"),
                Path(temporary_directory),
            )
        )
