"""References between entities, declared on the fields that hold them.

A field is annotated with a `Reference`, usually through one of the aliases here. Pydantic ignores the marker, so it
changes neither the saved JSON nor the load time. `find_references` finds it in nested models and effects too.
"""

from collections.abc import Iterator
from dataclasses import MISSING, dataclass, fields, is_dataclass
from functools import cache
from typing import Annotated, Any, TypeAliasType, cast, get_args, get_origin, get_type_hints

from pydantic import BaseModel, Field

from rules.entity import ENTITY_TYPES, Entity, EntityKey

type FieldPath = tuple[str | int, ...]
"""Field names, list indexes and dict keys, from an entity down to one value."""


@dataclass(frozen=True, slots=True)
class Reference:
    """Marks a string as the id of an entity of one of `kinds`, or as an `EntityKey` if `kinds` is empty.

    A blank value is no reference. The id of a system or lone planet may be followed by part ids:
    "<entity id>.<place id>" or "<entity id>.<place id>/<deposit id>".
    """

    kinds: tuple[str, ...]
    sentinels: tuple[str, ...] = ()  # values that are not ids
    weak: bool = False  # it may outlive its target by design, as in a history entry
    within: str = ""  # if set, the value is a part id within the reference in this field of the nearest enclosing model


_PLACE_CONTAINER_KINDS = ("system", "planet")

ExplorerId = Annotated[str, Reference(("explorer",))]
ShipId = Annotated[str, Reference(("ship",))]
BattleId = Annotated[str, Reference(("battle",))]
ItemId = Annotated[str, Reference(("item",))]
SystemId = Annotated[str, Reference(("system",))]
SiteId = Annotated[str, Reference(("site",))]
ColonyId = Annotated[str, Reference(("colony",))]
EndeavourId = Annotated[str, Reference(("endeavour",))]
ExpeditionId = Annotated[str, Reference(("expedition",))]
FactionId = Annotated[str, Reference(("faction",))]
SectorWorldId = Annotated[str, Reference(("sector_world",))]
PlaceReference = Annotated[str, Reference(_PLACE_CONTAINER_KINDS)]
WorldPartId = Annotated[str, Reference(_PLACE_CONTAINER_KINDS, within="world")]
SystemPlaceId = Annotated[str, Reference(("system",), within="system")]
FlowKey = Annotated[EntityKey, Reference(())]

WeakEntityKey = Annotated[EntityKey, Reference((), weak=True)]
WeakExplorerId = Annotated[str, Reference(("explorer",), weak=True)]
OptionalExplorerId = Annotated[WeakExplorerId, Field(exclude_if=lambda explorer_id: not explorer_id)]
WeakShipId = Annotated[str, Reference(("ship",), weak=True)]
WeakItemId = Annotated[str, Reference(("item",), weak=True)]
WeakSceneId = Annotated[str, Reference(("scene",), weak=True)]
WeakSystemId = Annotated[str, Reference(("system",), weak=True)]
WeakEndeavourId = Annotated[str, Reference(("endeavour",), weak=True)]
WeakSectorWorldId = Annotated[str, Reference(("sector_world",), weak=True)]
WeakPlaceReference = Annotated[str, Reference(_PLACE_CONTAINER_KINDS, weak=True)]


@dataclass(frozen=True, slots=True)
class FoundReference:
    path: FieldPath
    kinds: tuple[str, ...]
    target_id: str
    part_ids: tuple[str, ...]  # within the target: a place, then a deposit
    weak: bool  # also for any reference in an effect, which skips a missing target, or in an embedded entity copy
    is_relative: bool = False  # the field holds only the last of `part_ids`; see `Reference.within`

    def points_to(self, key: EntityKey) -> bool:
        """Return whether the target is the entity `key`."""
        return key[0] in self.kinds and key[1] == self.target_id


def find_references(entity: Entity) -> Iterator[FoundReference]:
    """Yield every non-blank reference in `entity`."""
    return _find_in_value(entity, (), None, (), weak=False)


def replace_reference(entity: Entity, reference: FoundReference, new_value: str | None) -> None:
    """Set `reference` to `new_value` in place, or clear it if `new_value` is None.

    Clearing deletes a list element or dict entry, and resets a field to its default. A model whose required field is
    cleared is itself cleared. Clear the references of one entity in reverse order, since list indexes shift.
    """
    containers: list[Any] = [entity]
    for segment in reference.path[:-1]:
        parent = containers[-1]
        containers.append(
            getattr(parent, str(segment)) if _is_model_or_dataclass(cast("type", type(parent))) else parent[segment]
        )
    for container, segment in reversed(list(zip(containers, reference.path, strict=True))):
        if isinstance(container, list | dict) and new_value is None:
            del container[cast("int", segment)]
        elif isinstance(container, dict):
            container[new_value] = container.pop(segment)
        elif isinstance(container, list):
            container[cast("int", segment)] = new_value
        elif (value := _get_field_default(container, str(segment)) if new_value is None else new_value) is MISSING:
            continue
        else:
            object.__setattr__(container, str(segment), value)  # effects and some dataclasses are frozen
        return


