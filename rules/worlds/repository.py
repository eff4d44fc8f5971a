"""Saving systems and worlds in a campaign, and looking them up by reference or name.

A reference (`ref`) is a persistable string "<entity id>.<part id>", where the entity is a system or lone planet.
"""

from collections.abc import Container, Iterable
from dataclasses import dataclass
from zlib import crc32

from rules.game import Game
from rules.search import find_exact_match, rank_matches, resolve_name, strip_label_details
from rules.text import sanitize_line
from rules.worlds import tables
from rules.worlds.map_slots import assign_map_slots
from rules.worlds.models import (
    LoneCreature,
    LonePlanet,
    NamedWorldPart,
    Place,
    PlaceContainer,
    StarSystem,
    WorldEntity,
    WorldPartSummary,
    get_ref_entity_id,
)
from rules.worlds.name_index import NameIndex, NameIndexEntry

_GM_AUDIENCE, _PLAYER_AUDIENCE = "gms", "players"
_MAX_INDEXES_READ, _MAX_SYSTEMS_LOADED = 25, 4  # per search


@dataclass(frozen=True, slots=True)
class PlaceLocation:
    """A place and the entity that contains it. Changes to `place` are saved when the action commits."""

    entity: StarSystem | LonePlanet
    place: Place

    @property
    def ref(self) -> str:
        return f"{self.entity.id}.{self.place.id}"

    @property
    def system(self) -> StarSystem | None:
        return self.entity if isinstance(self.entity, StarSystem) else None


def save_world_entity[T: WorldEntity](game: Game, entity: T) -> T:
    """Add or update `entity` in the campaign, and return it.

    Assigns missing part ids and image seeds, and rebuilds the name indexes and place summaries.
    """
    is_new = not entity.id
    game.entities.add(entity)
    parts = list(entity.iter_parts())
    used_ids = {part.id for part in parts} | {""}
    for part in parts:
        if not part.id:
            while part.id in used_ids:
                part.id = game.entities.generate_id()[:6]
            used_ids.add(part.id)
    if isinstance(entity, StarSystem | LonePlanet):
        # The image seed depends only on the initial name, so it leaks no hidden data.
        drawable_parts: list[StarSystem | Place] = [
            *([entity] if isinstance(entity, StarSystem) else []),
            *entity.list_all_places(),
        ]
        for drawable in drawable_parts:
            drawable.look = drawable.look or crc32(drawable.name.encode())
        for place in entity.list_all_places():
            assign_map_slots(place)
        if not is_new:
            _update_part_summaries(game, entity)
    _rebuild_name_indexes(game, entity, is_new)
    return entity


def delete_world_entity(game: Game, entity: WorldEntity) -> None:
    for record in (
        *_load_name_indexes(game, entity),
        *game.entities.find_all(WorldPartSummary, parent=entity.id),
        entity,
    ):
        game.entities.remove(record)


def _update_part_summaries(game: Game, entity: StarSystem | LonePlanet) -> None:
    for summary in game.entities.find_all(WorldPartSummary, parent=entity.id):
        if place := entity.find_place(summary.id.partition(".")[2]):
            summary.name, summary.revealed = place.name, place.revealed
        else:
            game.entities.remove(summary)


def save_part_summary(game: Game, location: PlaceLocation) -> None:
    """Save a WorldPartSummary, so that the place's name and visibility can be queried without loading its system."""
    game.entities.get(WorldPartSummary, location.ref)  # load any existing summary, so that an undo can restore it
    game.entities.add(WorldPartSummary(id=location.ref, name=location.place.name, revealed=location.place.revealed))


def _load_name_indexes(game: Game, entity: WorldEntity) -> list[NameIndex]:
    index_ids = [f"{entity.id}.{audience}" for audience in (_GM_AUDIENCE, _PLAYER_AUDIENCE)]
    game.entities.prefetch_keys((NameIndex.kind, index_id) for index_id in index_ids)
    return [index for index_id in index_ids if (index := game.entities.get(NameIndex, index_id))]


