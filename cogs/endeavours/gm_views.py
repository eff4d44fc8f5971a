"""The GM's screen for an Endeavour."""

from collections.abc import Iterator
from typing import Literal

from bot.core.context import Context, Response
from bot.core.controls import StalenessPolicy, control_handler
from bot.core.screens import gm_screen
from bot.decisions import build_flow_response, build_gm_decision_panel, run_and_respond
from bot.shared.inputs import build_name_field
from bot.ui import (
    DANGER,
    NEW_ROW,
    PRIMARY,
    SEPARATOR,
    SUCCESS,
    Accent,
    ModalSpec,
    PrivateScreen,
    ScreenPart,
    SelectField,
    SelectOption,
    TextField,
)
from cogs.endeavours.formatting import format_summary
from cogs.endeavours.views import handle_endeavour_completion
from rules.crew import Role
from rules.endeavours import services, tables
from rules.endeavours.models import (
    MAX_ACHIEVEMENT_POINTS,
    MAX_PROFIT_FACTOR_REWARD,
    OBJECTIVE_THEMES,
    Endeavour,
    Objective,
)
from rules.entity import MAX_NAME_LENGTH
from rules.errors import UserError
from rules.game import Game
from rules.text import sanitize_line, validate_name

type EditMode = Literal["objective", "points", "edit"]


@gm_screen(Endeavour)
def _build_endeavour_gm_screen(game: Game, endeavour: Endeavour) -> PrivateScreen:
    return PrivateScreen(
        t"## {endeavour.name}",
        format_summary(game, endeavour, secrets=True),
        SEPARATOR,
        build_gm_decision_panel(game, endeavour),
        _iter_gm_controls(game, endeavour) if endeavour.open and not endeavour.waiting else None,
        accent=Accent.SECRET,
    )


def _iter_gm_controls(game: Game, endeavour: Endeavour) -> Iterator[ScreenPart]:
    objectives = list(enumerate(endeavour.objectives))
    award_options = [
        SelectOption(row.id, f"{row.name}: {row.points}") for row in tables.load_endeavour_tables().encounters.rows
    ]
    yield _mark_objective_achieved.build_select(
        endeavour,
        "An Objective is achieved…",
        [SelectOption(str(index), objective.name) for index, objective in objectives if not objective.is_achieved],
    )
    yield _award_encounter_points.build_select(endeavour, "Award points for an encounter…", award_options)
    yield _remove_objective.build_select(
        endeavour, "Remove an Objective…", [SelectOption(str(index), objective.name) for index, objective in objectives]
    )
    can_complete = endeavour.points >= services.get_required_points(game, endeavour)
    yield handle_endeavour_completion.build_button(endeavour, "Complete", style=SUCCESS, disabled=not can_complete)
    yield _open_edit_modal.build_button(endeavour, "Add Objective…", "objective", style=PRIMARY)
    yield _open_edit_modal.build_button(endeavour, "Other points…", "points")
    yield NEW_ROW
    yield _open_edit_modal.build_button(endeavour, "Edit…", "edit")
    if services.get_current_endeavour(game) is not endeavour:
        yield _set_current_endeavour.build_button(endeavour, "Make current")
    yield _abandon_endeavour.build_button(endeavour, "Abandon", style=DANGER)


@control_handler("endeavour.achieve", Endeavour, Role.GM)
def _mark_objective_achieved(ctx: Context, endeavour: Endeavour, objective_index: int) -> Response:
    services.achieve_objective(ctx.game, endeavour, endeavour.objectives[objective_index])
    return run_and_respond(ctx, endeavour)


@control_handler("endeavour.remove_objective", Endeavour, Role.GM)
def _remove_objective(ctx: Context, endeavour: Endeavour, objective_index: int) -> Response:
    services.remove_objective(ctx.game, endeavour, objective_index)
    return run_and_respond(ctx, endeavour)


