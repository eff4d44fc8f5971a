"""Reading the text that a user imports, from an attached file or a modal."""

from functools import partial

import discord

from bot.core.context import Context
from bot.ui.modals import MAX_FIELD_LENGTH, TextField
from rules.errors import UserError


def read_text_attachment(ctx: Context, file: discord.Attachment, max_bytes: int) -> str:
    """Download `file` and return its text. Raises UserError if it exceeds `max_bytes` or is not UTF-8."""
    if file.size > max_bytes:
        limit = f"{max_bytes >> 20} MiB" if max_bytes >> 20 else f"{max_bytes:,} bytes"
        raise UserError(f"That file is too large. The most is {limit}.")
    content = ctx.await_result(file.read())
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise UserError(
            "That file is not UTF-8 text. Save it as a UTF-8 text or CSV file, or copy its text and paste that. "
            "The bot cannot read a PDF, an image, or a Word or Excel file."
        ) from error


def build_paste_fields(field_id: str, label: str, hint: str) -> tuple[TextField, TextField]:
    """Return the text field `field_id`, and an optional second one for text that exceeds MAX_FIELD_LENGTH."""
    build_field = partial(TextField, max_length=MAX_FIELD_LENGTH, multiline=True)
    return build_field(field_id, label, hint=hint), build_field("rest", "The rest, if it did not fit", required=False)


def get_pasted_text(ctx: Context, field_id: str) -> str:
    """Return the joined values of the fields from `build_paste_fields`."""
    # Not stripped, because a spreadsheet's header may start with an empty cell.
    return "\n".join([*ctx.fields.get(field_id, ()), *ctx.fields.get("rest", ())])
