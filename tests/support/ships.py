"""Ship helpers for tests."""

from rules.ships import installation
from rules.ships.components import Component
from rules.ships.models import get_flagship


def configure_flagship(game, *components, **fields):
    """Install `components` on the flagship, ignoring Power and Space, set `fields` and return it."""
    ship = get_flagship(game)
    for component in components:
        installation.install_component(
            ship, component if isinstance(component, Component) else Component(base=component)
        )
    for field, value in fields.items():
        setattr(ship, field, value)
    return ship


def get_component(ship, type_id):
    return next(component for component in ship.components if component.base == type_id)


def get_gauge_values(ship):
    return ship.hull_integrity, ship.population, ship.morale
