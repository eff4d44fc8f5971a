"""The GM's editor screen: setting and re-rolling attributes, and adding and removing parts."""

from dataclasses import dataclass
from typing import Literal

from bot.core.context import Context, Response
from bot.core.control_arguments import CompositeArgument
from bot.core.controls import StalenessPolicy, control_handler
from bot.shared.removal import CONFIRM_LABEL, build_loss_prompt
from bot.ui import (
    DANGER,
    PRIMARY,
    SEPARATOR,
    Accent,
    PrivateScreen,
    ScreenPart,
    SelectOption,
    TextField,
    format_subtext,
    parse_int,
)
from cogs.explore.node_buttons import node_buttons
from cogs.explore.note_views import open_notes_modal
from cogs.explore.placement_views import PlacementView, open_placement
from cogs.explore.views import (
    GM_AUDIENCE,
    NodeView,
    build_gm_node_screen,
    build_screen_within_limits,
    require_visible_node,
    show_node,
)
from rules.campaign.data_loss import release_references
from rules.crew import Role
from rules.errors import UserError
from rules.game import Game
from rules.search import resolve_name
from rules.worlds import editor
from rules.worlds.attributes import list_attributes
from rules.worlds.editable_attribute import EditableAttribute
from rules.worlds.enemy_fleets import update_edited_fleet
from rules.worlds.models import Creature, LonePlanet, NamedWorldPart, StarSystem, WorldEntity
from rules.worlds.tree import SolarZone, WorldNode

MAX_SUMMARY_LOSSES = 3
_MAX_PROFILE_TEXT_LENGTH = 400


@dataclass(frozen=True)
class _AttributeRef(CompositeArgument):
    separator = ":"

    part_id: str
    attribute_id: str


@dataclass(frozen=True)
class _PendingEdit(CompositeArgument):
    """An edit that awaits confirmation. Only "set" has the last two fields, and re-rolls if the value is blank."""

    separator = ":"

    operation: Literal["set", "re-roll", "remove"]
    part_id: str
    attribute_id: str | None = None
    encoded_value: str | None = None


@node_buttons("edit")
def _build_edit_buttons(game: Game, node: WorldNode) -> ScreenPart:
    notes_button = (
        open_notes_modal.build_button(node.entity, "Name and notes", node.id)
        if isinstance(node.part, NamedWorldPart | StarSystem)
        else None
    )
    placement_button = (
        open_placement.build_button(node.entity, "Put in a system", PlacementView(node.entity.world.zone))
        if isinstance(node.entity, LonePlanet) and not node.parent
        else None
    )
    return [_open_editor.build_button(node.entity, "Edit", node.id), notes_button, placement_button]


def build_editor_screen(game: Game, node: WorldNode, *header: ScreenPart, selected_id: str = "") -> PrivateScreen:
    entity, attributes = node.entity, list_attributes(game.dice, node, game.campaign.enabled_books)
    attribute = next((candidate for candidate in attributes if candidate.id == selected_id), None)
    additions = [SelectOption(addition_id, name) for addition_id, name in editor.get_addition_options(node).items()]
    controls: list[ScreenPart] = [
        SEPARATOR,
        header,
        _select_attribute.build_select(
            entity,
            "Change a value",
            [
                SelectOption(option.id, option.name, option.display_value, selected=option is attribute)
                for option in attributes
            ],
            node.id,
        ),
        _build_value_controls(node, attribute) if attribute else None,
        _add_part.build_select(entity, "Add something", additions, node.id),
        show_node.build_button(entity, "Done", NodeView(GM_AUDIENCE, node.id), style=PRIMARY),
        _open_profile_modal.build_button(entity, "Rewrite profile", node.id)
        if isinstance(node.part, Creature)
        else None,
        _reroll_part.build_button(entity, "Re-roll it all", node.id),
        _remove_part.build_button(
            entity, "Empty it" if isinstance(node.part, SolarZone) else "Remove", node.id, style=DANGER
        ),
        format_subtext("/campaign undo takes back any change."),
    ]
    return build_screen_within_limits(
        node,
        node.build_projection(gm=True),
        GM_AUDIENCE,
        lambda page: PrivateScreen(page, controls, accent=Accent.SECRET),
    )


def _build_value_controls(node: WorldNode, attribute: EditableAttribute) -> ScreenPart:
    attribute_ref = _AttributeRef(node.id, attribute.id)
    reroll_button = (
        _reroll_attribute.build_button(node.entity, f"Re-roll {attribute.name}", attribute_ref)
        if attribute.reroll
        else None
    )
    if isinstance(attribute.options, range):
        return [_open_value_modal.build_button(node.entity, f"Set {attribute.name}", attribute_ref), reroll_button]
    is_multi_select = isinstance(attribute.value, list)
    current_values = attribute.value if isinstance(attribute.value, list) else [str(attribute.value)]
    value_options = [
        SelectOption(value, name, selected=value in current_values) for value, name in attribute.options.items()
    ]
    return [
        _set_attribute.build_select(
            node.entity,
            attribute.name,
            value_options,
            attribute_ref,
            min_values=int(not is_multi_select),
            max_values=len(value_options) if is_multi_select else 1,
        ),
        reroll_button,
    ]


