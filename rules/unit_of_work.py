"""Loading, querying and change tracking for the entities of one action."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from random import Random
from typing import TypedDict, Unpack, cast

from rules.entity import ENTITY_TYPES, Entity, EntityKey
from rules.errors import UserError
from rules.pagination import Page, count_pages
from rules.snapshot import Query, QueryResult, Snapshot

SINGLETON_ID = "0"  # the id of an entity whose type has one instance in each campaign


class IndexFilters(TypedDict, total=False):
    """Values of `IndexFields` to match. None matches any value."""

    parent: str | None
    public: bool | None
    open: bool | None
    waiting: bool | None


class UnitOfWork:
    """An identity map over `snapshot`. Callers mutate its entities in place, and `iter_changes` reports the result.

    Queries reflect the changes made so far. `checkpoint` is called once for each entity that is processed.
    """

    def __init__(self, snapshot: Snapshot, id_seed: int | None, checkpoint: Callable[[], None]) -> None:
        self.snapshot = snapshot
        self._entities: dict[EntityKey, Entity | None] = {}  # None: absent or removed
        self._default_singleton_keys: set[EntityKey] = set()
        self._added_keys: set[EntityKey] = set()
        self._generated_ids: set[str] = set()  # no stored row has one as its id or parent, so none is queried
        self._read_logs: list[set[EntityKey | Query]] = []
        self._id_seed = id_seed
        self._checkpoint = checkpoint

    def get[T: Entity](self, entity_type: type[T], entity_id: str) -> T | None:
        """Return the entity, or None if it does not exist, for example because its creation was undone."""
        key = entity_type.kind, entity_id
        for read_log in self._read_logs:
            read_log.add(key)
        if key not in self._entities:
            self._checkpoint()
            self.prefetch_keys([key])
            self._entities[key] = self.deserialize_stored(key)
        return cast("T | None", self._entities[key])

    def require[T: Entity](self, entity_type: type[T], entity_id: str) -> T:
        """Return the entity. Raises UserError if it does not exist."""
        if (entity := self.get(entity_type, entity_id)) is None:
            raise UserError(f"That {entity_type.kind.replace('_', ' ')} is no longer in this campaign.")
        return entity

    def get_singleton[T: Entity](self, entity_type: type[T]) -> T:
        """Return the campaign's only entity of `entity_type`. A missing one has defaults, and is saved once changed."""
        if (entity := self.get(entity_type, SINGLETON_ID)) is None:
            entity = self._entities[entity_type.kind, SINGLETON_ID] = entity_type(id=SINGLETON_ID)
            self._default_singleton_keys.add(entity.key)
        return entity

    def prefetch_keys(self, keys: Iterable[EntityKey]) -> None:
        """Load the rows of `keys` in one batch, before a loop that would load them one at a time."""
        snapshot = self.snapshot
        unloaded_keys = [key for key in keys if key not in snapshot.rows and key not in self._entities]
        snapshot.rows |= {key: snapshot.cached_rows[key] for key in unloaded_keys if key in snapshot.cached_rows}
        missing_keys = tuple(
            key for key in unloaded_keys if key not in snapshot.cached_rows and key[1] not in self._generated_ids
        )
        if missing_keys and not snapshot.is_complete:
            snapshot.load_missing(missing_keys)

    def list_preloaded[T: Entity](self, entity_type: type[T]) -> list[T]:
        """Return the resident entities of `entity_type`, which are loaded with every action."""
        kind = entity_type.kind
        keys = {key: None for key, row in self.snapshot.rows.items() if key[0] == kind and row and row.resident}
        keys |= {key: None for key in self._entities if key[0] == kind}
        entities = (self.get(entity_type, entity_id) for _, entity_id in keys)
        return [entity for entity in entities if entity and entity.get_index_fields().resident]

    def find_all[T: Entity](self, entity_type: type[T], **filters: Unpack[IndexFilters]) -> list[T]:
        """Return every match, newest first. `Entity` matches any type. For many, use `get_page` or `get_names`."""
        return self._load_result(entity_type, self._run_query(Query(getattr(entity_type, "kind", ""), **filters)))

    def get_page[T: Entity](
        self, entity_type: type[T], index: int, page_size: int, **filters: Unpack[IndexFilters]
    ) -> Page[T]:
        """Return the page at `index` of what `find_all` would return. An index past the end gives the last page."""
        return self.get_combined_page([entity_type], index, page_size, **filters)

    def get_combined_page[T: Entity](
        self, entity_types: Sequence[type[T]], index: int, page_size: int, **filters: Unpack[IndexFilters]
    ) -> Page[T]:
        """Like `get_page`, for the entities of each of `entity_types` in turn."""
        names: dict[EntityKey, str] = {}
        index, total = max(0, index), 0
        for entity_type in entity_types:
            offset, limit = max(0, index * page_size - total), page_size - len(names)
            result = self._run_query(Query(getattr(entity_type, "kind", ""), offset=offset, limit=limit, **filters))
            names |= result.names
            total += result.total
        page_count = count_pages(total, page_size)
        if index >= page_count:
            return self.get_combined_page(entity_types, page_count - 1, page_size, **filters)
        return Page(self._load_result(entity_types[0], QueryResult(names, total)), index, page_count, total)

    def find_latest[T: Entity](self, entity_type: type[T], **filters: Unpack[IndexFilters]) -> T | None:
        """Return the most recently created match, if any."""
        return next(iter(self.get_page(entity_type, 0, 1, **filters).items), None)

    def search_by_name[T: Entity](
        self, entity_type: type[T], preferred_texts: tuple[str, ...], limit: int, **filters: Unpack[IndexFilters]
    ) -> list[T]:
        """Return up to `limit` matches, ordered by the first of `preferred_texts` in their name, then newest first."""
        query = Query(entity_type.kind, limit=limit, preferred_texts=preferred_texts, **filters)
        return self._load_result(entity_type, self._run_query(query))

    def get_names(
        self,
        entity_type: type[Entity],
        *,
        ids: Iterable[str] | None = None,
        limit: int | None = None,
        **filters: Unpack[IndexFilters],
    ) -> dict[str, str]:
        """Return names by id, newest first, without loading the entities. `ids` and `limit` narrow the result."""
        id_set = None if ids is None else frozenset(ids)
        if id_set == frozenset():
            return {}
        query = Query(entity_type.kind, limit=limit, with_bodies=False, ids=id_set, **filters)
        return {key[1]: name for key, name in self._run_query(query).names.items()}

    def generate_id(self) -> str:
        """Return a random entity id. It is independent of the dice, so it reveals nothing about them."""
        self._generated_ids.add(entity_id := self._id_random.randbytes(6).hex())
        return entity_id

    def add[T: Entity](self, entity: T) -> T:
        """Add `entity` to the campaign, with a new id if it has none, and return it."""
        self._checkpoint()
        entity.id = entity.id or self.generate_id()
        self._entities[entity.key] = entity
        self._added_keys.add(entity.key)
        return entity

    def remove(self, entity: Entity) -> None:
        """Remove `entity` from the campaign."""
        self._entities[entity.key] = None

    def create_savepoint(self) -> Callable[[], None]:
        """Return a function that restores the loaded entities in place, and unloads those loaded or added since."""
        entities, added_keys, default_keys = (
            dict(self._entities),
            set(self._added_keys),
            set(self._default_singleton_keys),
        )
        bodies = [(entity, entity.model_dump_json()) for entity in self.list_loaded()]

        def roll_back() -> None:
            self._entities, self._added_keys, self._default_singleton_keys = entities, added_keys, default_keys
            for entity, body in bodies:
                self._checkpoint()
                if entity.model_dump_json() != body:
                    vars(entity).update(vars(entity.model_validate_json(body)))

        self._checkpoint()
        return roll_back

    def list_loaded(self) -> list[Entity]:
        """Return every entity that has been read or added, and not removed."""
        return [entity for entity in self._entities.values() if entity is not None]

    def list_added(self) -> list[Entity]:
        """Return the entities that were passed to `add`, and not removed since."""
        return [entity for key, entity in self._entities.items() if entity and key in self._added_keys]

    def list_removed(self) -> list[Entity]:
        """Return the stored version of each entity that this action removes."""
        removed_keys = [key for key, entity in self._entities.items() if entity is None]
        return [entity for key in removed_keys if (entity := self.deserialize_stored(key))]

    def load_keys_containing(self, kinds: frozenset[str], texts: frozenset[str]) -> list[EntityKey]:
        """Load the rows of `kinds` whose stored body contains any of `texts`, in one query, and return their keys."""
        snapshot, query = self.snapshot, Query("", kinds=kinds, body_texts=texts)
        if not (kinds and texts):
            return []
        if snapshot.is_complete:
            bodies = {key: row.body for key, row in snapshot.rows.items() if key[0] in kinds and row and row.body}
            return [key for key, body in bodies.items() if any(text in body for text in texts)]
        if query not in snapshot.query_results:
            snapshot.load_missing(query)
        keys = list(snapshot.query_results[query].names)
        self.prefetch_keys(keys)
        return keys

    @contextmanager
    def record_reads(self) -> Iterator[set[EntityKey | Query]]:
        """Yield a set that collects the entity keys and queries that are read within the block."""
        self._read_logs.append(set())
        try:
            yield self._read_logs[-1]
        finally:
            self._read_logs.pop()

    def iter_changes(self) -> Iterator[tuple[EntityKey, Entity | None, str | None]]:
        """Yield the key, entity and JSON body of each changed entity. A removed one has only a key."""
        for key, entity in self._entities.items():
            self._checkpoint()
            row = self.snapshot.rows.get(key)
            if entity and self._is_unchanged_default(entity):
                entity = None  # it was only read, so it has no row, even if this action removed one
            body = entity.model_dump_json() if entity else None
            if body == (row.body if row else None):
                continue
            # A row from an older release gains default fields when it is read, which is not a change.
            stored_entity = self.deserialize_stored(key)
            if stored_entity is None or body != stored_entity.model_dump_json():
                yield key, entity, body

    @cached_property
    def _id_random(self) -> Random:
        return Random(self._id_seed)

    def _is_unchanged_default(self, entity: Entity) -> bool:
        return (
            entity.key in self._default_singleton_keys
            and entity.model_dump() == type(entity)(id=SINGLETON_ID).model_dump()
        )

    def _load_result[T: Entity](self, _entity_type: type[T], result: QueryResult) -> list[T]:
        return [cast("T", self.require(ENTITY_TYPES[kind], entity_id)) for kind, entity_id in result.names]

    def _run_query(self, query: Query) -> QueryResult:
        """Return the stored result of `query`, corrected for the changes made so far."""
        snapshot = self.snapshot
        for read_log in self._read_logs:
            read_log.add(query)
        if snapshot.is_complete:
            for kind, entity_id in snapshot.rows:
                if query.kind in ("", kind):
                    self.get(ENTITY_TYPES[kind], entity_id)
        if snapshot.is_complete or query.parent in self._generated_ids:
            stored_result = QueryResult({}, 0)
        else:
            if query not in snapshot.query_results:
                snapshot.load_missing(query)
            stored_result = snapshot.query_results[query]
        if all(query.kind not in ("", kind) for kind, _ in self._entities):
            return stored_result
        names, new_names, total = dict(stored_result.names), {}, stored_result.total
        for key, entity in reversed(self._entities.items()):
            if query.kind not in ("", key[0]) or (query.ids is not None and key[1] not in query.ids):
                continue
            if entity is None or not query.matches_entity(key[0], index_fields := entity.get_index_fields()):
                total -= names.pop(key, None) is not None
            elif key in names:
                names[key] = index_fields.name
            elif snapshot.is_complete or not self._matches_as_stored(key, query):
                new_names[key] = index_fields.name
        merged = sorted((new_names | names).items(), key=lambda item: query.rank_name(item[1]))
        start = query.offset if snapshot.is_complete else len(new_names) if query.offset else 0
        return QueryResult(dict(merged[start:][: query.limit]), total + len(new_names))

    def _matches_as_stored(self, key: EntityKey, query: Query) -> bool:
        stored_entity = self.deserialize_stored(key)
        return stored_entity is not None and query.matches_entity(key[0], stored_entity.get_index_fields())

    def deserialize_stored(self, key: EntityKey) -> Entity | None:
        """Return a new copy of the loaded row `key`, without this action's changes, or None if it has no body."""
        row = self.snapshot.rows.get(key)
        return ENTITY_TYPES[key[0]].deserialize(row.body, row.version) if row and row.body else None
