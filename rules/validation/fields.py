"""Checks every value in a model against its field's constraint and the generic limits."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from rules.references import FieldPath, get_field_annotations
from rules.text import sanitize_text
from rules.validation import limits
from rules.validation.constraints import Bounds, Constraint, Length
from rules.validation.limits import MAX_COLLECTION_LENGTH, MAX_NUMBER, MAX_TEXT_LENGTH
from rules.validation.violations import FieldProblem, Severity, build_repair, quote_text

_NUMBER = Bounds(-MAX_NUMBER, MAX_NUMBER)
_TEXT = Length(MAX_TEXT_LENGTH)
_NAME = Length(limits.MAX_STORED_NAME_LENGTH)
_COLLECTION = Length(MAX_COLLECTION_LENGTH)
_REPORTED_CHARACTERS = re.compile("[\0\u202a-\u202e\u2066-\u2069]")  # NUL, direction overrides and isolates


def check_fields(record: Any, path: FieldPath = ()) -> Iterator[FieldProblem]:
    """Yield the findings in `record`, a model or dataclass whose effect depth the caller has already bounded."""
    for name, constraint, bounds in _get_field_constraints(record.__class__):
        value = getattr(record, name)
        if constraint and (findings := list(constraint.check(value, (*path, name)))):
            yield from findings
            continue
        # Most values are valid scalars, so those are recognised here without a call.
        value_type = type(value)
        if not value or value_type is bool or (value_type is int and -MAX_NUMBER <= value <= MAX_NUMBER):
            continue
        if value_type is not str or len(value) > MAX_TEXT_LENGTH or not value.isprintable():
            yield from _check_value(value, (*path, name), bounds)


@cache
def _get_field_constraints(record_type: type) -> tuple[tuple[str, Constraint | None, Bounds], ...]:
    """Return the name, constraint and numeric bounds of each field of `record_type`."""
    constraints: dict[str, Constraint] = dict.fromkeys(limits.NAME_FIELDS, _NAME)
    for base in reversed(record_type.__mro__):
        constraints |= limits.FIELD_CONSTRAINTS.get(base, {})
    field_constraints = []
    for name in get_field_annotations(record_type):
        constraint = constraints.get(name)
        element_bounds = limits.ELEMENT_BOUNDS.get((record_type, name), _NUMBER)
        field_constraints.append((name, constraint, constraint if isinstance(constraint, Bounds) else element_bounds))
    return tuple(field_constraints)


def _check_value(value: Any, path: FieldPath, bounds: Bounds) -> Iterator[FieldProblem]:
    if isinstance(value, str):
        yield from _check_text(value, path)
    elif isinstance(value, int | float):
        yield from bounds.check(value, path)
    elif isinstance(value, list | tuple | dict | frozenset):
        if len(value) > MAX_COLLECTION_LENGTH:
            yield from _COLLECTION.check(value, path)
        elif isinstance(value, dict):
            for key, element in value.items():
                if isinstance(key, str) and len(key) > limits.MAX_STORED_NAME_LENGTH:
                    yield FieldProblem(path, f"has a key of {len(key):,} characters: {quote_text(key)}")
                yield from _check_value(element, (*path, key), bounds)
        else:
            for index, element in enumerate(value):
                yield from _check_value(element, (*path, index), bounds)
    elif value is not None:
        yield from check_fields(value, path)


def _check_text(text: str, path: FieldPath) -> Iterator[FieldProblem]:
    if len(text) > MAX_TEXT_LENGTH:
        yield from _TEXT.check(text, path)
    elif _REPORTED_CHARACTERS.search(text):
        has_nul = "\0" in text
        is_fatal = has_nul and limits.NUL_TOLERANT_FIELDS.isdisjoint(path)
        character = "a NUL character" if has_nul else "a character that overrides the text direction"
        yield FieldProblem(
            path,
            f"contains {character}: {quote_text(text)}",
            build_repair("Remove those characters and keep the rest of the text.", path, sanitize_text(text)),
            Severity.FATAL if is_fatal else Severity.REPAIRABLE,
        )