def _require_attribute(ctx: Context, entity: WorldEntity, ref: _AttributeRef) -> tuple[WorldNode, EditableAttribute]:
    node = require_visible_node(ctx, entity, ref.part_id)
    for attribute in list_attributes(ctx.game.dice, node, ctx.game.campaign.enabled_books):
        if attribute.id == ref.attribute_id:
            return node, attribute
    raise UserError(f"{node.name} no longer has that value. Open it again with /explore edit.")


def apply_attribute_change(
    ctx: Context, node: WorldNode, attribute: EditableAttribute, inputs: list[str] | None, *, confirmed: bool = False
) -> PrivateScreen:
    """Set `attribute` from `inputs`, or re-roll it if `inputs` is None, and return the editor screen."""
    game, old_text, options = ctx.game, attribute.display_value, attribute.options
    encoded_value = ""
    if inputs is None:
        if not attribute.reroll:
            raise UserError(f"{attribute.name} has no roll of its own. Give it a value.")
        attribute.reroll()
    elif isinstance(options, range):
        number = parse_int("".join(inputs), attribute.name, options[0], options[-1])
        encoded_value = str(number)
        if number != attribute.value:  # setting an Abundance also clears the modifiers of system features
            attribute.set_value(number)
    else:
        values = [resolve_name(item.strip(), options, attribute.name) for item in inputs]
        # A bit mask, because the ids of several options do not fit in a custom id.
        encoded_value = str(sum(1 << index for index, option in enumerate(options) if option in values))
        attribute.set_value(values if isinstance(attribute.value, list) else values[0])
    update_edited_fleet(game.dice, node.part, attribute.id, game.campaign.enabled_books)
    new_text = next(
        (
            item.display_value
            for item in list_attributes(game.dice, node, game.campaign.enabled_books)
            if item.id == attribute.id
        ),
        "None",
    )
    editor.finalize_edit(game, node.entity, f"{node.name}, {attribute.name}: {old_text} → {new_text}")
    losses = release_references(game, node.entity)
    if losses and not confirmed:
        action = f"Re-roll {attribute.name}" if inputs is None else f"Set {attribute.name} to {new_text}"
        return _build_confirmation_screen(
            ctx, node, action, losses, _PendingEdit("set", node.id, attribute.id, encoded_value)
        )
    return build_editor_screen(
        game,
        node,
        t"{attribute.name}: {old_text} → **{new_text}**",
        _log_losses(game, losses),
        selected_id=attribute.id,
    )


def _decode_value(attribute: EditableAttribute, encoded_value: str | None) -> list[str] | None:
    if not encoded_value:
        return None
    if isinstance(attribute.options, range):
        return [encoded_value]
    return [option for index, option in enumerate(attribute.options) if int(encoded_value) >> index & 1]


def _reroll_after_confirmation(ctx: Context, node: WorldNode, *, confirmed: bool = False) -> PrivateScreen:
    game = ctx.game
    new_node = editor.reroll_part(game, node)
    losses = release_references(game, node.entity)
    if losses and not confirmed:
        return _build_confirmation_screen(ctx, node, "Re-roll it all", losses, _PendingEdit("re-roll", node.id))
    return build_editor_screen(game, new_node, "Rolled again.", _log_losses(game, losses))


def _remove_after_confirmation(ctx: Context, node: WorldNode, *, confirmed: bool = False) -> PrivateScreen:
    game, is_zone = ctx.game, isinstance(node.part, SolarZone)
    parent = editor.remove_part(game, node)
    losses = release_references(game, node.entity)
    if losses and not confirmed:
        return _build_confirmation_screen(
            ctx, node, "Empty it" if is_zone else "Remove", losses, _PendingEdit("remove", node.id)
        )
    message = t"**{node.name}** is {'empty' if is_zone else 'removed'}. /campaign undo restores it."
    summary: ScreenPart = [message, _log_losses(game, losses)]
    return build_gm_node_screen(game, parent, summary) if parent else PrivateScreen(summary, accent=Accent.SECRET)


def _build_confirmation_screen(
    ctx: Context, node: WorldNode, action: str, losses: list[str], edit: _PendingEdit
) -> PrivateScreen:
    """Discard the edit that caused `losses`, and offer a button that repeats it from `edit`."""
    return build_loss_prompt(
        ctx,
        f"{node.name}: {action}?",
        losses,
        _confirm_edit.build_button(node.entity, CONFIRM_LABEL, edit, style=DANGER),
        _open_editor.build_button(node.entity, "Cancel", node.id),
    )


def _log_losses(game: Game, losses: list[str]) -> ScreenPart:
    """Log each loss for the GM, and return a summary. A confirmed re-roll can differ from the previewed one."""
    for loss in losses:
        game.log_note(loss, secret=True)
    if not losses:
        return None
    remainder = f", and {len(losses) - MAX_SUMMARY_LOSSES} more in /campaign log" * (len(losses) > MAX_SUMMARY_LOSSES)
    return format_subtext(f"{'. '.join(losses[:MAX_SUMMARY_LOSSES])}{remainder}.")


