"""Suggests and resolves the command options that name a colony, its location or a colony grant."""

from bot.core.context import Context
from rules.colony.models import Colony
from rules.endeavours import services
from rules.endeavours.grants import list_ready_made_grants
from rules.errors import UserError
from rules.game import Game
from rules.name_resolver import resolve_entity
from rules.worlds import repository
from rules.worlds.repository import PlaceLocation


def get_grant_names(ctx: Context) -> dict[str, str]:
    """Return the names of the ready-made colony grants, by id."""
    return {grant.id: grant.name for grant in list_ready_made_grants(ctx.game)}


def resolve_colony_location(game: Game, world: str, place: str) -> PlaceLocation | str:
    """Return the saved `world` or the free-text `place`; by default, the world that the ship orbits."""
    if world and place:
        raise UserError("Give either a saved world or the name of some other place, not both.")
    if world:
        try:
            return repository.require_world(game, world)
        except UserError as error:
            raise UserError(t"{error.message} For somewhere that is not saved, use the place option.") from None
    return place or repository.find_orbited_world(game) or ""


def resolve_colony(ctx: Context, query: str, *, for_update: bool = False) -> Colony:
    """Return the colony that `query` names, or the newest public one if `query` is empty.

    With `for_update`, raises UserError if that default is ambiguous or the colony is closed.
    """
    if query:
        colony = resolve_entity(ctx.game, Colony, query)
    elif not (page := ctx.game.entities.get_page(Colony, 0, 1, open=True, public=True)).items:
        raise UserError("The dynasty has no colony yet. Begin one with /colony found.")
    elif for_update and page.item_count > 1:
        raise UserError("There are several colonies. Name one with the colony option.")
    else:
        colony = page.items[0]
    if for_update and not colony.get_index_fields().open:
        raise UserError(f"{colony.name} is no longer in play. /campaign undo or /colony add can bring it back.")
    if not colony.secret:
        ctx.journal_subject = colony.name
    return colony


def get_objective_names(ctx: Context) -> dict[str, str]:
    """Return the names of the current Endeavour's unachieved Objectives, by "objective-<index>"."""
    endeavour = services.get_current_endeavour(ctx.game)
    objectives = enumerate(endeavour.objectives if endeavour else [])
    return {f"objective-{index}": objective.name for index, objective in objectives if not objective.is_achieved}
