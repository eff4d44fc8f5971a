"""The screen that switches component modes and rearms launchers."""

from collections.abc import Iterator

from bot.core.context import Context, Response
from bot.core.controls import StalenessPolicy, control_handler
from bot.ui import DANGER, Accent, PrivateScreen, ScreenPart, SelectOption, format_events, format_subtext
from cogs.shipyard import formatting
from cogs.shipyard.repair_views import run_port_scene
from rules.crew import Role
from rules.game import Game
from rules.ships import outfitting
from rules.ships.acquisition import get_acquisition_target
from rules.ships.component_actions import list_actions, load_action_table, order_component_action
from rules.ships.components import Component
from rules.ships.installation import require_component
from rules.ships.models import Ship


def build_outfitting_selects(ship: Ship) -> ScreenPart:
    components = [
        component
        for component in ship.components
        if component.type.modes or component.type.launcher or component.type.charges or list_actions(ship, component)
    ]
    return formatting.build_component_selects(_show_component, ship, "Use a component…", ship, components)


@control_handler("shipyard.outfit", Ship, Role.CAPTAIN, StalenessPolicy.BROWSE)
def _show_component(ctx: Context, ship: Ship, _select_index: int, component_number: int) -> Response:
    return _build_component_screen(ctx.game, ship, component_number)


def _build_component_screen(game: Game, ship: Ship, component_number: int) -> PrivateScreen:
    component = require_component(ship, component_number)
    mode = component.mode
    mode_options = [
        SelectOption(str(mode_number), name, selected=mode_number == component.mode_number)
        for mode_number, name in outfitting.get_selectable_modes(component).items()
    ]
    action_options = [SelectOption(action.id, action.name, action.summary) for action in list_actions(ship, component)]
    return PrivateScreen(
        t"## {component.name}",
        formatting.format_component_effects(component),
        format_events(game, game.events, include_secrets=ship.npc),
        t"**{mode.name}**, until day {component.mode_end_day}" if mode and mode.days else None,
        t"Uses left: **{component.charge_count}** of {component.type.charges}" if component.type.charges else None,
        _use_component.build_select(ship, "Use it…", action_options, component_number),
        _restock_component.build_button(ship, "Roll to restock", component_number)
        if component.spent_charges and not ship.npc
        else None,
        _select_mode.build_select(ship, "Choose a setting…", mode_options, component_number),
        _build_rearming_parts(game, ship, component) if component.type.launcher and not ship.npc else None,
        accent=Accent.VOID,
    )


def _build_rearming_parts(game: Game, ship: Ship, component: Component) -> Iterator[ScreenPart]:
    yield t"Holds: **{formatting.format_ordnance(component)}**"
    yield format_subtext("One passed Acquisition Test fills it, and takes 1 day in port.")
    options = [
        SelectOption(offer_id, offer.label, f"Roll {get_acquisition_target(game, offer.modifiers)} or less")
        for offer_id, offer in outfitting.get_ordnance_offers(component).items()
    ]
    yield _buy_ordnance.build_select(ship, "Roll to acquire…", options, component.number)
    if component.ordnance_count:
        yield _unload_launcher.build_button(ship, "Unload and discard", component.number, style=DANGER)


@control_handler("shipyard.mode", Ship, Role.CAPTAIN)
def _select_mode(ctx: Context, ship: Ship, component_number: int, mode_number: int) -> Response:
    outfitting.set_component_mode(ctx.game, ship, component_number, mode_number)
    return _build_component_screen(ctx.game, ship, component_number)


@control_handler("shipyard.rearm", Ship, Role.CAPTAIN)
def _buy_ordnance(ctx: Context, ship: Ship, component_number: int, offer_id: str) -> Response:
    run_port_scene(ctx, ship, "Rearming", outfitting.order_rearming(ctx.game, ship, component_number, offer_id))
    return _build_component_screen(ctx.game, ship, component_number)


@control_handler("shipyard.unload", Ship, Role.CAPTAIN)
def _unload_launcher(ctx: Context, ship: Ship, component_number: int) -> Response:
    outfitting.unload_launcher(ctx.game, ship, component_number)
    return _build_component_screen(ctx.game, ship, component_number)


@control_handler("shipyard.use", Ship, Role.CAPTAIN)
def _use_component(ctx: Context, ship: Ship, component_number: int, action_id: str) -> Response:
    effects = order_component_action(ctx.game, ship, component_number, action_id)
    run_port_scene(ctx, ship, load_action_table()[action_id].name, effects)
    return _build_component_screen(ctx.game, ship, component_number)


@control_handler("shipyard.restock", Ship, Role.CAPTAIN)
def _restock_component(ctx: Context, ship: Ship, component_number: int) -> Response:
    run_port_scene(ctx, ship, "Restocking", outfitting.order_restocking(ctx.game, ship, component_number))
    return _build_component_screen(ctx.game, ship, component_number)
