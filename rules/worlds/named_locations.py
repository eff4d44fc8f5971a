"""Resolves a reference or a name to a star system or a place in one, for features that accept either."""

from dataclasses import dataclass

from rules.game import Game
from rules.search import find_equal_name, resolve_name
from rules.worlds import repository
from rules.worlds.models import LoneCreature, StarSystem


@dataclass(frozen=True, slots=True)
class NamedLocation:
    ref: str
    name: str
    is_revealed: bool
    is_system: bool


def find_location(game: Game, ref: str, *, include_hidden: bool) -> NamedLocation | None:
    """Return the system or place `ref`, or None if it is missing, or hidden without `include_hidden`."""
    if found := repository.resolve_ref(game, ref):
        location = NamedLocation(found.ref, found.place.name, found.place.revealed, is_system=False)
    elif ref and (system := game.entities.get(StarSystem, ref)):
        location = NamedLocation(system.id, system.name, system.revealed, is_system=True)
    else:
        return None
    return location if include_hidden or location.is_revealed else None


def suggest_locations(game: Game, query: str) -> dict[str, str]:
    """Return autocomplete labels by reference, for the systems and places that the user may see."""
    entries = repository.search_name_index(game, query)
    return {entry.ref: repository.format_entry_label(entry) for entry in entries if entry.kind != LoneCreature.kind}


def _get_candidate_names(game: Game, query: str) -> dict[str, str]:
    entries = [entry for entry in repository.search_name_index(game, query) if entry.kind != LoneCreature.kind]
    return repository.get_candidate_names(query, entries)


def match_location(game: Game, query: str) -> NamedLocation | None:
    """Return the visible location whose reference, name or label equals `query`, or None unless there is one."""
    if location := find_location(game, query, include_hidden=game.is_gm):
        return location
    ref = find_equal_name(query, _get_candidate_names(game, query))
    return find_location(game, ref or "", include_hidden=game.is_gm)


def resolve_location(game: Game, query: str) -> NamedLocation:
    """Return the visible location that `query` identifies. Raises UserError, with suggestions, if there is none."""
    location = find_location(game, query, include_hidden=game.is_gm) or find_location(
        game, resolve_name(query, _get_candidate_names(game, query), "place"), include_hidden=True
    )
    assert location, "the name index lists only existing locations"
    return location
