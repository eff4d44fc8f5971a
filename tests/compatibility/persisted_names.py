"""Collects every identifier that can be stored in a database, an export or a custom id."""

import tomllib
from pathlib import Path

from bot.core.controls import Control
from bot.db.records import EVENTS_ADAPTER
from rules.entity import ENTITY_TYPES
from rules.flows import _EFFECT_TYPES, import_rule_modules
from tests.support.features import load_registry

RULES_DIRECTORY = Path(__file__).parents[2] / "rules"
REQUIRED_SUFFIX = "!"  # marks a field that has no default
# The released path of each table file that has moved. A path is never saved, but its row ids must remain.
RELEASED_TABLE_PATHS = {"health/data/minds.toml": "expeditions/data/minds.toml"}


def collect_persisted_names():
    """Return the allowed names by location, such as an entity's field or a table file."""
    import_rule_modules()
    schemas = {
        f"thing {name} {entity_type.version}": entity_type.model_json_schema()
        for name, entity_type in ENTITY_TYPES.items()
    }
    schemas |= {f"effect {tag}": effect.model_json_schema() for tag, effect in _EFFECT_TYPES.items()}
    names = {"controls": {control.name for control in load_registry().list_declarations(Control)}}
    for location, schema in (schemas | {"facts": EVENTS_ADAPTER.json_schema()}).items():
        for nested_location, allowed_names in _iter_schema_names(location, schema, schema.get("$defs", {}), ()):
            names.setdefault(nested_location, set()).update(allowed_names)
    for path in RULES_DIRECTORY.rglob("*.toml"):
        relative_path = path.relative_to(RULES_DIRECTORY).as_posix()
        names[f"table {RELEASED_TABLE_PATHS.get(relative_path, relative_path)}"] = set(
            _iter_row_ids(tomllib.loads(path.read_text("utf-8")))
        )
    return {location: sorted(allowed_names) for location, allowed_names in sorted(names.items()) if allowed_names}


def _iter_schema_names(location, schema, definitions, visited_references):
    if reference := schema.get("$ref", "").rpartition("/")[2]:
        if reference not in visited_references:
            yield from _iter_schema_names(
                location, definitions[reference], definitions, (*visited_references, reference)
            )
        return
    yield location, map(str, schema.get("enum", []))
    for name, field in schema.get("properties", {}).items():
        yield location, [name + REQUIRED_SUFFIX * (name in schema.get("required", []))]
        yield from _iter_schema_names(f"{location}.{name}", field, definitions, visited_references)
    subschemas = [schema.get(key) for key in ("items", "additionalProperties", "propertyNames")]
    subschemas += [subschema for key in ("anyOf", "oneOf", "prefixItems") for subschema in schema.get(key, [])]
    for subschema in subschemas:
        if isinstance(subschema, dict):
            yield from _iter_schema_names(location, subschema, definitions, visited_references)


def _iter_row_ids(data):
    if isinstance(data, dict):
        yield from [data["id"]] if isinstance(data.get("id"), str) else []
        data = list(data.values())
    if isinstance(data, list):
        for child in data:
            yield from _iter_row_ids(child)
