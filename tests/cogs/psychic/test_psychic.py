"""`/psychic`, through the real bot."""

from rules.campaign.engine import run_effects
from rules.fight.models import FightTurn
from rules.fight.setup import create_fight
from tests.cogs.discovery_cards.test_hazards import start_site_with_phenomena
from tests.support.fights import create_group
from tests.support.psykers import make_psyker


async def create_psyker(harness):
    await harness.create_crew(2)
    await harness.edit_game(make_psyker)
    return harness.players[0]


async def test_an_empty_sheet_is_asked_once_and_the_test_follows(harness):
    await harness.create_crew(1)
    player = harness.players[0]
    harness.script_dice(70, 61)
    reply = await player.submit_modal(
        await player.run_command("psychic", strength="unfettered"), willpower=45, psy_rating=5
    )
    assert "Focus Power works" in reply.public_messages[0].text
    text = (await player.run_command("psychic", strength="fettered")).text
    assert "Psy Rating 3" in text
    assert "Focus Power fails" in text
    assert "### Psychic power: Fail" in text


async def test_a_power_is_added_edited_used_shown_and_removed(harness):
    player = await create_psyker(harness)
    await player.run_command("psychic")
    reply = await player.submit_modal(await player.press_button("Add a power…"), name="Bolt", damage="1d10+PR")
    await player.submit_modal(await player.select_option("Bolt", reply.messages[0]), test="WP -10")
    assert "Bolt" in (await player.run_command("crew sheet")).text
    other = (await harness.load_game()).crew[1]
    harness.script_dice(60, 4)
    await player.submit_modal(await player.press_button("Use a power…"), target=[other.id], sustain=["yes"])
    assert (await harness.load_game()).crew[1].wounds == 4 + 5 - 3
    assert "Bolt (Psy Rating 5)" in (await player.run_command("psychic")).text.replace("\\", "")
    await player.press_button("Remove…")
    await player.select_option("Bolt")
    psyker = (await harness.load_game()).crew[0]
    assert (psyker.profile.powers, psyker.conditions) == ([], [])


async def test_bad_input_is_private_and_changes_nothing(harness):
    player = await create_psyker(harness)
    await player.run_command("psychic")
    bodies = await harness.load_entity_bodies()
    replies = {
        "is not a test": await player.submit_modal(await player.press_button("Add a power…"), name="X", test="Luck"),
        "no power called": await player.run_command("psychic", power="Smite"),
        "at most": await player.run_command("psychic", strength="push4"),
        "Only a GM": await harness.players[1].run_command("psychic", explorer=(await harness.load_game()).crew[0].id),
    }
    assert all(reply.is_private and text in reply.text for text, reply in replies.items())
    assert await harness.load_entity_bodies() == bodies


async def test_destruction_waits_for_a_fate_point(harness):
    player = await create_psyker(harness)
    harness.script_dice(1, 70, 100, 51)
    await player.run_command("psychic", strength="push1")
    await player.press_button("Burn a Fate Point")
    psyker = (await harness.load_game()).crew[0]
    assert (psyker.aboard, psyker.fate_max) == (True, 2)


async def test_a_warp_touched_site_counts(harness):
    player = await start_site_with_phenomena(harness, "warp")
    await harness.edit_game(make_psyker)
    harness.script_dice(11, 45, 1, 1, 1, 1)
    text = (await player.run_command("psychic", strength="unfettered")).text
    assert all(part in text for part in ("Psy Rating 8", "1d100+30 = 75", "1d100+30 = 31"))


async def test_a_message_arrives_with_a_notice(harness):
    player = await create_psyker(harness)
    await player.run_command("psychic")
    harness.script_dice(1, 1, 1, then=1)
    modal = await player.press_button("Send a message…")
    await player.submit_modal(modal, correspondent="Footfall", text="Send help", reach=["sector"])
    assert "arrives on day 7" in (await player.run_command("psychic")).text
    await harness.gm.run_command("campaign advance", days=7)
    assert any("message reaches Footfall" in message.text for message in player.visible_messages)


async def test_an_explorer_and_a_foe_use_powers_in_a_fight(harness):
    player = await create_psyker(harness)

    def start_fight(game):
        game.crew[0].profile.powers = ["Bolt (Willpower; 10; Full Action)"]
        fight = create_fight(game, "Witch hunt", game.crew[:1], [create_group("warp-witch", minor=False)])
        fight.round, fight.queue, fight.turn = 1, [2], FightTurn(actor=1, half_actions=2)
        run_effects(game, fight)
        return fight

    fight = await harness.edit_game(start_fight)
    await player.run_command("fight show")
    harness.script_dice(1, 40, then=1)
    await player.submit_modal(await player.press_button("Psychic power…"))
    harness.script_dice(1, then=1)
    await harness.gm.submit_modal(await harness.gm.run_command("psychic"), damage="PR")
    game = await harness.load_game()
    assert game.entities.get(type(fight), fight.id).combatants[1].character.wounds > 0
    assert game.crew[0].wounds == 6 - 3


async def test_imported_powers_are_erased_with_the_sheet(harness):
    player = await create_psyker(harness)
    psyker_id = (await harness.load_game()).crew[0].id
    await player.run_command("crew import", text="WP 45\nPsychic Powers: Zqcompel, Inspire", explorer=psyker_id)
    await player.press_button("Save")
    assert (await harness.load_game()).crew[0].profile.powers == ["Zqcompel", "Inspire"]
    await player.run_command("crew forget-me")
    assert "Zqcompel" not in str(await harness.load_entity_bodies())
