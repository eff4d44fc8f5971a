"""Modal fields in which a GM enters a ship's values as totals, and functions that apply the submission."""

from collections.abc import Iterable

from bot.core.context import Context
from bot.shared.ship_status import GAUGE_LABELS
from bot.ui import TextField
from rules.ships import gm_adjustments
from rules.ships.models import GAUGES, Ship, ShipGauge
from rules.ships.stats import ShipStat
from rules.text import validate_name


def build_crew_rating_field(ship: Ship) -> TextField:
    """Return the text field for the crew rating of `ship`."""
    return TextField("rating", "Crew rating", ship.crew_rating, "Competent is 30, Crack 40, Veteran 50", max_length=8)


def build_gauge_fields(ship: Ship, gauges: Iterable[ShipGauge] = GAUGE_LABELS) -> list[TextField]:
    """Return a text field for each of `gauges`, prefilled with its value on `ship`."""
    return [
        TextField(
            gauge, GAUGES[gauge][0], getattr(ship, gauge), f"At most {ship.get_gauge_maximum(gauge)}", max_length=8
        )
        for gauge in gauges
    ]


def build_stat_fields(ship: Ship, stats: Iterable[ShipStat]) -> list[TextField]:
    """Return a text field for each of `stats`, prefilled with its value on `ship`."""
    return [TextField(stat, stat.label, ship.get_stat(stat), max_length=8) for stat in stats]


def apply_name_and_rating(ctx: Context, ship: Ship) -> None:
    """Set the name and crew rating of `ship` from the submitted modal. Raises UserError if one is invalid."""
    gm_adjustments.rename_ship(ctx.game, ship, validate_name(ctx.fields.get_text("name")))
    gm_adjustments.set_crew_rating(
        ctx.game, ship, ctx.fields.get_int("rating", "Crew rating", 1, gm_adjustments.MAX_CREW_RATING)
    )


def apply_gauge_fields(ctx: Context, ship: Ship, gauges: Iterable[ShipGauge] = GAUGE_LABELS) -> None:
    """Set `gauges` on `ship` from the submitted modal. Raises UserError if a value is out of range."""
    for gauge in gauges:
        gm_adjustments.set_gauge(
            ctx.game, ship, gauge, ctx.fields.get_int(gauge, GAUGES[gauge][0], 0, ship.get_gauge_maximum(gauge))
        )
