"""Battles against the ships that guard a Rak'Gol holding (Stars of Inequity, page 48)."""

from rules.battle.generator import FoeSpec
from rules.battle.models import PirateDenLink
from rules.errors import UserError
from rules.game import Game
from rules.log_events import ChangeEvent
from rules.worlds.inhabitants import count_guard_ships
from rules.worlds.models import Inhabitants, LonePlanet, PlaceContainer, StarSystem


def find_inhabitants(entity: PlaceContainer, part_id: str) -> Inhabitants | None:
    candidates = (place.inhabitants for place in entity.list_all_places())
    return next((inhabitants for inhabitants in candidates if inhabitants and inhabitants.id == part_id), None)


def build_guard_specs(entity: PlaceContainer, part_id: str) -> list[FoeSpec]:
    """Return the specs of the surviving guards of the inhabitants `part_id`. Raises UserError if there are none."""
    inhabitants = find_inhabitants(entity, part_id)
    if not (inhabitants and (ship_counts := count_guard_ships(inhabitants))):
        raise UserError("No ship guards that world now.")
    return [
        FoeSpec(
            type=foe_type,
            count=ship_count,
            den=PirateDenLink(system=entity.id, post="guard", inhabitants=part_id, foe_type=foe_type),
        )
        for foe_type, ship_count in ship_counts.items()
    ]


def record_guard_loss(game: Game, link: PirateDenLink) -> None:
    entity = game.entities.get(StarSystem, link.system) or game.entities.get(LonePlanet, link.system)
    inhabitants = find_inhabitants(entity, link.inhabitants) if entity else None
    if inhabitants and link.foe_type in (ship_counts := count_guard_ships(inhabitants)):
        inhabitants.lost_guards.append(link.foe_type)
        ship_count = ship_counts.total()
        game.log_events(ChangeEvent(what="Guard ships", before=ship_count, after=ship_count - 1, secret=True))
