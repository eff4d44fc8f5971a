"""The typed arguments of controls. Each is encoded by `str`, and decoded by the annotation of its parameter."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from functools import cache
from types import NoneType
from typing import Any, ClassVar, Self, cast, get_args, get_origin

from pydantic import TypeAdapter


class InvalidArgumentError(ValueError):
    """A custom id or a selected value does not decode as the type of its handler's parameter."""


@dataclass(frozen=True)
class CompositeArgument:
    """The base of frozen dataclasses whose fields are joined by `separator`. Trailing None fields are left out.

    Posted messages hold the encoded form, so a subclass never changes its separator or the order of its fields.
    """

    separator: ClassVar[str] = "."

    def __str__(self) -> str:
        values = [getattr(self, field.name) for field in fields(self)]
        while values and values[-1] is None:
            values.pop()
        return self.separator.join("" if value is None else str(value) for value in values)

    @classmethod
    def from_string(cls, text: str) -> Self:
        """Return the value that `text` encodes. An empty or missing field takes its default, if it has one."""
        parameters = _get_parameters(cast("type", cls))
        texts = text.split(cls.separator, len(parameters) - 1)
        texts += [""] * (len(parameters) - len(texts))
        return cls(*map(_decode_value, parameters, texts, strict=True))


def decode_arguments(handler: Callable[..., object], argument: str, selected_values: Sequence[str] | None) -> list[Any]:
    """Return the values for the parameters of `handler` that follow the context and the entity.

    Two parameters receive the custom id's `argument` and then the selection. A single one receives the selection if
    there is one, and otherwise `argument`, so that one handler can serve a select and a button. A `list` parameter
    receives all `selected_values`. Raises InvalidArgumentError if a value does not have its parameter's type.
    """
    parameters = _get_parameters(handler)[2:]
    if not parameters:
        return []
    *argument_parameters, last_parameter = parameters
    last_input: str | Sequence[str]
    if get_origin(last_parameter.annotation) is list:
        last_input = selected_values or []
    else:
        last_input = selected_values[0] if selected_values else "" if argument_parameters else argument
    try:
        values = [_decode_value(parameter, argument) for parameter in argument_parameters]
        return [*values, _decode_value(last_parameter, last_input)]
    except ValueError as error:
        raise InvalidArgumentError(f"argument={argument!r}, selected_values={selected_values!r}") from error


def _decode_value(parameter: inspect.Parameter, encoded: str | Sequence[str]) -> Any:
    if not encoded and parameter.default is not parameter.empty:
        return parameter.default
    return _get_decoder(parameter.annotation)(encoded)


@cache
def _get_decoder(annotation: Any) -> Callable[[Any], Any]:
    if NoneType in (member_types := get_args(annotation)) and len(member_types) == 2:
        decode = _get_decoder(next(member for member in member_types if member is not NoneType))
        return lambda encoded: decode(encoded) if encoded else None
    if isinstance(annotation, type) and issubclass(annotation, CompositeArgument):
        return annotation.from_string
    return TypeAdapter(annotation).validate_python


@cache
def _get_parameters(function: Callable[..., object]) -> list[inspect.Parameter]:
    return list(inspect.signature(function).parameters.values())