def _get_field_default(record: Any, name: str) -> Any:
    if isinstance(record, BaseModel):
        field = type(record).model_fields[name]
        return MISSING if field.is_required() else field.get_default(call_default_factory=True)
    return next(field.default for field in fields(record) if field.name == name)


def list_referrer_kinds(target_kind: str, *, include_weak: bool) -> frozenset[str]:
    """Return the registered entity kinds that declare a reference to `target_kind`."""
    return frozenset(
        kind
        for kind, entity_type in ENTITY_TYPES.items()
        if _can_reference(entity_type, target_kind, include_weak=include_weak)
    )


@cache
def _can_reference(entity_type: type, target_kind: str, *, include_weak: bool) -> bool:
    is_flow_target = "awaited_by" in ENTITY_TYPES[target_kind].model_fields
    pending_types, visited_types = [entity_type], {entity_type}
    while pending_types:
        for annotation in get_field_annotations(pending_types.pop()).values():
            for node in _flatten_annotation(annotation):
                if isinstance(node, Reference):
                    is_match = target_kind in node.kinds if node.kinds else is_flow_target
                    if is_match and (include_weak or not node.weak):
                        return True
                elif isinstance(node, type) and _is_model_or_dataclass(node) and node not in visited_types:
                    visited_types.add(node)
                    if not _is_effect_type(node):
                        pending_types.append(node)
                    elif include_weak:
                        return True
    return False


def _find_in_value(
    value: Any, path: FieldPath, marker: Reference | None, owners: tuple[Any, ...], *, weak: bool
) -> Iterator[FoundReference]:
    if not value:
        return
    if marker and not marker.kinds:
        yield FoundReference(path, (value[0],), value[1], (), weak or marker.weak)
    elif isinstance(value, str):
        if marker and value not in marker.sentinels:
            if marker.within:
                owner = next(owner for owner in reversed(owners) if hasattr(owner, marker.within))
                value = f"{getattr(owner, marker.within)}.{value}"
            has_parts = marker.kinds[0] in _PLACE_CONTAINER_KINDS  # the id of a sector world also contains a "."
            target_id, *part_ids = value.replace("/", ".").split(".") if has_parts else [value]
            if target_id:
                is_relative = bool(marker.within)
                yield FoundReference(path, marker.kinds, target_id, tuple(part_ids), weak or marker.weak, is_relative)
    elif isinstance(value, list | tuple):
        for index, element in enumerate(value):
            yield from _find_in_value(element, (*path, index), marker, owners, weak=weak)
    elif isinstance(value, dict):  # a marker on a dict field applies to its keys
        for key, element in value.items():
            yield from _find_in_value(key if marker else element, (*path, key), marker, owners, weak=weak)
    elif _is_model_or_dataclass(record_type := cast("type", type(value))):
        weak = weak or _is_effect_type(record_type) or (bool(path) and isinstance(value, Entity))
        for name, field_marker in _get_reference_fields(record_type):
            yield from _find_in_value(getattr(value, name), (*path, name), field_marker, (*owners, value), weak=weak)


@cache
def _get_reference_fields(record_type: type) -> tuple[tuple[str, Reference | None], ...]:
    """Return each reference field with its marker, and each field that can contain a reference with None."""
    reference_fields = []
    for name, annotation in get_field_annotations(record_type).items():
        marker = next((node for node in _flatten_annotation(annotation) if isinstance(node, Reference)), None)
        if marker or _can_contain_reference(annotation, {record_type}):
            reference_fields.append((name, marker))
    return tuple(reference_fields)


def _can_contain_reference(annotation: Any, visited: set[type]) -> bool:
    for node in _flatten_annotation(annotation):
        if isinstance(node, Reference):
            return True
        if isinstance(node, type) and _is_model_or_dataclass(node):
            if _is_effect_type(node):  # the value may be of any subclass
                return True
            if node not in visited:
                visited.add(node)
                if any(_can_contain_reference(child, visited) for child in get_field_annotations(node).values()):
                    return True
    return False


def _flatten_annotation(annotation: Any) -> Iterator[Any]:
    """Yield `annotation`, its type arguments and its metadata, recursively."""
    yield annotation
    if isinstance(annotation, TypeAliasType):
        yield from _flatten_annotation(annotation.__value__)
    elif get_origin(annotation):
        for argument in get_args(annotation):
            yield from _flatten_annotation(argument)


@cache
def get_field_annotations(record_type: type) -> dict[str, Any]:
    """Return the annotation, with metadata, of each saved field of a pydantic model or dataclass."""
    if not issubclass(record_type, BaseModel):
        return get_type_hints(record_type, include_extras=True)
    record_type.model_rebuild()  # resolves forward references, since models defer their build
    return {name: field.rebuild_annotation() for name, field in record_type.model_fields.items()}


@cache
def _is_model_or_dataclass(value_type: type) -> bool:
    return issubclass(value_type, BaseModel) or is_dataclass(value_type)


@cache
def _is_effect_type(record_type: type) -> bool:
    """Detect an effect by its tag field, because importing `rules.flows` would be circular."""
    return "do" in get_field_annotations(record_type)
