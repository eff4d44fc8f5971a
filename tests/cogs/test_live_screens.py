"""A posted screen follows every entity that it displays, also after a restart."""

import pytest
from sqlalchemy import Engine, event

from bot.core.response_plan import WITHDRAWN_NOTICE
from rules.treasure.models import TreasureItem
from tests.visibility.scenarios import chart_systems


def get_message_text(harness, posted_message):
    messages = harness.players[0].visible_messages
    return next(message.text for message in messages if message.message.id == posted_message.message.id)


async def post_expedition(harness):
    await harness.create_crew(1)
    _, haven_ref, _ = await harness.edit_game(chart_systems)
    await harness.gm.run_command("explore expedition", world=haven_ref, motive="A Missing Dynasty")
    reply = await harness.gm.press_button("Post to channel")
    return next(message for message in reply.public_messages if "Haven" in message.text)


@pytest.mark.parametrize("restarts", [False, True])
async def test_a_hook_follows_its_world(harness, restarts):
    post = await post_expedition(harness)
    if restarts:
        await harness.restart_bot()
    await harness.gm.run_command("explore edit", name="Haven", rename="Refuge")
    assert "Refuge" in get_message_text(harness, post)
    await harness.gm.run_command("explore hide", name="Refuge")
    assert "Refuge" not in get_message_text(harness, post)
    assert "A Missing Dynasty" in get_message_text(harness, post)
    await harness.gm.run_command("explore reveal", name="Refuge")
    assert "Refuge" in get_message_text(harness, post)


@pytest.mark.parametrize("restarts", [False, True])
async def test_a_post_of_a_world_in_a_system_is_live(harness, restarts):
    await harness.create_crew(1)
    await harness.edit_game(chart_systems)
    await harness.gm.run_command("explore show", name="Haven")
    [post] = (await harness.gm.press_button("Post to channel")).public_messages
    if restarts:
        await harness.restart_bot()
    await harness.gm.run_command("explore edit", name="Haven", rename="Refuge")
    assert "Refuge" in get_message_text(harness, post)
    await harness.gm.run_command("explore hide", name="Refuge")
    await harness.gm.run_command("explore edit", name="Refuge", rename="Zqsecret")
    assert get_message_text(harness, post).removeprefix("-# ") == WITHDRAWN_NOTICE
    await harness.gm.run_command("explore reveal", name="Zqsecret")
    assert "Zqsecret" in get_message_text(harness, post)


async def test_a_cache_follows_a_gift_and_a_discard(harness):
    await harness.create_crew(1)
    harness.seed_dice(3)
    await harness.gm.run_command("treasure roll", count=2, type="melee")
    [post] = (await harness.gm.press_button("Post")).public_messages
    game = await harness.load_game()
    item, explorer = game.entities.find_latest(TreasureItem), game.crew[0]
    assert explorer.name not in post.text
    await harness.gm.run_command("treasure give", item=item.id, to=explorer.id)
    assert explorer.name in get_message_text(harness, post)
    await harness.gm.select_option(item.name, post)
    await harness.gm.press_button("Discard")
    await harness.gm.press_button("Discard it")
    assert "1 item" in get_message_text(harness, post)


async def test_a_change_that_a_post_does_not_display_causes_no_edit(harness):
    post = await post_expedition(harness)
    await harness.gm.run_command("explore note", name="Haven", text="A secret")
    messages = harness.players[0].visible_messages
    assert [message.message.edited_at for message in messages if message.message.id == post.message.id] == [None]


async def test_posts_add_no_statement_to_a_plain_action(harness):
    async def count_statements(profit_factor):
        statements = []

        def record_statement(_connection, _cursor, statement, *_):
            statements.append(statement)

        event.listen(Engine, "before_cursor_execute", record_statement)
        await harness.gm.run_command("campaign adjust", profit_factor=profit_factor)
        event.remove(Engine, "before_cursor_execute", record_statement)
        return len(statements)

    await harness.gm.run_command("campaign status")
    expected_count = await count_statements(41)
    await post_expedition(harness)
    assert await count_statements(42) == expected_count


async def test_a_secret_expedition_causes_no_public_edit_after_a_restart(harness):
    await post_expedition(harness)
    await harness.gm.run_command("explore show", name="Haven")
    await harness.gm.press_button("Post to channel")
    await harness.restart_bot()
    assert (await harness.gm.run_command("explore expedition", world="Haven")).public_messages == []
