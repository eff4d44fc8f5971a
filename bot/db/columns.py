"""The mapping between an entity's values and the columns of its row. The column names are part of the schema."""

from collections.abc import Mapping
from typing import Any

from rules.entity import IndexFields
from rules.snapshot import EntityRecord, Query


def get_index_columns(index_fields: IndexFields) -> dict[str, Any]:
    """Return the searchable columns for `index_fields`."""
    return {
        "name": index_fields.name,
        "public": index_fields.public,
        "open": index_fields.open,
        "waiting": index_fields.waiting,
        "parent": index_fields.parent,
        "resident": index_fields.resident,
    }


def get_record_columns(record: EntityRecord) -> dict[str, Any]:
    """Return the body and version columns for `record`."""
    return {
        "body": record.body,
        "version": record.version,
        "revision": record.revision,
        "undone_at": record.undone_at,
        "stamp": record.stamp,
    }


def build_entity_record(row: Mapping[str, Any]) -> EntityRecord:
    """Return the record in the column values `row`."""
    return EntityRecord(row["body"], row["version"], row["revision"], row["undone_at"], row["stamp"], row["resident"])


def get_filter_columns(query: Query) -> dict[str, Any]:
    """Return the column values that a row must have to match `query`."""
    filters = {
        "kind": query.kind or None,
        "parent": query.parent,
        "public": query.public,
        "open": query.open,
        "waiting": query.waiting,
    }
    return {name: value for name, value in filters.items() if value is not None}
