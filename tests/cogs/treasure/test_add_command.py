"""Tests of `/treasure add` with stat lines and overrides."""

from rules.treasure.models import TreasureItem


async def test_overridden_item_keeps_its_other_values_across_restart(harness):
    await harness.gm.run_command("treasure add", name="Power Armour", weight=60.0)
    await harness.restart_bot()
    text = (await harness.gm.run_command("treasure hold", item="Power Armour")).text
    assert "Strength +20 · 60 kg" in text


async def test_ambiguous_armour_adds_nothing_and_printed_armour_is_recorded(harness):
    reply = await harness.gm.run_command("treasure add", name="Furs", armour="2,5,3,3")
    assert (reply.is_private, "Which location has which number" in reply.text) == (True, True)
    await harness.gm.run_command("treasure add", name="Furs", armour="Body 2, Primitive")
    assert "Armour: Body 2 · Primitive" in (await harness.gm.run_command("treasure hold", item="Furs")).text
    assert len((await harness.load_game()).entities.find_all(TreasureItem)) == 1
