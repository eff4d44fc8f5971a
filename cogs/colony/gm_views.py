"""The GM's screen for a colony."""

from collections.abc import Iterator
from typing import Literal, cast

from bot.core.context import Context, Response
from bot.core.controls import StaleControlError, StalenessPolicy, control_handler
from bot.core.screens import build_screen_additions, gm_screen
from bot.decisions import build_gm_decision_panel, run_and_respond
from bot.ui import (
    DANGER,
    NEW_ROW,
    PRIMARY,
    SEPARATOR,
    Accent,
    ModalSpec,
    PrivateScreen,
    ScreenPart,
    SelectField,
    SelectOption,
    format_subtext,
)
from cogs.colony import formatting, order_views, ownership_views
from cogs.colony.control_helpers import find_acquisition_endeavour, run_colony_and_respond
from rules.colony import (
    changes,
    construction,
    creation,
    events,
    fortunes,
    mechanicus_claim,
    ownership,
    projections,
    tables,
)
from rules.colony.models import Colony, Infrastructure, InfrastructureCondition
from rules.colony.tables import COLONY_CHARACTERISTICS, ColonyCharacteristic
from rules.crew import Role
from rules.errors import UserError
from rules.game import Game

INFRASTRUCTURE_CONDITIONS: tuple[InfrastructureCondition, ...] = ("working", "disrupted", "needed")
REMOVED_VALUE = "removed"
ARCHEOTECH_WARNING_TEXT = (
    "🔒 It sells archeotech, so a Mechanicus fleet may come to claim the finds (Stars of Inequity p. 28)."
)


@gm_screen(Colony)
def build_colony_gm_screen(game: Game, colony: Colony) -> PrivateScreen:
    projection = projections.project_colony(game, colony, gm=True)
    assert projection.details
    details, harvest_status = projection.details, projection.details.harvest_status
    rival_lines = [formatting.format_characteristics(projection, details), formatting.format_assets(game, details)]
    omen_line = None
    if harvest_status and harvest_status.ill_omened:
        omen_line = t"🔒 It works {harvest_status.name}, which are ill-omened."
    return PrivateScreen(
        t"### {projection.name}",
        format_subtext(formatting.format_subtitle(projection)),
        formatting.format_summary(projection),
        rival_lines if projection.stage == "rival" else None,
        omen_line,
        ARCHEOTECH_WARNING_TEXT if colony.harvest and colony.harvest.category == "archeotech" else None,
        SEPARATOR,
        build_gm_decision_panel(game, colony),
        SEPARATOR,
        _iter_gm_controls(game, colony) if colony.get_index_fields().open else None,
        build_screen_additions(game, colony),
        format_subtext("/colony adjust changes its numbers, and /colony event enters an event of your own."),
        accent=Accent.SECRET,
    )


def _iter_gm_controls(game: Game, colony: Colony) -> Iterator[ScreenPart]:
    if colony.secret:
        yield _post_colony.build_button(colony, "Post to channel", style=PRIMARY)
    if find_acquisition_endeavour(game, colony):
        yield ownership_views.waive_endeavour.build_button(colony, "Waive the Endeavour", style=PRIMARY)
    if colony.is_running:
        yield _roll_colony_event.build_button(colony, "Roll an event (house rule)", emoji="🎲")
        yield _roll_fortune_table.build_button(colony, "Fortune (second-hand)", "fortune", emoji="🎲")
        yield _roll_fortune_table.build_button(colony, "Calamity (second-hand)", "calamity", emoji="🎲")
    if mechanicus_claim.is_harvesting_archeotech(colony):
        yield _start_mechanicus_claim.build_button(colony, "Trannarch claims the finds")
    if colony.recording:
        yield _finish_recording.build_button(colony, "Finish recording")
    if colony.stage == "rival":
        yield order_views.open_build_modal.build_button(colony, "Add an upgrade…")
        yield order_views.open_representative_modal.build_button(colony, "Leader…")
    yield [
        _open_buildings_modal.build_button(colony, "Buildings…"),
        NEW_ROW,
        _show_loss_confirmation.build_button(colony, "It is lost…"),
    ]
    if colony.is_dynasty_owned and not (colony.site_bonus or colony.cycles):
        bonus_options = [
            SelectOption(characteristic, f"{characteristic.title()} +1") for characteristic in COLONY_CHARACTERISTICS
        ]
        yield _select_site_bonus.build_select(colony, "A well-chosen site gives +1 to…", bonus_options)


