"""No prefilled modal overwrites what someone else changed while it was open."""

import ast
import sys
from pathlib import Path

import pytest

from bot.core.controls import Control, StalenessPolicy
from rules.ships.models import Ship, get_flagship
from rules.stations import Station, post_officer
from rules.worlds.models import LonePlanet
from tests.support.features import load_commands_by_name

# Modals whose initial values are only defaults for a new record or a single test, so they write back nothing.
CONTROLS_WITHOUT_WRITE_BACK = {
    "battle.pirates", "colony.found", "colony.in_house", "expedition.grant", "shipyard.add_hull", "shipyard.add_part",
    "site.start", "site.test", "standing.add", "treasure.acquire", "treasure.add", "crew.buy", "crew.import",
    "explore.curative", "explore.toxin", "fight.add_pasted", "fight.foe", "fight.species", "fight.start_pasted",
    "psychic.incoming", "psychic.send", "psychic.use", "shipyard.paste", "table.add",
    "fight.numbers",  # writes only the numbers that the sheet still lacks on submission
}  # fmt: skip

BATTLE_STEPS = [("battle start", {"enemy": "raider", "count": 1}), "GM", ("Patient Avarice",)]
FIGHT_STEPS = [("fight start", {"foe": "Stranded Ork", "count": 1}), "GM", ("Stranded Ork",)]
SITE_STEPS = [("discovery start", {"difficulty": 2, "name": "The Vault"})]
PLANET_STEPS = [("explore planet", {"name": "Hesper", "habitability": "verdant"})]
COLONY_STEPS = [
    *PLANET_STEPS,
    "Post to channel",
    ("Players know everything",),
    ("colony add", {"world": "Hesper", "size": 3}),
]

# By control: the set-up steps, the steps that open its modal, and edits to two different fields.
# A step is a command with its options, a button's label, or an option's label in a tuple.
MERGE_CASES = {
    "battle.place": (BATTLE_STEPS, ["Move…"], {"x": "7"}, {"initiative": "33"}),
    "battle.edit": (BATTLE_STEPS, ["Edit…"], {"morale": "77"}, {"name": "Renamed"}),
    "battle.profile": (BATTLE_STEPS, ["Profile…"], {"speed": "3"}, {"armour": "11"}),
    "colony.charter": (COLONY_STEPS, [("charter",)], {"charter": "Ore for the fleet"}, {"name": "Renamed"}),
    "colony.harvest": (COLONY_STEPS, ["Harvest"], {"policy": ["profit"]}, {}),
    "crew.edit": (
        [], [("crew sheet", {"explorer": "Rogue Trader"}), ("Edit harm",)], {"wounds": "2"}, {"insanity": "3"},
    ),
    "endeavour.edit": (
        [("endeavour start", {"name": "Dig"}), "GM"], ["Edit"], {"target": "777"}, {"name": "Renamed"},
    ),
    "expedition.reword": (
        [("explore expedition", {})], [("explore expedition", {"reopen": "*"}), "Change", "Reword"],
        {"hook": "A new hook"}, {"name": "Renamed"},
    ),
    "explore.notes": (
        PLANET_STEPS, [("explore note", {"name": "Hesper"})], {"notes": "An ambush"}, {"description": "Green"},
    ),
    "explore.profile": (
        [("explore creature", {}), "Edit"], ["Rewrite profile"], {"skills": "Swim"}, {"talents": "Frenzy"},
    ),
    "explore.set": (
        [*PLANET_STEPS, ("explore edit", {"name": "Hesper", "field": "Landmasses"})],
        ["Set Landmasses"], {"value": "11"}, {},
    ),
    "fight.edit": (FIGHT_STEPS, ["Damage and position…"], {"cover": "4"}, {"damage": "2"}),
    "fight.profile": (FIGHT_STEPS, ["Stat block…"], {"armour": "All 7"}, {"weapons": "Axe (Melee; 1d10+4 R; Pen 1)"}),
    "shipyard.draft.name": ([("shipyard new", {"name": "Old"})], [("Crew and name",), "Name"], {"name": "Renamed"}, {}),
    "site.rename": (SITE_STEPS, ["GM", "Rename"], {"description": "A sealed door"}, {"name": "Renamed"}),
    "site.time": (SITE_STEPS, ["GM", "Time"], {"hours": "5"}, {"days": "2"}),
}  # fmt: skip


def list_modal_controls():
    """Return each control on which a module in `cogs` calls `build_modal`."""
    load_commands_by_name()
    modules = [module for name, module in sys.modules.items() if name.startswith("cogs.")]
    controls = [
        eval(ast.unparse(node.func.value), vars(module))
        for module in modules
        for node in ast.walk(ast.parse(Path(module.__file__).read_text()))
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.func.attr == "build_modal"
    ]
    assert all(isinstance(control, Control) for control in controls)
    return controls


