"""Navigator powers, through the real bot."""

import json

import pytest

from rules.campaign.engine import run_effects
from rules.fight.models import FightTurn
from rules.fight.setup import create_fight
from rules.psychic.powers import list_powers, list_sustained_names
from tests.support.fights import create_group
from tests.support.psykers import create_psyker, get_first_test, list_table_rolls, make_psyker, use_power


async def create_navigator(harness, *entries):
    def set_profile(game):
        navigator = make_psyker(game)
        navigator.career, navigator.profile.psy_rating, navigator.profile.powers = "Navigator", 0, [*entries]

    await harness.create_crew(2)
    await harness.edit_game(set_profile)
    return harness.players[0]


async def import_sheet(harness, text):
    explorer_id = (await harness.load_game()).crew[0].id
    await harness.players[0].run_command("crew import", text=text, explorer=explorer_id)
    await harness.players[0].press_button("Save")
    return [(power.name, power.mastery) for power in list_powers((await harness.load_game()).crew[0])]


@pytest.mark.parametrize(("mastery", "bonus"), [("Novice", 10), ("Adept", 20), ("Master", 30)])
@pytest.mark.parametrize("strength", ["unfettered", "push3"])
def test_mastery_sets_the_bonus_and_doubles_cause_no_phenomena(mastery, bonus, strength):
    game, _ = create_psyker()
    use_power(game, 11, entry=f"Gaze [Navigator {mastery}]", strength=strength)
    assert (get_first_test(game).target, list_table_rolls(game)) == (45 + bonus, [])


async def test_import_reads_masteries_and_never_lowers_them(harness):
    await harness.create_crew(1)
    imported = await import_sheet(harness, "WP 45\nNavigator Powers: Stare (Adept), Tracks")
    assert imported == [("Stare", "Adept"), ("Tracks", "Novice")]
    harness.script_dice(55)
    assert "Stare works" in (await harness.players[0].run_command("psychic", power="Stare")).text
    imported = await import_sheet(harness, "WP 45\nNavigator Powers\nStare\nTracks: Master")
    assert imported == [("Stare", "Adept"), ("Tracks", "Master")]


async def test_foundry_item_is_imported_as_a_navigator_power(harness):
    await harness.create_crew(1)
    item = {"type": "navigatorPower", "name": "Stare", "system": {"mastery": "adept"}}
    actor = {"name": "Iris", "system": {"characteristics": {"willpower": {"base": 45}}}, "items": [item]}
    assert await import_sheet(harness, json.dumps(actor)) == [("Stare", "Adept")]


async def test_power_is_added_sustained_and_released_without_a_psy_rating(harness):
    player = await create_navigator(harness)
    assert "Navigator · Willpower" in (await player.run_command("psychic")).text
    reply = await player.submit_modal(await player.press_button("Add a power…"), name="Gaze", damage="PRd10")
    assert "cannot use PR" in reply.text
    await player.run_command("psychic")
    await player.submit_modal(await player.press_button("Add a power…"), name="Gaze", mastery=["Master"])
    harness.script_dice(75)
    await player.submit_modal(await player.press_button("Use a power…"), sustain=["yes"])
    assert list_sustained_names((await harness.load_game()).crew[0]) == ["Gaze"]
    await player.run_command("psychic")
    await player.press_button("Remove…")
    await player.select_option("Gaze")
    assert (await harness.load_game()).crew[0].conditions == []


async def test_unmarked_power_of_a_navigator_deals_damage_in_a_fight(harness):
    player = await create_navigator(harness, "Stare (Willpower; 10)")

    def start_fight(game):
        fight = create_fight(game, "Witch hunt", game.crew[:1], [create_group("warp-witch", minor=False)])
        fight.round, fight.queue, fight.turn = 1, [2], FightTurn(actor=1, half_actions=2)
        run_effects(game, fight)
        return fight

    fight = await harness.edit_game(start_fight)
    await player.run_command("fight show")
    harness.script_dice(55, then=1)
    await player.submit_modal(await player.press_button("Navigator power…"))
    assert (await harness.load_game()).entities.get(type(fight), fight.id).combatants[1].character.wounds > 0
