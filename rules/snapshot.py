"""The stored rows and query results that an action has loaded so far."""

from collections.abc import Callable
from dataclasses import dataclass, field

from rules.entity import EntityKey, IndexFields


@dataclass(frozen=True, slots=True)
class EntityRecord:
    """The database row of an entity. A removed entity keeps a row without a body, so its revision never decreases."""

    body: str | None
    version: int
    revision: int = 0
    undone_at: int = 0  # the revision written by the latest undo
    stamp: int = 0  # number of the journal entry that wrote this body
    resident: bool = False


@dataclass(frozen=True, slots=True)
class Query:
    """Selects the entities of `kind` (any, if empty) whose index fields match every filter that is not None."""

    kind: str
    parent: str | None = None
    public: bool | None = None
    open: bool | None = None
    waiting: bool | None = None
    offset: int = 0
    limit: int | None = None
    with_bodies: bool = True
    ids: frozenset[str] | None = None
    preferred_texts: tuple[str, ...] = ()  # names that contain an earlier text sort first
    kinds: frozenset[str] | None = None  # this and `body_texts` are only for `UnitOfWork.load_keys_containing`
    body_texts: frozenset[str] = frozenset()  # the body contains at least one of them

    def rank_name(self, name: str) -> int:
        """Return the index of the first text in `prefer` that `name` contains, or `len(prefer)` if there is none."""
        return next((rank for rank, text in enumerate(self.preferred_texts) if text in name), len(self.preferred_texts))

    def matches_entity(self, kind: str, index_fields: IndexFields) -> bool:
        return (
            self.kind in ("", kind)
            and self.parent in (None, index_fields.parent)
            and self.public in (None, index_fields.public)
            and self.open in (None, index_fields.open)
            and self.waiting in (None, index_fields.waiting)
        )


@dataclass(frozen=True, slots=True)
class QueryResult:
    """The names on the requested page by entity key, newest first, and the total number of matching entities."""

    names: dict[EntityKey, str]
    total: int


@dataclass(slots=True)
class Snapshot:
    """The loaded part of one campaign. If `is_complete`, it is the whole campaign and nothing is loaded on demand."""

    rows: dict[EntityKey, EntityRecord | None] = field(default_factory=dict)
    query_results: dict[Query, QueryResult] = field(default_factory=dict)
    is_complete: bool = False
    cached_rows: dict[EntityKey, EntityRecord | None] = field(
        default_factory=dict
    )  # from the read cache, not requested yet
    # Adds the requested query result or rows before it returns. The runtime suspends the caller meanwhile.
    loader: Callable[[Query | tuple[EntityKey, ...]], None] | None = None

    def load_missing(self, request: Query | tuple[EntityKey, ...]) -> None:
        """Load the query result or the entity keys in `request`. Raises LookupError if there is no `loader`."""
        if self.loader is None:
            raise LookupError(f"{request} is not loaded, and the snapshot has no loader")
        self.loader(request)
