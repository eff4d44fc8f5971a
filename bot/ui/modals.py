"""Modal specifications, and parsing of submitted values."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from bot.ui.components import ControlTarget, SelectOption
from rules.dice import normalize_text
from rules.errors import UserError

MAX_FIELD_LENGTH = 4_000  # Discord's limit for a text input


@dataclass(frozen=True, slots=True)
class TextField:
    """A text input of a modal, prefilled with `value`."""

    id: str
    label: str
    value: str | int | None = None
    hint: str = ""
    required: bool = True
    max_length: int = 100
    multiline: bool = False


@dataclass(frozen=True, slots=True)
class SelectField:
    """A select menu of a modal. It is omitted if `options` is empty."""

    id: str
    label: str
    options: Sequence[SelectOption]
    hint: str = ""
    required: bool = True
    max_values: int = 1


@dataclass(frozen=True, slots=True)
class ModalSpec:
    """A modal of up to five fields. It can respond to a command or a component, but not to another modal."""

    target: ControlTarget
    title: str
    fields: Sequence[TextField | SelectField]


def parse_int(text: str, label: str, min_value: int, max_value: int) -> int:
    """Parse an integer typed by a user, such as "+10", "–20", " 45 ", "1,200" or "45%".

    Raises UserError, naming `label`, unless `text` is an integer from `min_value` to `max_value`.
    """
    normalized = normalize_text(text).replace(" ", "").removesuffix("%")
    if not re.fullmatch(r"[+-]?([0-9]{1,15}|[0-9]{1,3}(,[0-9]{3}){1,4})", normalized):
        raise UserError(f"{label} must be a whole number from {min_value:,} to {max_value:,}, not “{text.strip()}”.")
    if not min_value <= (number := int(normalized.replace(",", ""))) <= max_value:
        raise UserError(f"{label} must be from {min_value:,} to {max_value:,}, not {number:,}.")
    return number


class ModalFields(dict[str, list[str]]):
    """The values of a submitted modal, by field id. A text field has one value."""

    text_field_ids: Sequence[str] = ()

    def get_text(self, field_id: str) -> str:
        """Return the stripped text or first selected value of the field `field_id`, or "" if it is absent."""
        return "".join(self.get(field_id, [])[:1]).strip()

    def get_int(self, field_id: str, label: str, min_value: int, max_value: int, default: int | None = None) -> int:
        """Return the integer in the field `field_id`, or `default` if one is given and the field is blank.

        Raises UserError, naming `label`, unless it is an integer from `min_value` to `max_value`.
        """
        text = self.get_text(field_id)
        return default if default is not None and not text else parse_int(text, label, min_value, max_value)
