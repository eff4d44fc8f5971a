"""Validation, limits and staging of `/campaign import`."""

import gzip
import time

import discord
import pytest
from sqlalchemy import select

from bot.db.models import CAMPAIGN_TABLE, JOURNAL_TABLE
from bot.db.purge import purge_campaigns
from bot.db.records import WriteBatch
from bot.demo.simulator import MessageSnapshot
from bot.export.archive import reader
from rules.validation import Severity, Violation
from tests.support.archives import build_archive, build_log_line, count_rows, find_entity_line, parse_archive
from tests.support.harness import BotHarness

DAY_SECONDS = 24 * 3600


@pytest.fixture
async def archive_lines(harness):
    await harness.create_crew(1)
    return parse_archive((await harness.export_campaign())[1])


async def assert_import_rejected(harness, upload, expected_text):
    row_counts = await count_rows(harness.bot.repository)
    reply = await harness.gm.run_command("campaign import", file=upload)
    assert reply.is_private
    assert expected_text in reply.text
    assert await count_rows(harness.bot.repository) == row_counts


def build_nested_repeats(depth):
    effect = {"do": "note", "text": "Again"}
    for _ in range(depth):
        effect = {"do": "repeat", "times": 100_000, "effects": [effect]}
    return effect


@pytest.mark.parametrize(
    ("kind", "changes"),
    [
        ("calendar", {"day": 2**70}),
        ("campaign", {"name": "\u202e" + "x" * 5000}),
        ("campaign", {"name": "a\0b"}),
        ("ship", {"hull_id": "no-such-hull"}),
        ("explorer", {"id": "a|b"}),
        ("dynasty", {"wealth": "plenty"}),
    ],
)
async def test_an_invalid_entity_is_rejected_with_its_line_number(harness, archive_lines, kind, changes):
    line_number, line = find_entity_line(archive_lines, kind)
    line["body"] |= changes
    await assert_import_rejected(
        harness, build_archive(archive_lines), f"Line {line_number} of that file cannot be imported"
    )


async def test_a_scene_of_nested_repeats_is_rejected(harness, archive_lines):
    scene = {
        "thing": "scene",
        "version": 1,
        "body": {"id": "abc", "title": "Trap", "agenda": [build_nested_repeats(1)]},
    }
    scene["body"]["agenda"][0]["times"] = 2
    assert (
        "Keep both"
        in (await harness.gm.run_command("campaign import", file=build_archive([*archive_lines, scene]))).text
    )
    scene["body"]["agenda"] = [build_nested_repeats(30)]
    await assert_import_rejected(
        harness, build_archive([*archive_lines, scene]), f"Line {len(archive_lines) + 1} of that file"
    )


@pytest.mark.parametrize("title", ["x" * 8_000_000, "a\0b"], ids=["8 MB", "NUL"])
async def test_an_invalid_log_title_is_rejected_with_its_line_number(harness, archive_lines, title):
    await assert_import_rejected(
        harness, build_archive([*archive_lines, build_log_line(title)]), f"Line {len(archive_lines) + 1} of that file"
    )


async def test_the_twenty_first_explorer_aboard_is_rejected(harness, archive_lines):
    _, explorer = find_entity_line(archive_lines, "explorer")
    copies = [explorer | {"body": explorer["body"] | {"id": f"e{n}", "user_id": n + 1}} for n in range(1000)]
    await assert_import_rejected(
        harness, build_archive([*archive_lines, *copies]), f"Line {len(archive_lines) + 20} of that file"
    )


async def test_a_file_without_a_required_entity_is_rejected(harness, archive_lines):
    archive_lines.remove(find_entity_line(archive_lines, "dynasty")[1])
    await assert_import_rejected(harness, build_archive(archive_lines), "That file cannot be imported")


@pytest.mark.parametrize(
    ("build_tail", "expected_text"),
    [
        (lambda: (b" " * (1 << 20) + b"\n") * 129, "limit of 128 MiB"),
        (lambda: b" " * ((8 << 20) + 1), "Line 2 of that file expands past the limit of 8 MiB"),
        (lambda: b"\n" * 2_000_000, "limit of 2,000,000 lines"),
        (lambda: b'{"thing":"item"}\n' * 500_001, "limit of 500,000 records"),
        (lambda: b'{"title":' + b"[" * 5000 + b"]" * 5000 + b"}", "Line 2 is broken"),
        (lambda: b'{"thing":"item","body":[' + b"[]," * 50_000 + b"[]]}", "more than 50,000 objects and lists"),
        (lambda: b'{"title":"","facts":[' + b"1," * 1_000_000 + b"1]}", "more than 1,000,000 values"),
    ],
)
async def test_a_file_past_a_size_limit_is_rejected(harness, build_tail, expected_text):
    content = gzip.compress(b'{"format":"voidfarer-campaign","version":1}\n' + build_tail(), compresslevel=1)
    await assert_import_rejected(harness, ("campaign.jsonl.gz", content), expected_text)


