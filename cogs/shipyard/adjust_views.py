"""`/shipyard adjust`: the GM's screen and modals for editing any value of a ship."""

from enum import StrEnum
from itertools import batched
from typing import Literal

from bot.core.context import Context, Response
from bot.core.controls import StalenessPolicy, control_handler
from bot.shared import ship_modals
from bot.shared.inputs import build_name_field
from bot.shared.removal import CONFIRM_LABEL, CONFIRMED, Confirmation, build_removal_prompt
from bot.shared.ship_status import format_ship_gauges
from bot.ui import (
    DANGER,
    MAX_SELECT_OPTIONS,
    NEW_ROW,
    SEPARATOR,
    Accent,
    ModalSpec,
    PrivateScreen,
    SelectField,
    SelectOption,
    TextField,
    format_events,
    format_subtext,
)
from cogs.shipyard import formatting
from cogs.shipyard.homebrew_views import show_homebrew_screen
from cogs.shipyard.refit_views import return_treasure_to_hold, show_refit_screen
from cogs.shipyard.sheet import format_power_and_space, format_ship_subtitle, format_ship_warnings
from rules.crew import Role
from rules.game import Game
from rules.ships import fleet, gm_adjustments, installation, tables
from rules.ships.components import ComponentCondition
from rules.ships.models import GAUGES, Ship
from rules.ships.shipyard_state import Shipyard
from rules.ships.stats import ShipStat

MAX_INPUT_VALUE = 9999
NONE_OPTION, REMOVE_OPTION = "none", "remove"

type _GmOperation = Literal["whole", "clear", "reclaim", "flagship", "allegiance"]


class _AdjustModal(StrEnum):
    """The modals of the adjust screen. Each value is a title, a button label and a control argument."""

    IDENTITY = "Name and crew"
    CONDITION = "Condition"
    HULL = "Hull and history"
    HANDLING = "Handling"
    DEFENCES = "Defences"
    MAXIMUMS = "Maximums"
    POWER_AND_SPACE = "Power and Space"


_STATS_BY_MODAL = {
    _AdjustModal.HANDLING: formatting.HANDLING_STATS,
    _AdjustModal.DEFENCES: formatting.DEFENCE_STATS,
    _AdjustModal.MAXIMUMS: formatting.GAUGE_MAXIMUM_STATS,
    _AdjustModal.POWER_AND_SPACE: (ShipStat.POWER, ShipStat.SPACE),
}


@control_handler("shipyard.adjust", Ship, Role.GM, StalenessPolicy.BROWSE)
def show_adjust_screen(ctx: Context, ship: Ship) -> Response:
    return build_adjust_screen(ctx.game, ship)


def build_adjust_screen(game: Game, ship: Ship) -> PrivateScreen:
    adjustments_text = ", ".join(f"{stat.label} {value:+}" for stat, value in ship.adjustments.items())
    return PrivateScreen(
        t"## Adjust: {ship.name}",
        format_subtext(format_ship_subtitle(ship)),
        format_ship_gauges(ship),
        formatting.format_stat_lines(ship),
        format_power_and_space(ship),
        format_ship_warnings(ship),
        format_subtext(f"Your adjustments: {adjustments_text}") if adjustments_text else None,
        SEPARATOR,
        format_events(game, game.events, include_secrets=True, limit=10)
        or format_subtext("In each form, type the totals from your ship's sheet."),
        (_open_adjust_modal.build_button(ship, modal.value, modal) for modal in _AdjustModal),
        formatting.build_component_selects(
            _open_component_modal, ship, "Rename, damage, mend or remove a component…", ship, ship.components
        ),
        show_refit_screen.build_button(ship, "Add a component"),
        show_homebrew_screen.build_button(game.campaign, "Your own hulls and components"),
        NEW_ROW,
        _apply_gm_adjustment.build_button(ship, "Restore in full", "whole"),
        _apply_gm_adjustment.build_button(ship, "Clear adjustments", "clear") if adjustments_text else None,
        _apply_gm_adjustment.build_button(ship, "Bring back into service", "reclaim") if ship.fate else None,
        None
        if ship.flagship
        else [
            _apply_gm_adjustment.build_button(ship, "Make flagship", "flagship"),
            _apply_gm_adjustment.build_button(
                ship, "Give to the dynasty" if ship.npc else "Make an NPC ship", "allegiance"
            ),
            delete_ship.build_button(ship, "Delete ship", style=DANGER),
        ],
        accent=Accent.SECRET,
    )


