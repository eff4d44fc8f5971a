"""The Export button on the screens of systems, worlds, ships and other entities, and the handout that it gives."""

from dataclasses import dataclass, replace
from typing import Literal

from bot.core.context import Context, Response
from bot.core.control_arguments import CompositeArgument, InvalidArgumentError
from bot.core.controls import StalenessPolicy, control_handler
from bot.core.registry import get_active_registry
from bot.core.screens import screen_addition
from bot.export.formats import DOCUMENT_FORMATS, HANDOUT_FORMAT, PAPER_SIZE_LABELS
from bot.export.gazetteer import build_handout
from bot.export.rendering import DEFAULT_PAPER_SIZE, make_file_stem
from bot.export.writers import render_document_files
from bot.shared.export_button import HANDOUT_CONTROL_NAME
from bot.ui import LOCK_EMOJI, Accent, Button, PrivateScreen, SelectOption, format_subtext
from cogs.campaign.export_views import attach_files, build_render_options, format_audience_note, run_export_job
from rules.colony.models import Colony
from rules.crew import Explorer, Role
from rules.entity import Entity
from rules.errors import UserError
from rules.expeditions.models import Expedition
from rules.game import Game
from rules.npcs.models import Npc
from rules.ships.models import Ship
from rules.treasure.models import TreasureItem
from rules.worlds.models import LoneCreature, StarSystem, WorldPartSummary
from rules.worlds.repository import resolve_ref

_ADDITION_ORDER = 95  # after other features' controls


@dataclass(frozen=True)
class _HandoutRequest(CompositeArgument):
    part_id: str = ""  # a world of the entity; blank for the whole entity
    audience: Literal["gm", "players"] | None = None  # by default the players', unless they know nothing of it
    format_name: str | None = None
    paper_size: Literal["a4", "letter"] | None = None


@control_handler(HANDOUT_CONTROL_NAME, Entity, Role.ANYONE, StalenessPolicy.BROWSE)
def _export_handout(ctx: Context, entity: Entity, request: _HandoutRequest, selected_format: str) -> Response:
    game, registry = ctx.game, get_active_registry()
    format_name = selected_format or request.format_name or HANDOUT_FORMAT
    if format_name not in DOCUMENT_FORMATS:
        raise InvalidArgumentError(f"unknown format_name {format_name!r}")
    if request.audience == "gm":
        game.require_role(Role.GM)
    document = players_document = build_handout(registry, game, entity, request.part_id, include_secrets=False)
    if game.is_gm and (request.audience == "gm" or not (request.audience or players_document)):
        document = build_handout(registry, game, entity, request.part_id, include_secrets=True)
    if document is None:
        raise UserError("There is nothing to export. It may have been hidden or removed.")
    audience: Literal["gm", "players"] = "gm" if document.has_secrets else "players"
    root_section = next(next(document.iter_chapters()).sections)
    options = build_render_options(
        ctx, f"{make_file_stem(document.title, root_section.kind)}-{audience}", request.paper_size
    )
    files = run_export_job(ctx, lambda: render_document_files(document, format_name, options))
    format_options = [
        SelectOption(name, export_format.label, selected=name == format_name)
        for name, export_format in DOCUMENT_FORMATS.items()
        if name != "json" or root_section.build_record
    ]
    current_request = replace(request, audience=audience, format_name=format_name)
    switch_button = None
    if game.is_gm and not document.has_secrets:
        gm_request = replace(current_request, audience="gm")
        switch_button = _export_handout.build_button(entity, "GM's version", gm_request, emoji=LOCK_EMOJI)
    elif game.is_gm and players_document:
        players_request = replace(current_request, audience="players")
        switch_button = _export_handout.build_button(entity, "Players' version", players_request)
    return PrivateScreen(
        t"**{document.title}**, {"the GM's copy" if document.has_secrets else 'a handout for players'}",
        attach_files(ctx, files, format_name),
        format_subtext(format_audience_note(has_secrets=document.has_secrets)),
        _export_handout.build_select(entity, "Format", format_options, current_request),
        switch_button,
        _build_paper_button(entity, current_request) if format_name == "pdf" else None,
        accent=Accent.SECRET,
        force_new_message=request.audience is None,
    )


def _build_paper_button(entity: Entity, request: _HandoutRequest) -> Button:
    """Return the button that repeats `request` on the other paper size."""
    other_size: Literal["a4", "letter"] = "letter" if (request.paper_size or DEFAULT_PAPER_SIZE) == "a4" else "a4"
    label = f"Use {PAPER_SIZE_LABELS[other_size]} paper"
    return _export_handout.build_button(entity, label, replace(request, paper_size=other_size))


def _build_export_button(_game: Game, entity: Entity) -> Button:
    return _export_handout.build_button(entity, "Export")


@screen_addition(Explorer, order=_ADDITION_ORDER)
def _build_explorer_button(game: Game, explorer: Explorer) -> Button | None:
    return _build_export_button(game, explorer) if explorer.aboard else None


@screen_addition(WorldPartSummary, order=_ADDITION_ORDER)
def _build_world_button(game: Game, summary: WorldPartSummary) -> Button | None:
    if not (location := resolve_ref(game, summary.id)):
        return None
    return _export_handout.build_button(location.entity, "Export", _HandoutRequest(location.place.id))


_SYSTEM_ADDITION = screen_addition(StarSystem, order=_ADDITION_ORDER)(_build_export_button)
_CREATURE_ADDITION = screen_addition(LoneCreature, order=_ADDITION_ORDER)(_build_export_button)
_SHIP_ADDITION = screen_addition(Ship, order=_ADDITION_ORDER)(_build_export_button)
_COLONY_ADDITION = screen_addition(Colony, order=_ADDITION_ORDER)(_build_export_button)
_ITEM_ADDITION = screen_addition(TreasureItem, order=_ADDITION_ORDER)(_build_export_button)
_NPC_ADDITION = screen_addition(Npc, order=_ADDITION_ORDER)(_build_export_button)
_EXPEDITION_ADDITION = screen_addition(Expedition, order=_ADDITION_ORDER)(_build_export_button)
