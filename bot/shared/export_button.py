"""The Export button, for a screen that does not show other features' additions."""

from bot.core.controls import Control
from bot.core.registry import get_active_registry
from bot.ui import Button
from rules.entity import Entity

HANDOUT_CONTROL_NAME = "campaign.handout"


def build_export_button(entity: Entity) -> Button | None:
    """Return the button that gives a handout of `entity`, or None if the cog that handles it is not loaded."""
    control = get_active_registry().find_declaration(Control, HANDOUT_CONTROL_NAME)
    return control.build_button(entity, "Export") if control else None
