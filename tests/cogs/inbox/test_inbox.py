"""`/crew inbox`, `/crew away` and **Roll for everyone left**."""

import pytest

from rules.decisions import Choice, ChoiceOption
from rules.effects import ChangeProfitFactor
from rules.fight.models import Fight
from rules.log_events import HeadlineEvent
from tests.support.scheduling import SchedulerClock, build_checks, load_pending_decisions, start_wait


@pytest.fixture(autouse=True)
async def crew(harness):
    await harness.create_crew(3, fate=2)


async def test_inbox_shows_own_waits_with_working_buttons_and_later_events(harness):
    await start_wait(harness, build_checks(0, 1))
    await start_wait(harness, build_checks(1), "More trouble")
    harness.script_dice(11, 12)
    await harness.players[0].press_button("Rogue Trader: Agility")
    assert "Nothing is waiting on you" in (await harness.players[2].run_command("crew inbox")).text
    reply = await harness.players[1].run_command("crew inbox")
    assert reply.is_private
    assert "Waiting on you: 2" in reply.text
    assert "rolled 11" in reply.text
    assert "More trouble" in (await harness.players[1].press_button("Next")).text
    assert "rolled 12" in (await harness.players[1].press_button("Agility")).text
    text = (await harness.players[1].run_command("crew inbox")).text
    assert "Waiting on you: 1" in text
    assert "Nothing has happened since you last acted" in text


async def test_history_keeps_the_public_headline_of_a_long_entry(harness, monkeypatch):
    def log_long_entry(effect, game, flow):
        game.log_events(HeadlineEvent(title="Plague aboard"), HeadlineEvent(title="Zqheadline", secret=True))
        for index in range(6):
            game.log_note(f"Consequence {index}")

    monkeypatch.setattr(ChangeProfitFactor, "apply", log_long_entry)
    await start_wait(harness, lambda game: [ChangeProfitFactor(gain=1)])
    text = (await harness.players[0].run_command("crew inbox")).text
    assert text.index("Plague aboard") < text.index("Consequence 5")
    assert "Consequence 0" not in text
    assert "Zq" not in text


async def test_secret_decision_is_only_in_the_gms_inbox(harness):
    options = [ChoiceOption(label="Zqoption")]
    await start_wait(harness, lambda game: [Choice(prompt="Zq", secret=True, only=[game.crew[0].id], options=options)])
    text = (await harness.players[0].run_command("crew inbox")).text
    assert "Nothing is waiting on you" in text
    assert "Zq" not in text
    assert "Zqoption" in (await harness.gm.run_command("crew inbox")).text


async def test_dice_roll_pending_and_later_tests_until_the_player_is_back(harness):
    await start_wait(harness, build_checks(1))
    harness.script_dice(90, 15)
    await harness.players[1].run_command("crew away")
    assert await load_pending_decisions(harness) == []
    message = await start_wait(harness, build_checks(0, 1), "Again")
    assert "rolled 15" in message.text
    assert len(await load_pending_decisions(harness)) == 1
    assert (await harness.load_game()).crew[1].fate == 2
    assert "Away Explorator" in (await harness.gm.run_command("campaign status")).text
    await harness.players[1].run_command("crew inbox")
    await harness.players[1].press_button("I am back")
    await start_wait(harness, build_checks(1), "Once more")
    assert len(await load_pending_decisions(harness)) == 2


async def test_deputy_is_pinged_and_answers_until_the_player_is_back(harness):
    clock, (captain, deputy, _, _) = SchedulerClock(harness), harness.players
    await captain.run_command("crew away", player=deputy)
    choice = Choice(prompt="Go on?", options=[ChoiceOption(label="Onward")])
    await start_wait(harness, lambda game: [*build_checks(0)(game), choice, choice])
    assert f"<@{deputy.id}>, your turn" in harness.bystander.visible_messages[-1].text
    await clock.advance_hours(24)
    assert clock.pinged_user_ids == {deputy.id}
    harness.script_dice(5)
    assert "Rogue Trader: Agility 40, rolled 5" in (await deputy.press_button("Agility")).text
    assert "Chosen: Onward" in (await deputy.press_button("Onward")).text
    assert (await deputy.run_command("crew leave", explorer="Rogue Trader")).is_private
    await captain.run_command("crew away", back=True)
    assert "Only the Captain" in (await deputy.press_button("Onward")).text


async def test_invalid_absence_is_rejected_and_changes_nothing(harness):
    player = harness.players[0]
    await harness.players[2].run_command("crew away")
    bodies = await harness.load_entity_bodies()
    for options, expected_text in [
        ({"player": player}, "Name another player"),
        ({"player": harness.bystander}, "no explorer aboard"),
        ({"player": harness.players[2]}, "is away too"),
        ({"back": True}, "not marked as away"),
        ({"explorer": "Explorator"}, "Only a GM can act for"),
    ]:
        reply = await player.run_command("crew away", **options)
        assert reply.is_private
        assert expected_text in reply.text
    assert await harness.load_entity_bodies() == bodies


async def start_fight_at_explorer_turn(harness):
    """Return the player whose turn it is."""
    await harness.gm.run_command("fight start", foe="Stranded Ork", distance=200)
    clock = SchedulerClock(harness)
    await harness.gm.run_command("campaign settings", deadline_hours=48)
    if not (await load_actor(harness)).explorer:
        await clock.advance_hours(48)
    explorer_id = (await load_actor(harness)).explorer
    [user_id] = [explorer.user_id for explorer in (await harness.load_game()).crew if explorer.id == explorer_id]
    return clock, next(player for player in harness.players if player.id == user_id)


async def load_actor(harness):
    [fight] = (await harness.load_game()).entities.find_all(Fight)
    return next(state for state in fight.combatants if state.number == fight.turn.actor)


async def test_fight_turn_is_in_the_inbox_is_reminded_and_has_a_deadline(harness):
    clock, player = await start_fight_at_explorer_turn(harness)
    actor = await load_actor(harness)
    assert "must take their turn" in (await player.run_command("crew inbox")).text
    assert (await player.press_button("Post to channel")).public_messages
    await clock.advance_hours(24)
    assert clock.pinged_user_ids == {player.id}
    await clock.advance_hours(24)
    assert (await load_actor(harness)).number != actor.number


async def test_fight_turn_of_an_absent_player_is_played(harness):
    _, player = await start_fight_at_explorer_turn(harness)
    actor = await load_actor(harness)
    await player.run_command("crew away")
    assert (await load_actor(harness)).number != actor.number


async def test_gm_rolls_for_everyone_left_without_spending_fate(harness):
    await start_wait(harness, build_checks(0, 1, 2))
    harness.script_dice(5, 95, 20)
    await harness.players[0].press_button("Rogue Trader: Agility")
    await harness.gm.press_button("GM")
    reply = await harness.gm.press_button("Roll for everyone left")
    assert "Explorator: Agility 40, rolled 95" in reply.public_messages[0].text
    assert await load_pending_decisions(harness) == []
    assert [explorer.fate for explorer in (await harness.load_game()).crew] == [2, 2, 2]
