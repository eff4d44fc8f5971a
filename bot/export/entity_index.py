"""A read-only copy of a campaign's entities, compressed in memory and indexed for queries."""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple, Self

from bot.db.read_transaction import EntityExportRow
from rules.dice import Dice
from rules.entity import EntityKey, IndexFields
from rules.game import Game
from rules.snapshot import EntityRecord, Query, QueryResult, Snapshot


class _IndexedEntity(NamedTuple):
    ordinal: int  # in creation order
    index_fields: IndexFields
    version: int
    compressed_body: bytes


class EntityIndex:
    """Serves the entity loads and queries of a `Game` from memory, without the database."""

    def __init__(self) -> None:
        self._entities: dict[EntityKey, _IndexedEntity] = {}
        self._keys_by_kind: defaultdict[str, list[EntityKey]] = defaultdict(list)
        self._keys_by_parent: defaultdict[str, list[EntityKey]] = defaultdict(list)
        self._preloaded_records: dict[EntityKey, EntityRecord | None] = {}
        self._query_results: dict[Query, QueryResult] = {}

    @classmethod
    def from_game(cls, game: Game) -> Self:
        """Return the index of `game`, whose entities are all unsaved."""
        index = cls()
        for (kind, entity_id), entity, body in game.entities.iter_changes():
            if entity and body:
                index._add_entity((kind, entity_id), entity.get_index_fields(), entity.version, body)
        return index

    def add_rows(self, rows: Iterable[EntityExportRow]) -> Iterator[None]:
        """Add `rows`, oldest first, and yield after each."""
        for row in rows:
            index_fields = IndexFields(row.name, row.public, row.open, row.waiting, row.parent, row.resident)
            self._add_entity((row.kind, row.id), index_fields, row.version, row.body)
            yield

    def _add_entity(self, key: EntityKey, index_fields: IndexFields, version: int, body: str) -> None:
        compressed_body = zlib.compress(body.encode(), level=1)
        self._entities[key] = _IndexedEntity(len(self._entities), index_fields, version, compressed_body)
        self._keys_by_kind[key[0]].append(key)
        self._keys_by_parent[index_fields.parent].append(key)
        if index_fields.resident:
            self._preloaded_records[key] = self._load_record(key)

    def get_ids(self, kind: str) -> list[str]:
        """Return the ids of the entities of `kind`, oldest first."""
        return [entity_id for _, entity_id in self._keys_by_kind[kind]]

    def create_game(self) -> Game:
        """Return a game that loads entities on demand, and keeps only those that it has loaded."""
        rows = dict(self._preloaded_records)

        def load_missing(request: Query | tuple[EntityKey, ...]) -> None:
            if isinstance(request, Query):
                self._query_results[request] = self._run_query(request)
            else:
                rows.update({key: self._load_record(key) for key in request})

        return Game(Snapshot(rows, self._query_results, loader=load_missing), Dice())

    def _load_record(self, key: EntityKey) -> EntityRecord | None:
        if key not in self._entities:
            return None
        _, index_fields, version, body = self._entities[key]
        return EntityRecord(zlib.decompress(body).decode(), version, resident=index_fields.resident)

    def _run_query(self, query: Query) -> QueryResult:
        candidates: Iterable[EntityKey]
        if query.ids is not None:
            candidates = [key for entity_id in query.ids if (key := (query.kind, entity_id)) in self._entities]
        elif query.parent is not None:
            candidates = self._keys_by_parent[query.parent]
        else:
            candidates = self._keys_by_kind[query.kind] if query.kind else self._entities
        matches = sorted(
            (query.rank_name(index_fields.name), -ordinal, key, index_fields.name)
            for key in candidates
            for ordinal, index_fields, _, _ in [self._entities[key]]
            if query.matches_entity(key[0], index_fields)
        )
        return QueryResult({key: name for _, _, key, name in matches[query.offset :][: query.limit]}, len(matches))
