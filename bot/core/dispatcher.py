"""Routing a button press, selection or modal submission to its control, by its custom id alone."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import discord

from bot.core import custom_id
from bot.core.command_names import COMMAND_NAMES
from bot.core.context import Context, Response
from bot.core.control_arguments import InvalidArgumentError, decode_arguments
from bot.core.controls import STALE_CONTROL_MESSAGE, Control, StaleControlError, StalenessPolicy
from bot.core.executor import Action, get_executor
from bot.core.journal_titles import get_subject_name
from bot.core.live_messages import MessageRef
from bot.core.rejected_modals import build_rejection_screen, format_typed_text
from bot.core.responder import Responder
from bot.core.screens import build_gm_screen, build_live_screen, has_public_screen
from bot.ui import Accent, ModalSpec, PrivateScreen, Screen, ScreenPart, TextField
from bot.ui.modal_merge import CHECKSUM_SEPARATOR, MergeConflictError, merge_fields
from bot.ui.modals import ModalFields
from rules.entity import ENTITY_TYPES, Entity
from rules.errors import UserError
from rules.flows import Flow
from rules.models import Campaign
from rules.operations import render_message
from rules.snapshot import EntityRecord
from rules.text import sanitize_text

_UNKNOWN_CONTROL_MESSAGE = "The bot does not recognise this button or menu. Run its command again."


async def dispatch_interaction(interaction: discord.Interaction) -> None:
    """Execute the control named in the custom id of a button press, selection or modal submission.

    Sends a private error message if the id is malformed or names no registered control.
    """
    data: Mapping[str, Any] = interaction.data or {}
    parsed_id = custom_id.parse_custom_id(data.get("custom_id", ""))
    name, _, kind_name = (parsed_id.control_name if parsed_id else "").partition("@")
    executor = get_executor(interaction)
    control = executor.registry.find_declaration(Control, name)
    entity_type = ENTITY_TYPES.get(kind_name) if kind_name else control and control.entity_type
    if not (parsed_id and control and entity_type and issubclass(entity_type, control.entity_type)):
        await Responder(interaction).send_error(_UNKNOWN_CONTROL_MESSAGE)
        return
    handler = partial(_run_control_handler, control, entity_type, parsed_id, data)
    await executor.execute_action(
        interaction, Action(handler, control.role, name, entity_key=(entity_type.kind, parsed_id.entity_id))
    )


def _run_control_handler(
    control: Control[Any, Any],
    entity_type: type[Entity],
    parsed_id: custom_id.CustomId,
    data: Mapping[str, Any],
    ctx: Context,
) -> Response:
    entity = ctx.game.campaign if entity_type is Campaign else ctx.game.entities.get(entity_type, parsed_id.entity_id)
    # The user may have lost the GM role, or the entity may have been hidden, since the message was sent.
    if entity is None or not (ctx.game.is_gm or entity.get_index_fields().public):
        raise UserError("That is no longer in this channel's campaign. It may have been undone or withdrawn.")
    record = ctx.game.entities.snapshot.rows.get(entity.key)
    ctx.journal_subject = get_subject_name(entity)
    ctx.fields = submitted_fields = _read_modal_fields(data.get("components", []))
    if (message := ctx.interaction.message) and isinstance(entity, Flow) and not ctx.is_from_private_message:
        live_messages = get_executor(ctx.interaction).live_messages
        campaign_id = ctx.loaded_campaign.campaign_id
        if not live_messages.find_message(campaign_id, entity.key):
            live_messages.set_message(campaign_id, entity.key, MessageRef(message.channel.id, message.id))
    if not _is_revision_accepted(control.staleness_policy, parsed_id.revision, record):
        return _build_refreshed_screen(ctx, entity, format_typed_text(ctx, parsed_id, submitted_fields))
    try:
        argument = parsed_id.argument
        if control.prefill and ctx.fields:
            argument = _merge_modal_fields(ctx, entity, argument, control.prefill)
        return control.handler(ctx, entity, *decode_arguments(control.handler, argument, data.get("values")))
    except InvalidArgumentError as error:
        raise UserError(_UNKNOWN_CONTROL_MESSAGE) from error
    except MergeConflictError as error:
        return _build_conflict_screen(ctx, error)
    except StaleControlError:
        ctx.discard_changes()
        typed_text = format_typed_text(ctx, parsed_id, submitted_fields)
        return _build_refreshed_screen(ctx, ctx.game.entities.require(type(entity), entity.id), typed_text)
    except UserError as error:
        if not submitted_fields:
            raise
        ctx.discard_changes()
        return build_rejection_screen(ctx, render_message(error.message, COMMAND_NAMES), parsed_id, submitted_fields)


def _merge_modal_fields(ctx: Context, entity: Entity, argument: str, prefill: Callable[..., Response]) -> str:
    """Give the unedited fields of `ctx.fields` their current values. Returns `argument` without its checksums."""
    argument, separator, checksums = argument.partition(CHECKSUM_SEPARATOR)
    if not separator:  # opened by a release without checksums, so its initial values are unknown
        raise StaleControlError
    current_modal = prefill(ctx, entity, *decode_arguments(prefill, argument, None))
    assert isinstance(current_modal, ModalSpec)
    ctx.fields = ModalFields(merge_fields(checksums, ctx.fields, current_modal.fields))
    return argument


def _build_conflict_screen(ctx: Context, error: MergeConflictError) -> PrivateScreen:
    labels = ", ".join(field.label for field in error.conflicts)
    edited_fields = [field for field in error.edits if isinstance(field, TextField) and ctx.fields.get_text(field.id)]
    return PrivateScreen(
        t"Someone changed **{labels}** while your form was open, so nothing was saved. Open the form again.",
        "You typed:" if edited_fields else None,
        [t"**{field.label}**\n{ctx.fields.get_text(field.id)}" for field in edited_fields],
        accent=Accent.BAD,
        force_new_message=True,
    )


def _is_revision_accepted(staleness_policy: StalenessPolicy, revision: int, record: EntityRecord | None) -> bool:
    """Return whether `staleness_policy` accepts a control rendered at `revision`.

    A revision above that of `record` was rendered for an imported copy, or before a backup was restored.
    """
    if staleness_policy is StalenessPolicy.BROWSE or record is None:
        return True
    min_revision = record.revision if staleness_policy is StalenessPolicy.ONCE else record.undone_at
    return min_revision <= revision <= record.revision


def _build_refreshed_screen(ctx: Context, entity: Entity, typed_text: ScreenPart) -> Response:
    screen: Screen | None = None
    if ctx.is_from_private_message:
        screen = build_gm_screen(ctx.game, entity)
    elif ctx.interaction.message and has_public_screen(entity):
        screen = build_live_screen(ctx.game, entity)
    if screen is None:
        return PrivateScreen(
            f"{STALE_CONTROL_MESSAGE} Open that screen again.", typed_text, accent=Accent.BAD, force_new_message=True
        )
    ctx.add_followup(
        PrivateScreen(
            f"{STALE_CONTROL_MESSAGE} It is up to date now, so check it and try again.", typed_text, accent=Accent.BAD
        )
    )
    return screen


def _read_modal_fields(components: list[dict[str, Any]]) -> ModalFields:
    fields = [field for label in components if (field := label.get("component"))]
    modal_fields = ModalFields()
    for field in fields:
        values = field["values"] if "values" in field else [field.get("value") or ""]
        modal_fields[field["custom_id"]] = [sanitize_text(value) for value in values]
    modal_fields.text_field_ids = [field["custom_id"] for field in fields if "values" not in field]
    return modal_fields
