"""Tests of Bestiary creatures through the bot."""

from rules.books import Book
from rules.worlds.models import LoneCreature, StarSystem


def enable_bestiary(game):
    game.campaign.books = [Book.KORONUS_BESTIARY]


async def load_creature(harness):
    return (await harness.load_game()).entities.find_all(LoneCreature)[0].creature


async def test_creature_command_needs_the_book(harness):
    reply = await harness.gm.run_command("explore creature", archetype="flora")
    assert "Switch it on with /campaign books" in reply.text
    assert not (await harness.load_game()).entities.find_all(LoneCreature)


async def test_creature_is_rolled_edited_and_fought(harness):
    await harness.create_crew(1)
    await harness.edit_game(enable_bestiary)
    reply = await harness.gm.run_command(
        "explore creature", name="Gnash", archetype="predator", world="ocean", seed="1"
    )
    assert "Ocean World" in reply.text
    assert "second-hand" in reply.text
    reply = await harness.gm.run_command("explore edit", name="Gnash", field="traits2", value="Warped, Venomous")
    assert "the GM rules on" in reply.text
    assert "Toxic" in (await load_creature(harness)).profile.weapons[0]
    await harness.gm.run_command("explore reveal", name="Gnash")
    await harness.gm.run_command("explore show", name="Gnash")
    reply = await harness.gm.press_button("Players' view")
    assert "Predator" in reply.text
    assert "Venomous" not in reply.text
    assert "Gnash" in (await harness.gm.run_command("fight start", foe="Gnash")).text


async def test_sector_systems_follow_the_books(harness):
    await harness.create_crew(1)
    await harness.edit_game(enable_bestiary)
    await harness.gm.run_command("sector generate")
    systems = (await harness.load_game()).entities.find_all(StarSystem)
    assert any(getattr(part, "bestiary", None) for system in systems for part in system.iter_parts())
