"""The steps of the ship builder: their content and the controls that edit a draft."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import wraps
from typing import Concatenate, Literal, NamedTuple

from bot.core.context import Context, Response
from bot.core.control_arguments import CompositeArgument
from bot.core.controls import StalenessPolicy, control_handler
from bot.core.screens import build_live_screen
from bot.shared.inputs import build_name_field
from bot.ui import (
    DANGER,
    NEW_ROW,
    SEPARATOR,
    SUCCESS,
    Accent,
    PublicScreen,
    ScreenPart,
    SelectField,
    SelectOption,
    TextField,
    format_events,
    format_omitted_count,
    format_subtext,
)
from cogs.shipyard import formatting
from rules.campaign.engine import run_scene
from rules.crew import Role
from rules.game import Game
from rules.ships import drafts, installation, tables, validation
from rules.ships.components import Component
from rules.ships.craftsmanship import CRAFTSMANSHIP_BOOK
from rules.ships.drafts import ComplicationKind, ShipDraft
from rules.ships.generator import MAX_SHIP_POINT_BUDGET
from rules.ships.models import Ship
from rules.ships.shipyard_state import Shipyard
from rules.ships.tables import ESSENTIAL_KINDS, MOUNTED_KINDS, ComponentKind, WeaponSlot
from rules.text import validate_name

MAX_DISPLAYED_ERRORS = 8
COMPLICATION_TITLES: dict[ComplicationKind, str] = {"oddity": "Machine Spirit Oddity", "history": "Past History"}


@dataclass(frozen=True)
class _ComponentSelectArgument(CompositeArgument):
    """Identifies a select of components by its step, and the kind or weapon slot that it fills."""

    separator = ":"

    step_key: Literal["essentials", "weapons", "supplements"]
    category: ComponentKind | WeaponSlot
    select_index: int = 0  # only makes the custom id unique


def _wrap_draft_edit[**P](
    edit_draft: Callable[Concatenate[Context, ShipDraft, P], str],
) -> Callable[Concatenate[Context, ShipDraft, P], Response]:
    """Return a handler that requires an editable draft, calls `edit_draft` and shows the step that it returns."""

    @wraps(edit_draft)
    def handle_edit(ctx: Context, draft: ShipDraft, /, *args: P.args, **kwargs: P.kwargs) -> Response:
        drafts.require_editable_draft(ctx.game, draft)
        draft.step = edit_draft(ctx, draft, *args, **kwargs)
        return build_live_screen(ctx.game, draft)

    return handle_edit


def _build_points_step(game: Game, draft: ShipDraft) -> Iterator[ScreenPart]:
    yield t"You have **{draft.points} Ship Points** to spend."
    if drafts.is_warrant_ship(game, draft) and draft.profit_factor is not None:
        yield t"The same roll sets the starting Profit Factor at **{draft.profit_factor}**."
    elif not game.entities.get_singleton(Shipyard).warrant_used:
        yield format_subtext(
            "Or roll 1d10 for both Ship Points and starting Profit Factor: more of one means less of the other. "
            "The roll counts for every design, and only a GM can roll again."
        )
    yield _roll_ship_points.build_button(draft, "Roll again" if draft.rolled else "Roll Ship Points")
    yield _open_draft_modal.build_button(draft, "Enter Ship Points…", "points")
    yield SEPARATOR, _build_ownership_section(game, draft)


def _build_ownership_section(game: Game, draft: ShipDraft) -> Iterator[ScreenPart]:
    """Yield whether commissioning `draft` changes Profit Factor, and the button that switches it."""
    if game.entities.get_singleton(Shipyard).warrant_used:
        yield "Profit Factor will not change: only the first ship's leftover Ship Points add to it."
    elif drafts.is_existing_ship(game, draft):
        assumption = (
            "As you have your own Profit Factor, this is assumed to be" if draft.existing is None else "This is"
        )
        yield f"{assumption} a ship that you already own. Profit Factor stays at {game.dynasty.profit_factor}."
        yield _set_draft_ownership.build_button(draft, "It is a new ship", "new")
    else:
        yield "This is a new ship, so each leftover Ship Point adds 1 Profit Factor."
        yield _set_draft_ownership.build_button(draft, "We already own this ship", "existing")


@control_handler("shipyard.draft.ownership", ShipDraft, Role.EXPLORER)
@_wrap_draft_edit
def _set_draft_ownership(ctx: Context, draft: ShipDraft, ownership: Literal["new", "existing"]) -> str:
    drafts.set_existing_ship(ctx.game, draft, existing=ownership == "existing")
    return "points" if draft.blocking_errors else "review"


@control_handler("shipyard.draft.roll_points", ShipDraft, Role.EXPLORER)
@_wrap_draft_edit
def _roll_ship_points(ctx: Context, draft: ShipDraft) -> str:
    drafts.roll_ship_points(ctx.game, draft)
    return "points"


@control_handler("shipyard.draft.ask", ShipDraft, Role.EXPLORER, StalenessPolicy.BROWSE)
def _open_draft_modal(ctx: Context, draft: ShipDraft, modal_name: Literal["points", "name"]) -> Response:
    return _build_points_modal(ctx, draft) if modal_name == "points" else _build_name_modal(ctx, draft)


def _build_points_modal(ctx: Context, draft: ShipDraft) -> Response:
    drafts.require_editable_draft(ctx.game, draft)
    points_field = TextField("points", "Ship Points", draft.points, max_length=8)
    return _submit_ship_points.build_modal(draft, "Ship Points", points_field)


def _build_name_modal(ctx: Context, draft: ShipDraft) -> Response:
    drafts.require_editable_draft(ctx.game, draft)
    name = None if draft.ship.name == drafts.DEFAULT_SHIP_NAME else draft.ship.name
    return _submit_ship_name.build_modal(draft, "Name the ship", build_name_field(name))


@control_handler("shipyard.draft.points", ShipDraft, Role.EXPLORER)
@_wrap_draft_edit
def _submit_ship_points(ctx: Context, draft: ShipDraft) -> str:
    drafts.set_ship_points(
        ctx.game, draft, ctx.fields.get_int("points", "Ship Points", drafts.MIN_SHIP_POINTS, MAX_SHIP_POINT_BUDGET)
    )
    return "points"


def _build_hull_step(game: Game, draft: ShipDraft) -> Iterator[ScreenPart]:
    selected_id = draft.hull_chosen and draft.ship.hull_id
    yield format_subtext(
        "Leave about 5 Ship Points for weapons and extras. A new hull keeps the components that fit it."
    )
    options = [
        formatting.build_hull_option(hull, is_selected=hull.id == selected_id)
        for hull in game.entities.get_singleton(Shipyard).list_hulls(game.campaign.enabled_books)
    ]
    for index, placeholder, batch in formatting.batch_options("Choose a hull…", options):
        yield (
            _select_more_hulls.build_select(draft, placeholder, batch, index)
            if index
            else _select_hull.build_select(draft, placeholder, batch)
        )


@control_handler("shipyard.draft.more_hulls", ShipDraft, Role.EXPLORER, StalenessPolicy.SHARED)
@_wrap_draft_edit
def _select_more_hulls(ctx: Context, draft: ShipDraft, _select_index: int, hull_id: str) -> str:
    drafts.choose_hull(ctx.game, draft, hull_id)
    drafts.install_single_option_essentials(ctx.game, draft)
    return "hull"


@control_handler("shipyard.draft.hull", ShipDraft, Role.EXPLORER, StalenessPolicy.SHARED)
@_wrap_draft_edit
def _select_hull(ctx: Context, draft: ShipDraft, hull_id: str) -> str:
    drafts.choose_hull(ctx.game, draft, hull_id)
    drafts.install_single_option_essentials(ctx.game, draft)
    return "hull"


def _build_complications_step(game: Game, draft: ShipDraft) -> Iterator[ScreenPart]:
    yield _roll_complications.build_button(draft, "Roll both")
    for complication_kind, title in COMPLICATION_TITLES.items():
        rows, current_id = drafts.get_complication_table(complication_kind).rows, getattr(draft.ship, complication_kind)
        options = [SelectOption(row.id, row.name, row.summary, selected=row.id == current_id) for row in rows]
        yield _select_complication.build_select(draft, f"Or choose a {title}…", options, complication_kind)


@control_handler("shipyard.draft.roll_personality", ShipDraft, Role.EXPLORER)
@_wrap_draft_edit
def _roll_complications(ctx: Context, draft: ShipDraft) -> str:
    for complication_kind in COMPLICATION_TITLES:
        drafts.set_draft_complication(ctx.game, draft, complication_kind)
    return "personality"


@control_handler("shipyard.draft.personality", ShipDraft, Role.EXPLORER, StalenessPolicy.SHARED)
@_wrap_draft_edit
def _select_complication(ctx: Context, draft: ShipDraft, complication_kind: ComplicationKind, row_id: str) -> str:
    drafts.set_draft_complication(ctx.game, draft, complication_kind, row_id)
    return "personality"


def _build_essentials_step(game: Game, draft: ShipDraft) -> Iterator[ScreenPart]:
    hull_class = draft.ship.hull.hull_class
    for kind in ESSENTIAL_KINDS:
        installed_component = installation.find_replaced_essential(draft.ship, kind)
        component_types = drafts.list_available_components(game, draft, kind)
        options = [
            formatting.build_component_option(
                component_type,
                hull_class,
                is_selected=bool(installed_component and installed_component.base == component_type.id),
            )
            for component_type in component_types
        ]
        if not all(option.selected for option in options):
            yield _add_component.build_select(
                draft, f"{formatting.format_kind_heading(kind)}…", options, _ComponentSelectArgument("essentials", kind)
            )


def _build_weapons_step(game: Game, draft: ShipDraft) -> Iterator[ScreenPart]:
    ship, component_types = draft.ship, drafts.list_available_components(game, draft, *MOUNTED_KINDS)
    available_slots = validation.list_free_slots(ship)
    yield format_subtext(f"Free slots: {', '.join(available_slots)}." if available_slots else "Every slot is taken.")
    for slot in dict.fromkeys(available_slots):
        options = [
            formatting.build_component_option(component_type, ship.hull.hull_class)
            for component_type in component_types
            if component_type.needs_slot and not validation.get_installation_error(ship, component_type, slot)
        ]
        for index, placeholder, batch in formatting.batch_options(f"{slot.capitalize()} weapon…", options):
            yield _add_component.build_select(
                draft, placeholder, batch, _ComponentSelectArgument("weapons", slot, index)
            )
    yield _build_removal_select(
        draft,
        [component for component in ship.components if component.kind in MOUNTED_KINDS and not component.built_in],
    )


def _build_supplements_step(game: Game, draft: ShipDraft) -> Iterator[ScreenPart]:
    ship, kinds = draft.ship, (ComponentKind.HOLD, ComponentKind.AUGMENT, ComponentKind.FACILITY)
    yield format_subtext("AP are Achievement Points, won towards an Endeavour's Objectives of that theme.")
    for kind in kinds:
        options = [
            formatting.build_component_option(component_type, ship.hull.hull_class)
            for component_type in drafts.list_available_components(game, draft, kind)
        ]
        for index, placeholder, batch in formatting.batch_options(
            f"Add: {formatting.format_kind_heading(kind).lower()}…", options
        ):
            yield _add_component.build_select(
                draft, placeholder, batch, _ComponentSelectArgument("supplements", kind, index)
            )
    yield _build_removal_select(
        draft, [component for component in ship.components if component.kind in kinds and not component.built_in]
    )


def _build_removal_select(draft: ShipDraft, components: list[Component]) -> ScreenPart:
    return formatting.build_component_selects(_remove_component, draft, "Remove…", draft.ship, components)


@control_handler("shipyard.draft.add", ShipDraft, Role.EXPLORER, StalenessPolicy.SHARED)
@_wrap_draft_edit
def _add_component(ctx: Context, draft: ShipDraft, argument: _ComponentSelectArgument, component_type_id: str) -> str:
    slot = argument.category if isinstance(argument.category, WeaponSlot) else None
    drafts.add_draft_component(ctx.game, draft, component_type_id, slot)
    return argument.step_key


@control_handler("shipyard.draft.remove", ShipDraft, Role.EXPLORER, StalenessPolicy.SHARED)
@_wrap_draft_edit
def _remove_component(ctx: Context, draft: ShipDraft, component_number: int) -> str:
    weapon = installation.require_component(draft.ship, component_number).kind in MOUNTED_KINDS
    drafts.remove_draft_component(ctx.game, draft, component_number)
    return "weapons" if weapon else "supplements"


def _build_crew_step(game: Game, draft: ShipDraft) -> Iterator[ScreenPart]:
    yield _select_crew_quality.build_select(
        draft,
        "Crew quality…",
        [
            SelectOption(
                row.id,
                formatting.format_crew_quality(row.rating),
                _format_crew_cost(row.points),
                selected=row.rating == draft.ship.crew_rating,
            )
            for row in tables.load_crew_quality_table().rows
            if row.points is not None
        ],
    )
    if CRAFTSMANSHIP_BOOK in game.campaign.books:
        components = [component for component in draft.ship.components if not component.built_in]
        yield formatting.build_component_selects(
            _open_craftsmanship_modal, draft, "Change a component's craftsmanship…", draft.ship, components
        )
    yield _open_draft_modal.build_button(draft, "Name the ship…", "name")


@control_handler("shipyard.draft.ask_grade", ShipDraft, Role.EXPLORER, StalenessPolicy.BROWSE)
def _open_craftsmanship_modal(ctx: Context, draft: ShipDraft, _select_index: int, component_number: int) -> Response:
    component = installation.require_component(draft.ship, component_number)
    field = SelectField("grade", "Craftsmanship", formatting.build_craftsmanship_options(component), component.name)
    return _submit_craftsmanship.build_modal(draft, "Craftsmanship", field, argument=component_number)


@control_handler("shipyard.draft.grade", ShipDraft, Role.EXPLORER)
@_wrap_draft_edit
def _submit_craftsmanship(ctx: Context, draft: ShipDraft, component_number: int) -> str:
    component = installation.require_component(draft.ship, component_number)
    installation.set_craftsmanship(component, int(ctx.fields.get_text("grade")), ctx.game.campaign.enabled_books)
    ctx.game.log_note(f"{component.name}: {component.quality.grade.capitalize()} craftsmanship")
    return "crew"


def _format_crew_cost(points: int) -> str:
    return f"Gives back {-points} Ship Points" if points < 0 else f"Costs {points} Ship Points"


@control_handler("shipyard.draft.crew", ShipDraft, Role.EXPLORER, StalenessPolicy.SHARED)
@_wrap_draft_edit
def _select_crew_quality(ctx: Context, draft: ShipDraft, quality_id: str) -> str:
    drafts.choose_crew(ctx.game, draft, quality_id)
    return "crew"


@control_handler("shipyard.draft.name", ShipDraft, Role.EXPLORER, StalenessPolicy.SHARED, prefill=_build_name_modal)
@_wrap_draft_edit
def _submit_ship_name(ctx: Context, draft: ShipDraft) -> str:
    draft.ship.name = validate_name(ctx.fields.get_text("name"))
    ctx.game.log_note(f"Named: {draft.ship.name}")
    return "crew"


def _build_review_step(game: Game, draft: ShipDraft) -> Iterator[ScreenPart]:
    errors = draft.validation_errors
    yield [t"⚠️ {error}" for error in errors[:MAX_DISPLAYED_ERRORS]] or "✅ The design is legal."
    yield format_omitted_count(len(errors) - MAX_DISPLAYED_ERRORS)
    if not draft.blocking_errors:
        changes = drafts.build_profit_factor_effects(game, draft)
        terms = ", ".join(
            f"{'+' if change.gain else '-'}{change.gain or change.lose} for {change.why}" for change in changes
        )
        before = game.dynasty.profit_factor
        after = before + sum(int(change.gain) - int(change.lose) for change in changes)
        yield f"Commissioning changes Profit Factor {before} → {after}: {terms}." if terms else None
        yield _build_ownership_section(game, draft), NEW_ROW
        required_role = (
            "a GM" if errors or game.entities.get_singleton(Shipyard).warrant_used else "the Captain or a GM"
        )
        yield format_subtext(f"Only {required_role} can commission it, which adds it to the fleet.")
        yield _commission_draft.build_button(draft, "Commission as flagship", "flagship", style=SUCCESS)
        yield _commission_draft.build_button(draft, "Commission into the fleet", "fleet")
    yield _scrap_draft.build_button(draft, "Scrap design", style=DANGER)


@control_handler("shipyard.draft.complete", ShipDraft, Role.EXPLORER)
@_wrap_draft_edit
def autofill_draft(ctx: Context, draft: ShipDraft) -> str:
    drafts.autofill_draft(ctx.game, draft)
    return "review"


@control_handler("shipyard.draft.commission", ShipDraft, Role.EXPLORER)
def _commission_draft(ctx: Context, draft: ShipDraft, assignment: Literal["flagship", "fleet"]) -> Response:
    """Commission `draft` and replace its message with the log, so that only the ship sheet is posted."""
    game = ctx.game
    run_scene(game, "Commissioning", *drafts.commission_draft(game, draft, as_flagship=assignment == "flagship"))
    game.queue_post(game.entities.require(Ship, draft.id))
    return PublicScreen(t"### {draft.ship.name}", format_events(game, game.events), accent=Accent.GOOD)


@control_handler("shipyard.draft.scrap", ShipDraft, Role.EXPLORER)
@_wrap_draft_edit
def _scrap_draft(ctx: Context, draft: ShipDraft) -> str:
    drafts.scrap_draft(ctx.game, draft)
    return "review"


class DraftStep(NamedTuple):
    title: str
    build_parts: Callable[[Game, ShipDraft], Iterator[ScreenPart]]
    needs_hull: bool = False


DRAFT_STEPS = {
    "points": DraftStep("Ship Points", _build_points_step),
    "hull": DraftStep("Hull", _build_hull_step),
    "personality": DraftStep("Oddity and history", _build_complications_step),
    "essentials": DraftStep("Essential components", _build_essentials_step, needs_hull=True),
    "weapons": DraftStep("Weapons", _build_weapons_step, needs_hull=True),
    "supplements": DraftStep("Supplemental components", _build_supplements_step, needs_hull=True),
    "crew": DraftStep("Crew and name", _build_crew_step),
    "review": DraftStep("Review and commission", _build_review_step),
}
