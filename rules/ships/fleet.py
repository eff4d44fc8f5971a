"""Fleet management: the flagship, ship removal and allegiance."""

from rules.crew import Role
from rules.errors import UserError
from rules.game import Game
from rules.operations import Operation
from rules.ships.models import Ship, create_default_ship, get_flagship
from rules.ships.shipyard_state import release_installed_homebrew

_FLAGSHIP_REQUIRED_MESSAGE = "A campaign needs a flagship. Make another ship the flagship first."


def require_not_in_battle(ship: Ship) -> None:
    if ship.battle:
        raise UserError(
            t"{ship.name} is in a battle. That has to wait until it is over, or a GM uses {Operation.END_BATTLE}."
        )


def set_flagship(game: Game, ship: Ship) -> None:
    """Make `ship` the flagship. The previous flagship stays in the fleet."""
    previous_flagship = get_flagship(game)
    if previous_flagship is ship:
        return
    require_not_in_battle(previous_flagship)
    if previous_flagship.in_warp:
        raise UserError(
            t"{previous_flagship.name} is in the warp, so the flagship cannot change. "
            t"Finish the voyage first: {Operation.SHOW_VOYAGE} shows it."
        )
    if ship.fate:
        raise UserError(f"{ship.name} is lost, and cannot be the flagship.")
    previous_flagship.flagship, ship.flagship, ship.npc = False, True, False
    ship.on_endeavour, previous_flagship.on_endeavour = previous_flagship.on_endeavour, False
    game.log_note(f"{ship.name} is now the flagship")
    release_installed_homebrew(game, ship)


def is_default_ship(ship: Ship) -> bool:
    """Return whether every field of `ship` still has the value that a new campaign's frigate has."""
    ignored_fields = {"id", "flagship"}
    return ship.model_dump(exclude=ignored_fields) == create_default_ship().model_dump(exclude=ignored_fields)


def remove_default_ship(game: Game, ship: Ship) -> None:
    """Remove `ship`, a former flagship, if it is the unchanged starting frigate."""
    if is_default_ship(ship):
        game.entities.remove(ship)
        game.log_note(f"{ship.name}, the unchanged starting frigate, leaves the fleet")


def delete_ship(game: Game, ship: Ship) -> None:
    game.require_role(Role.GM)
    require_not_in_battle(ship)
    if ship.flagship:
        raise UserError(_FLAGSHIP_REQUIRED_MESSAGE)
    game.entities.remove(ship)
    game.log_note(f"{ship.name} is deleted", secret=ship.npc)


def toggle_allegiance(game: Game, ship: Ship) -> None:
    """Convert an NPC ship to a dynasty ship, or the reverse."""
    game.require_role(Role.GM)
    require_not_in_battle(ship)
    if ship.flagship:
        raise UserError(_FLAGSHIP_REQUIRED_MESSAGE)
    ship.npc = not ship.npc
    game.log_note(f"{ship.name} {'leaves' if ship.npc else 'joins'} the dynasty's fleet")
    release_installed_homebrew(game, ship)
