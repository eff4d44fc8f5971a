import pytest

from rules.campaign.engine import run_scene
from rules.treasure.effects import BreakWeapons, GainTreasure, LoseArmour
from rules.treasure.generator import ItemDesign
from rules.treasure.models import HOLD_ID, TreasureCache, TreasureItem
from tests.support.dice import ScriptedDice
from tests.support.factories import create_game


def add_carried_item(game, explorer, item_type, base, *marks):
    return game.entities.add(TreasureItem(design=ItemDesign(item_type, base, marks=marks), holder=explorer.id))


def test_treasure_goes_to_its_finder_and_is_shown():
    game = create_game(ScriptedDice(2, 4, 7, 5, 6, 1), explorer_count=1)
    finder = game.crew[0]
    run_scene(game, "Queen", GainTreasure(who=finder.id, types=["melee", "ranged"], bonus=2))
    [item] = game.entities.find_all(TreasureItem, parent=finder.id, public=True)
    assert (item.name, item.design.craftsmanship, game.queued_posts) == ("Rifle of Innovative Design", "good", [item])


def test_a_component_goes_to_the_hold_whoever_finds_it():
    game = create_game(explorer_count=1)
    run_scene(game, "Ace", GainTreasure(who=game.crew[0].id, types=["component"]))
    assert [item.holder for item in game.entities.find_all(TreasureItem)] == [HOLD_ID]


@pytest.mark.parametrize(("face", "count"), [(1, 1), (5, 3)])
def test_a_rolled_count_gives_at_least_one_and_several_make_a_cache(face, count):
    game = create_game(ScriptedDice(face, fallback_seed=1))
    run_scene(game, "Salvage", GainTreasure(count="1d5-2", origin="xenos"))
    assert [item.design.origin for item in game.entities.find_all(TreasureItem, parent=HOLD_ID)] == ["xenos"] * count
    assert [type(entity) for entity in game.queued_posts] == [TreasureCache if count > 1 else TreasureItem]


def test_break_weapons_affects_only_owners_and_notes_remainder_on_sheet():
    game = create_game(explorer_count=3)
    first, second, third = game.crew
    items = [
        add_carried_item(game, first, "melee", "chainsword"),
        add_carried_item(game, second, "ranged", "rifle"),
        add_carried_item(game, second, "ranged", "pistol", "indestructible"),
        add_carried_item(game, first, "gear", "auspex"),
        add_carried_item(game, third, "melee", "chain-axe"),
    ]
    run_scene(game, "Queen", BreakWeapons(owners=[first.id, second.id, "gone"], count=5, difficulty=-20))
    assert [item.broken for item in items] == [True, True, False, False, False]
    assert items[0].list_repair_tests() == [("Tech-Use", -20)]
    assert [note.split(" are ")[0] for note in first.notes] == ["2 unrecorded weapons"]


def test_armour_loss_affects_every_layer_and_notes_uncovered_locations():
    game = create_game(ScriptedDice(1, 1, 1), explorer_count=1)  # Head, Body, Left Arm
    wearer = game.crew[0]
    cloak = add_carried_item(game, wearer, "armour", "meshweave-cloak")
    plate = add_carried_item(game, wearer, "armour", "carapace-chestplate")
    run_scene(game, "King", LoseArmour(who=wearer.id, points=4, locations=3))
    assert plate.get_profile().armour == {"body": 2}
    assert cloak.get_profile().armour == {"body": 0, "left_arm": 0, "right_arm": 3, "left_leg": 3, "right_leg": 3}
    assert wearer.notes == ["Armour loses 4 for good at: Head"]
