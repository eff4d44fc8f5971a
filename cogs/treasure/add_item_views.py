"""The modal of `/treasure add`, which records an item that the dynasty already has."""

from dataclasses import dataclass
from typing import cast

from bot.core.context import Context, Response
from bot.core.control_arguments import CompositeArgument
from bot.core.controls import StalenessPolicy, control_handler
from bot.core.screens import build_live_screen
from bot.shared.inputs import build_name_field
from bot.ui import ModalSpec, SelectField, SelectOption, TextField
from rules.crew import Explorer, Role
from rules.game import Game
from rules.models import Campaign
from rules.treasure import inventory, manual_entry, stat_lines, tables
from rules.treasure.models import HOLD_ID
from rules.treasure.stats import CraftsmanshipGrade, ItemType

_UNKNOWN_NAME_HINT = "This name is not in the armoury. For plain gear, leave the numbers blank"


@dataclass(frozen=True)
class _AddItemArgument(CompositeArgument):
    separator = ":"

    holder_id: str
    grade: CraftsmanshipGrade
    quantity: int


def build_add_item_modal(
    game: Game,
    recipient: Explorer | None,
    item_type: ItemType | None,
    grade: CraftsmanshipGrade,
    quantity: int,
    name: str | None = None,
    note: str | None = None,
) -> ModalSpec:
    """Return the modal that adds an item for `recipient`, or to the hold if it is None."""
    type_rows = tables.load_generator_tables().types.rows
    type_options = [SelectOption(row.id, row.name, selected=row.id == item_type) for row in type_rows]
    return _submit_add_item_modal.build_modal(
        game.campaign,
        "Enter its numbers" if name else "Record an item",
        build_name_field(name, _UNKNOWN_NAME_HINT if name else "A name from the treasure tables brings its profile"),
        SelectField("type", "Type", type_options, required=False),
        TextField(
            "damage",
            "Damage, for a weapon",
            hint="Such as 1d10+4 R, or paste its whole profile",
            required=False,
            max_length=stat_lines.MAX_STAT_LINE_LENGTH,
        ),
        TextField("armour", "Armour Points", hint="Such as 4, or Body 5, Arms and Legs 3", required=False),
        TextField("note", "Note", note, required=False, max_length=inventory.MAX_NOTE_LENGTH, multiline=True),
        argument=_AddItemArgument(recipient.id if recipient else HOLD_ID, grade, quantity),
    )


@control_handler("treasure.add", Campaign, Role.EXPLORER, StalenessPolicy.SHARED)
def _submit_add_item_modal(ctx: Context, campaign: Campaign, argument: _AddItemArgument) -> Response:
    game, fields = ctx.game, ctx.fields
    profile_input = manual_entry.ProfileInput(damage=fields.get_text("damage"), armour=fields.get_text("armour"))
    item_type = cast("ItemType", fields.get_text("type")) or None
    item = manual_entry.build_item(fields.get_text("name"), item_type, argument.grade, profile_input)
    recipient = None if argument.holder_id == HOLD_ID else game.entities.require(Explorer, argument.holder_id)
    item = manual_entry.add_manual_item(game, item, recipient, argument.quantity, fields.get_text("note"))
    return build_live_screen(game, item)
