"""Deadlines, on an injected clock."""

import pytest

from rules.battle.models import Battle
from rules.combinators import Repeat
from rules.crew import Role
from rules.decisions import Choice, ChoiceOption, SkillCheck
from rules.effects import ChangeFatePoints, ChangeProfitFactor, LogNote
from rules.health.mortality import build_death_decision
from tests.support.scheduling import build_checks, load_pending_decisions, start_wait


@pytest.fixture
async def clock(harness, clock):
    await harness.gm.run_command("campaign settings", deadline_hours=48)
    return clock


async def test_there_is_no_deadline_by_default(harness):
    await harness.create_crew(1)
    assert "Deadline: off" in (await harness.gm.run_command("campaign settings")).text


async def test_deadline_rolls_keeps_fate_edits_the_live_message_and_can_be_undone(harness, clock):
    message = await start_wait(harness, build_checks(0, 1, failed=[LogNote(text="Falls")]))
    assert "Reminder" in (await clock.advance_hours(24))[0]
    harness.script_dice(10, 90)
    [notice] = await clock.advance_hours(24)
    assert "Agility 40, rolled 10" in notice
    assert "Falls" in notice
    assert await load_pending_decisions(harness) == []
    assert [explorer.fate for explorer in (await harness.load_game()).crew] == [2, 2, 2]
    [live_message] = [other for other in harness.gm.visible_messages if other.message.id == message.message.id]
    assert "rolled 90" in live_message.text
    assert "Deadline passed: Trouble" in (await harness.gm.run_command("campaign undo")).text
    await harness.gm.press_button("Undo")
    assert len(await load_pending_decisions(harness)) == 2
    assert await clock.advance_hours(1) == []


async def test_assumed_target_is_marked_and_not_saved(harness, clock):
    await start_wait(harness, lambda game: [SkillCheck(prompt="Look", skills=["Awareness"], only=[game.crew[0].id])])
    harness.script_dice(10)
    [notice] = await clock.advance_hours(48)
    assert "30 is assumed" in notice
    assert (await harness.load_game()).crew[0].skills == {}


@pytest.mark.parametrize(
    "cost",
    [
        ChangeProfitFactor(lose=1),
        Repeat(times=1, effects=[ChangeProfitFactor(lose=1)]),
        Repeat(times=1, effects=[ChangeFatePoints(who="*", lose=1)]),
    ],
)
async def test_recommended_option_is_passed_over_if_it_spends(harness, clock, cost):
    options = [ChoiceOption(label="Pay", then=[cost]), ChoiceOption(label="Refuse")]
    await start_wait(harness, lambda _: [Choice(prompt="A toll", options=options)])
    [notice] = await clock.advance_hours(48)
    assert "Chosen: Refuse" in notice
    assert "Pay" not in notice
    game = await harness.load_game()
    assert (game.dynasty.wealth, [explorer.fate for explorer in game.crew]) == (40, [2, 2, 2])


@pytest.mark.parametrize(
    "build_effects",
    [
        lambda game: [build_death_decision(game.crew[0])],
        lambda _: [Choice(prompt="Rule", by=Role.GM, options=[ChoiceOption(label="Yes")])],
        lambda _: [Choice(prompt="Toll", options=[ChoiceOption(label="Pay", then=[ChangeProfitFactor(lose=1)])])],
    ],
)
async def test_decision_without_a_safe_default_keeps_waiting(harness, clock, build_effects):
    await start_wait(harness, build_effects)
    bodies = await harness.load_entity_bodies()
    assert len(await clock.advance_hours(24)) == 1
    assert await clock.advance_hours(24) == []
    assert await clock.advance_hours(48) == []
    assert await harness.load_entity_bodies() == bodies


async def test_deadline_that_passed_in_an_outage_starts_again(harness, clock):
    await start_wait(harness, build_checks(0))
    [reminder] = await clock.advance_hours(100)
    assert "Reminder" in reminder
    assert await clock.advance_hours(47) == []
    assert "The deadline has passed" in (await clock.advance_hours(1))[0]


async def test_abandoned_campaign_falls_silent_after_three_deadlines(harness, clock):
    await start_wait(harness, lambda _: [Choice(prompt="Go on?", options=[ChoiceOption(label="Onward")])] * 10)
    texts = [text for _ in range(12) for text in await clock.advance_hours(24)]
    assert sum("The deadline has passed" in text for text in texts) == 3
    assert sum("Reminder for" in text for text in texts) == 3
    await harness.players[0].press_button("Onward")
    assert len(await clock.advance_hours(24)) == 1


async def test_battle_turn_is_reminded_and_then_played(harness, clock):
    await harness.gm.run_command("battle start")
    for _ in range(2):  # both sides' turns
        [battle] = (await harness.load_game()).entities.find_all(Battle)
        assert "must continue the turn" in (await clock.advance_hours(24))[0]
        assert "The deadline has passed" in (await clock.advance_hours(24))[0]
        assert (await harness.load_game()).entities.require(Battle, battle.id).turn.number > battle.turn.number