def _rebuild_name_indexes(game: Game, entity: WorldEntity, is_new: bool) -> None:
    for index in [] if is_new else _load_name_indexes(game, entity):
        game.entities.remove(index)
    index_fields = entity.get_index_fields()
    places = entity.list_all_places() if isinstance(entity, PlaceContainer) else []
    root_entries = [] if isinstance(entity, LonePlanet) else [NameIndexEntry(entity.id, index_fields.name, entity.kind)]
    revealed_places = [place for place in places if place.revealed]
    for audience, visible_places in {_GM_AUDIENCE: places, _PLAYER_AUDIENCE: revealed_places}.items():
        if audience == _GM_AUDIENCE or index_fields.public:
            planets_first = sorted(visible_places, key=lambda place: place.kind != "planet")
            species_entries = [
                NameIndexEntry(f"{entity.id}.{creature.id}", creature.name, LoneCreature.kind, index_fields.name)
                for place in visible_places
                for creature in place.list_all_species()
                if audience == _GM_AUDIENCE or creature.revealed
            ]
            entries = root_entries + [_build_index_entry(entity, place) for place in planets_first] + species_entries
            game.entities.add(NameIndex(id=f"{entity.id}.{audience}", entries=entries))


def _build_index_entry(entity: WorldEntity, place: Place) -> NameIndexEntry:
    system_name = entity.name if isinstance(entity, StarSystem) and not is_named_after(place, entity.name) else ""
    return NameIndexEntry(f"{entity.id}.{place.id}", place.name, place.kind, system_name)


def is_named_after(part: NamedWorldPart, name: str) -> bool:
    return part.name.startswith(name) and not part.name[len(name) :][:1].isalnum()


def is_solid(place: Place) -> bool:
    return tables.load_system_tables().kinds[place.kind].solid


def find_world_entity(game: Game, entity_id: str) -> WorldEntity | None:
    game.entities.prefetch_keys([(kind.kind, entity_id) for kind in (StarSystem, LonePlanet, LoneCreature)])
    return (
        game.entities.get(StarSystem, entity_id)
        or game.entities.get(LonePlanet, entity_id)
        or game.entities.get(LoneCreature, entity_id)
    )


def prefetch_refs(game: Game, refs: Iterable[str]) -> None:
    """Load in one query the entities that `resolve_ref` needs for `refs`."""
    entity_ids = {get_ref_entity_id(ref) for ref in refs if ref}
    game.entities.prefetch_keys(
        [(kind.kind, entity_id) for entity_id in entity_ids for kind in (StarSystem, LonePlanet)]
    )


def resolve_ref(game: Game, ref: str) -> PlaceLocation | None:
    """Return the place that `ref` identifies, or None if `ref` is blank or the place no longer exists.

    Does not check whether the place is revealed.
    """
    entity_id, _, place_id = ref.partition(".")
    if not place_id:
        return None
    prefetch_refs(game, [ref])
    entity = game.entities.get(StarSystem, entity_id) or game.entities.get(LonePlanet, entity_id)
    place = entity.find_place(place_id) if entity else None
    return PlaceLocation(entity, place) if entity and place else None


