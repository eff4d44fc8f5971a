"""Tests of gear bonuses, armour, quirks, session powers, and the migration of empty items."""

import json

import pytest

from rules.armour import ArmourAttack, compute_armour_points
from rules.errors import UserError
from rules.fate import reroll_failure
from rules.log_events import SkillTestEvent
from rules.skill_tests import SkillTestRequest, build_target, resolve_test
from rules.treasure import inventory, item_use, modifications
from rules.treasure.armoury import add_named_item
from rules.treasure.generator import ItemDesign
from rules.treasure.models import TreasureItem
from tests.support.dice import ScriptedDice
from tests.support.factories import create_game


def create_carrier(*texts, faces=()):
    game = create_game(ScriptedDice(*faces), explorer_count=1)
    return game, game.crew[0], [add_named_item(game, game.crew[0].id, text) for text in texts]


def create_tool(*faces, **design_fields):
    game, carrier, _ = create_carrier(faces=faces)
    design = ItemDesign("gear", "combi-tool", **design_fields)
    return game, game.entities.add(TreasureItem(design=design, holder=carrier.id))


def roll_with_tool(game, tool, modifier=0, skill="Tech-Use"):
    item_use.roll_item_test(game, tool, skill, modifier, 40)
    result = [event for event in game.events if isinstance(event, SkillTestEvent)][-1].result
    return result.target, result.passed, result.degrees


@pytest.mark.parametrize(
    ("texts", "skill", "tags", "expected_bonus"),
    [
        (["Auspex"], "Awareness", [], 20),
        (["Navis Prima"], "Navigation (Stellar)", [], 0),
        (["Good Navis Prima"], "Navigation (Stellar)", [], 10),
        (["Best Navis Prima"], "Navigation (Stellar)", [], 20),
        (["Best Navis Prima"], "Navigation (Warp)", [], 0),
        (["Combi-tool", "Utility Mechadendrite"], "Tech-Use", [], 10),
        (["Calculus Logi"], "Scholastic Lore (Legend)", [], 10),
        (["Respirator", "Filtration Plugs"], "Toughness", ["gas"], 30),
        (["Respirator"], "Toughness", [], 0),
        (["Scribe-tines"], "Inquiry", [], 10),
    ],
)
def test_gear_modifies_its_carriers_tests(texts, skill, tags, expected_bonus):
    game, carrier, _ = create_carrier(*texts)
    assert build_target(game, SkillTestRequest(skill, carrier, 30, tags=tags)).total == 30 + expected_bonus


@pytest.mark.parametrize(
    ("texts", "attack", "expected_points"),
    [
        (["Guard Flak Armour", "Subskin Armour", "Bionic Heart"], ArmourAttack(), 4 + 2 + 1),
        (["Flak Coat"], ArmourAttack(is_indirect_blast=True), 5),
        (["Feudal Plate"], ArmourAttack(), 3),
        (["Good Mesh Vest"], ArmourAttack(is_first_attack=True), 5),
    ],
)
def test_armour_counts_against_an_attack(texts, attack, expected_points):
    game, carrier, _ = create_carrier(*texts)
    assert compute_armour_points(game, carrier, attack)["body"] == expected_points


def test_overloaded_force_field_stops_working():
    _, _, [field] = create_carrier("Good Refractor Field")
    assert field.get_force_field() == ("Refractor Field", 30, 5)
    field.overload_force_field()
    assert field.get_force_field() is None


@pytest.mark.parametrize(
    ("quirk", "roll", "modifier", "expected"),
    [
        ("patient", 30, 0, (50, True, 3)),
        ("patient", 70, 0, (50, False, 2)),
        ("unpredictable", 70, 0, (50, False, 4)),
        ("zealous", 20, -60, (20, True, 0)),
        ("zealous", 80, 50, (80, True, 0)),
        ("surly", 95, 50, (100, True, 0)),
        ("surly", 96, 50, (100, False, 0)),
    ],
)
def test_quirk_changes_a_test_made_with_the_item(quirk, roll, modifier, expected):
    assert roll_with_tool(*create_tool(roll, quirks=(quirk,)), modifier) == expected


@pytest.mark.parametrize(("quirk", "expected_target"), [("vanishing", 30), ("resplendent", 70)])
def test_quirk_modifies_a_search_for_the_item(quirk, expected_target):
    assert roll_with_tool(*create_tool(1, quirks=(quirk,)), skill="Search")[0] == expected_target


