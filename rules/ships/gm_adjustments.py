"""Direct GM edits to a ship. They ignore component modifiers, take no time and cause no mutiny."""

from rules.game import Game
from rules.ships import installation, tables
from rules.ships.components import Component, ComponentCondition
from rules.ships.gauge_effects import change_gauge, log_ship_note, prefix_ship_name
from rules.ships.maximums import preserve_hull_damage, track_gauge_maximums
from rules.ships.models import Ship, ShipGauge
from rules.ships.shipyard_state import release_installed_homebrew
from rules.ships.stats import ShipStat
from rules.ships.tables import HullType, WeaponSlot
from rules.text import validate_name

MAX_CREW_RATING = 100
_FATAL_INJURY_IDS = ("hulk", "plasma_explosion", "warp_explosion")
EDITABLE_INJURY_IDS = ("sensors", "thrusters", "thrusters_wrecked", "engines", "engines_wrecked")


def _log_ship_change(game: Game, ship: Ship, label: str, before: int, after: int) -> int:
    return game.log_change(prefix_ship_name(ship, label), before, after, secret=ship.npc)


def set_gauge(game: Game, ship: Ship, gauge: ShipGauge, value: int) -> None:
    change_gauge(game, ship, gauge, value - getattr(ship, gauge))


def set_stat(game: Game, ship: Ship, stat: ShipStat, value: int) -> None:
    """Set `stat` to `value`. If `stat` is the maximum of a full gauge, the gauge stays full."""
    before = ship.get_stat(stat)
    if value == before:
        return
    with track_gauge_maximums(game, ship):
        ship.set_stat(stat, value)
        _log_ship_change(game, ship, stat.label, before, ship.get_stat(stat))


def clear_adjustments(game: Game, ship: Ship) -> None:
    with track_gauge_maximums(game, ship):
        ship.adjustments = {}
    log_ship_note(game, ship, "The GM's adjustments are cleared")


def set_crew_rating(game: Game, ship: Ship, value: int) -> None:
    ship.crew_rating = _log_ship_change(
        game, ship, "Crew rating", ship.crew_rating, max(1, min(value, MAX_CREW_RATING))
    )


def set_repair_parts(game: Game, ship: Ship, value: int) -> None:
    ship.repair_parts = _log_ship_change(game, ship, "Repair parts", ship.repair_parts, max(0, value))


def rename_ship(game: Game, ship: Ship, name: str) -> None:
    if name != ship.name:
        game.log_note(f"The {ship.name} is now the {name}", secret=ship.npc)
        ship.name = name


def set_hull(game: Game, ship: Ship, hull: HullType) -> list[Component]:
    """Change the hull, keeping the Hull Integrity damage. Return the components that no longer fit."""
    with preserve_hull_damage(game, ship):
        removed_components = installation.change_hull(ship, hull)
    release_installed_homebrew(game, ship)
    log_ship_note(game, ship, f"The hull is now a {hull.name}")
    if removed_components:
        log_ship_note(
            game,
            ship,
            f"Removed (wrong hull for them): {', '.join(component.name for component in removed_components)}",
        )
    return removed_components


def set_complications(game: Game, ship: Ship, oddity: str, history: str) -> None:
    if (ship.oddity, ship.history) == (oddity, history):
        return
    with track_gauge_maximums(game, ship):
        ship.oddity, ship.history = oddity, history
    log_ship_note(
        game,
        ship,
        f"Oddity and history: {' and '.join(row.name for row in ship.complications) or 'none'}",
    )


def grant_component(game: Game, ship: Ship, component: Component, slot: WeaponSlot | None = None) -> Component | None:
    """Install `component` with no test, delay or Power and Space check. Return the replaced component."""
    with track_gauge_maximums(game, ship):
        replaced = installation.install_component(ship, component, slot)
    release_installed_homebrew(game, ship)
    log_ship_note(game, ship, f"Installed by the GM: {component.name}")
    return replaced


def remove_component(game: Game, ship: Ship, number: int) -> Component:
    with track_gauge_maximums(game, ship):
        component = installation.uninstall_component(ship, number)
    log_ship_note(game, ship, f"Removed by the GM: {component.name}")
    return component


def update_component(game: Game, ship: Ship, number: int, name: str, conditions: list[ComponentCondition]) -> None:
    component = installation.require_component(ship, number)
    if name != component.name:
        component.own_name = "" if name == component.type.name else validate_name(name)
    component.conditions, component.shut_down = [], 0
    for condition in sorted(conditions, key=list(ComponentCondition).index):
        component.add_condition(condition)
    log_ship_note(game, ship, f"{component.name} is {' and '.join(component.conditions) or 'undamaged'}")


def set_injuries(game: Game, ship: Ship, injuries: list[str]) -> None:
    if set(injuries) == set(ship.injuries).difference(_FATAL_INJURY_IDS):
        return
    ship.injuries = [*injuries, *(injury_id for injury_id in ship.injuries if injury_id in _FATAL_INJURY_IDS)]
    names = [tables.load_injury_table()[injury_id].name for injury_id in ship.injuries]
    log_ship_note(game, ship, f"Lasting damage: {', '.join(names) or 'none'}")


def return_to_service(game: Game, ship: Ship) -> None:
    """Clear the seized, hulk or destroyed state of `ship`. All other damage remains."""
    ship.fate, ship.injuries = "", [injury_id for injury_id in ship.injuries if injury_id not in _FATAL_INJURY_IDS]
    ship.morale = max(1, ship.morale)  # at 0 Morale the mutineers would seize the ship again
    log_ship_note(game, ship, "Back in service")


def restore_full_strength(game: Game, ship: Ship) -> None:
    for component in ship.components:
        component.conditions, component.shut_down = [], 0
    ship.fate, ship.injuries, ship.days_short, ship.starving, ship.mutiny_owed = "", [], 0, False, False
    ship.fill_gauges()
    log_ship_note(game, ship, "Restored to full strength by the GM")
