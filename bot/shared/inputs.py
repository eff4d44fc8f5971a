"""Modal fields shared by several features."""

from bot.ui.components import SelectOption
from bot.ui.modals import SelectField, TextField, parse_int
from rules.entity import MAX_NAME_LENGTH
from rules.ships.acquisition import load_acquisition_tables

MANUAL_ROLL_FIELD = TextField("d100", "d100 rolled by hand", hint="Blank: the bot rolls.", required=False, max_length=8)
_DEFAULT_GRADES = {"availability": "scarce", "scale": "standard", "craftsmanship": "common"}


def parse_manual_roll(text: str) -> int | None:
    """Return the d100 result in `text`, the value of `MANUAL_ROLL_FIELD`, or None if it is blank.

    "00" means 100, as on percentile dice. Raises UserError for any other value outside 1 to 100.
    """
    return 100 if text == "00" else parse_int(text, "The d100", 1, 100) if text else None


def build_name_field(name: str | None = None, hint: str = "", *, required: bool = True) -> TextField:
    """Return the text field with id "name", prefilled with `name`."""
    return TextField("name", "Name", name, hint, required, MAX_NAME_LENGTH)


def build_grade_field(grade_type: str, hint: str = "") -> SelectField:
    """Return the select field for an Acquisition Test's "availability", "scale" or "craftsmanship"."""
    rows, default_id = getattr(load_acquisition_tables(), grade_type).rows, _DEFAULT_GRADES[grade_type]
    options = [SelectOption(row.id, f"{row.name} ({row.modifier:+})", selected=row.id == default_id) for row in rows]
    return SelectField(grade_type, grade_type.title(), options, hint)
