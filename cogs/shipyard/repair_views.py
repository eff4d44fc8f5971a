"""`/shipyard repair`: port services for the hull, the crew and the stores."""

from collections.abc import Callable, Iterator
from functools import partial

from bot.core.context import Context, Response
from bot.core.controls import StalenessPolicy, control_handler
from bot.shared.ship_status import format_ship_gauges
from bot.ui import (
    SEPARATOR,
    Accent,
    PrivateScreen,
    PublicScreen,
    ScreenPart,
    TextField,
    format_count,
    format_events,
    format_subtext,
)
from cogs.shipyard import formatting
from cogs.shipyard.sheet import format_component_list, format_ship_warnings
from rules.campaign.engine import run_scene
from rules.crew import Role
from rules.endeavours.effects import ChangeAchievementPoints
from rules.endeavours.services import get_current_endeavour
from rules.flows import Effect
from rules.game import Game
from rules.ships import crew_recovery, port, repairs
from rules.ships.models import Ship


def _get_achievement_points(game: Game) -> int:
    endeavour = get_current_endeavour(game)
    return endeavour.points if endeavour else 0


def _order_crew_reward(game: Game, ship: Ship) -> list[Effect]:
    return [
        ChangeAchievementPoints(lose=crew_recovery.CREW_REWARD_COST),
        *crew_recovery.order_crew_reward(game, ship, _get_achievement_points(game)),
    ]


PORT_SERVICES: dict[str, tuple[str, Callable[[Game, Ship], list[Effect]]]] = {
    "port": ("Port repairs", repairs.order_port_repairs),
    "parts": ("Repair without buying", partial(repairs.order_port_repairs, buy=False)),
    "speech": ("Give a speech", crew_recovery.order_speech),
    "spoils": (f"Share the spoils ({crew_recovery.CREW_REWARD_COST} Achievement Points)", _order_crew_reward),
    "paid": ("Paid leave", partial(crew_recovery.order_shore_leave, leave="paid")),
    "settled": ("Leave in port", partial(crew_recovery.order_shore_leave, leave="settled")),
    "wild": ("Leave in the wilds", partial(crew_recovery.order_shore_leave, leave="wild")),
    "hired": ("Hire crew", partial(crew_recovery.order_recruitment, recruits="hired")),
    "pressed": ("Press-gang", partial(crew_recovery.order_recruitment, recruits="pressed")),
    "prisoners": ("Take prisoners", partial(crew_recovery.order_recruitment, recruits="prisoners")),
    "stores": ("Resupply", port.order_resupply),
}


@control_handler("shipyard.repair", Ship, Role.CAPTAIN, StalenessPolicy.BROWSE)
def show_repair_screen(ctx: Context, ship: Ship) -> Response:
    return build_repair_screen(ctx.game, ship)


@control_handler("shipyard.service", Ship, Role.CAPTAIN)
def _order_port_service(ctx: Context, ship: Ship, service_id: str) -> Response:
    title, order_service = PORT_SERVICES[service_id]
    run_port_scene(ctx, ship, title, order_service(ctx.game, ship))
    return build_repair_screen(ctx.game, ship)


@control_handler("shipyard.ask_extended", Ship, Role.CAPTAIN, StalenessPolicy.BROWSE)
def _open_extended_repairs_modal(ctx: Context, ship: Ship) -> Response:
    hint = f"From 1 to {repairs.MAX_EXTENDED_REPAIR_WEEKS}. Each is a Tech-Use test, and their degrees are added up"
    return _submit_extended_repairs_modal.build_modal(
        ship, "Extended repairs", TextField("weeks", "Weeks", 2, hint, max_length=8)
    )


@control_handler("shipyard.extended", Ship, Role.CAPTAIN)
def _submit_extended_repairs_modal(ctx: Context, ship: Ship) -> Response:
    weeks = ctx.fields.get_int("weeks", "Weeks", 1, repairs.MAX_EXTENDED_REPAIR_WEEKS)
    run_port_scene(ctx, ship, "Extended repairs", repairs.order_extended_repairs(ctx.game, ship, weeks))
    return build_repair_screen(ctx.game, ship)


def run_port_scene(ctx: Context, ship: Ship, title: str, effects: list[Effect]) -> None:
    """Run `effects` in a new scene and post the log events publicly.

    If the scene is waiting on a decision, only the earlier events are posted; its screen shows the rest.
    """
    game, earlier_events = ctx.game, list(ctx.game.events)
    ctx.journal_title = f"{title}: {ship.name}"
    scene = run_scene(game, ctx.journal_title, *effects)
    if lines := format_events(game, earlier_events if scene.waiting else game.events, limit=20):
        ctx.add_followup(PublicScreen(t"### {ctx.journal_title}", lines, accent=Accent.VOID))


def build_repair_screen(game: Game, ship: Ship) -> PrivateScreen:
    port.require_serviceable(ship)
    return PrivateScreen(
        t"## Repairs: {ship.name}",
        format_ship_gauges(ship),
        format_ship_warnings(ship),
        format_component_list(
            [component for component in ship.components if formatting.format_component_state(component)]
        ),
        list(_build_service_sections(game, ship)) or [SEPARATOR, "The ship needs no repairs, crew, rest or stores."],
        accent=Accent.VOID,
    )


def _build_service_sections(game: Game, ship: Ship) -> Iterator[ScreenPart]:
    def build_section(title: str, detail: str, *services: str) -> ScreenPart:
        buttons = [_order_port_service.build_button(ship, PORT_SERVICES[service][0], service) for service in services]
        return [SEPARATOR, t"**{title}**", format_subtext(detail), buttons]

    profit_factor = game.dynasty.profit_factor
    if repairs.needs_repair(ship):
        detail = (
            f"Port repairs: each passed Acquisition Test at {profit_factor + repairs.REPAIR_PURCHASE_MODIFIER} buys "
            f"{repairs.HULL_POINTS_PER_PURCHASE} Hull Integrity, and each point takes a day. "
            "Extended repairs need no port, take weeks and restore 1d5. Both repair components, "
            f"and use the {format_count(ship.repair_parts, 'repair part')} aboard at 1 Hull Integrity each."
        )
        yield build_section(
            "Hull and components", detail, "port", *["parts"] * repairs.can_repair_without_purchase(ship)
        )
        yield _open_extended_repairs_modal.build_button(ship, "Extended repairs…")
    if port.get_gauge_deficit(ship, "morale"):
        detail = (
            "Shore leave restores all Morale. It takes 1 week if paid for "
            f"(Acquisition at {profit_factor + crew_recovery.PAID_LEAVE_MODIFIER}), 2 in "
            "port, or 3 in the wilds. Once a session, a speech gives 2 Morale for each degree of success."
        )
        reward_services = ["spoils"] * (_get_achievement_points(game) >= crew_recovery.CREW_REWARD_COST)
        yield build_section("Morale", detail, "paid", "settled", "wild", "speech", *reward_services)
    if port.get_gauge_deficit(ship, "population"):
        detail = (
            f"Refill the crew in a week by hiring (Acquisition at {profit_factor + crew_recovery.HIRING_MODIFIER}), by "
            "press-gang (two tests) or with prisoners (costs 1d10+10 Morale, which stays lost in that port)."
        )
        yield build_section("Crew", detail, "hired", "pressed", "prisoners")
    if port.get_gauge_deficit(ship, "stores_days"):
        yield build_section("Stores", "Resupplying takes 1 day in port and refills the stores.", "stores")
