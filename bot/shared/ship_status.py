"""The summary of a ship's condition, shared by all features."""

from collections.abc import Iterator

from bot.ui.markdown import Text, format_progress_bar
from rules.ships.components import ComponentCondition
from rules.ships.models import DAYS_IN_MONTH, Ship, ShipGauge
from rules.ships.tables import load_injury_table

GAUGE_LABELS: dict[ShipGauge, str] = {"hull_integrity": "Hull", "population": "Crew", "morale": "Morale"}
SHIP_FATE_LABELS = {"hulk": "A drifting hulk", "destroyed": "Destroyed", "seized": "In the hands of mutineers"}
MAX_NAMES_PER_CONDITION = 3


def format_ship_alerts(ship: Ship) -> Iterator[Text]:
    """Yield a short line for each kind of problem that `ship` has, the most severe first."""
    if ship.fate:
        yield t"⚠️ **{SHIP_FATE_LABELS[ship.fate]}**"
    for injury_id in ["crippled"] * ship.is_crippled + ship.injuries:
        yield t"⚠️ **{load_injury_table()[injury_id].name}**"
    for condition in reversed(ComponentCondition):
        if names := [component.name for component in ship.components if condition in component.conditions]:
            omitted_count = len(names) - MAX_NAMES_PER_CONDITION
            omitted_text = f" and {omitted_count} more" * (omitted_count > 0)
            yield t"⚠️ **{condition.capitalize()}:** {', '.join(names[:MAX_NAMES_PER_CONDITION])}{omitted_text}"
    if not ship.stores_days:
        yield t"⚠️ **Out of stores**{', and the crew is starving' * ship.starving}"


def format_ship_gauges(ship: Ship) -> list[Text]:
    """Return one line with a progress bar for each of the Hull, Crew, Morale and stores of `ship`."""
    lines: list[Text] = []
    for gauge, label in GAUGE_LABELS.items():
        value, max_value = getattr(ship, gauge), ship.get_gauge_maximum(gauge)
        lines.append(t"{format_progress_bar(value, max_value)} {label} **{value}**/{max_value}")
    month_count, unit = format_months(ship.stores_days).split()
    stores_bar = format_progress_bar(ship.stores_days, ship.get_gauge_maximum("stores_days"))
    return [*lines, t"{stores_bar} Stores **{month_count}** {unit}"]


def format_months(days: int) -> str:
    """Format `days` as, for example, `5.6 months`.

    Rounds down, so it shows the maximum only for full stores, but shows 0 only if `days` is 0.
    """
    month_count = f"{days * 10 // DAYS_IN_MONTH / 10 or 0.1 * bool(days):g}"
    return f"{month_count} {'month' if month_count == '1' else 'months'}"
