"""Autocomplete and resolution of the `/sector` options that name a world, system or faction."""

from bot.core.context import Context
from rules.errors import UserError
from rules.name_resolver import get_visible_names, resolve_entity
from rules.search import find_exact_match, find_similar_name, list_equal_names, resolve_name, strip_label_details
from rules.sector import ownership
from rules.sector.benefits import BattleCircumstances, build_battle_circumstances
from rules.sector.models import Faction, NamedSectorWorld, list_factions, list_known_worlds
from rules.worlds import repository
from rules.worlds.models import StarSystem

NO_FACTIONS_MESSAGE = "There are no factions yet. A GM makes one by running /sector faction with a name."


def suggest_sector_worlds(ctx: Context) -> dict[str, str]:
    """Return the names, by id, of the registered worlds that the current user may see."""
    return {named_world.world.id: named_world.name for named_world in list_known_worlds(ctx.game)}


def resolve_faction(ctx: Context, query: str) -> Faction:
    """Return the faction named `query`. If it is blank, return the user's own faction or the only one."""
    if query:
        return resolve_entity(ctx.game, Faction, query)
    all_factions, explorer = list_factions(ctx.game), ctx.game.current_explorer
    candidates = [faction for faction in all_factions if explorer and faction.player == explorer.id] or all_factions
    if len(candidates) == 1:
        return candidates[0]
    if not all_factions:
        raise UserError(NO_FACTIONS_MESSAGE)
    raise UserError(f"Say which faction you mean: {', '.join(faction.name for faction in candidates)}.")


def resolve_or_create_faction(ctx: Context, name: str) -> Faction:
    """Return the faction whose id or name is `name`, or else create it.

    Raises UserError if `name` is similar to that of an existing faction.
    """
    names = get_visible_names(ctx.game, Faction)
    if name in names or list_equal_names(name, names):
        return resolve_entity(ctx.game, Faction, name)
    if similar_id := find_similar_name(name, names):
        raise UserError(
            f"Did you mean {names[similar_id]}? Nothing was changed. "
            f"To make a separate faction called “{name}”, run the command again with new:True."
        )
    return ownership.create_faction(ctx.game, name)


def suggest_worlds_and_systems(ctx: Context) -> dict[str, str]:
    """Return autocomplete labels of registered worlds, plus unregistered worlds and systems for a GM."""
    registered_names = suggest_sector_worlds(ctx)
    if not ctx.game.is_gm:
        return registered_names
    other_labels = repository.suggest_worlds(ctx.game, ctx.search_text, include_systems=True)
    return registered_names | {key: name for key, name in other_labels.items() if key not in registered_names}


def resolve_or_register_world(ctx: Context, query: str) -> NamedSectorWorld:
    """Return the world or system that `query` names, registering it if necessary. For GMs only."""
    game, name = ctx.game, strip_label_details(query)
    registered_names = suggest_sector_worlds(ctx)
    if query in registered_names or list_equal_names(name, registered_names):
        return ownership.require_sector_world(game, query if query in registered_names else name)
    # An autocomplete value is a reference, so it needs no search by name.
    location = repository.resolve_ref(game, query)
    if not location and (system := _find_system(ctx, query)):
        return ownership.register_world(game, system)
    location = location or repository.require_world(game, query)
    if not repository.is_solid(location.place):
        raise UserError(f"{location.place.name} is not a world. Pick a planet, a moon or a whole system.")
    return ownership.register_world(game, location)


def _find_system(ctx: Context, query: str) -> StarSystem | None:
    if system := ctx.game.entities.get(StarSystem, query):
        return system
    name, names = strip_label_details(query), get_visible_names(ctx.game, StarSystem)
    system_id = resolve_name(name, names, "system") if list_equal_names(name, names) else find_exact_match(name, names)
    return ctx.game.entities.get(StarSystem, system_id or "")


def resolve_registered_world(ctx: Context, query: str) -> NamedSectorWorld:
    if not ctx.game.is_gm:
        return ownership.require_sector_world(ctx.game, strip_label_details(query))
    registered_names, named_world = suggest_sector_worlds(ctx), resolve_or_register_world(ctx, query)
    if named_world.world.id not in registered_names:
        raise UserError(f"{named_world.name} has no type yet. Run this again with the type option to give it one.")
    return named_world


def resolve_system_or_current(ctx: Context, query: str) -> StarSystem:
    if not (query or ctx.game.surroundings.system):
        raise UserError("The ship is in no charted system, so name a system too.")
    return resolve_entity(ctx.game, StarSystem, query or ctx.game.surroundings.system)


def resolve_battle_options(ctx: Context, system: str, world: str, role: str) -> BattleCircumstances:
    game = ctx.game
    contested_world = ownership.require_sector_world(game, world) if world else None
    system_id = resolve_entity(ctx.game, StarSystem, system).id if system else ""
    if contested_world and system_id and contested_world.world.system != system_id:
        raise UserError(f"{contested_world.name} is not in that system. Give either the system or the world.")
    return build_battle_circumstances(game, system_id, contested_world, defending=role == "defender", gm=game.is_gm)