@control_handler("explore.confirm_edit", WorldEntity, Role.GM)
def _confirm_edit(ctx: Context, entity: WorldEntity, edit: _PendingEdit) -> Response:
    if edit.operation == "set":
        node, attribute = _require_attribute(ctx, entity, _AttributeRef(edit.part_id, edit.attribute_id or ""))
        inputs = _decode_value(attribute, edit.encoded_value)
        return apply_attribute_change(ctx, node, attribute, inputs, confirmed=True)
    apply_edit = _reroll_after_confirmation if edit.operation == "re-roll" else _remove_after_confirmation
    return apply_edit(ctx, require_visible_node(ctx, entity, edit.part_id), confirmed=True)


@control_handler("explore.edit", WorldEntity, Role.GM, StalenessPolicy.BROWSE)
def _open_editor(ctx: Context, entity: WorldEntity, part_id: str) -> Response:
    return build_editor_screen(ctx.game, require_visible_node(ctx, entity, part_id))


@control_handler("explore.aspect", WorldEntity, Role.GM, StalenessPolicy.BROWSE)
def _select_attribute(ctx: Context, entity: WorldEntity, part_id: str, attribute_id: str) -> Response:
    return build_editor_screen(ctx.game, require_visible_node(ctx, entity, part_id), selected_id=attribute_id)


@control_handler("explore.ask_set", WorldEntity, Role.GM, StalenessPolicy.BROWSE)
def _open_value_modal(ctx: Context, entity: WorldEntity, ref: _AttributeRef) -> Response:
    node, attribute = _require_attribute(ctx, entity, ref)
    assert isinstance(attribute.options, range)
    field = TextField(
        "value",
        attribute.name,
        attribute.display_value,
        f"From {attribute.options[0]} to {attribute.options[-1]}",
        max_length=12,
    )
    return _set_attribute.build_modal(entity, node.name, field, argument=ref)


@control_handler("explore.set", WorldEntity, Role.GM, StalenessPolicy.SHARED, prefill=_open_value_modal.handler)
def _set_attribute(ctx: Context, entity: WorldEntity, ref: _AttributeRef, selected_values: list[str]) -> Response:
    node, attribute = _require_attribute(ctx, entity, ref)
    inputs = [ctx.fields.get_text("value")] if ctx.fields else selected_values
    return apply_attribute_change(ctx, node, attribute, inputs)


@control_handler("explore.reroll_value", WorldEntity, Role.GM)
def _reroll_attribute(ctx: Context, entity: WorldEntity, ref: _AttributeRef) -> Response:
    return apply_attribute_change(ctx, *_require_attribute(ctx, entity, ref), None)


@control_handler("explore.add", WorldEntity, Role.GM, StalenessPolicy.SHARED)
def _add_part(ctx: Context, entity: WorldEntity, part_id: str, addition_id: str) -> Response:
    return build_editor_screen(
        ctx.game, editor.add_part(ctx.game, require_visible_node(ctx, entity, part_id), addition_id), "Added."
    )


@control_handler("explore.reroll", WorldEntity, Role.GM)
def _reroll_part(ctx: Context, entity: WorldEntity, part_id: str) -> Response:
    return _reroll_after_confirmation(ctx, require_visible_node(ctx, entity, part_id))


@control_handler("explore.remove", WorldEntity, Role.GM)
def _remove_part(ctx: Context, entity: WorldEntity, part_id: str) -> Response:
    return _remove_after_confirmation(ctx, require_visible_node(ctx, entity, part_id))


@control_handler("explore.ask_profile", WorldEntity, Role.GM, StalenessPolicy.BROWSE)
def _open_profile_modal(ctx: Context, entity: WorldEntity, part_id: str) -> Response:
    node = require_visible_node(ctx, entity, part_id)
    assert isinstance(node.part, Creature)
    profile = node.part.profile
    texts = {
        "defence": ("Movement, then Armour", "A line each", f"{profile.movement}\n{profile.armour}"),
        "skills": ("Skills", "With commas between", ", ".join(profile.skills)),
        "talents": ("Talents", "With commas between", ", ".join(profile.talents)),
        "traits": ("Traits", "With commas between", ", ".join(profile.traits)),
        "weapons": ("Weapons", "A line each", "\n".join(profile.weapons)),
    }
    fields = [
        TextField(
            key, label, text, hint, required=False, max_length=max(_MAX_PROFILE_TEXT_LENGTH, len(text)), multiline=True
        )
        for key, (label, hint, text) in texts.items()
    ]
    return _submit_profile.build_modal(entity, node.name, *fields, argument=node.id)


@control_handler("explore.profile", WorldEntity, Role.GM, StalenessPolicy.SHARED, prefill=_open_profile_modal.handler)
def _submit_profile(ctx: Context, entity: WorldEntity, part_id: str) -> Response:
    node, keys = require_visible_node(ctx, entity, part_id), ("defence", "skills", "talents", "traits", "weapons")
    editor.update_creature_profile(ctx.game, node, **{key: ctx.fields.get_text(key) for key in keys})
    return build_editor_screen(ctx.game, node, "The profile is rewritten.")
