"""The GM's screen of an NPC, and the controls that edit, reveal and remove it."""

from typing import cast

from bot.core.context import Context, Response
from bot.core.controls import StalenessPolicy, control_handler
from bot.core.screens import build_live_screen, build_screen_additions, gm_screen
from bot.shared.removal import CONFIRMED, Confirmation, build_loss_prompt
from bot.ui import (
    DANGER,
    PRIMARY,
    Accent,
    PrivateScreen,
    SelectField,
    SelectOption,
    TextField,
    format_subtext,
)
from cogs.npcs.formatting import format_details
from rules.crew import Role
from rules.entity import MAX_NAME_LENGTH
from rules.game import Game
from rules.npcs import services
from rules.npcs.models import (
    MAX_NPC_TEXT_LENGTH,
    MAX_STAT_BLOCK_LENGTH,
    NPC_TYPE_LABELS,
    STANDING_LABELS,
    Npc,
    NpcType,
    StandingType,
)

MAX_UNREAD_LINES = 8


@gm_screen(Npc)
def build_npc_gm_screen(game: Game, npc: Npc) -> PrivateScreen:
    current_types = {standing.type for standing in npc.standings}
    options = [SelectOption(key, label, selected=key in current_types) for key, label in STANDING_LABELS.items()]
    return PrivateScreen(
        format_details(game, npc, include_secrets=True),
        None
        if npc.revealed
        else format_subtext("The players do not know of them. Posting reveals all but the locked parts."),
        _set_standings.build_select(npc, "Standing: Neutral", options, min_values=0, max_values=len(options)),
        _post_npc.build_button(npc, "Post to channel", style=PRIMARY),
        build_screen_additions(game, npc),
        _open_edit_modal.build_button(npc, "Edit…"),
        _open_stat_block_modal.build_button(npc, "Stat block…"),
        _hide_npc.build_button(npc, "Hide") if npc.revealed else None,
        _remove_npc.build_button(npc, "Remove…"),
        accent=Accent.SECRET,
    )


def report_unread_text(ctx: Context, fragments: list[str]) -> None:
    """Queue a private message that lists the `fragments` of a stat block that the parser skipped, if any."""
    if fragments:
        lines = [t"- {fragment}" for fragment in fragments[:MAX_UNREAD_LINES]]
        ctx.add_followup(PrivateScreen("These parts of the stat block were not read:", lines, accent=Accent.BAD))


@control_handler("npc.gm", Npc, Role.GM, StalenessPolicy.BROWSE)
def show_gm_screen(ctx: Context, npc: Npc) -> Response:
    return build_npc_gm_screen(ctx.game, npc)


@control_handler("npc.post", Npc, Role.GM, StalenessPolicy.SHARED)
def _post_npc(ctx: Context, npc: Npc) -> Response:
    services.set_revealed(ctx.game, npc, revealed=True)
    return build_live_screen(ctx.game, npc, force_new_message=True)


@control_handler("npc.hide", Npc, Role.GM, StalenessPolicy.SHARED)
def _hide_npc(ctx: Context, npc: Npc) -> Response:
    services.set_revealed(ctx.game, npc, revealed=False)
    return build_npc_gm_screen(ctx.game, npc)


@control_handler("npc.standing", Npc, Role.GM)
def _set_standings(ctx: Context, npc: Npc, standing_types: list[StandingType]) -> Response:
    previous_text = services.format_standings(npc)
    services.set_standings(ctx.game, npc, standing_types)
    if (text := services.format_standings(npc)) != previous_text:
        ctx.game.log_note(f"Standing with {npc.name} is now {text}", secret=not npc.revealed)
    return build_npc_gm_screen(ctx.game, npc)


@control_handler("npc.ask_edit", Npc, Role.GM, StalenessPolicy.BROWSE)
def _open_edit_modal(ctx: Context, npc: Npc) -> Response:
    type_options = [SelectOption(key, label, selected=key == npc.type) for key, label in NPC_TYPE_LABELS.items()]
    location = services.get_location_name(ctx.game, npc, include_hidden=True)
    text_fields = [
        TextField(field_id, label, value, required=False, max_length=MAX_NPC_TEXT_LENGTH, multiline=True)
        for field_id, label, value in (
            ("description", "What the players may read", npc.description),
            ("gm_notes", "What only a GM may read", npc.gm_notes),
        )
    ]
    return _submit_edit.build_modal(
        npc,
        "Edit the NPC",
        TextField("name", "Name", npc.name, max_length=max(MAX_NAME_LENGTH, len(npc.name))),
        SelectField("type", "Kind", type_options),
        TextField("location", "Location", location, "A system's or world's exact name, or any text", required=False),
        *text_fields,
    )


@control_handler("npc.edit", Npc, Role.GM)
def _submit_edit(ctx: Context, npc: Npc) -> Response:
    game, fields = ctx.game, ctx.fields
    if fields.get_text("name") != npc.name:
        npc.name = services.validate_unique_name(game, fields.get_text("name"), npc.id)
    if fields.get_text("location") != services.get_location_name(game, npc, include_hidden=True):
        services.set_location(game, npc, fields.get_text("location"))
    npc.type = cast("NpcType", fields.get_text("type"))
    npc.description, npc.gm_notes = fields.get_text("description"), fields.get_text("gm_notes")
    game.log_note(f"NPC edited: {npc.name}", secret=True)
    return build_npc_gm_screen(game, npc)


@control_handler("npc.ask_stat_block", Npc, Role.GM, StalenessPolicy.BROWSE)
def _open_stat_block_modal(ctx: Context, npc: Npc) -> Response:
    hint = "Characteristics, Wounds, armour, skills, talents, traits and weapons. Empty it to remove it"
    field = TextField(
        "text",
        "Stat block",
        npc.stat_block_text,
        hint,
        required=False,
        max_length=MAX_STAT_BLOCK_LENGTH,
        multiline=True,
    )
    return _submit_stat_block.build_modal(npc, "Paste a stat block", field)


@control_handler("npc.stat_block", Npc, Role.GM)
def _submit_stat_block(ctx: Context, npc: Npc) -> Response:
    report_unread_text(ctx, services.set_stat_block(npc, ctx.fields.get_text("text")))
    ctx.game.log_note(f"Stat block {'entered' if npc.profile else 'removed'}: {npc.name}", secret=True)
    return build_npc_gm_screen(ctx.game, npc)


@control_handler("npc.remove", Npc, Role.GM)
def _remove_npc(ctx: Context, npc: Npc, confirmation: Confirmation = None) -> Response:
    if not confirmation:
        losses = ["Their text and stat block are deleted"]
        losses += [f"The dynasty loses this standing: {services.format_standings(npc)}"] * bool(npc.standings)
        confirm_button = _remove_npc.build_button(npc, "Remove", CONFIRMED, style=DANGER)
        return build_loss_prompt(
            ctx, f"Remove {npc.name}?", losses, confirm_button, show_gm_screen.build_button(npc, "Cancel")
        )
    services.remove_npc(ctx.game, npc)
    return PrivateScreen(t"**{npc.name}** is removed. /campaign undo brings them back.", accent=Accent.SECRET)
