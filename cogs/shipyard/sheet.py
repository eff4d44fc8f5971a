"""The ship sheet, and the sections of it that other screens reuse."""

from collections.abc import Iterator

from bot.shared.ship_status import GAUGE_LABELS, SHIP_FATE_LABELS, format_ship_gauges
from bot.ui import SEPARATOR, ImageSpec, ScreenPart, Text, format_count, format_subtext, join_markdown, join_with_dots
from cogs.shipyard import formatting
from cogs.shipyard.images import SchematicMeter, build_schematic_image
from rules.ships import tables, validation
from rules.ships.components import Component
from rules.ships.models import Ship
from rules.ships.stats import ShipStat

MAX_LISTED_COMPONENTS = 20  # the "Every component" page lists the rest


def format_ship_subtitle(ship: Ship) -> str:
    role_label = "Flagship" if ship.flagship else "NPC ship" if ship.npc else None
    return join_with_dots(
        role_label,
        ship.hull.name,
        formatting.format_crew_quality(ship.effective_crew_rating),
        "second-hand numbers" if ship.hull.book or any(component.type.book for component in ship.components) else None,
    )


def format_power_and_space(ship: Ship) -> Text:
    power, space = ship.get_stat(ShipStat.POWER), ship.get_stat(ShipStat.SPACE)
    return t"Power **{ship.power_used}**/{power} · Space **{ship.space_used}**/{space}"


def format_ship_warnings(ship: Ship) -> Iterator[Text]:
    if ship.fate:
        yield t"⚠️ **{SHIP_FATE_LABELS[ship.fate]}**"
    injuries = [tables.load_injury_table()[injury_id] for injury_id in ["crippled"] * ship.is_crippled + ship.injuries]
    for feature in [] if ship.fate else [*injuries, *ship.active_thresholds]:
        yield t"⚠️ **{feature.name}**: {feature.summary}"
    if not ship.stores_days:
        yield t"⚠️ **Out of stores** for {format_count(ship.days_short, 'day')}{', and starving' * ship.starving}"


def format_complications(ship: Ship) -> Iterator[Text]:
    for complication in ship.complications:
        yield t"**{complication.name}**"
        yield format_subtext(complication.summary)


def format_weapons_and_components(ship: Ship) -> Iterator[Text]:
    yield from formatting.format_weapon_lines(ship)
    if non_weapons := [
        component for component in ship.components if not (component.type.weapon or component.type.launcher)
    ]:
        yield t"**Components**"
        yield format_subtext(
            format_component_list(
                sorted(non_weapons, key=lambda component: not formatting.format_component_state(component))
            )
        )


def format_component_list(components: list[Component]) -> Text:
    overflow_note = [f"and {len(components) - MAX_LISTED_COMPONENTS} more"] * (len(components) > MAX_LISTED_COMPONENTS)
    return join_markdown(
        " · ", [*map(formatting.format_component_label, components[:MAX_LISTED_COMPONENTS]), *overflow_note]
    )


def build_ship_image(ship: Ship) -> ImageSpec:
    meters = []
    for gauge, label in GAUGE_LABELS.items():
        value, max_value = getattr(ship, gauge), ship.get_gauge_maximum(gauge)
        meters.append(SchematicMeter(label, value, max_value, is_warning=2 * value < max_value))
    return build_schematic_image(ship, meters)


def build_ship_sheet(ship: Ship) -> list[ScreenPart]:
    return [
        t"## {ship.name}",
        format_subtext(format_ship_subtitle(ship)),
        build_ship_image(ship),
        format_ship_gauges(ship),
        format_count(ship.repair_parts, "repair part") if ship.repair_parts else None,
        format_ship_warnings(ship),
        SEPARATOR,
        formatting.format_stat_lines(ship),
        format_power_and_space(ship),
        (format_subtext(error) for error in validation.list_validation_errors(ship)[:3]),
        format_complications(ship),
        SEPARATOR,
        format_weapons_and_components(ship),
    ]
