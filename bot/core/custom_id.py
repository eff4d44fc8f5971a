"""The custom id of a control: `1|control|entity_id|revision|argument`. Posted buttons hold it, so it never changes.

A modal's id has a digest after the `1` (see `bot.ui.modal_ids`), which `parse_custom_id` ignores.
"""

import re
from dataclasses import dataclass

from bot.ui.components import ControlTarget
from rules.snapshot import Snapshot

_CUSTOM_ID_PATTERN = re.compile(r"1[-\w]{0,8}\|([^|]+)\|([^|]+)\|([0-9]{1,9})\|(.*)", re.DOTALL)


@dataclass(frozen=True, slots=True)
class CustomId:
    """The parsed fields of a custom id. `revision` is the entity's when the control was rendered."""

    control_name: str
    entity_id: str
    revision: int
    argument: str


def format_custom_id(snapshot: Snapshot, target: ControlTarget) -> str:
    """Return the custom id of `target`, with its entity's revision in `snapshot`, or 0 if it has no record."""
    record = snapshot.rows.get(target.entity.key)
    revision = target.revision if target.revision is not None else record.revision if record else 0
    return f"1|{target.control_name}|{target.entity.id}|{revision}|{target.argument}"


def parse_custom_id(text: str) -> CustomId | None:
    """Return the fields of the custom id `text`, or None if it is malformed."""
    id_match = _CUSTOM_ID_PATTERN.fullmatch(text)
    return id_match and CustomId(id_match[1], id_match[2], int(id_match[3]), id_match[4])