async def run_steps(person, steps):
    reply = None
    for step in steps:
        match step:
            case str():
                reply = await person.press_button(step)
            case (label,):
                reply = await person.select_option(label)
            case (command, {"reopen": "*"}):
                [value] = (await person.get_suggestions(command, "reopen")).values()
                reply = await person.run_command(command, reopen=value)
            case (command, options):
                reply = await person.run_command(command, **options)
    return reply


def get_initial_values(modal):
    return {
        field["custom_id"]: field.get("value")
        or [option["value"] for option in field.get("options", []) if option.get("default")]
        for field in modal.modal_fields
    }


def test_every_modal_is_merged_or_goes_stale_or_writes_nothing_back():
    controls = list_modal_controls()
    assert {
        control.name
        for control in controls
        if control.staleness_policy is not StalenessPolicy.ONCE and not control.prefill
    } == CONTROLS_WITHOUT_WRITE_BACK
    assert {control.name for control in controls if control.prefill} == {
        *MERGE_CASES,
        "explore.identify",
        "warp.targets",
    }


@pytest.mark.parametrize("control_name", MERGE_CASES)
async def test_a_modal_writes_only_the_fields_that_its_user_changed(harness, control_name):
    set_up_steps, open_steps, first_edit, second_edit = MERGE_CASES[control_name]
    await harness.create_crew(1)
    await run_steps(harness.gm, set_up_steps)
    first_modal, second_modal = [await run_steps(harness.gm, open_steps) for _ in range(2)]
    assert control_name in first_modal.result.modal["custom_id"]
    assert all(get_initial_values(first_modal)[key] != value for key, value in (first_edit | second_edit).items())
    await harness.gm.submit_modal(first_modal, **first_edit)
    await harness.restart_bot()
    await harness.gm.submit_modal(second_modal, **second_edit)
    saved_values = get_initial_values(await run_steps(harness.gm, open_steps))
    assert saved_values == get_initial_values(first_modal) | first_edit | second_edit


async def test_the_ruins_modal_keeps_a_target_number_that_changed_on_the_sheet(harness):
    await harness.create_crew(1)
    player, skill = harness.players[0], "Forbidden Lore (Xenos)"
    await run_steps(
        harness.gm, [*PLANET_STEPS, "Edit", ("Xenos",), ("explore reveal", {"name": "Hesper"}), ("know everything",)]
    )
    await player.run_command("crew set", skill=skill, target=35)
    modal = await player.run_command("explore identify", name="Hesper")
    await player.run_command("crew set", skill=skill, target=45)
    assert "Identified" in (await player.submit_modal(modal)).text
    assert (await harness.load_game()).crew[0].skills[skill] == 45


async def test_the_navigator_modal_keeps_a_target_number_that_changed_on_the_sheet(harness):
    await harness.create_crew(1)
    player = harness.players[0]
    await harness.edit_game(lambda game: post_officer(game, Station.NAVIGATOR, game.crew[0]))
    await player.run_command("crew set", skill="Perception", target=35)
    await player.run_command("warp travel", days=12)
    modal = await player.press_button("Enter target numbers…")
    await player.run_command("crew set", skill="Perception", target=45)
    await player.submit_modal(modal, navigation=50)
    navigator = (await harness.load_game()).crew[0]
    assert (navigator.get_sheet_target("Navigation (Warp)"), navigator.get_sheet_target("Perception")) == (50, 45)


async def test_a_conflicting_modal_saves_nothing_and_returns_the_entered_text(harness):
    await run_steps(harness.gm, PLANET_STEPS)
    modal = await harness.gm.run_command("explore note", name="Hesper")
    await harness.gm.run_command("explore note", name="Hesper", text="Added meanwhile")
    reply = await harness.gm.submit_modal(modal, notes="My *own* note", description="Green")
    assert reply.is_private
    for expected_text in "Someone changed GM's notes", "My *own* note", "Green":
        assert expected_text in reply.text
    world = (await harness.load_game()).entities.find_all(LonePlanet)[0].world
    assert (world.notes, world.description) == ("Added meanwhile", "")


async def test_a_field_can_be_cleared_and_two_equal_edits_do_not_conflict(harness):
    await run_steps(harness.gm, [*PLANET_STEPS, ("explore note", {"name": "Hesper", "text": "Line one\nLine two"})])
    modals = [await harness.gm.run_command("explore note", name="Hesper") for _ in range(2)]
    for modal in modals:
        assert "Someone changed" not in (await harness.gm.submit_modal(modal, notes="")).text
    assert (await harness.load_game()).entities.find_all(LonePlanet)[0].world.notes == ""


async def test_a_modal_that_is_used_once_is_stale_after_any_change(harness):
    await harness.gm.run_command("shipyard adjust")
    modal = await harness.gm.press_button("Condition")
    await harness.gm.run_command("campaign adjust", morale=-10)
    assert "out of date" in (await harness.gm.submit_modal(modal, population=50)).text
    game = await harness.load_game()
    assert (get_flagship(game).morale, get_flagship(game).population, len(game.entities.find_all(Ship))) == (90, 100, 1)
