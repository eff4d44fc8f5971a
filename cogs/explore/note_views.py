"""The modal that edits a part's name, GM notes and player-visible description."""

from bot.core.context import Context, Response
from bot.core.controls import StalenessPolicy, control_handler
from bot.ui import ModalSpec, TextField
from cogs.explore.views import build_gm_node_screen, require_visible_node
from rules.crew import Role
from rules.entity import MAX_NAME_LENGTH
from rules.worlds import editor
from rules.worlds.models import MAX_NOTES_LENGTH, NamedWorldPart, StarSystem, WorldEntity
from rules.worlds.tree import WorldNode


def build_notes_modal(node: WorldNode) -> ModalSpec:
    part = node.part
    assert isinstance(part, NamedWorldPart | StarSystem)
    return _submit_part_text.build_modal(
        node.entity,
        node.name,
        TextField("name", "Name", part.name, "Places named after it are renamed too", bool(part.name), MAX_NAME_LENGTH),
        TextField(
            "notes", "GM's notes", part.notes, "Players never see these", False, MAX_NOTES_LENGTH, multiline=True
        ),
        TextField(
            "description", "Description", part.description, "Players read this", False, MAX_NOTES_LENGTH, multiline=True
        ),
        argument=node.id,
    )


@control_handler("explore.ask_notes", WorldEntity, Role.GM, StalenessPolicy.BROWSE)
def open_notes_modal(ctx: Context, entity: WorldEntity, part_id: str) -> Response:
    return build_notes_modal(require_visible_node(ctx, entity, part_id))


@control_handler("explore.notes", WorldEntity, Role.GM, StalenessPolicy.SHARED, prefill=open_notes_modal.handler)
def _submit_part_text(ctx: Context, entity: WorldEntity, part_id: str) -> Response:
    node = require_visible_node(ctx, entity, part_id)
    editor.update_part_text(
        ctx.game, node, ctx.fields.get_text("name"), ctx.fields.get_text("notes"), ctx.fields.get_text("description")
    )
    return build_gm_node_screen(ctx.game, node)
