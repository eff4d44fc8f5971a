"""Battles against the ships of a Pirate Den."""

from rules.battle.generator import FoeSpec
from rules.battle.guards import record_guard_loss
from rules.battle.models import PirateDenLink
from rules.books import ALL_BOOKS
from rules.errors import UserError
from rules.game import Game
from rules.log_events import ChangeEvent
from rules.operations import Operation
from rules.ships.enemies import find_enemy_class
from rules.ships.generator import PIRATE_CREW_RATING
from rules.ships.models import Ship
from rules.worlds.enemy_fleets import list_vessel_classes
from rules.worlds.models import PirateFleet, StarSystem
from rules.worlds.pirates import build_pirate_flagship
from rules.worlds.tables import load_system_tables


def count_den_raiders(pirates: PirateFleet) -> int:
    """Return the den's raider count. Vessels that it lists only by name count as raiders."""
    return pirates.raiders + len(pirates.vessels)


def count_den_ships(pirates: PirateFleet) -> int:
    return count_den_raiders(pirates) + bool(pirates.flagship) + pirates.station


def require_pirate_den(system: StarSystem) -> PirateFleet:
    if system.pirates is None or not count_den_ships(system.pirates):
        raise UserError("That system no longer has a pirate den.")
    return system.pirates


def build_den_ship_specs(
    game: Game, system: StarSystem, raider_count: int, *, include_flagship: bool, include_station: bool
) -> list[FoeSpec]:
    """Return the specs of the den's ships that join a battle. Raises UserError for an invalid selection."""
    pirates = require_pirate_den(system)
    if raider_count > (available_count := count_den_raiders(pirates)):
        raise UserError(
            t"The den has only {available_count} to send. {Operation.EDIT_SYSTEM} can give it more raiders."
        )
    rating, system_id = pirates.crew_rating or PIRATE_CREW_RATING, system.id
    leader = build_pirate_flagship(pirates, game.campaign.enabled_books) if include_flagship else None
    specs = []
    if leader:
        specs.append(
            FoeSpec(
                ship=_get_or_add_den_flagship_id(game, pirates, leader),
                den=PirateDenLink(system=system_id, post="flagship"),
            )
        )
    # Listed vessels of a known class are sent first. Raiders stand in for the other listed vessels.
    vessel_classes = list(filter(None, list_vessel_classes(pirates, game.campaign.enabled_books)))[:raider_count]
    for entry in vessel_classes:
        link = PirateDenLink(system=system_id, post="raider", foe_type=entry.id)
        specs.append(FoeSpec(type=entry.id, rating=max(rating, entry.profile[-1]), den=link))
    if raider_count := raider_count - len(vessel_classes):
        raider_type = load_system_tables().captains[pirates.captain].raider_type if pirates.captain else "raider"
        link = PirateDenLink(system=system_id, post="raider")
        specs.append(FoeSpec(type=raider_type, count=raider_count, rating=rating, den=link))
    if include_station and pirates.station:
        specs.append(FoeSpec(type="station", rating=rating, den=PirateDenLink(system=system_id, post="station")))
    if not specs:
        raise UserError("Choose at least one pirate ship for the battle.")
    return specs


def record_den_ship_loss(game: Game, den: PirateDenLink) -> None:
    """Remove the ship that `den` describes from its Pirate Den, and log the den's new ship count."""
    if den.post == "guard":
        record_guard_loss(game, den)
        return
    system = game.entities.get(StarSystem, den.system)
    if not (system and (pirates := system.pirates)):
        return
    before = count_den_ships(pirates)
    if den.post == "flagship":
        pirates.flagship = pirates.flagship_class = ""
    elif den.post == "station":
        pirates.station = False
    elif den.foe_type in (class_ids := [entry and entry.id for entry in list_vessel_classes(pirates, ALL_BOOKS)]):
        del pirates.vessels[class_ids.index(den.foe_type)]
    elif pirates.raiders:
        pirates.raiders -= 1
    else:
        del pirates.vessels[-1:]
    if (after := count_den_ships(pirates)) != before:
        is_public = system.revealed and pirates.revealed
        game.log_events(ChangeEvent(what="The pirates' strength", before=before, after=after, secret=not is_public))


def _get_or_add_den_flagship_id(game: Game, pirates: PirateFleet, leader: Ship) -> str:
    """Return the ship id of the den's flagship, adding `leader` to the game on first use.

    A flagship from an earlier battle keeps its damage. Raises UserError if it was lost or captured.
    """
    ship = game.entities.get(Ship, pirates.ship) if pirates.ship else None
    if not ship or (ship.name, ship.hull.hull_class, find_enemy_class(ship)) != (
        leader.name,
        leader.hull.hull_class,
        find_enemy_class(leader),
    ):
        pirates.ship = game.entities.add(leader).id
    elif ship.fate or not ship.npc:
        raise UserError(f"The den has lost its flagship, {ship.name}. Choose its other ships.")
    return pirates.ship