@control_handler("shipyard.decree", Ship, Role.GM)
def _apply_gm_adjustment(ctx: Context, ship: Ship, operation: _GmOperation) -> Response:
    operations = {
        "whole": gm_adjustments.restore_full_strength,
        "clear": gm_adjustments.clear_adjustments,
        "reclaim": gm_adjustments.return_to_service,
        "flagship": fleet.set_flagship,
        "allegiance": fleet.toggle_allegiance,
    }
    operations[operation](ctx.game, ship)
    return build_adjust_screen(ctx.game, ship)


@control_handler("shipyard.strike_off", Ship, Role.GM)
def delete_ship(ctx: Context, ship: Ship, confirmation: Confirmation = None) -> Response:
    fleet.delete_ship(ctx.game, ship)
    return_treasure_to_hold(ctx.game, ship.components)
    confirm_button = delete_ship.build_button(ship, CONFIRM_LABEL, CONFIRMED, style=DANGER)
    prompt = build_removal_prompt(ctx, f"Delete {ship.name}?", confirmation, confirm_button)
    return prompt or ctx.build_summary(format_subtext("/campaign undo brings it back."))


@control_handler("shipyard.ask_figures", Ship, Role.GM, StalenessPolicy.BROWSE)
def _open_adjust_modal(ctx: Context, ship: Ship, modal: _AdjustModal) -> Response:
    if modal is _AdjustModal.HULL:
        return _build_hull_modal(ctx.game, ship)
    fields: list[TextField | SelectField]
    if modal is _AdjustModal.IDENTITY:
        fields = [
            build_name_field(ship.name),
            ship_modals.build_crew_rating_field(ship),
            TextField("parts", "Repair parts", ship.repair_parts, max_length=8),
        ]
    elif modal is _AdjustModal.CONDITION:
        injuries = [tables.load_injury_table()[injury_id] for injury_id in gm_adjustments.EDITABLE_INJURY_IDS]
        options = [
            SelectOption(injury.id, injury.name, injury.summary, selected=injury.id in ship.injuries)
            for injury in injuries
        ]
        fields = [*ship_modals.build_gauge_fields(ship, GAUGES)]
        fields.append(SelectField("injuries", "Lasting damage", options, required=False, max_values=len(options)))
    else:
        fields = [*ship_modals.build_stat_fields(ship, _STATS_BY_MODAL[modal])]
    return _submit_adjust_modal.build_modal(ship, modal.value, *fields, argument=modal)


def _build_hull_modal(game: Game, ship: Ship) -> ModalSpec:
    other_hulls = [
        hull
        for hull in game.entities.get_singleton(Shipyard).list_hulls(game.campaign.enabled_books, secrets=True)
        if hull != ship.hull
    ]
    hull_options = [
        SelectOption(NONE_OPTION, f"Keep the {ship.hull.name}", selected=True),
        *(formatting.mark_unreleased(game, formatting.build_hull_option(hull)) for hull in other_hulls),
    ]
    fields = [
        SelectField(
            "hull", "Hull", hull_options[:MAX_SELECT_OPTIONS], "Components that do not fit a new hull are taken out"
        )
    ]
    for index, batch in enumerate(batched(hull_options[MAX_SELECT_OPTIONS:], MAX_SELECT_OPTIONS, strict=False)):
        fields.append(SelectField(f"more_hulls_{index}", "Or one of these hulls", batch, required=False))
    for field, label, table in (
        ("oddity", "Machine Spirit Oddity", tables.load_oddity_table()),
        ("history", "Past History", tables.load_history_table()),
    ):
        current_id = getattr(ship, field)
        options = [SelectOption(row.id, row.name, row.summary, selected=row.id == current_id) for row in table.rows]
        fields.append(SelectField(field, label, [SelectOption(NONE_OPTION, "None", selected=not current_id), *options]))
    return _submit_adjust_modal.build_modal(ship, _AdjustModal.HULL.value, *fields, argument=_AdjustModal.HULL)


