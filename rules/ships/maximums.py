"""Keeping a ship's gauges consistent with changes to their maximums."""

from collections.abc import Iterator
from contextlib import contextmanager

from rules.game import Game
from rules.ships.gauge_effects import change_gauge
from rules.ships.models import GAUGES, Ship


@contextmanager
def track_gauge_maximums(game: Game, ship: Ship) -> Iterator[None]:
    """Wrap any change to the design of `ship`. On exit, full gauges stay full and the others are clamped."""
    full_gauges = [gauge for gauge in GAUGES if getattr(ship, gauge) >= ship.get_gauge_maximum(gauge)]
    yield
    ship.clamp_gauges()
    for gauge in full_gauges:
        if deficit := ship.get_gauge_maximum(gauge) - getattr(ship, gauge):
            change_gauge(game, ship, gauge, deficit)


@contextmanager
def preserve_hull_damage(game: Game, ship: Ship) -> Iterator[None]:
    """Wrap a change to the hull of `ship`. On exit, Hull Integrity is as far below its maximum as before."""
    damage = ship.get_gauge_maximum("hull_integrity") - ship.hull_integrity
    with track_gauge_maximums(game, ship):
        yield
        ship.hull_integrity = ship.get_gauge_maximum("hull_integrity") - damage