async def test_a_repairable_violation_is_accepted_with_advice(harness, archive_lines, monkeypatch):
    violation = Violation(None, "A reference dangles.", Severity.REPAIRABLE)
    monkeypatch.setattr(reader.CampaignValidator, "finish", lambda _: [violation])
    assert (
        "1 problem to repair. Run /campaign check"
        in (await harness.gm.run_command("campaign import", file=build_archive(archive_lines))).text
    )
    empty_guild_harness = BotHarness(harness.env, harness.database_url, "Empty")
    announcement, advice = (
        await empty_guild_harness.gm.run_command("campaign import", file=build_archive(archive_lines))
    ).messages
    assert "is imported" in announcement.text
    assert advice.is_private
    assert "/campaign check" in advice.text


async def test_a_long_log_is_written_in_small_batches_and_numbered(harness, archive_lines, monkeypatch):
    repository, batch_sizes = harness.bot.repository, []
    save_batch = repository.save_batch

    async def record_batch(write_batch):
        batch_sizes.append(len(write_batch.journal_rows))
        await save_batch(write_batch)

    monkeypatch.setattr(repository, "save_batch", record_batch)
    entity_lines = [line for line in archive_lines if "title" not in line]
    archive_lines = [*entity_lines, *(build_log_line(f"Watch {n}", secret=n % 2 == 1) for n in range(1500))]
    other_harness = BotHarness(harness.env, harness.database_url, "Other")
    await other_harness.gm.run_command("campaign import", file=build_archive(archive_lines))
    assert (sum(batch_sizes), max(batch_sizes)) == (1500, 400)
    query = select(JOURNAL_TABLE.c.number, JOURNAL_TABLE.c.public_number).where(
        JOURNAL_TABLE.c.title.startswith("Watch")
    )
    expected = [(n + 1, None if n % 2 else n // 2 + 1) for n in range(1500)]
    assert list(map(tuple, await repository.fetch_rows(query.order_by(JOURNAL_TABLE.c.number)))) == expected
    assert parse_archive((await other_harness.export_campaign())[1])[-1500:] == archive_lines[-1500:]


async def test_a_cancelled_import_leaves_no_rows(harness, archive_lines):
    row_counts = await count_rows(harness.bot.repository)
    await harness.gm.run_command("campaign import", file=build_archive([*archive_lines, *[build_log_line()] * 1000]))
    assert "cancelled" in (await harness.gm.press_button("Cancel")).text
    assert await count_rows(harness.bot.repository) == row_counts
    await harness.gm.run_command("campaign adjust", profit_factor=5)
    await harness.gm.run_command("campaign delete")
    await harness.gm.press_button("Delete campaign")
    await harness.gm.run_command("campaign restore", campaign="The Dynasty")
    assert await harness.load_profit_factor() == 45


async def test_a_staged_import_is_in_no_list_and_is_erased_within_a_day(harness, archive_lines):
    row_counts = await count_rows(harness.bot.repository)
    await harness.gm.run_command("campaign import", file=build_archive(archive_lines))
    assert await harness.gm.get_suggestions("campaign restore", "campaign") == {}
    assert len(await harness.gm.get_suggestions("campaign use", "campaign")) == 1
    assert "no deleted campaign" in (await harness.gm.run_command("campaign restore")).text
    await purge_campaigns(harness.bot.repository, time.time() + DAY_SECONDS - 6 * 3600)  # the purge runs every 6 hours
    assert await count_rows(harness.bot.repository) == row_counts
    assert "has expired" in (await harness.gm.press_button("Replace")).text


async def test_a_confirmed_import_does_not_expire(harness, archive_lines):
    await harness.gm.run_command("campaign import", file=build_archive(archive_lines))
    await harness.gm.press_button("Keep both")
    assert await purge_campaigns(harness.bot.repository, time.time() + 2 * DAY_SECONDS) == 0
    assert len(await harness.gm.get_suggestions("campaign use", "campaign")) == 2


async def test_a_server_keeps_only_its_latest_staged_import(harness, archive_lines):
    [first_prompt] = (await harness.gm.run_command("campaign import", file=build_archive(archive_lines))).messages
    row_counts = await count_rows(harness.bot.repository)
    for _ in range(3):
        await harness.gm.run_command("campaign import", file=build_archive(archive_lines))
    assert await count_rows(harness.bot.repository) == row_counts
    assert "was replaced by a later one" in (await harness.gm.press_button("Replace", first_prompt)).text


@pytest.mark.errors
@pytest.mark.parametrize("is_cleanup_possible", [True, False])
async def test_an_interrupted_import_leaves_nothing_playable(harness, archive_lines, monkeypatch, is_cleanup_possible):
    repository, other_harness = harness.bot.repository, BotHarness(harness.env, harness.database_url, "Other")
    save_batch, row_counts, failures = repository.save_batch, await count_rows(repository), []

    async def fail_on_second_log_batch(write_batch):
        if (write_batch.journal_rows and write_batch.journal_rows[0]["number"] > 1) or (
            failures and not is_cleanup_possible
        ):
            failures.append(write_batch)
            raise OSError("disk full")
        await save_batch(write_batch)

    with monkeypatch.context() as patch:
        patch.setattr(repository, "save_batch", fail_on_second_log_batch)
        reply = await other_harness.gm.run_command(
            "campaign import", file=build_archive([*archive_lines, *[build_log_line()] * 1000])
        )
    assert "nothing was changed" in reply.text
    assert (await count_rows(repository) == row_counts) == is_cleanup_possible
    assert "no deleted campaign" in (await other_harness.gm.run_command("campaign restore")).text
    assert "You are not the GM of any" in (await other_harness.gm.run_command("campaign use")).text
    await purge_campaigns(repository, time.time() + DAY_SECONDS)
    assert await count_rows(repository) == row_counts


async def test_keep_both_asks_again_if_another_campaign_took_the_channel(harness, archive_lines):
    await harness.gm.run_command("campaign import", file=build_archive(archive_lines))
    await harness.gm.run_command("campaign new", name="Newcomer")
    assert "Newcomer is played here now" in (await harness.gm.press_button("Keep both")).text
    assert (await harness.load_game()).campaign.name == "Newcomer"


async def post_released_prompt(harness, archive_lines):
    """Stage an import as release 1.0 did, and post its three buttons."""
    repository = harness.bot.repository
    [(current_id,)] = await repository.fetch_rows(select(CAMPAIGN_TABLE.c.id))
    find_entity_line(archive_lines, "dynasty")[1]["body"]["wealth"] = 77
    await harness.gm.run_command("campaign import", file=build_archive(archive_lines))
    [(imported_id,)] = await repository.fetch_rows(select(CAMPAIGN_TABLE.c.id).where(CAMPAIGN_TABLE.c.id != current_id))
    await repository.save_batch(
        WriteBatch(statements=[CAMPAIGN_TABLE.update().values(import_expires_at=None, created_at=None)])
    )
    row = discord.ui.ActionRow(
        discord.ui.Button(label="Keep both", custom_id=f"1|campaign.import_beside|0|1|{imported_id}"),
        discord.ui.Button(label="Replace", custom_id=f"1|campaign.import_over|0|1|{imported_id}.{current_id}"),
        discord.ui.Button(label="Cancel", custom_id="1|campaign.import_cancel|0|1|"),
    )
    view = discord.ui.LayoutView(timeout=None).add_item(discord.ui.Container(row))
    view.stop()
    return MessageSnapshot.from_message(await harness.bot.get_partial_messageable(harness.channel.id).send(view=view))


@pytest.mark.parametrize("label", ["Keep both", "Replace"])
async def test_a_released_import_button_confirms_its_import(harness, archive_lines, label):
    await harness.gm.press_button(label, await post_released_prompt(harness, archive_lines))
    assert await harness.load_profit_factor() == 77


async def test_a_released_cancel_button_erases_its_import(harness, archive_lines):
    row_counts = await count_rows(harness.bot.repository)
    await harness.gm.press_button("Cancel", await post_released_prompt(harness, archive_lines))
    assert await count_rows(harness.bot.repository) == row_counts


async def test_a_released_cancel_button_keeps_an_import_that_has_been_played(harness, archive_lines):
    prompt = await post_released_prompt(harness, archive_lines)
    await harness.gm.press_button("Replace", prompt)
    await harness.gm.run_command("campaign adjust", profit_factor=1)
    await harness.gm.run_command("campaign delete")
    await harness.gm.press_button("Delete campaign")
    row_counts = await count_rows(harness.bot.repository)
    await harness.gm.press_button("Cancel", prompt)
    assert await count_rows(harness.bot.repository) == row_counts


async def test_a_line_with_very_many_invalid_values_is_rejected_without_listing_them(harness, archive_lines):
    system = {"thing": "system", "version": 1, "body": {"id": "abc", "name": "Many", "places": [1] * 2000}}
    await assert_import_rejected(harness, build_archive([*archive_lines, system]), "invalid values")
    log_line = build_log_line() | {"facts": [{"fact": "rolled", "roll": {"faces": [None] * 200_000}}]}
    await assert_import_rejected(harness, build_archive([*archive_lines, log_line]), "more than 100,000 values")


async def test_a_campaign_whose_import_added_an_eleventh_gm_imports_again(harness, archive_lines):
    find_entity_line(archive_lines, "campaign")[1]["body"]["gms"] = list(range(1, 11))
    await harness.gm.run_command("campaign import", file=build_archive(archive_lines))
    await harness.gm.press_button("Replace")
    assert len((await harness.load_game()).campaign.gms) == 11
    assert (
        "Import The Dynasty?"
        in (await harness.gm.run_command("campaign import", file=await harness.export_campaign())).text
    )