@control_handler("shipyard.figures", Ship, Role.GM)
def _submit_adjust_modal(ctx: Context, ship: Ship, modal: _AdjustModal) -> Response:
    game = ctx.game
    if modal is _AdjustModal.IDENTITY:
        ship_modals.apply_name_and_rating(ctx, ship)
        gm_adjustments.set_repair_parts(
            game, ship, ctx.fields.get_int("parts", "Repair parts", 0, max(MAX_INPUT_VALUE, ship.repair_parts))
        )
    elif modal is _AdjustModal.CONDITION:
        ship_modals.apply_gauge_fields(ctx, ship, GAUGES)
        gm_adjustments.set_injuries(game, ship, ctx.fields.get("injuries", []))
    elif modal is _AdjustModal.HULL:
        hull_id, oddity_id, history_id = (
            "" if ctx.fields.get_text(field_id) == NONE_OPTION else ctx.fields.get_text(field_id)
            for field_id in ("hull", "oddity", "history")
        )
        hull_id = ctx.fields.get_text("more_hulls_0") or ctx.fields.get_text("more_hulls_1") or hull_id
        if hull_id:
            hull = game.entities.get_singleton(Shipyard).require_hull(
                hull_id, game.campaign.enabled_books, secrets=True
            )
            return_treasure_to_hold(game, gm_adjustments.set_hull(game, ship, hull))
        gm_adjustments.set_complications(game, ship, oddity_id, history_id)
    for stat in _STATS_BY_MODAL.get(modal, ()):
        min_value = -MAX_INPUT_VALUE if stat in formatting.SIGNED_STATS else int(stat in formatting.GAUGE_MAXIMUM_STATS)
        gm_adjustments.set_stat(game, ship, stat, ctx.fields.get_int(stat, stat.label, min_value, MAX_INPUT_VALUE))
    return build_adjust_screen(game, ship)


@control_handler("shipyard.ask_component", Ship, Role.GM, StalenessPolicy.BROWSE)
def _open_component_modal(ctx: Context, ship: Ship, component_number: int) -> Response:
    component = installation.require_component(ship, component_number)
    condition_options = [
        SelectOption(condition, condition.capitalize(), selected=condition in component.conditions)
        for condition in ComponentCondition
    ]
    removal_options = [
        SelectOption(NONE_OPTION, "Keep it aboard", selected=True),
        SelectOption(REMOVE_OPTION, "Remove it from the ship"),
    ]
    return _submit_component_modal.build_modal(
        ship,
        component.name,
        build_name_field(component.name),
        SelectField(
            "conditions",
            "State",
            condition_options,
            "Pick none if it is undamaged",
            required=False,
            max_values=len(condition_options),
        ),
        SelectField("fate", "Remove it?", [] if component.built_in else removal_options),
        argument=component.number,
    )


@control_handler("shipyard.component", Ship, Role.GM)
def _submit_component_modal(ctx: Context, ship: Ship, component_number: int) -> Response:
    game = ctx.game
    if ctx.fields.get_text("fate") == REMOVE_OPTION:
        return_treasure_to_hold(game, [gm_adjustments.remove_component(game, ship, component_number)])
    else:
        conditions = [ComponentCondition(value) for value in ctx.fields.get("conditions", [])]
        gm_adjustments.update_component(game, ship, component_number, ctx.fields.get_text("name"), conditions)
    return build_adjust_screen(game, ship)
