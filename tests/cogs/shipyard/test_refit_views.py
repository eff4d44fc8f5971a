"""Tests of `/shipyard refit`."""

from rules.ships.models import get_flagship
from rules.ships.stats import ShipStat
from rules.treasure.generator import ItemDesign
from rules.treasure.models import HOLD_ID, TreasureItem


async def test_a_component_is_bought_by_test_and_the_old_one_goes_to_the_hold(harness):
    await harness.create_crew()
    captain = harness.players[0]
    assert "Only the Captain" in (await harness.players[1].run_command("shipyard refit")).text
    await captain.run_command("shipyard refit")
    await captain.select_option("Augur array")
    assert "Acquisition Test at 10" in (await captain.select_option("Deep Void")).text
    harness.script_dice(10, 3)
    assert "Installed: Deep Void Augur Array" in (await captain.press_button("Roll to acquire")).public_messages[0].text
    game = await harness.load_game()
    assert (get_flagship(game).get_stat(ShipStat.DETECTION), game.calendar.day) == (25, 3)
    assert [item.name for item in game.entities.find_all(TreasureItem, parent=HOLD_ID)] == ["M-100 Augur Array"]


async def test_treasure_component_installs_with_modifiers_and_returns_to_hold(harness):
    await harness.create_crew()
    captain = harness.players[0]
    design = ItemDesign("component", "ryza", origin="archeotech", marks=("potent",))
    await harness.edit_game(lambda game: game.entities.add(TreasureItem(design=design, given_name="Widow")))
    await captain.run_command("shipyard refit")
    assert "Every weapon slot is taken" in (await captain.select_option("Widow")).text
    await captain.press_button("Swap for Sunsear")
    assert "Str 4, 1d10+8" in (await captain.run_command("shipyard show")).text
    await captain.press_button("Refit")
    await captain.select_option("Widow")
    hold_items = (await harness.load_game()).entities.find_all(TreasureItem, parent=HOLD_ID)
    assert sorted(item.name for item in hold_items) == ["Sunsear Laser Battery", "Widow"]
