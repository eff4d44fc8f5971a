"""The operations that a message can refer a user to, without naming the user interface's commands.

A message that mentions one is a t-string: `UserError(t"Recruit a crew with {Operation.REPAIR_SHIP}.")`. Text that is
logged or saved goes through `Game.render_message` first.
"""

from collections.abc import Mapping
from enum import Enum, auto
from string.templatelib import Template, convert


class Operation(Enum):
    """Something that a user can do next. Members are never saved, so they can be renamed."""

    END_BATTLE = auto()
    SHOW_BATTLE = auto()
    START_SESSION = auto()
    SHOW_CAMPAIGN_STATUS = auto()
    UNDO_ACTION = auto()
    ADJUST_COLONY = auto()
    FOUND_COLONY = auto()
    LIST_COLONIES = auto()
    SHOW_COLONY = auto()
    APPOINT_CAPTAIN = auto()
    JOIN_CREW = auto()
    SHOW_SHEET = auto()
    SHOW_NPC = auto()
    LEAVE_CREW = auto()
    LIST_SITES = auto()
    SHOW_ENDEAVOUR = auto()
    START_ENDEAVOUR = auto()
    EDIT_SYSTEM = auto()
    SURVEY_PLACE = auto()
    START_TREK = auto()
    REVEAL_WORLD = auto()
    TRAVEL_IN_SYSTEM = auto()
    ADD_TO_FIGHT = auto()
    END_FIGHT = auto()
    ROLL_DICE = auto()
    EDIT_FACTION = auto()
    LINK_SYSTEMS = auto()
    SHOW_SECTOR_MAP = auto()
    EDIT_SECTOR_WORLD = auto()
    ADJUST_SHIP = auto()
    LIST_SHIPS = auto()
    DESIGN_SHIP = auto()
    REFIT_SHIP = auto()
    REPAIR_SHIP = auto()
    GIVE_ITEM = auto()
    LIST_ITEMS = auto()
    ROLL_TREASURE = auto()
    SHOW_VOYAGE = auto()
    START_VOYAGE = auto()


type Message = str | Template
type OperationNames = Mapping[Operation, str]

DEFAULT_OPERATION_NAMES: OperationNames = {
    operation: operation.name.lower().replace("_", " ") for operation in Operation
}
"""Used where there is no user interface, such as in tracebacks."""


def render_message(message: Message, operation_names: OperationNames) -> str:
    """Format `message` like an f-string, with each `Operation` replaced by its name. Messages can be nested."""
    if isinstance(message, str):
        return message
    parts = []
    for part in message:
        if isinstance(part, str):
            parts.append(part)
            continue
        value = part.value
        if isinstance(value, Operation):
            value = operation_names[value]
        elif isinstance(value, Template):
            value = render_message(value, operation_names)
        parts.append(format(convert(value, part.conversion), part.format_spec))
    return "".join(parts)
