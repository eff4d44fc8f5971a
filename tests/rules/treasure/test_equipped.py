"""Tests of how equipped items affect damage, skill tests and Fate Points."""

import pytest

from rules.armour import compute_armour_points
from rules.campaign import resolution
from rules.campaign.engine import run_scene
from rules.campaign.roles import set_captain, start_session
from rules.decisions import SkillCheck
from rules.effects import DamageExplorer
from rules.ships.models import get_flagship
from rules.treasure import inventory, ship_installation
from rules.treasure.effects import LoseArmour
from rules.treasure.generator import ItemDesign
from rules.treasure.models import TreasureItem
from tests.support.dice import ScriptedDice
from tests.support.factories import create_game


def create_game_with_items(*designs, faces=(), **fields):
    game = create_game(ScriptedDice(*faces), explorer_count=2)
    return (
        game,
        game.crew[0],
        [game.entities.add(TreasureItem(design=design, holder=game.crew[0].id, **fields)) for design in designs],
    )


@pytest.mark.parametrize(("location_roll", "wounds"), [(30, 9), (31, 5), (70, 5), (71, 9)])
def test_damage_uses_highest_armour_at_hit_location(location_roll, wounds):
    game, wearer, _ = create_game_with_items(ItemDesign("armour", "carapace-chestplate"), faces=[location_roll])
    wearer.armour = 2
    run_scene(game, "Blow", DamageExplorer(who=wearer.id, amount=10, penetration=1, ignores_toughness=True))
    assert wearer.wounds == wounds


@pytest.mark.parametrize(
    ("marks", "fields", "wounds"),
    [((), {}, 7), (("indestructible",), {}, 2), ((), {"packed": True}, 10), ((), {"broken": True}, 10)],
)
def test_uniform_armour_skips_location_roll_and_applies_only_when_equipped(marks, fields, wounds):
    game, wearer, _ = create_game_with_items(ItemDesign("armour", "power-armour", marks=marks), **fields)
    run_scene(game, "Blow", DamageExplorer(who=wearer.id, amount=10, penetration=5, ignores_toughness=True))
    assert wearer.wounds == wounds


def test_armour_loss_also_reduces_sheet_armour():
    game, wearer, _ = create_game_with_items(ItemDesign("armour", "carapace-chestplate"), faces=[1, 1])
    wearer.armour = 5
    run_scene(game, "King", LoseArmour(who=wearer.id, points=2, locations=2))
    assert (list(compute_armour_points(game, wearer).values()), wearer.notes) == ([3, 4, 5, 5, 5, 5], [])


IMPOSING = ItemDesign("melee", "chainsword", marks=("imposing",), quirks=("resplendent",))
RAMSHACKLE = ItemDesign("armour", "carapace-helm", marks=("ramshackle",))
PRECISE = ItemDesign("gear", "combi-tool", marks=("incalculable-precision",))
ALLURING = ItemDesign("armour", "carapace-helm", origin="cursed", marks=("alluring",))


@pytest.mark.parametrize(
    ("designs", "fields", "skill", "aboard", "target"),
    [
        ([IMPOSING, IMPOSING], {}, "Intimidate", True, 55),
        ([IMPOSING], {"packed": True}, "Command", False, 40),
        ([RAMSHACKLE], {}, "Dodge", False, 10),
        ([RAMSHACKLE], {}, "Pilot (Space Craft)", True, 40),
        ([ALLURING], {}, "Charm", False, 50),
        ([ALLURING], {"curse_hidden": True}, "Charm", False, 40),
        ([ItemDesign("gear", "exploration-mechadendrite")], {}, "Search", False, 45),
        ([ItemDesign("armour", "power-armour"), ItemDesign("armour", "light-power-armour")], {}, "Climb", False, 60),
        ([ItemDesign("armour", "power-armour", marks=("peerless-elegance",))], {}, "Strength", False, 40),
        ([PRECISE, ItemDesign("gear", "combi-tool", marks=("swirling-energy",))], {}, "Tech-Use", False, 65),
        ([PRECISE], {}, "Search", False, 40),
    ],
)
def test_items_in_use_modify_their_owners_tests(designs, fields, skill, aboard, target):
    game, owner, _ = create_game_with_items(*designs, faces=[1], **fields)
    scene = run_scene(game, "Trial", SkillCheck(prompt="Try", skills=[skill], aboard=aboard))
    resolution.roll_check(game, scene, scene.waiting[0], skill, owner, base_target=40)
    assert scene.last.target == target


def test_lucky_item_grants_one_fate_point_per_session_across_owners():
    game = create_game(explorer_count=2)
    first, second = game.crew
    lucky_item = game.entities.add(TreasureItem(design=ItemDesign("gear", "multikey", quirks=("lucky",))))
    inventory.transfer_item(game, lucky_item, first)
    inventory.transfer_item(game, lucky_item, second)
    assert (first.fate, second.fate) == (1, 0)
    start_session(game)
    assert (first.fate, second.fate) == (3, 4)


def test_installed_lucky_component_grants_captain_fate_point():
    game = create_game(explorer_count=1)
    set_captain(game, captain := game.crew[0])
    lucky_item = game.entities.add(TreasureItem(design=ItemDesign("component", "geller_field", quirks=("lucky",))))
    start_session(game)
    assert captain.fate == 3
    ship_installation.install_from_hold(game, get_flagship(game), lucky_item)
    assert captain.fate == 4
    start_session(game)
    assert captain.fate == 4
