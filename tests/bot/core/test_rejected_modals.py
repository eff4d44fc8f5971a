"""A modal that is not saved keeps what the user typed."""

from bot.core import recent_modals
from rules.ships.models import get_flagship


def get_prefilled_values(reply):
    return {field["custom_id"]: field.get("value") for field in reply.modal_fields}


async def submit_invalid_condition(harness):
    await harness.gm.run_command("shipyard adjust")
    modal = await harness.gm.press_button("Condition")
    return await harness.gm.submit_modal(modal, population="61", morale="*lots*")


async def test_a_rejected_modal_saves_nothing_and_reopens_with_the_typed_values(harness):
    rejection = await submit_invalid_condition(harness)
    assert rejection.is_private
    assert "must be a whole number" in rejection.text
    assert get_flagship(await harness.load_game()).population == 100
    modal = await harness.gm.press_button("Edit and resend")
    assert {"population": "61", "morale": "*lots*"}.items() <= get_prefilled_values(modal).items()
    await harness.gm.submit_modal(modal, morale="70")
    ship = get_flagship(await harness.load_game())
    assert (ship.population, ship.morale) == (61, 70)


async def test_a_reopened_modal_does_not_overwrite_a_later_change(harness):
    await submit_invalid_condition(harness)
    await harness.gm.run_command("campaign adjust", hull=-5)
    reply = await harness.gm.submit_modal(await harness.gm.press_button("Edit and resend"), morale="70")
    assert "61" in reply.text
    ship = get_flagship(await harness.load_game())
    assert (ship.hull_integrity, ship.population, ship.morale) == (30, 100, 100)


async def test_the_typed_text_is_in_the_message_after_a_restart(harness):
    rejection = await submit_invalid_condition(harness)
    await harness.restart_bot()
    assert "expired" in (await harness.gm.press_button("Edit and resend")).text
    assert "Crew Population: 61\nMorale: *lots*" in rejection.text


async def test_an_evicted_modal_is_rejected_without_the_button(harness, monkeypatch):
    monkeypatch.setattr(recent_modals, "MAX_RECENT_MODALS", 0)
    rejection = await submit_invalid_condition(harness)
    assert rejection.messages[0].find_button("Edit and resend") is None
    assert "*lots*" in rejection.text
