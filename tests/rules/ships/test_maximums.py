"""Tests of the state that a ship and its components keep when its design changes."""

import pytest

from rules.books import DEFAULT_BOOKS
from rules.ships import drafts, gm_adjustments, homebrew, refit
from rules.ships.components import Component, ComponentCondition
from rules.ships.models import get_flagship
from rules.ships.shipyard_state import Shipyard, release_homebrew
from rules.ships.stats import ShipStat
from rules.ships.tables import ComponentKind, HullClass
from rules.treasure import ship_installation
from tests.support.factories import create_game

HULL_STATS = "Speed 8, Man +20, Det +15, HI {}, Armour 18, Turrets 1, Space 40, SP 40"
ADD_THREE_HULL_INTEGRITY = {
    "oddity": lambda game, ship: gm_adjustments.set_complications(game, ship, "resolute", ""),
    "grant": lambda game, ship: gm_adjustments.grant_component(game, ship, Component(base="bulkheads")),
    "refit": lambda game, ship: refit.install_owned_component(game, ship, Component(base="bulkheads")),
    "adjustment": lambda game, ship: gm_adjustments.set_stat(game, ship, ShipStat.MAX_HULL, 38),
}


@pytest.mark.parametrize("path", ADD_THREE_HULL_INTEGRITY)
@pytest.mark.parametrize(("initial_hull", "expected_hull"), [(35, 38), (30, 30)])
def test_only_a_full_gauge_follows_its_maximum(path, initial_hull, expected_hull):
    game = create_game()
    ship = get_flagship(game)
    ship.hull_integrity = initial_hull
    ADD_THREE_HULL_INTEGRITY[path](game, ship)
    assert (ship.hull_integrity, ship.get_gauge_maximum("hull_integrity")) == (expected_hull, 38)


def test_clearing_a_negative_adjustment_keeps_a_gauge_full():
    game = create_game()
    ship = get_flagship(game)
    gm_adjustments.set_stat(game, ship, ShipStat.MAX_MORALE, 90)
    gm_adjustments.clear_adjustments(game, ship)
    assert ship.morale == 100


@pytest.mark.parametrize("names", [["depressurised"], ["unpowered"], ["depressurised", "damaged", "burning"]])
def test_component_keeps_its_conditions_through_the_hold(names):
    game = create_game()
    ship = get_flagship(game)
    ship.weapons[-1].conditions = list(map(ComponentCondition, names))
    removed = refit.remove_component_in_port(game, ship, ship.weapons[-1].number).removed
    ship_installation.install_from_hold(game, ship, ship_installation.store_in_hold(game, removed))
    assert ship.weapons[-1].conditions == names


def test_ships_and_drafts_follow_a_corrected_hull():
    game = create_game()
    ship, draft = get_flagship(game), drafts.create_draft(game)
    hull = homebrew.add_homebrew_hull(game, "Falchion", HullClass.FRIGATE, HULL_STATS.format(35), "Dorsal 2")
    release_homebrew(game, hull.id)
    drafts.choose_hull(game, draft, hull.id)
    gm_adjustments.set_hull(game, ship, hull)
    ship.hull_integrity -= 5
    homebrew.add_homebrew_hull(game, "Falchion", HullClass.FRIGATE, HULL_STATS.format(38), "Dorsal 1")
    assert (ship.hull_integrity, ship.hull.integrity, draft.ship.hull.integrity, len(ship.weapons)) == (33, 38, 38, 2)


def test_installed_and_stored_components_follow_a_corrected_type():
    game = create_game()
    ship, shipyard = get_flagship(game), game.entities.get_singleton(Shipyard)
    part = homebrew.add_homebrew_component(game, "Still", ComponentKind.FACILITY, "standard", "Power 1, Space 1", "")
    gm_adjustments.grant_component(game, ship, shipyard.create_component(part.id, DEFAULT_BOOKS, secrets=True))
    item = ship_installation.store_in_hold(game, shipyard.create_component(part.id, DEFAULT_BOOKS))
    part = homebrew.add_homebrew_component(
        game, "Still", ComponentKind.FACILITY, "standard", "Power 3, Space 1", "Morale +2"
    )
    ship_installation.correct_stored_components(game, part)
    assert (ship.power_used, ship.morale, item.get_profile().fitting.power) == (35 + 3, 102, 3)
