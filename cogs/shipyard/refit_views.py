"""`/shipyard refit`: installing components from the market or the hold, and removing them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Final, Literal

from bot.core.context import Context, Response
from bot.core.control_arguments import CompositeArgument
from bot.core.controls import StalenessPolicy, control_handler
from bot.core.screens import screen_addition
from bot.ui import (
    LOCK_EMOJI,
    MAX_SELECT_OPTIONS,
    PRIMARY,
    SEPARATOR,
    Accent,
    PrivateScreen,
    ScreenPart,
    SelectOption,
    format_events,
    format_subtext,
    join_with_dots,
)
from cogs.shipyard import formatting
from cogs.shipyard.repair_views import run_port_scene
from cogs.shipyard.sheet import format_power_and_space
from rules.crew import Role
from rules.errors import UserError
from rules.flows import Effect
from rules.game import Game
from rules.ships import gm_adjustments, installation, refit, validation
from rules.ships.acquisition import build_component_acquisition_modifiers, get_acquisition_target
from rules.ships.components import Component
from rules.ships.craftsmanship import CRAFTSMANSHIP_BOOK
from rules.ships.models import Ship, get_flagship
from rules.ships.shipyard_state import Shipyard
from rules.ships.tables import ESSENTIAL_KINDS, ComponentKind, WeaponSlot
from rules.treasure import models, ship_installation

type _ComponentSource = Literal["market", "hold", "gift"]

MARKET_SOURCE: Final = "market"
HOLD_SOURCE: Final = "hold"
GM_GRANT_SOURCE: Final = "gift"


@dataclass(frozen=True)
class _InstallArgument(CompositeArgument):
    separator = ":"

    source: _ComponentSource
    source_id: str  # an item id for HOLD_SOURCE, else a component type id
    slot: WeaponSlot | None = None
    replaced_weapon_number: int = 0  # 0 if no weapon is replaced
    variant_index: int = 0  # of the craftsmanship


@control_handler("shipyard.refit", Ship, Role.CAPTAIN, StalenessPolicy.BROWSE)
def show_refit_screen(ctx: Context, ship: Ship, hold_page_index: int = 0) -> Response:
    return build_refit_screen(ctx.game, ship, hold_page_index=hold_page_index)


@control_handler("shipyard.market", Ship, Role.CAPTAIN, StalenessPolicy.BROWSE)
def _show_market_category(ctx: Context, ship: Ship, kind: ComponentKind) -> Response:
    return build_refit_screen(ctx.game, ship, kind)


def build_refit_screen(
    game: Game, ship: Ship, kind: ComponentKind | None = None, hold_page_index: int = 0
) -> PrivateScreen:
    kind_options = [
        SelectOption(candidate, formatting.format_kind_heading(candidate), selected=candidate is kind)
        for candidate in ComponentKind
    ]
    free_slots_text = ", ".join(validation.list_free_slots(ship)) or "none"
    removable_components = [
        component for component in ship.components if component.kind not in ESSENTIAL_KINDS and not component.built_in
    ]
    return PrivateScreen(
        t"## Refit: {ship.name}",
        format_power_and_space(ship),
        format_subtext(f"Free weapon slots: {free_slots_text}. A new essential component replaces the old one."),
        format_events(game, game.events, include_secrets=True) if ship.npc else None,
        _show_market_category.build_select(ship, "Acquire a component: choose a kind…", kind_options),
        (
            _preview_more_components.build_select(ship, placeholder, batch, index)
            if index
            else _preview_component.build_select(ship, placeholder, batch, MARKET_SOURCE)
            for index, placeholder, batch in formatting.batch_options(
                "Choose one…", _build_market_options(game, ship, kind) if kind else []
            )
        ),
        None if ship.npc else _build_hold_select(game, ship, hold_page_index),
        None
        if ship.npc
        else formatting.build_component_selects(
            _remove_component, ship, "Remove to the hold (1d5 days)…", ship, removable_components
        ),
        accent=Accent.VOID,
    )


def _build_market_options(game: Game, ship: Ship, kind: ComponentKind) -> list[SelectOption]:
    shipyard = game.entities.get_singleton(Shipyard)
    options = [
        _build_component_option(game, ship, _make_component(game, component_type.id), component_type.id)
        for component_type in shipyard.list_compatible_components(
            ship.hull, game.campaign.enabled_books, kind, secrets=game.is_gm
        )
    ]
    return [formatting.mark_unreleased(game, option) for option in options]


def _make_component(game: Game, component_type_id: str, variant_index: int = 0) -> Component:
    component = game.entities.get_singleton(Shipyard).create_component(
        component_type_id, game.campaign.enabled_books, secrets=game.is_gm
    )
    installation.set_craftsmanship(component, variant_index, game.campaign.enabled_books)
    return component


def _build_hold_select(game: Game, ship: Ship, page_index: int) -> ScreenPart:
    page = game.entities.get_page(models.TreasureItem, page_index, MAX_SELECT_OPTIONS, parent=models.HOLD_ID, open=True)
    options = [
        _build_component_option(
            game,
            ship,
            ship_installation.convert_to_component(item, ship.hull.hull_class, game.campaign.enabled_books),
            item.id,
        )
        for item in page.items
    ]
    if not options:
        return format_subtext("The hold has no components to install.")
    return [
        _preview_component.build_select(ship, "Install from the hold…", options, HOLD_SOURCE),
        show_refit_screen.build_pager(ship, page),
    ]


def _build_component_option(game: Game, ship: Ship, component: Component, value: str) -> SelectOption:
    detail = join_with_dots(
        formatting.format_component_costs(component, ship.hull.hull_class),
        formatting.format_component_effects(component),
    )
    notes = []
    if not component.treasure:
        notes.append(
            f"roll {get_acquisition_target(game, build_component_acquisition_modifiers(component.type))} or less"
        )
    if refit.get_refit_error(ship, component) and not refit.list_replaceable_weapons(ship, component):
        notes.append("does not fit")
    return SelectOption(value, component.name + f" ({', '.join(notes)})" * bool(notes), detail)


def _require_installable_item(game: Game, item_id: str) -> models.TreasureItem:
    item = game.entities.get(models.TreasureItem, item_id)
    if item is None or not item.get_index_fields().open:
        raise UserError("That component is no longer in the hold.")
    return item


@control_handler("shipyard.consider", Ship, Role.CAPTAIN, StalenessPolicy.BROWSE)
def _preview_component(ctx: Context, ship: Ship, source: _ComponentSource, source_id: str) -> Response:
    return _build_preview_screen(ctx.game, ship, source, source_id)


@control_handler("shipyard.consider_more", Ship, Role.CAPTAIN, StalenessPolicy.BROWSE)
def _preview_more_components(ctx: Context, ship: Ship, _select_index: int, component_type_id: str) -> Response:
    return _build_preview_screen(ctx.game, ship, MARKET_SOURCE, component_type_id)


@control_handler("shipyard.consider_grade", Ship, Role.CAPTAIN, StalenessPolicy.BROWSE)
def _preview_craftsmanship(ctx: Context, ship: Ship, component_type_id: str, variant_index: int) -> Response:
    return _build_preview_screen(ctx.game, ship, MARKET_SOURCE, component_type_id, variant_index)


@screen_addition(models.TreasureItem, order=10)
def _build_install_button(game: Game, item: models.TreasureItem) -> ScreenPart:
    return _preview_hold_item.build_button(item, "Install…", style=PRIMARY) if item.get_index_fields().open else None


@control_handler("shipyard.consider_item", models.TreasureItem, Role.CAPTAIN, StalenessPolicy.BROWSE)
def _preview_hold_item(ctx: Context, item: models.TreasureItem) -> Response:
    return _build_preview_screen(ctx.game, get_flagship(ctx.game), HOLD_SOURCE, item.id)


def _build_preview_screen(
    game: Game, ship: Ship, source: _ComponentSource, source_id: str, variant_index: int = 0
) -> PrivateScreen:
    hull_class = ship.hull.hull_class
    component = (
        ship_installation.convert_to_component(
            _require_installable_item(game, source_id), hull_class, game.campaign.enabled_books
        )
        if source == HOLD_SOURCE
        else _make_component(game, source_id, variant_index)
    )
    replaced, error = installation.find_replaced_essential(ship, component.kind), refit.get_refit_error(ship, component)
    modifiers = build_component_acquisition_modifiers(component.type, component.quality.grade)
    terms = [f"{term.reason} {term.value:+}" for term in modifiers]
    target = get_acquisition_target(game, modifiers)
    breakdown = format_subtext(", ".join([f"Profit Factor {game.dynasty.profit_factor}", *terms]))
    state = formatting.format_component_state(component)
    return PrivateScreen(
        t"## {component.name}",
        formatting.format_component_costs(component, hull_class),
        formatting.format_component_effects(component),
        t"It is **{state}**." if state else None,
        format_subtext(
            f"{LOCK_EMOJI} Hidden from the players. Installing it on their ship, or rolling for it, releases it."
        )
        if source_id in game.entities.get_singleton(Shipyard).unreleased
        else None,
        SEPARATOR,
        format_power_and_space(ship),
        t"It replaces the **{replaced.name}**, which goes to the hold." if replaced else None,
        [t"Acquisition Test at **{target}**", breakdown] if source == MARKET_SOURCE and not ship.npc else None,
        t"⚠️ {error}" if error else format_subtext("Fitting it takes 1d5 days in port.") if not ship.npc else None,
        _preview_craftsmanship.build_select(
            ship, "Craftsmanship…", formatting.build_craftsmanship_options(component), source_id
        )
        if source == MARKET_SOURCE and CRAFTSMANSHIP_BOOK in game.campaign.books
        else None,
        _build_install_buttons(game, ship, component, source, source_id, is_blocked=bool(error) or ship.npc),
        show_refit_screen.build_button(ship, "Back to the refit"),
        accent=Accent.VOID,
    )


def _build_install_buttons(
    game: Game, ship: Ship, component: Component, source: _ComponentSource, source_id: str, *, is_blocked: bool
) -> Iterator[ScreenPart]:
    variant_index = component.list_craftsmanship_variants().index(component.quality) if source == MARKET_SOURCE else 0
    for weapon in [] if ship.npc else refit.list_replaceable_weapons(ship, component):
        label = f"{'Swap for' if source == HOLD_SOURCE else 'Roll, to replace'} {weapon.name} ({weapon.slot})"
        yield _install_component.build_button(
            ship, label, _InstallArgument(source, source_id, weapon.slot, weapon.number, variant_index), style=PRIMARY
        )
    if validation.get_installation_error(ship, component.type):
        return
    labels_by_source = {} if is_blocked else {source: "Install" if source == HOLD_SOURCE else "Roll to acquire"}
    if game.is_gm and source == MARKET_SOURCE:
        labels_by_source[GM_GRANT_SOURCE] = "GM: install now"
    for button_source, label in labels_by_source.items():
        for slot in validation.list_compatible_slots(ship, component.type) if component.type.needs_slot else [None]:
            button = _install_component.build_button(
                ship,
                label + f", {slot}" * bool(slot),
                _InstallArgument(button_source, source_id, slot, 0, variant_index),
            )
            yield button if button_source == GM_GRANT_SOURCE else replace(button, style=PRIMARY)


@control_handler("shipyard.install", Ship, Role.CAPTAIN)
def _install_component(ctx: Context, ship: Ship, argument: _InstallArgument) -> Response:
    game, source_id, slot = ctx.game, argument.source_id, argument.slot
    effects: list[Effect] = []
    if argument.source == GM_GRANT_SOURCE:
        game.require_role(Role.GM)
        replaced = gm_adjustments.grant_component(
            game, ship, _make_component(game, source_id, argument.variant_index), slot
        )
        return_treasure_to_hold(game, [replaced] if replaced else [])
    elif argument.source == MARKET_SOURCE:
        effects = ship_installation.order_component_purchase(
            game, ship, source_id, slot, argument.replaced_weapon_number, argument.variant_index
        )
    else:
        item = _require_installable_item(game, source_id)
        effects = ship_installation.install_from_hold(game, ship, item, slot, argument.replaced_weapon_number)
    return _run_refit_and_respond(ctx, ship, effects)


@control_handler("shipyard.remove", Ship, Role.CAPTAIN)
def _remove_component(ctx: Context, ship: Ship, component_number: int) -> Response:
    result = refit.remove_component_in_port(ctx.game, ship, component_number)
    return _run_refit_and_respond(ctx, ship, ship_installation.finish_refit(ctx.game, result))


def _run_refit_and_respond(ctx: Context, ship: Ship, effects: list[Effect]) -> PrivateScreen:
    if not ship.npc:
        run_port_scene(ctx, ship, "Refit", effects)
    return build_refit_screen(ctx.game, ship)


def return_treasure_to_hold(game: Game, components: list[Component]) -> None:
    """Store those of `components` that are treasure items in the hold. The others are discarded."""
    for component in components:
        if component.treasure:
            ship_installation.store_in_hold(game, component)
