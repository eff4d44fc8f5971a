from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from rules.dice import Dice
from rules.ships.components import Component, ComponentCondition, ComponentOverrides
from rules.ships.models import get_flagship
from rules.ships.stats import ShipStat, ShipTestTag
from rules.treasure import creation, curses, projections, ship_installation
from rules.treasure.generator import ItemDesign, TreasureRequest, roll_design
from rules.treasure.models import HOLD_ID, TreasureItem
from tests.support.factories import create_game


def install_treasure_component(game, base, mark, origin="archeotech", **design_fields):
    design = ItemDesign("component", base, origin=origin, marks=(mark,), quirks=("lucky",), **design_fields)
    item, ship = game.entities.add(TreasureItem(design=design, curse_hidden=design.is_concealable)), get_flagship(game)
    return item, ship, ship.add_component(ship_installation.take_from_hold(item, ship))


@given(st.integers())
def test_installed_component_matches_projection_and_round_trips_to_hold(seed):
    game = create_game(Dice(seed))
    [item], ship = creation.grant_treasure(game, TreasureRequest(("component",))), get_flagship(game)
    item_json, projected_stats = item.model_dump_json(), projections.project_item(game, item).profile.fitting
    component = ship.add_component(ship_installation.take_from_hold(item, ship))
    size, weapon = component.get_size(ship.hull.hull_class), component.weapon
    assert (size.power, size.space, size.generates) == (
        projected_stats.power,
        projected_stats.space,
        projected_stats.output,
    )
    assert (weapon and weapon.damage, ship.get_stat(ShipStat.MAX_MORALE)) == (
        projected_stats.damage,
        100 + projected_stats.morale,
    )
    assert game.entities.find_all(TreasureItem, parent=HOLD_ID, open=True) == []
    ship.components.remove(component)
    assert ship_installation.store_in_hold(game, component) is item
    assert (item.model_dump_json(), game.entities.find_all(TreasureItem, parent=HOLD_ID, open=True)) == (
        item_json,
        [item],
    )
    assert TreasureItem.deserialize(item_json, 1) == item


def test_installed_treasure_bonuses_apply_to_ship_tests():
    game = create_game()
    _, ship, _ = install_treasure_component(game, "m100", "steady")
    install_treasure_component(game, "geller_field", "imposing")
    assert sum(term.value for term in ship.list_test_modifiers("Scrutiny", [ShipTestTag.DETECTION])) == 15 + 5
    assert sum(term.value for term in ship.list_test_modifiers("Command")) == 10
    assert install_treasure_component(game, "sunsear", "steady")[2].accuracy == 5


def test_hidden_curse_has_no_effect_on_installed_component_until_revealed():
    game = create_game()
    item, _, component = install_treasure_component(game, "sunsear", "bloodlust", "cursed")
    assert (component.name, component.tweaks) == ("Lucky Sunsear Laser Battery", None)
    curses.reveal_curse(game, item)
    assert (component.name, component.weapon.damage) == ("Sunsear Laser Battery of Bloodlust", "1d10+5")


def test_deceitful_component_is_uninstalled_when_revealed():
    game = create_game()
    item, ship, component = install_treasure_component(game, "sunsear", "deceitful", "cursed", true_base="m100")
    assert component.base == "sunsear"
    curses.reveal_curse(game, item)
    assert (component in ship.components, item.holder) == (False, HOLD_ID)
    assert ship_installation.convert_to_component(item, ship.hull.hull_class).base == "m100"


def test_stored_component_keeps_damage_and_overrides():
    game = create_game()
    hull = get_flagship(game).hull.hull_class
    item = ship_installation.store_in_hold(
        game, Component(base="sunsear", tweaks=ComponentOverrides(power=-1), conditions=[ComponentCondition.DAMAGED])
    )
    component = ship_installation.convert_to_component(item, hull)
    assert (item.broken, component.conditions, component.get_size(hull).power) == (
        True,
        [ComponentCondition.DAMAGED],
        5,
    )
    assert (
        ship_installation.store_in_hold(game, Component(base="sunsear", conditions=[ComponentCondition.DESTROYED]))
        is None
    )


@given(st.integers())
def test_hidden_curse_is_indistinguishable_from_uncursed_item(seed):
    game = create_game(Dice(seed))
    [item] = creation.grant_treasure(game, TreasureRequest(origin="cursed"))
    uncursed_item = TreasureItem(
        id=item.id,
        design=replace(
            item.design,
            origin="finely-wrought",
            craftsmanship="best",
            apparent_craftsmanship=None,
            marks=(),
            true_base="",
        ),
    )
    assert (projections.project_item(game, item), item.get_index_fields()) == (
        projections.project_item(game, uncursed_item),
        uncursed_item.get_index_fields(),
    )
    assert [event.text for event in game.events] == [f"Treasure found: {uncursed_item.name}"]


def test_concealed_design_is_always_valid_finely_wrought_design():
    cursed = [roll_design(Dice(seed), TreasureRequest(origin="cursed")) for seed in range(200)]
    assert {design.craftsmanship for design in cursed} == {"poor", "common", "good", "best"}
    disguises = {
        (concealed_design.origin, concealed_design.craftsmanship, concealed_design.marks, len(concealed_design.quirks))
        for concealed_design in map(ItemDesign.get_concealed_design, cursed)
    }
    assert disguises == {("finely-wrought", "best", (), 1)}
