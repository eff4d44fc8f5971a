"""Detects whether an action revealed a secret, by comparing two versions of an entity."""

from collections.abc import Iterator

from rules.battle.models import Battle, IntelLevel
from rules.discovery.models import DiscoverySite
from rules.entity import Entity
from rules.expeditions.models import Encounter
from rules.fight.models import MAX_COMBATANTS, Fight
from rules.sector.waypoints import Waypoint
from rules.ships.models import Ship
from rules.ships.shipyard_state import Shipyard
from rules.treasure.models import TreasureItem
from rules.warp.models import Voyage
from rules.worlds.models import Deposit, Inhabitants, PirateFleet, Place, StarSystem, WorldEntity


def reveals_secret(before: Entity, after: Entity | None) -> bool:
    """Return whether `after` shows players anything that `before` hid. `after` is None for a removed entity."""
    if after is None:
        return isinstance(before, TreasureItem) and before.curse_hidden  # revealing a curse can scrap the item
    hidden_before = {key for key, is_hidden in _iter_secrets(before) if is_hidden}
    return any(key in hidden_before and not is_hidden for key, is_hidden in _iter_secrets(after))


def _iter_secrets(entity: Entity) -> Iterator[tuple[str, bool]]:
    """Yield a key for each secret that `entity` can hold, and whether it is hidden."""
    yield "entity", not entity.get_index_fields().public
    match entity:
        case TreasureItem():
            yield "curse", entity.curse_hidden
        case Ship():
            yield "encountered", entity.npc and not entity.battle
        case Shipyard():
            yield from ((entry.id, entry.id in entity.unreleased) for entry in (*entity.hulls, *entity.parts))
        case WorldEntity():
            yield from _iter_world_secrecy_flags(entity)
        case Waypoint():
            yield from ((system_id, link.secret) for system_id, link in entity.links.items())
        case DiscoverySite():
            yield "difficulty", not entity.is_dealt
            yield from (
                (str(index), not (dealt_card.face_up or dealt_card.drawn))
                for index, dealt_card in enumerate(entity.cards)
            )
        case Encounter():
            yield from ((str(index), force.hidden) for index, force in enumerate(entity.forces))
        case Fight():
            yield from ((str(index), index < len(entity.hidden_groups)) for index in range(MAX_COMBATANTS))
        case Battle():
            for unit in entity.units:
                yield unit.ship, unit.silent
                yield from ((f"{unit.ship}.{level.name}", unit.intel < level) for level in IntelLevel)
        case Voyage():
            yield "duration", bool(entity.passage) and entity.ending != "arrived"
            for index, incident in enumerate(entity.chronicle):
                yield f"{index}.event", not incident.shown
                yield f"{index}.disguise", not incident.unmasked


def _iter_world_secrecy_flags(entity: WorldEntity) -> Iterator[tuple[str, bool]]:
    if isinstance(entity, StarSystem):
        yield "scan", not entity.scanned
    for part in entity.iter_parts():
        yield part.id, not part.revealed
        match part:
            case Place():
                yield f"{part.id}.survey", not part.surveyed
                yield f"{part.id}.life", not part.life_known
            case Inhabitants():
                yield f"{part.id}.vox", not part.heard
            case PirateFleet():
                yield f"{part.id}.flagship", not part.ship  # its first battle names it
            case Deposit():
                yield f"{part.id}.builders", not part.believed
