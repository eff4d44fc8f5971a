"""Undoing a reveal neither repeats the secret nor leaves it in the players' log or gazetteer."""

import pytest

from rules.expeditions.models import Encounter
from tests.visibility.inventory import find_markers
from tests.visibility.test_homebrew import add_homebrew, install_component


async def reveal_curse(harness):
    await harness.gm.run_command("treasure roll", type="melee", mark="bloodlust")
    await harness.gm.press_button("Post to channel")
    await harness.gm.press_button("Reveal curse")
    await harness.gm.press_button("Reveal it")


async def survey_world(harness):
    await harness.gm.run_command("explore planet", name="Zqworld")
    await harness.gm.run_command("explore survey", name="Zqworld")


async def post_site(harness):
    await harness.gm.run_command("discovery rumour", difficulty=2, name="Zqsite", description="Zqrumour")
    await harness.gm.press_button("Post to channel")


async def spring_danger(harness):
    await harness.gm.run_command("explore danger", name="scoundrels")
    await harness.edit_game(lambda game: setattr(game.entities.find_all(Encounter)[0], "name", "Zqdanger"))
    await harness.gm.press_button("Post to channel")
    await harness.gm.press_button("Post to channel")  # the first press only redraws the stale message


async def reveal_silent_ship(harness):
    await harness.gm.run_command("battle start", enemy="raider", count=1)
    await harness.gm.run_command("battle add", name="Zqlurker", hidden=True, distance=60)
    await harness.gm.press_button("GM")
    sheet = (await harness.gm.select_option("Zqlurker")).messages[0]
    await harness.gm.use_control(
        sheet, next(control for control in sheet.controls if "standing" in control["custom_id"]), ["fighting"]
    )


async def install_homebrew(harness):
    await add_homebrew(harness)
    await install_component(harness, "GM: install now")


async def undo_last_action(harness):
    await harness.gm.run_command("campaign undo")
    return await harness.gm.press_button("Undo")


async def read_full_log(person):
    """Return the text of the log's first page, and of each entry on it in full."""
    page = (await person.run_command("campaign log")).messages[0]
    select = next(control for control in page.controls if "options" in control)
    texts = [page.text]
    for option in select["options"]:
        fresh_page = (await person.run_command("campaign log")).messages[0]
        texts.append((await person.use_control(fresh_page, select, [option["value"]])).text)
    return "\n".join(texts)


REVEAL_ACTIONS = [
    reveal_curse, survey_world, post_site, spring_danger, reveal_silent_ship, install_homebrew,
]  # fmt: skip


@pytest.mark.parametrize("reveal", REVEAL_ACTIONS, ids=lambda reveal: reveal.__name__)
async def test_an_undone_reveal_is_secret_again(harness, reveal):
    await harness.create_crew(1)
    await reveal(harness)
    revealed_markers = find_markers(await read_full_log(harness.bystander))
    assert revealed_markers
    reply = await undo_last_action(harness)
    assert any("has undone an action that revealed something" in message.text for message in reply.public_messages)
    assert not find_markers(" ".join(message.text for message in reply.public_messages))
    assert not find_markers(await read_full_log(harness.bystander))
    assert not find_markers((await harness.export_campaign(harness.bystander, what="players"))[1].decode())
    assert find_markers(await read_full_log(harness.gm)) >= revealed_markers


async def test_the_actions_undone_to_reach_a_reveal_are_redacted_and_others_are_not(harness):
    await harness.create_crew(1)
    await post_site(harness)
    await harness.gm.press_button("GM")
    await harness.gm.submit_modal(await harness.gm.press_button("Rename"), description="A sealed door")
    await undo_last_action(harness)
    await harness.gm.run_command("campaign adjust", profit_factor=3)
    await harness.gm.run_command("campaign undo")
    await harness.gm.select_option("Zqsite")
    await harness.gm.press_button("Undo")
    log_text = await read_full_log(harness.bystander)
    assert not find_markers(log_text)
    assert "Profit Factor 40 → 43" in log_text


async def test_undoing_an_action_that_revealed_nothing_still_names_it(harness):
    await harness.gm.run_command("campaign adjust", profit_factor=3)
    assert "Profit Factor 40 → 43" in (await undo_last_action(harness)).public_messages[0].text
    assert "Profit Factor 40 → 43" in await read_full_log(harness.bystander)
