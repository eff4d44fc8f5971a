"""The controls that use a raw Curative or Toxin, on the page of its deposit."""

from bot.core.context import Context, Response
from bot.core.controls import StalenessPolicy, control_handler
from bot.core.screens import build_live_screen, screen_addition
from bot.ui import DANGER, ScreenPart, SelectField, SelectOption
from cogs.explore.views import require_visible_node
from rules.campaign.engine import run_scene
from rules.crew import Explorer, Role
from rules.effects import LogNote
from rules.errors import UserError
from rules.game import Game
from rules.worlds import compounds
from rules.worlds.models import Deposit, LonePlanet, PlaceContainer, StarSystem, WorldEntity, WorldPartSummary
from rules.worlds.repository import PlaceLocation


@screen_addition(WorldPartSummary, order=12)
def _build_compound_addition(game: Game, part_summary: WorldPartSummary) -> ScreenPart:
    entity_id, _, part_id = part_summary.id.partition(".")
    for entity in game.entities.list_loaded():
        if isinstance(entity, PlaceContainer) and entity.id == entity_id:
            deposits = (place.find_deposit(part_id) for place in entity.list_all_places())
            deposit = next(filter(None, deposits), None)
            if deposit and deposit.abundance and deposit.resource == compounds.CURATIVE:
                return _open_curative_modal.build_button(entity, "Treat someone with it raw…", part_id)
            if deposit and deposit.abundance and deposit.resource == compounds.TOXIN:
                return _open_toxin_modal.build_button(entity, "Expose explorers to it (GM)…", part_id, style=DANGER)
    return None


def _require_deposit(ctx: Context, entity: WorldEntity, part_id: str) -> tuple[PlaceLocation, Deposit]:
    node = require_visible_node(ctx, entity, part_id)
    if not (isinstance(node.part, Deposit) and isinstance(entity, StarSystem | LonePlanet)):
        raise UserError("That deposit is gone.")
    return PlaceLocation(entity, node.get_place()), node.part


def _list_selected_explorers(ctx: Context) -> list[Explorer]:
    if not (explorers := [explorer for explorer in ctx.game.crew if explorer.id in ctx.fields.get("who", [])]):
        raise UserError("That explorer has left the crew. Choose another.")
    return explorers


@control_handler("explore.ask_curative", WorldEntity, Role.EXPLORER, StalenessPolicy.BROWSE)
def _open_curative_modal(ctx: Context, entity: WorldEntity, part_id: str) -> Response:
    _require_deposit(ctx, entity, part_id)
    if not (options := [SelectOption(explorer.id, explorer.name) for explorer in ctx.game.crew if explorer.wounds]):
        raise UserError("Nobody is hurt.")
    hint = "Medicae -40 heals 1d5 Wounds or 1 Critical Damage. It counts as today's first aid."
    return _apply_curative.build_modal(
        entity, "Raw Curative", SelectField("who", "Patient", options, hint), argument=part_id
    )


@control_handler("explore.curative", WorldEntity, Role.EXPLORER, StalenessPolicy.SHARED)
def _apply_curative(ctx: Context, entity: WorldEntity, part_id: str) -> Response:
    world, deposit = _require_deposit(ctx, entity, part_id)
    patient = _list_selected_explorers(ctx)[0]
    check = compounds.build_curative_check(ctx.game, world, deposit, patient)
    scene = run_scene(ctx.game, "Raw Curative", LogNote(text="Is the patient", explorer_id=patient.id), check)
    return build_live_screen(ctx.game, scene, force_new_message=True)


@control_handler("explore.ask_toxin", WorldEntity, Role.GM, StalenessPolicy.BROWSE)
def _open_toxin_modal(ctx: Context, entity: WorldEntity, part_id: str) -> Response:
    if not (options := [SelectOption(explorer.id, explorer.name) for explorer in ctx.game.crew]):
        raise UserError("The crew has no explorers yet.")
    hint = "Each tests Toughness, or takes 1d10 damage past armour and Toughness Bonus."
    return _apply_toxin.build_modal(
        entity,
        "Raw Toxin",
        SelectField("who", "Who is exposed", options, hint, max_values=len(options)),
        argument=part_id,
    )


@control_handler("explore.toxin", WorldEntity, Role.GM, StalenessPolicy.SHARED)
def _apply_toxin(ctx: Context, entity: WorldEntity, part_id: str) -> Response:
    checks = compounds.build_toxin_checks(_require_deposit(ctx, entity, part_id)[1], _list_selected_explorers(ctx))
    return build_live_screen(ctx.game, run_scene(ctx.game, "Raw Toxin", checks), force_new_message=True)
