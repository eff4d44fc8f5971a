"""Autocomplete and resolution of the command options that name a foe, a team or a fight."""

from bot.core.context import Context
from rules.errors import UserError
from rules.expeditions.fight_groups import build_creature_group, build_foe_group, build_npc_foe_group
from rules.expeditions.tables import load_foe_table
from rules.fight import setup
from rules.fight.models import Fight, FoeGroup
from rules.game import Game
from rules.name_resolver import resolve_entity
from rules.npcs.models import Npc
from rules.search import resolve_name
from rules.teams import get_locations
from rules.worlds.models import Creature, LoneCreature, LonePlanet, StarSystem, get_ref_entity_id
from rules.worlds.repository import find_world_entity

MAX_LISTED_FIGHTS = 5
TEAM_LABELS = {"away": "The explorers off the ship", "aboard": "The explorers on the ship", "all": "The whole crew"}


def get_foe_choices(ctx: Context) -> dict[str, str]:
    """Return {id: name} for the rulebooks' foes, then the campaign's creatures and NPCs."""
    return (
        {row.id: row.name for row in load_foe_table().rows}
        | ctx.game.entities.get_names(LoneCreature)
        | _get_species_choices(ctx.game)
        | ctx.game.entities.get_names(Npc)
    )


def resolve_foe_group(ctx: Context, option_value: str, count: int) -> FoeGroup:
    key = resolve_name(option_value, get_foe_choices(ctx), "foe")
    if row := load_foe_table().rows_by_id.get(key):
        return build_foe_group(row, count)
    if npc := ctx.game.entities.get(Npc, key):
        return build_npc_foe_group(npc, count)
    return build_species_group(ctx.game, key, count)


def _get_species_choices(game: Game) -> dict[str, str]:
    """Return {reference: name} for the species near the ship or an explorer, and in the newest system and planet."""
    refs = [game.surroundings.system, *(location.world for location in get_locations(game).values())]
    entities = [find_world_entity(game, get_ref_entity_id(ref)) for ref in dict.fromkeys(refs) if ref]
    entities += [game.entities.find_latest(StarSystem), game.entities.find_latest(LonePlanet)]
    return {
        f"{entity.id}.{part.id}": part.name
        for entity in filter(None, entities)
        for part in entity.iter_parts()
        if isinstance(part, Creature)
    }


def find_species(game: Game, ref: str) -> Creature | None:
    entity_id, _, part_id = ref.partition(".")
    entity = find_world_entity(game, entity_id)
    if isinstance(entity, LoneCreature):
        return entity.creature
    parts = entity.iter_parts() if entity else ()
    return next((part for part in parts if part.id == part_id and isinstance(part, Creature)), None)


def build_species_group(game: Game, ref: str, count: int) -> FoeGroup:
    """Return `count` of the species `ref`, without its name if it is unrevealed. Raises UserError if it is deleted."""
    if not (creature := find_species(game, ref)):
        raise UserError("That species no longer exists.")
    group = build_creature_group(creature, count)
    group.name = group.name if creature.revealed else "Unknown creature"
    return group


def resolve_fight(ctx: Context, option_value: str | None) -> Fight:
    """Return the fight named by `option_value`, else the user's own, else the newest open one."""
    game = ctx.game
    if option_value:
        return resolve_entity(game, Fight, option_value)
    own_fight = game.current_explorer and setup.find_explorer_fight(game, game.current_explorer)
    if fight := own_fight or game.entities.find_latest(Fight, open=True):
        return fight
    raise UserError("No fight is under way. A GM starts one with /fight start.")


def resolve_fight_to_change(ctx: Context, option_value: str | None) -> Fight:
    """Like `resolve_fight`, but raises UserError if none is named while several are under way."""
    ongoing_fights = setup.list_ongoing_fights(ctx.game)
    if option_value or not ongoing_fights:
        return resolve_fight(ctx, option_value)
    if len(ongoing_fights) > 1:
        names = ", ".join(fight.name for fight in ongoing_fights[:MAX_LISTED_FIGHTS])
        raise UserError(f"Which fight? Run the command again and pick one in the fight option: {names}.")
    return ongoing_fights[0]