def search_name_index(
    game: Game, query: str, kinds: Container[str] | None = None, limit: int = 25
) -> list[NameIndexEntry]:
    """Return up to `limit` systems, places and creatures that best match `query`.

    Unrevealed entries are included only for a GM.
    """
    # If the user edits the command, Discord sends the autocomplete label instead of its reference.
    name, _, label_suffix = sanitize_line(query[:200]).partition(" · ")
    folded_name, system_name = name.casefold(), label_suffix.partition(" in ")[2].casefold()
    # A single typo leaves one half of the name intact. So does a transposition, since neither half has the middle
    # letter.
    halves = filter(None, (folded_name[: len(folded_name) // 2], folded_name[len(folded_name) // 2 + 1 :]))
    prefer = (
        (*[f"\n{system_name}\n"] * bool(system_name), f"\n{folded_name}\n", f"\n{folded_name}", folded_name, *halves)
        if folded_name
        else ()
    )
    indexes = game.entities.search_by_name(
        NameIndex, prefer, _MAX_INDEXES_READ, parent=_GM_AUDIENCE if game.is_gm else _PLAYER_AUDIENCE
    )
    entries = [entry for index in indexes for entry in index.entries if kinds is None or entry.kind in kinds]
    # Rank each entity's own name before its parts. A system's name also matches every part in it.
    root_refs = {index.entries[0].ref for index in indexes}
    entries.sort(key=lambda entry: entry.ref not in root_refs)
    names = {position: entry.name for position, entry in enumerate(entries)}
    match_positions = rank_matches(name, names, limit)
    match_positions += [
        position for position, entry in enumerate(entries) if folded_name and folded_name in entry.within.casefold()
    ]
    return [entries[position] for position in dict.fromkeys(match_positions)][:limit]


def list_newest_entries(game: Game, limit: int) -> list[NameIndexEntry]:
    """Return the root entries of the `limit` newest systems, lone planets and creatures that the user may see."""
    audience = _GM_AUDIENCE if game.is_gm else _PLAYER_AUDIENCE
    return [index.entries[0] for index in game.entities.get_page(NameIndex, 0, limit, parent=audience).items]


def format_entry_label(entry: NameIndexEntry) -> str:
    """Return a plain-text autocomplete label of at most 100 characters."""
    row = tables.load_system_tables().kinds.rows_by_id.get(entry.kind)
    return f"{entry.name} · {row.name if row else entry.kind.title()}{f' in {entry.within}' * bool(entry.within)}"[:100]


def get_candidate_names(query: str, entries: list[NameIndexEntry]) -> dict[str, str]:
    """Return the names of `entries` by reference. If `query` is the label of some, only those are included."""
    labelled_entries = [entry for entry in entries if format_entry_label(entry) == query]
    return {entry.ref: entry.name for entry in labelled_entries or entries}


def format_location_label(location: PlaceLocation) -> str:
    return format_entry_label(_build_index_entry(location.entity, location.place))


def _get_solid_kinds() -> set[str]:
    return {kind.id for kind in tables.load_system_tables().kinds.rows if kind.solid}


def suggest_worlds(game: Game, query: str, *, include_systems: bool = False) -> dict[str, str]:
    """Return autocomplete labels by reference, for worlds and other places that can have deposits and inhabitants."""
    kinds = _get_solid_kinds() | ({StarSystem.kind} if include_systems else set())
    return {entry.ref: format_entry_label(entry) for entry in search_name_index(game, query, kinds)}


def search_worlds(game: Game, query: str, limit: int = 25) -> list[PlaceLocation]:
    """Return the loaded places that `suggest_worlds` would match, from at most _MAX_SYSTEMS_LOADED entities."""
    refs = [entry.ref for entry in search_name_index(game, query, _get_solid_kinds(), limit)]
    entity_ids = list(dict.fromkeys(get_ref_entity_id(ref) for ref in refs))[:_MAX_SYSTEMS_LOADED]
    prefetch_refs(game, entity_ids)
    return [location for ref in refs if get_ref_entity_id(ref) in entity_ids and (location := resolve_ref(game, ref))]


def find_world(game: Game, query: str) -> PlaceLocation | None:
    """Return the place that `query`, a reference or a name, identifies and the current user may see, or None."""
    location = resolve_ref(game, query.strip())
    if location and (game.is_gm or location.place.revealed):
        return location
    names = get_candidate_names(query, search_name_index(game, query, _get_solid_kinds()))
    return resolve_ref(game, find_exact_match(strip_label_details(query), names) or "")


def require_world(game: Game, query: str) -> PlaceLocation:
    if location := find_world(game, query):
        return location
    candidates = {location.ref: location for location in search_worlds(game, query)}
    return candidates[
        resolve_name(
            strip_label_details(query),
            {ref: location.place.name for ref, location in candidates.items()},
            "known world",
        )
    ]


def find_orbited_world(game: Game) -> PlaceLocation | None:
    """Return the solid place that the ship is at, or None if there is none or it is unrevealed."""
    location = resolve_ref(game, game.surroundings.location_ref)
    return location if location and location.place.revealed and is_solid(location.place) else None


def is_ready_to_land(game: Game, ref: str) -> bool:
    """Return whether the ship is at the world `ref` and has surveyed it, so that landing is the next step."""
    return bool(
        ref == game.surroundings.location_ref and (location := find_orbited_world(game)) and location.place.surveyed
    )
