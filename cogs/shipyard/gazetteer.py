"""The ships' chapter of the gazetteer."""

from collections.abc import Iterator
from functools import partial

from bot.export.document import Block, DocumentSection, Figure, Heading, Score, StatBlock, Table
from bot.export.gazetteer import document_chapter
from bot.export.screen_blocks import convert_to_blocks, parse_spans
from bot.shared.ship_status import format_ship_gauges
from bot.ui import format_count
from cogs.shipyard import formatting, sheet
from rules.game import Game
from rules.ships.models import GAUGES, Ship
from rules.ships.records import serialize_ship


@document_chapter(Ship, "Ships", 20)
def _build_ship_sections(_game: Game, ship: Ship, _include_secrets: bool) -> Iterator[DocumentSection]:
    """Players get no NPC ship, and see all of their own."""
    yield DocumentSection(
        ship.id,
        "ship",
        ship.name,
        _iter_sheet_blocks(ship),
        is_secret=not ship.get_index_fields().public,
        properties={"hull": ship.hull.name, "flagship": ship.flagship, "crew_rating": ship.effective_crew_rating},
        build_record=partial(_serialize_campaign_ship, ship),
    )


def _iter_sheet_blocks(ship: Ship) -> Iterator[Block]:
    yield from convert_to_blocks(sheet.format_ship_subtitle(ship))
    yield Figure(sheet.build_ship_image(ship), "schematic")
    stats = (*formatting.HANDLING_STATS, *formatting.DEFENCE_STATS)
    yield StatBlock(
        [Score(formatting.get_stat_label(stat), formatting.format_stat_value(ship, stat)) for stat in stats],
        [parse_spans(line) for line in (*format_ship_gauges(ship), sheet.format_power_and_space(ship))],
    )
    yield from convert_to_blocks(
        format_count(ship.repair_parts, "repair part") if ship.repair_parts else None,
        sheet.format_ship_warnings(ship),
        sheet.format_complications(ship),
    )
    if weapon_lines := list(formatting.format_weapon_lines(ship)):
        yield from convert_to_blocks(t"### Weapons", weapon_lines)
    rows = [
        [parse_spans(formatting.format_component_label(component)), parse_spans(component.type.summary)]
        for component in ship.components
        if not (component.type.weapon or component.type.launcher)
    ]
    if rows:
        yield Heading("Components")
        yield Table(["Component", "Effect"], rows)


def _serialize_campaign_ship(ship: Ship) -> dict[str, object]:
    gauges = {gauge: {"current": getattr(ship, gauge), "max": ship.get_gauge_maximum(gauge)} for gauge in GAUGES}
    return serialize_ship(ship) | {"flagship": ship.flagship, "gauges": gauges}