def test_trusty_applies_once_in_each_session():
    game, tool = create_tool(55, 55, quirks=("trusty",))
    item_use.use_session_power(game, tool, "test-bonus")
    assert [roll_with_tool(game, tool) for _ in range(2)] == [(60, True, 0), (50, False, 0)]
    with pytest.raises(UserError, match="new game session"):
        item_use.use_session_power(game, tool, "test-bonus")
    game.calendar.session += 1
    assert item_use.is_power_available(game, tool, "test-bonus")


def test_steady_is_spent_only_on_a_failure():
    game, tool = create_tool(10, 90, 20, 90, marks=("steady",))
    item_use.use_session_power(game, tool, "test-reroll")
    assert [roll_with_tool(game, tool)[1:] for _ in range(3)] == [(True, 4), (True, 3), (False, 4)]


def test_player_cannot_discard_a_dogged_item():
    game, tool = create_tool(quirks=("dogged",))
    game.user_id = game.crew[0].user_id
    with pytest.raises(UserError, match="Dogged"):
        inventory.discard_item(game, tool)


def test_upgrade_is_fitted_to_one_weapon_and_consumes_the_loose_one():
    game, _, [swords, _] = create_carrier("2 swords", "mono upgrade")
    modifications.toggle_upgrade(game, swords, "mono")
    items = game.entities.find_all(TreasureItem)
    assert {(item.name, item.get_profile().weapon.penetration) for item in items} == {("Sword", 0), ("Mono Sword", 2)}


def load_version_1_item(name, item_type="gear", **custom):
    body = {
        "design": {"type": item_type, "craftsmanship": "good"},
        "given_name": name,
        "custom": custom,
        "note": "Mine",
    }
    return TreasureItem.deserialize(json.dumps(body), 1)


def test_migration_fills_an_empty_item_and_keeps_entered_values():
    item = load_version_1_item("bolter", kg=9)
    profile = item.get_profile()
    assert (item.name, item.note, profile.type, profile.kg) == ("bolter", "Mine", "ranged", 9)
    assert (profile.weapon.damage, profile.weapon.qualities) == ("1d10+5", ("Reliable", "Tearing"))


@pytest.mark.parametrize(
    ("name", "item_type", "custom"),
    [
        ("Boltgun", "ranged", {"weapon": {"wielded": "Basic", "damage": "3d10", "damage_type": "X"}}),
        ("Flak Coat", "armour", {"armour": {"body": 9}}),
        ("Boltgun", "melee", {}),
        ("Boltgnu", "gear", {}),
    ],
)
def test_migration_never_replaces_entered_values_or_guesses(name, item_type, custom):
    item = load_version_1_item(name, item_type, **custom)
    assert (item.design, item.custom is None) == (ItemDesign(item_type, craftsmanship="good"), False)


def test_tool_quirks_apply_to_a_test_from_any_feature():
    game, tool = create_tool(55, quirks=("patient", "trusty"))
    item_use.use_session_power(game, tool, "test-bonus")
    result = resolve_test(game, SkillTestRequest("Tech-Use", game.crew[0], 40))
    assert (result.target, result.passed, result.degrees) == (40 + 10 + 10, True, 1)


@pytest.mark.parametrize(("tags", "expected_passed"), [(["gas"], True), (["poison"], False)])
def test_rebreather_passes_only_tests_against_gas(tags, expected_passed):
    game, carrier, _ = create_carrier("Rebreather", faces=[100])
    assert resolve_test(game, SkillTestRequest("Toughness", carrier, 30, tags=tags)).passed == expected_passed


@pytest.mark.parametrize(
    ("quirk", "target", "roll", "expected_outcome"),
    [("patient", 50, 50, (True, 1)), ("unpredictable", 50, 51, (False, 2)), ("surly", 100, 96, (False, 0))],
)
def test_fate_reroll_applies_tool_quirk(quirk, target, roll, expected_outcome):
    game, _ = create_tool(roll, quirks=(quirk,))
    game.crew[0].fate = 1
    result = reroll_failure(game, game.crew[0], "Tech-Use", target).result
    assert (result.passed, result.degrees) == expected_outcome


@pytest.mark.parametrize(("is_opposed", "expected_target"), [(False, 50), (True, 70)])
def test_imposing_tool_adds_20_to_opposed_tests(is_opposed, expected_target):
    game, _ = create_tool(marks=("imposing",))
    request = SkillTestRequest("Tech-Use", game.crew[0], 40, is_opposed=is_opposed)
    assert build_target(game, request).total == expected_target
