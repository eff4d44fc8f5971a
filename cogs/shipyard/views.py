"""The screens of a ship, its stat breakdowns, the fleet and a generated NPC ship."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from bot.core.context import Context, Response
from bot.core.control_arguments import CompositeArgument
from bot.core.controls import StalenessPolicy, control_handler
from bot.core.screens import build_live_screen, build_screen_additions, build_visible_screen, gm_screen, public_screen
from bot.shared.ship_status import SHIP_FATE_LABELS
from bot.ui import (
    DANGER,
    LOCK_EMOJI,
    PRIMARY,
    SEPARATOR,
    Accent,
    PrivateScreen,
    PublicScreen,
    ScreenPart,
    Select,
    SelectOption,
    format_count,
    format_events,
    format_subtext,
    join_with_dots,
)
from cogs.shipyard import formatting
from cogs.shipyard.adjust_views import delete_ship, show_adjust_screen
from cogs.shipyard.outfitting_views import build_outfitting_selects
from cogs.shipyard.refit_views import show_refit_screen
from cogs.shipyard.repair_views import show_repair_screen
from cogs.shipyard.sheet import build_ship_sheet, format_ship_subtitle
from cogs.shipyard.stat_breakdown import BREAKDOWN_TOPICS, BreakdownTopic
from rules.crew import Role
from rules.errors import UserError
from rules.game import Game
from rules.models import Campaign
from rules.name_resolver import get_visible_names
from rules.pagination import Page
from rules.ships import attack_effects, generator, installation
from rules.ships.components import Component
from rules.ships.drafts import ShipDraft
from rules.ships.enemies import find_enemy_class
from rules.ships.gauge_effects import log_ship_note
from rules.ships.models import Ship
from rules.ships.stats import ShipTrait
from rules.ships.validation import get_ship_point_cost

SHIP_PAGE_SIZE, COMPONENT_PAGE_SIZE = 10, 12
SHIP_ROLE_NAMES = {role.id: role.name for role in generator.load_npc_ship_tables().rows}
STOCK_SHIP_FACTORIES = {"wolfpack": generator.create_wolfpack_raider, "wayfarer": generator.create_wayfarer_station}


@dataclass(frozen=True)
class _RegenerateArgument(CompositeArgument):
    separator = ":"

    budget: int
    role: str
    name_flag: Literal["named"] | None = None  # set if the GM entered the name, which is then kept


@public_screen(Ship)
def _build_ship_screen(game: Game, ship: Ship) -> PublicScreen:
    defence_label = "Run void shields" if ship.ghosting else "Run Ghost Field"
    return PublicScreen(
        build_ship_sheet(ship),
        build_screen_additions(game, ship),
        _build_topic_select(ship),
        build_outfitting_selects(ship),
        formatting.build_component_selects(
            _overcharge_weapon, ship, "Overcharge a weapon this round…", ship, ship.weapons
        )
        if attack_effects.find_overcharge_drive(game, ship)
        else None,
        show_refit_screen.build_button(ship, "Refit"),
        show_repair_screen.build_button(ship, "Repair"),
        _toggle_ghost_field.build_button(ship, defence_label)
        if ship.has_trait(ShipTrait.GHOST_FIELD) and not ship.battle
        else None,
        show_adjust_screen.build_button(ship, "GM", emoji=LOCK_EMOJI),
        accent=Accent.VOID,
    )


@gm_screen(Ship)
def _build_ship_gm_screen(game: Game, ship: Ship) -> PrivateScreen:
    return _build_private_sheet_screen(game, ship)


def _build_private_sheet_screen(game: Game, ship: Ship, *extra_parts: ScreenPart) -> PrivateScreen:
    return PrivateScreen(
        build_ship_sheet(ship),
        build_screen_additions(game, ship),
        _build_topic_select(ship),
        build_outfitting_selects(ship),
        extra_parts,
        show_adjust_screen.build_button(ship, "Adjust"),
        _post_ship_sheet.build_button(ship, "Post to channel"),
        None if ship.flagship else delete_ship.build_button(ship, "Delete ship", style=DANGER),
        accent=Accent.SECRET,
    )


@control_handler("shipyard.post", Ship, Role.GM, StalenessPolicy.BROWSE)
def _post_ship_sheet(ctx: Context, ship: Ship) -> Response:
    """Post the sheet publicly. An NPC ship gets a static snapshot, so later changes stay secret."""
    return (
        PublicScreen(build_ship_sheet(ship), accent=Accent.VOID)
        if ship.npc
        else build_live_screen(ctx.game, ship, force_new_message=True)
    )


@control_handler("shipyard.defence", Ship, Role.EXPLORER)
def _toggle_ghost_field(ctx: Context, ship: Ship) -> Response:
    if ship.battle:
        raise UserError("In a battle, that is an order for the ship's own turn: look under Extended Action.")
    ship.ghosting = not ship.ghosting
    log_ship_note(
        ctx.game, ship, "Ghost Field up, void shields down" if ship.ghosting else "Void shields up, Ghost Field down"
    )
    return _build_ship_gm_screen(ctx.game, ship) if ship.npc else build_live_screen(ctx.game, ship)


@control_handler("shipyard.overcharge", Ship, Role.EXPLORER)
def _overcharge_weapon(ctx: Context, ship: Ship, component_number: int) -> Response:
    attack_effects.overcharge_weapon(ctx.game, ship, installation.require_component(ship, component_number))
    return PublicScreen(format_events(ctx.game, ctx.game.events), accent=Accent.VOID, force_new_message=True)


def _build_topic_select(ship: Ship) -> Select:
    options = [
        SelectOption("components", "Every component"),
        *(SelectOption(key, title) for key, (title, _) in BREAKDOWN_TOPICS.items()),
    ]
    return _show_stat_breakdown.build_select(ship, "Explain a number…", options)


@control_handler("shipyard.explain", Ship, Role.ANYONE, StalenessPolicy.BROWSE)
def _show_stat_breakdown(ctx: Context, ship: Ship, topic: BreakdownTopic | Literal["components"] | int) -> Response:
    """Show the breakdown of `topic`. An integer is a page index of the component list."""
    body: ScreenPart
    if isinstance(topic, int) or topic == "components":
        page = Page.from_items(ship.components, topic if isinstance(topic, int) else 0, COMPONENT_PAGE_SIZE)
        title, body = "Every component", _build_component_page(ship, page)
    else:
        title, format_lines = BREAKDOWN_TOPICS[topic]
        body = format_lines(ship)
    back_button = _show_gm_sheet.build_button(ship, "Back to the sheet") if ctx.game.is_gm else None
    return PrivateScreen(
        t"### {title}", format_subtext(ship.name), body, _build_topic_select(ship), back_button, accent=Accent.VOID
    )


@control_handler("shipyard.sheet", Ship, Role.GM, StalenessPolicy.BROWSE)
def _show_gm_sheet(ctx: Context, ship: Ship) -> Response:
    return _build_ship_gm_screen(ctx.game, ship)


def _build_component_page(ship: Ship, page: Page[Component]) -> Iterator[ScreenPart]:
    for component in page.items:
        state = formatting.format_component_state(component)
        yield t"**{component.name}**{f' ({state})' if state else ''}"
        costs_text = formatting.format_component_costs(component, ship.hull.hull_class)
        yield format_subtext(join_with_dots(costs_text, formatting.format_component_effects(component)))
    yield _show_stat_breakdown.build_pager(ship, page, int)


@control_handler("shipyard.fleet", Campaign, Role.ANYONE, StalenessPolicy.BROWSE)
def _show_fleet_page(ctx: Context, _: Campaign, page_index: int) -> Response:
    return build_fleet_screen(ctx.game, page_index)


@control_handler("shipyard.open", Campaign, Role.ANYONE, StalenessPolicy.BROWSE)
def _open_fleet_entry(ctx: Context, _: Campaign, entity_kind: str, entity_id: str) -> Response:
    """Show the draft or, if `entity_kind` is blank, the ship that has `entity_id`."""
    if entity_kind == ShipDraft.kind:
        return build_live_screen(ctx.game, ctx.game.entities.require(ShipDraft, entity_id), force_new_message=True)
    if entity_id not in get_visible_names(ctx.game, Ship):
        raise UserError("That ship is no longer in the fleet.")
    return build_visible_screen(ctx.game, ctx.game.entities.require(Ship, entity_id))


def build_fleet_screen(game: Game, page_index: int) -> PrivateScreen:
    page = game.entities.get_page(Ship, page_index, SHIP_PAGE_SIZE, public=None if game.is_gm else True)
    draft_options = [
        SelectOption(draft_id, name) for draft_id, name in game.entities.get_names(ShipDraft, open=True).items()
    ]
    return PrivateScreen(
        t"## The fleet",
        format_subtext(format_count(page.item_count, "ship")),
        (
            [
                t"{'🔒 ' * ship.npc}**{ship.name}**: {_format_ship_status(ship)}",
                format_subtext(format_ship_subtitle(ship)),
            ]
            for ship in page.items
        ),
        _open_fleet_entry.build_select(
            game.campaign,
            "Show a ship…",
            [
                SelectOption(listed_ship.id, listed_ship.name, format_ship_subtitle(listed_ship))
                for listed_ship in page.items
            ],
        ),
        _show_fleet_page.build_pager(game.campaign, page),
        [SEPARATOR, t"**Unfinished designs**: {', '.join(option.label for option in draft_options)}"]
        if draft_options
        else None,
        _open_fleet_entry.build_select(game.campaign, "Continue a design…", draft_options, ShipDraft.kind),
        accent=Accent.VOID,
    )


def _format_ship_status(ship: Ship) -> str:
    hull = f"Hull {ship.hull_integrity}/{ship.get_gauge_maximum('hull_integrity')}"
    return SHIP_FATE_LABELS.get(ship.fate) or f"{hull}, Crew {ship.population}, Morale {ship.morale}"


@control_handler("shipyard.reroll", Ship, Role.GM)
def _regenerate_npc_ship(ctx: Context, ship: Ship, argument: _RegenerateArgument) -> Response:
    game, keeps_name = ctx.game, bool(argument.name_flag)
    replacement = generator.generate_ship(game.dice, argument.budget, argument.role, books=game.campaign.enabled_books)
    replacement.id = ship.id
    if keeps_name:
        replacement.name = ship.name
    replacement = game.entities.add(replacement)
    return build_generated_ship_screen(game, replacement, argument.budget, argument.role, keeps_name=keeps_name)


def build_generated_ship_screen(game: Game, ship: Ship, budget: int, role: str, *, keeps_name: bool) -> PrivateScreen:
    game.log_note(f"New NPC ship: {ship.name}, {ship.hull.name}", secret=True)
    if enemy_class := find_enemy_class(ship):
        rules_text = f"{enemy_class.species_entry.summary} {enemy_class.provenance}".strip()
        return _build_private_sheet_screen(game, ship, format_subtext(rules_text))
    if role in STOCK_SHIP_FACTORIES:
        return _build_ship_gm_screen(game, ship)
    cost_text = format_subtext(
        f"{SHIP_ROLE_NAMES[role]}: {get_ship_point_cost(ship)} of {budget} Ship Points. It is saved in /shipyard fleet."
    )
    argument = _RegenerateArgument(budget, role, "named" if keeps_name else None)
    return _build_private_sheet_screen(
        game, ship, cost_text, _regenerate_npc_ship.build_button(ship, "Roll again", argument, style=PRIMARY)
    )