@control_handler("colony.post", Colony, Role.GM)
def _post_colony(ctx: Context, colony: Colony) -> Response:
    creation.reveal_colony(ctx.game, colony)
    ctx.journal_subject = colony.name
    ctx.game.queue_post(colony)
    return run_and_respond(ctx, colony)


@control_handler("colony.finish_recording", Colony, Role.GM)
def _finish_recording(ctx: Context, colony: Colony) -> Response:
    colony.recording = ""
    ctx.game.log_note(f"{colony.name} is fully recorded. New buildings and leaders now change its totals")
    return run_colony_and_respond(ctx, colony)


@control_handler("colony.site", Colony, Role.GM, StalenessPolicy.SHARED)
def _select_site_bonus(ctx: Context, colony: Colony, characteristic: ColonyCharacteristic) -> Response:
    creation.apply_site_bonus(ctx.game, colony, characteristic)
    return run_colony_and_respond(ctx, colony)


@control_handler("colony.event", Colony, Role.GM)
def _roll_colony_event(ctx: Context, colony: Colony) -> Response:
    return run_colony_and_respond(ctx, colony, *events.roll_event(ctx.game, colony))


@control_handler("colony.mechanicus_claim", Colony, Role.GM)
def _start_mechanicus_claim(ctx: Context, colony: Colony) -> Response:
    return run_colony_and_respond(ctx, colony, mechanicus_claim.start_claim(ctx.game, colony))


@control_handler("colony.fortune", Colony, Role.GM)
def _roll_fortune_table(ctx: Context, colony: Colony, table_id: Literal["fortune", "calamity"]) -> Response:
    return run_colony_and_respond(ctx, colony, *fortunes.roll_fortune_table(ctx.game, colony, table_id))


@control_handler("colony.ask_works", Colony, Role.GM, StalenessPolicy.BROWSE)
def _open_buildings_modal(ctx: Context, colony: Colony) -> ModalSpec:
    rows = tables.load_colony_tables().infrastructure.rows
    infrastructure_options = [
        SelectOption(building.id, f"{building.row.name}, now {building.condition}")
        for building in colony.infrastructure
    ]
    infrastructure_options += [SelectOption(row.id, f"Add {row.name}") for row in rows]
    condition_options = [
        SelectOption(condition, condition.title(), selected=condition == "working")
        for condition in (*INFRASTRUCTURE_CONDITIONS, REMOVED_VALUE)
    ]
    upgrade_options = [
        SelectOption(upgrade.id, construction.format_building_name(upgrade), upgrade.note)
        for upgrade in colony.upgrades
    ]
    return _submit_buildings.build_modal(
        colony,
        "Buildings",
        SelectField("work", "Infrastructure", infrastructure_options, required=False),
        SelectField("condition", "It becomes", condition_options),
        SelectField("upgrades", "Upgrades to remove", upgrade_options, "Build… adds one", False, len(upgrade_options)),
    )


@control_handler("colony.works", Colony, Role.GM)
def _submit_buildings(ctx: Context, colony: Colony) -> Response:
    game, selected_id, condition = ctx.game, ctx.fields.get_text("work"), ctx.fields.get_text("condition")
    building = construction.find_building(colony, selected_id)
    if building and condition == REMOVED_VALUE:
        construction.remove_building(game, colony, building)
    elif isinstance(building, Infrastructure):
        construction.set_condition(game, colony, building, cast("InfrastructureCondition", condition))
    elif selected_id and condition == REMOVED_VALUE:
        raise UserError("That has not been added, so it cannot be removed. Choose another condition.")
    elif selected_id:
        construction.add_infrastructure(game, colony, selected_id, cast("InfrastructureCondition", condition))
    for upgrade in [candidate for candidate in colony.upgrades if candidate.id in ctx.fields.get("upgrades", [])]:
        construction.remove_building(game, colony, upgrade)
    changes.finalize_change(game, colony)
    return run_colony_and_respond(ctx, colony)


@control_handler("colony.ask_lose", Colony, Role.GM, StalenessPolicy.BROWSE)
def _show_loss_confirmation(ctx: Context, colony: Colony) -> Response:
    return PrivateScreen(
        t"### Remove {colony.name} from play?",
        f"The dynasty loses it, and the {ownership.get_current_income(colony)} Profit Factor that it pays.",
        _confirm_loss.build_button(colony, "It is lost", style=DANGER),
        accent=Accent.BAD,
    )


@control_handler("colony.lose", Colony, Role.GM)
def _confirm_loss(ctx: Context, colony: Colony) -> Response:
    if not colony.get_index_fields().open:
        raise StaleControlError
    ownership.mark_colony_lost(ctx.game, colony)
    return run_colony_and_respond(ctx, colony)
