"""Each change during a voyage is listed under its cause."""

from rules.campaign.engine import run_effects, run_scene
from rules.discovery.models import DiscoverySite
from rules.effects import AdvanceDays, ChangeHarmTrack, ChangeProfitFactor
from rules.ships.component_effects import DamageComponents
from rules.ships.models import get_flagship
from tests.support.voyages import CLEAR_SAILING_ROLL, get_event_rolls


async def start_derelict_voyage(harness, **options):
    harness.script_dice(*get_event_rolls("derelict"))
    await harness.gm.run_command("warp travel", days=5, **options)


def find_line(text, fragment):
    [line] = [line for line in text.splitlines() if fragment in line and " · " in line]
    return line


async def test_ten_day_morale_loss_is_in_the_chronicle(harness):
    harness.script_dice(*[CLEAR_SAILING_ROLL] * 3)
    await harness.gm.run_command("warp travel", days=12)
    assert "10 days in the warp · Morale -1" in (await harness.gm.press_button("Chronicle")).text


async def test_voyage_without_changes_reports_no_losses(harness):
    harness.script_dice(CLEAR_SAILING_ROLL)
    assert "No losses." in (await harness.gm.run_command("warp travel", days=5)).text


async def test_gm_changes_are_not_attributed_to_the_active_event(harness):
    await start_derelict_voyage(harness)
    await harness.gm.run_command("campaign adjust", profit_factor=-3)
    await harness.edit_game(lambda game: setattr(get_flagship(game), "morale", 90))
    summary = (await harness.gm.press_button("Leave it be")).text
    assert "No losses." not in summary
    assert "Morale 100 → 90 (-10)" in summary
    chronicle = (await harness.gm.press_button("Chronicle")).text
    assert find_line(chronicle, "Derelict").endswith("Derelict")
    assert "Profit Factor -3" in find_line(chronicle, "GM's adjustment")
    assert "Morale -10" in find_line(chronicle, "Other causes")


async def test_site_losses_are_listed_under_the_site(harness):
    await harness.create_crew(1)
    await start_derelict_voyage(harness)

    def inflict_losses(game):
        site = game.entities.add(DiscoverySite(name="The Vault", difficulty=1, stage="left"))
        harm = ChangeHarmTrack(who=game.crew[0].id, track="insanity", gain=2)
        run_effects(game, site, DamageComponents(count=3), ChangeProfitFactor(lose=3), harm)
        damaged = [
            f"{component.name} is damaged" for component in get_flagship(game).components if component.conditions
        ]
        return [*damaged, "Profit Factor -3", f"{game.crew[0].name}: Insanity +2"]

    expected_terms = await harness.edit_game(inflict_losses)
    assert len(expected_terms) == 5
    summary = (await harness.gm.press_button("Leave it be")).text
    chronicle = (await harness.gm.press_button("Chronicle")).text
    assert "No losses." not in summary
    for term in expected_terms:
        assert term in summary
        assert term in find_line(chronicle, "The Vault")


async def test_day_count_includes_days_that_pass_outside_the_voyage(harness):
    await start_derelict_voyage(harness)
    await harness.edit_game(lambda game: run_scene(game, "Repairs", AdvanceDays(days=30)))
    assert "35 days: 5 on course, 30 on other matters" in (await harness.gm.press_button("Leave it be")).text
    assert (await harness.load_game()).calendar.day == 35


async def test_voyage_follows_a_rename_of_its_destination(harness):
    await harness.gm.run_command("explore system", name="Meridian", seed="1")
    await harness.gm.select_option("Players know its name")
    await start_derelict_voyage(harness, destination="Meridian")
    await harness.gm.run_command("explore edit", name="Meridian", rename="Zenith")
    assert any("## Voyage to Zenith" in message.text for message in harness.bystander.visible_messages)
    assert "## Arrived at Zenith" in (await harness.gm.press_button("Leave it be")).text
