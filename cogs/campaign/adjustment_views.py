"""`/campaign adjust`: GM edits to Profit Factor and the flagship, so a group can use an existing ship."""

from collections.abc import Mapping

from bot.core.context import Context, Response
from bot.core.controls import StalenessPolicy, control_handler
from bot.shared import ship_modals
from bot.shared.inputs import build_name_field
from bot.shared.ship_status import format_ship_gauges
from bot.ui import SEPARATOR, Accent, PrivateScreen, format_subtext
from rules.crew import Role
from rules.game import Game
from rules.ships.gm_adjustments import rename_ship, set_crew_rating, set_gauge, set_repair_parts, set_stat
from rules.ships.models import Ship, ShipGauge, get_flagship
from rules.ships.stats import ShipStat
from rules.text import validate_name

MAX_STAT_VALUE = 1000
STATS_BY_MODAL_TITLE = {
    "Handling": (ShipStat.SPEED, ShipStat.MANOEUVRABILITY, ShipStat.DETECTION),
    "Defences": (ShipStat.ARMOUR, ShipStat.SHIELDS, ShipStat.TURRETS),
    "Maximums": (ShipStat.MAX_HULL, ShipStat.MAX_POPULATION, ShipStat.MAX_MORALE),
}


def build_ship_stats_screen(game: Game, ship: Ship) -> PrivateScreen:
    return PrivateScreen(
        t"**Profit Factor {game.dynasty.profit_factor}**",
        t"### {ship.name}",
        format_ship_gauges(ship),
        (
            " · ".join(f"{stat.label} {ship.get_stat(stat)}" for stat in STATS_BY_MODAL_TITLE[modal_title])
            for modal_title in ("Handling", "Defences")
        ),
        f"Crew rating {ship.crew_rating}",
        SEPARATOR,
        format_subtext("Press a button, and enter the totals from your ship's sheet."),
        format_subtext("To set Profit Factor, use /campaign adjust with profit_factor_total."),
        (_open_stats_modal.build_button(ship, label, label) for label in ("Name and condition", *STATS_BY_MODAL_TITLE)),
        accent=Accent.SECRET,
    )


@control_handler("campaign.ask_figures", Ship, Role.GM, StalenessPolicy.BROWSE)
def _open_stats_modal(ctx: Context, ship: Ship, modal_title: str) -> Response:
    if modal_title in STATS_BY_MODAL_TITLE:
        fields = ship_modals.build_stat_fields(ship, STATS_BY_MODAL_TITLE[modal_title])
    else:
        fields = [
            build_name_field(ship.name),
            ship_modals.build_crew_rating_field(ship),
            *ship_modals.build_gauge_fields(ship),
        ]
    return _submit_stats_modal.build_modal(ship, modal_title, *fields, argument=modal_title)


@control_handler("campaign.figures", Ship, Role.GM, StalenessPolicy.ONCE)
def _submit_stats_modal(ctx: Context, ship: Ship, modal_title: str) -> Response:
    game = ctx.game
    for stat in STATS_BY_MODAL_TITLE.get(modal_title, ()):
        min_value = -100 if stat in (ShipStat.MANOEUVRABILITY, ShipStat.DETECTION) else int(modal_title == "Maximums")
        set_stat(game, ship, stat, ctx.fields.get_int(stat, stat.label, min_value, MAX_STAT_VALUE))
    if modal_title not in STATS_BY_MODAL_TITLE:
        ship_modals.apply_name_and_rating(ctx, ship)
        ship_modals.apply_gauge_fields(ctx, ship)
    return build_ship_stats_screen(game, ship)


def adjust_flagship(
    game: Game,
    stat_deltas: Mapping[ShipStat, int],
    gauge_deltas: Mapping[ShipGauge, int],
    *,
    repair_parts_delta: int,
    crew_rating_delta: int,
    name: str | None,
) -> None:
    """Add each delta to the flagship's value, within that value's limits, and rename the ship if `name` is given."""
    ship = get_flagship(game)
    for stat, delta in stat_deltas.items():
        set_stat(game, ship, stat, ship.get_stat(stat) + delta)
    for gauge, delta in gauge_deltas.items():
        set_gauge(game, ship, gauge, getattr(ship, gauge) + delta)
    set_repair_parts(game, ship, ship.repair_parts + repair_parts_delta)
    set_crew_rating(game, ship, ship.crew_rating + crew_rating_delta)
    rename_ship(game, ship, validate_name(name or ship.name))
