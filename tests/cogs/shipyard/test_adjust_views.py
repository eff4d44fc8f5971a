"""Tests of `/shipyard adjust`."""

from rules.ships.models import get_flagship
from rules.ships.stats import ShipStat
from tests.support.ships import get_component, get_gauge_values


async def load_flagship(harness):
    return get_flagship(await harness.load_game())


async def test_gm_can_enter_existing_ship_with_homebrew_and_adjustments(harness):
    gm = harness.gm
    await gm.run_command("shipyard adjust")
    await gm.press_button("Your own hulls")
    await gm.submit_modal(await gm.press_button("Add a hull"), name="Sunhammer")
    await gm.submit_modal(await gm.select_option("Lance"), name="Sunhammer", effects="detection +5")
    await gm.run_command("shipyard adjust")
    modal = await gm.press_button("Hull and history")
    homebrew_hull_id = next(
        option["value"] for option in modal.modal_fields[0]["options"] if "Sunhammer" in option["label"]
    )
    assert "not fitting it" not in (await gm.submit_modal(modal, hull=[homebrew_hull_id], history=["haunted"])).text
    await gm.submit_modal(await gm.select_option("Sunsear"), fate=["remove"])
    await gm.submit_modal(
        await gm.select_option("Geller Field"), name="Old Prayer", conditions=["damaged", "depressurised"]
    )
    await gm.submit_modal(await gm.press_button("Handling"), speed="11", manoeuvrability="–5")
    await gm.submit_modal(await gm.press_button("Condition"), morale=44, injuries=["sensors"])
    await gm.press_button("Add a component")
    await gm.select_option("Lance")
    await gm.select_option("Sunhammer")
    await gm.press_button("GM: install now, prow")
    saved_ship = await load_flagship(harness)
    handling_stats = (ShipStat.SPEED, ShipStat.MANOEUVRABILITY, ShipStat.DETECTION)
    assert [saved_ship.get_stat(stat) for stat in handling_stats] == [11, -5, 26]
    assert (saved_ship.hull.name, saved_ship.morale, saved_ship.injuries) == ("Sunhammer", 44, ["sensors"])
    geller_field = get_component(saved_ship, "geller_field")
    assert (geller_field.name, geller_field.is_working) == ("Old Prayer", False)


async def test_invalid_gauge_input_changes_nothing(harness):
    await harness.gm.run_command("shipyard adjust")
    reply = await harness.gm.submit_modal(await harness.gm.press_button("Condition"), hull_integrity=1, morale=101)
    assert "Morale must be from 0 to 100" in reply.text
    assert get_gauge_values(await load_flagship(harness)) == (35, 100, 100)
