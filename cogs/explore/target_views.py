"""The screen that asks which system, planet or creature a command without the `name` option applies to."""

from dataclasses import dataclass
from typing import Literal

from bot.core.context import Context, Response
from bot.core.control_arguments import CompositeArgument
from bot.core.controls import StalenessPolicy, control_handler
from bot.ui import MAX_SELECT_OPTIONS, PRIMARY, Accent, PrivateScreen, SelectOption, format_subtext, join_with_dots
from cogs.explore.autocomplete import NOTHING_CHARTED_MESSAGE, resolve_node
from cogs.explore.editor_views import build_editor_screen
from cogs.explore.note_views import build_notes_modal
from cogs.explore.views import NOT_FOUND_MESSAGE, build_gm_node_screen
from rules.crew import Role
from rules.errors import UserError
from rules.game import Game
from rules.models import Campaign
from rules.worlds import repository, visibility
from rules.worlds.models import get_ref_entity_id
from rules.worlds.surroundings import find_current_system
from rules.worlds.tree import WorldNode, get_root_node

type TargetAction = Literal["hidden", "known", "surveyed", "all", "note", "edit"]

# The verb, and the consequence that is shown before it is applied.
_ACTION_TEXTS: dict[TargetAction, tuple[str, str]] = {
    "known": ("Reveal", "Players will learn its name, and that it is there."),
    "surveyed": ("Reveal", "Players will learn what a scan or survey of it shows."),
    "all": ("Reveal", "Players will learn everything in it, except your notes and creatures' profiles."),
    "hidden": ("Hide", "Players will no longer see it, or anything in it."),
    "note": ("Write notes on", ""),
    "edit": ("Edit", ""),
}


@dataclass(frozen=True)
class _TargetRequest(CompositeArgument):
    action: TargetAction
    entity_id: str = ""  # blank in a select menu, whose selection is the id


def build_target_screen(game: Game, action: TargetAction) -> PrivateScreen:
    """Return a screen that applies `action` to the newest world entity, or to another that the GM selects."""
    if not (entries := repository.list_newest_entries(game, MAX_SELECT_OPTIONS - 1)):
        raise UserError(NOTHING_CHARTED_MESSAGE)
    verb, consequence = _ACTION_TEXTS[action]
    newest_entry, ship_system = entries[0], find_current_system(game)
    newest_id = get_ref_entity_id(newest_entry.ref)
    options = (
        {ship_system.id: SelectOption(ship_system.id, ship_system.name, "The ship is here")} if ship_system else {}
    )
    for entry in entries:
        entity_id = get_ref_entity_id(entry.ref)
        description = join_with_dots(entry.kind.title(), "made last" * (entry is newest_entry))
        options.setdefault(entity_id, SelectOption(entity_id, entry.name, description))
    return PrivateScreen(
        t"### {verb} {newest_entry.name}?",
        f"You gave no name, and this {newest_entry.kind} was made last. Nothing has changed yet.",
        consequence or None,
        format_subtext("For anything that is not listed, run the command again with the name option."),
        _apply_to_target.build_button(
            game.campaign, f"{verb} {newest_entry.name}", _TargetRequest(action, newest_id), style=PRIMARY
        ),
        _apply_to_target.build_select(game.campaign, f"{verb} another…", [*options.values()], _TargetRequest(action))
        if len(options) > 1
        else None,
        accent=Accent.SECRET,
    )


def find_unambiguous_node(ctx: Context, query: str) -> WorldNode | None:
    """Return the node that `query` names. If it is blank, return the only world entity, or None if there are more."""
    if not query.strip() and len(repository.list_newest_entries(ctx.game, 2)) > 1:
        return None
    return resolve_node(ctx, query)


def build_name_required_error(game: Game) -> UserError:
    newest_name = repository.list_newest_entries(game, 1)[0].name
    return UserError(
        f"Which one? Nothing was changed. Run the command again with the name option, such as name:{newest_name}."
    )


@control_handler("explore.target", Campaign, Role.GM, StalenessPolicy.BROWSE)
def _apply_to_target(ctx: Context, campaign: Campaign, request: _TargetRequest, selected_id: str) -> Response:
    if not (entity := repository.find_world_entity(ctx.game, selected_id or request.entity_id)):
        raise UserError(NOT_FOUND_MESSAGE)
    node = get_root_node(entity)
    if request.action == "note":
        return build_notes_modal(node)
    if request.action == "edit":
        return build_editor_screen(ctx.game, node)
    ctx.journal_title = "Hidden from the players" if request.action == "hidden" else "Revealed to the players"
    visibility.set_visibility(ctx.game, node, request.action)
    return build_gm_node_screen(ctx.game, node)