@control_handler("endeavour.award", Endeavour, Role.GM)
def _award_encounter_points(ctx: Context, endeavour: Endeavour, encounter_id: str) -> Response:
    row = tables.load_endeavour_tables().encounters[encounter_id]
    services.award_points(ctx.game, endeavour, row.points, f"{row.name} encounter")
    return run_and_respond(ctx, endeavour)


@control_handler("endeavour.focus", Endeavour, Role.GM, StalenessPolicy.SHARED)
def _set_current_endeavour(ctx: Context, endeavour: Endeavour) -> Response:
    services.make_current(ctx.game, endeavour)
    return build_flow_response(ctx, endeavour)


@control_handler("endeavour.abandon", Endeavour, Role.GM)
def _abandon_endeavour(ctx: Context, endeavour: Endeavour) -> Response:
    return run_and_respond(ctx, endeavour, *services.abandon_endeavour(ctx.game, endeavour))


@control_handler("endeavour.ask_edit", Endeavour, Role.GM, StalenessPolicy.BROWSE)
def _open_edit_modal(ctx: Context, endeavour: Endeavour, mode: EditMode) -> ModalSpec:
    services.require_open(endeavour)
    fields: list[TextField | SelectField]
    if mode == "objective":
        theme_options = [SelectOption(theme, theme.title()) for theme in OBJECTIVE_THEMES]
        fields = [
            TextField("name", "Objective", max_length=MAX_NAME_LENGTH),
            TextField("points", "Achievement Points", services.get_default_objective_points(endeavour), max_length=8),
            SelectField(
                "themes",
                "Themes",
                theme_options,
                "The flagship's bonuses for these themes are added to the points.",
                required=False,
                max_values=len(OBJECTIVE_THEMES),
            ),
        ]
    elif mode == "points":
        fields = [
            TextField("points", "Achievement Points", hint="A change, such as 50 or -25", max_length=8),
            TextField("why", "What for", required=False, max_length=MAX_NAME_LENGTH),
        ]
    else:
        fields = [
            build_name_field(endeavour.name),
            TextField("target", "Achievement Points needed", endeavour.target, max_length=8),
            TextField("profit", "Profit Factor on completion", endeavour.profit, max_length=8),
        ]
    return _submit_edit.build_modal(endeavour, endeavour.name, *fields, argument=mode)


@control_handler("endeavour.edit", Endeavour, Role.GM, StalenessPolicy.SHARED, prefill=_open_edit_modal.handler)
def _submit_edit(ctx: Context, endeavour: Endeavour, mode: EditMode) -> Response:
    game = ctx.game
    services.require_open(endeavour)
    if mode == "objective":
        themes = [theme for theme in OBJECTIVE_THEMES if theme in ctx.fields.get("themes", [])]
        points = ctx.fields.get_int("points", "Achievement Points", 0, MAX_ACHIEVEMENT_POINTS)
        services.add_objective(
            game, endeavour, Objective(name=validate_name(ctx.fields.get_text("name")), points=points, themes=themes)
        )
    elif mode == "points":
        points = ctx.fields.get_int("points", "Achievement Points", -MAX_ACHIEVEMENT_POINTS, MAX_ACHIEVEMENT_POINTS)
        if not points:
            raise UserError("0 points changes nothing.")
        services.award_points(game, endeavour, points, sanitize_line(ctx.fields.get_text("why")))
    else:
        if (name := validate_name(ctx.fields.get_text("name"))) != endeavour.name:
            game.log_note(f"{endeavour.name} is now called {name}")
            endeavour.name = name
        target = ctx.fields.get_int("target", "The target", 1, MAX_ACHIEVEMENT_POINTS)
        profit = ctx.fields.get_int("profit", "Profit Factor", 0, MAX_PROFIT_FACTOR_REWARD)
        endeavour.target = game.log_change("Achievement Points needed", endeavour.target, target)
        endeavour.profit = game.log_change("Profit Factor on completion", endeavour.profit, profit)
    return run_and_respond(ctx, endeavour)
