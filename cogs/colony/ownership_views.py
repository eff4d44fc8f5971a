"""Controls for acquiring a colony, renegotiating its contract, selling it and leaving it."""

from typing import Literal

from bot.core.context import Context, Response
from bot.core.controls import StaleControlError, StalenessPolicy, control_handler
from bot.core.screens import build_live_screen
from bot.decisions import build_flow_response, run_and_respond
from bot.shared.inputs import MANUAL_ROLL_FIELD, build_grade_field, parse_manual_roll
from bot.ui import DANGER, Accent, ModalSpec, PrivateScreen, SelectField, SelectOption, TextField
from cogs.colony.control_helpers import find_acquisition_endeavour, post_new_endeavours, run_colony_and_respond
from rules.campaign.engine import run_effects, run_scene
from rules.colony import changes, creation, ownership
from rules.colony.models import Colony
from rules.crew import Role
from rules.errors import UserError
from rules.ships.acquisition import build_acquisition_modifiers


@control_handler("colony.ask_in_house", Colony, Role.CAPTAIN, StalenessPolicy.BROWSE)
def open_in_house_modal(ctx: Context, colony: Colony) -> ModalSpec:
    game = ctx.game
    officer_options = [
        SelectOption(explorer.id, explorer.name, selected=True)
        for explorer in game.crew
        if explorer is not game.captain
    ]
    hint = "If the GM allows. Each who passes the same test adds +5"
    return _submit_in_house_test.build_modal(
        colony,
        "In-house Acquisition Test",
        build_grade_field("availability", "Of the supplies that the colony needs"),
        build_grade_field("scale"),
        build_grade_field("craftsmanship"),
        SelectField(
            "officers", "Officers who help", officer_options, hint, required=False, max_values=len(officer_options)
        ),
        MANUAL_ROLL_FIELD,
    )


@control_handler("colony.in_house", Colony, Role.CAPTAIN, StalenessPolicy.SHARED)
def _submit_in_house_test(ctx: Context, colony: Colony) -> Response:
    modifiers = build_acquisition_modifiers(
        ctx.fields.get_text("availability"), ctx.fields.get_text("scale"), ctx.fields.get_text("craftsmanship")
    )
    officers = [explorer for explorer in ctx.game.crew if explorer.id in ctx.fields.get("officers", [])]
    roll = parse_manual_roll(ctx.fields.get_text("d100"))
    return run_colony_and_respond(
        ctx, colony, creation.start_in_house_acquisition(ctx.game, colony, modifiers, officers, roll)
    )


@control_handler("colony.endeavour", Colony, Role.ANYONE, StalenessPolicy.BROWSE)
def show_endeavour(ctx: Context, colony: Colony) -> Response:
    if not (endeavour := find_acquisition_endeavour(ctx.game, colony)):
        raise StaleControlError
    return build_live_screen(ctx.game, endeavour, force_new_message=True)


@control_handler("colony.waive", Colony, Role.GM, StalenessPolicy.SHARED)
def waive_endeavour(ctx: Context, colony: Colony) -> Response:
    if not (endeavour := find_acquisition_endeavour(ctx.game, colony)):
        raise StaleControlError
    effects = creation.complete_colony_endeavour(ctx.game, endeavour, waive=True)
    run_effects(ctx.game, endeavour, *effects, first_event_index=0)
    return build_flow_response(ctx, colony)


@control_handler("colony.seize", Colony, Role.CAPTAIN)
def start_colony_seizure(ctx: Context, colony: Colony) -> Response:
    creation.start_seizure(ctx.game, colony)
    post_new_endeavours(ctx.game)
    return run_and_respond(ctx, colony)


def renegotiate_contract(ctx: Context, colony: Colony) -> Response:
    run_scene(ctx.game, f"Terms for {colony.name}", ownership.start_renegotiation(ctx.game, colony))
    return build_flow_response(ctx, colony)


def open_sell_modal(ctx: Context, colony: Colony) -> ModalSpec:
    changes.require_dynasty_owned(colony)
    current_income = ownership.get_current_income(colony)
    hint = (
        f"It pays {current_income}. What you give up is lost for good. "
        f"Giving up {current_income} sells the whole colony."
    )
    return _submit_sale.build_modal(
        colony, "Sell a stake", TextField("points", "Profit Factor to give up", None, hint, max_length=4)
    )


@control_handler("colony.sell", Colony, Role.CAPTAIN)
def _submit_sale(ctx: Context, colony: Colony) -> Response:
    ownership.sell_stake(ctx.game, colony, ctx.fields.get_int("points", "The Profit Factor to give up", 0, 999))
    return run_colony_and_respond(ctx, colony)


def show_leave_confirmation(ctx: Context, colony: Colony) -> PrivateScreen:
    if not (colony.is_dynasty_owned and colony.contract):
        raise UserError(f"The dynasty has no contract for {colony.name}.")
    backer, current_income = colony.contract.backer, ownership.get_current_income(colony)
    plunder = ownership.compute_plunder(colony)
    return PrivateScreen(
        t"### Leave {colony.name}",
        f"Either way, the dynasty gives up the colony and the {current_income} Profit Factor that it pays.",
        t"- **Buy out**: part with {backer} on good terms. The {colony.invested} invested is forfeit.",
        t"- **Abscond**: take {plunder} Profit Factor from its coffers. {backer} becomes a Rival.",
        _confirm_leave.build_button(colony, "Buy out", "buy_out", style=DANGER),
        _confirm_leave.build_button(colony, "Abscond", "abscond", style=DANGER),
        accent=Accent.BAD,
    )


@control_handler("colony.leave", Colony, Role.CAPTAIN)
def _confirm_leave(ctx: Context, colony: Colony, method: Literal["buy_out", "abscond"]) -> Response:
    if method == "abscond":
        return run_colony_and_respond(ctx, colony, ownership.abscond_from_contract(ctx.game, colony))
    ownership.buy_out_contract(ctx.game, colony)
    return run_colony_and_respond(ctx, colony)
