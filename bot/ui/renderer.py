"""Renders screens and modals as discord.py components, within Discord's limits."""

import asyncio
import io
import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import discord
from discord import ui

from bot import telemetry
from bot.ui.components import (
    MAX_TEXT_LENGTH,
    Button,
    ControlTarget,
    FileAttachment,
    ImageSpec,
    Screen,
    Section,
    Select,
    SelectOption,
)
from bot.ui.image_rendering import get_jpeg
from bot.ui.markdown import get_utf16_length, truncate_text
from bot.ui.modal_ids import build_modal_id
from bot.ui.modals import ModalSpec, TextField

log = logging.getLogger(__name__)

TRUNCATION_NOTICE = "\n-# …the rest does not fit in one message."

type CustomIdFormatter = Callable[[ControlTarget], str]
"""Returns the custom id of a control target."""


@dataclass(frozen=True, slots=True)
class RenderedMessage:
    """The view and attachments of a message, ready to send."""

    view: ui.LayoutView
    uploads: list[FileAttachment]

    @property
    def files(self) -> list[discord.File]:
        """The uploads as new `discord.File` objects, because a request consumes them."""
        return [discord.File(io.BytesIO(upload.content), upload.name) for upload in self.uploads]

    @property
    def byte_count(self) -> int:
        """The total size of the uploads."""
        return sum(len(upload.content) for upload in self.uploads)


async def render_screen(
    screen: Screen, format_id: CustomIdFormatter, render_lock: asyncio.Lock | None = None, *, file_notice: str = ""
) -> RenderedMessage:
    """Render `screen` as a discord.py view and attachments, using `format_id` for its custom ids.

    Images are drawn under `render_lock`, or omitted if it is None. A non-blank `file_notice` replaces each file.
    """
    files: list[FileAttachment] = []

    def attach_file(filename: str, content: bytes) -> str:
        files.append(FileAttachment(filename, content))
        return f"attachment://{filename}"

    async def attach_image(image: ImageSpec) -> str | None:
        if render_lock is None:
            return None
        try:
            with telemetry.recorder.time_image():
                async with render_lock:
                    jpeg_bytes = await get_jpeg(image)
            return attach_file(f"picture-{len(files)}.jpg", jpeg_bytes)
        except Exception:
            log.exception("An image could not be rendered")
            return None

    container: ui.Container[Any] = ui.Container(accent_colour=int(screen.accent))
    for block, text in zip(screen.blocks, _truncate_to_limit(screen.block_texts), strict=True):
        match block:
            case str():
                container.add_item(ui.TextDisplay(text))
            case list():
                container.add_item(ui.ActionRow(*(_render_button(button, format_id) for button in block)))
            case Select():
                select = _render_select(
                    format_id(block.target), block.options, block.min_values, block.max_values, block.placeholder
                )
                container.add_item(ui.ActionRow(select))
            case ImageSpec():
                if uri := await attach_image(block):
                    item = discord.MediaGalleryItem(uri, description=truncate_text(block.alt_text, 1024))
                    container.add_item(ui.MediaGallery(item))
            case Section(accessory=Button() as button):
                container.add_item(ui.Section(text, accessory=_render_button(button, format_id)))
            case Section(accessory=ImageSpec() as image):
                if uri := await attach_image(image):
                    thumbnail: ui.Thumbnail[Any] = ui.Thumbnail(uri, description=truncate_text(image.alt_text, 1024))
                    container.add_item(ui.Section(text, accessory=thumbnail))
                else:
                    container.add_item(ui.TextDisplay(text))
            case FileAttachment() if file_notice:
                container.add_item(ui.TextDisplay(file_notice))
            case FileAttachment():
                container.add_item(ui.File(attach_file(block.name, block.content)))
            case _:
                container.add_item(ui.Separator())
    view = ui.LayoutView(timeout=None).add_item(container)
    view.stop()  # discord.py does not repository a stopped view; controls are dispatched by custom id
    return RenderedMessage(view, files)


def render_modal(modal_spec: ModalSpec, format_id: CustomIdFormatter) -> ui.Modal:
    """Render `modal_spec` as a discord.py modal, using `format_id` for its custom id."""
    discord_modal = ui.Modal(title=truncate_text(modal_spec.title, 45))
    for field in modal_spec.fields:
        component: ui.Item[Any]
        if isinstance(field, TextField):
            component = ui.TextInput(
                custom_id=field.id,
                default=None if field.value in (None, "") else str(field.value),
                required=field.required,
                max_length=max(field.max_length, len(str(field.value or ""))),
                style=discord.TextStyle.long if field.multiline else discord.TextStyle.short,
            )
        elif field.options:
            component = _render_select(field.id, field.options, int(field.required), field.max_values)
        else:
            continue
        hint = truncate_text(field.hint, 100) or None
        discord_modal.add_item(ui.Label(text=truncate_text(field.label, 45), description=hint, component=component))
    discord_modal.custom_id = build_modal_id(
        format_id(modal_spec.target), repr((discord_modal.title, discord_modal.to_components()))
    )
    discord_modal.stop()
    return discord_modal


def _render_button(button: Button, format_id: CustomIdFormatter) -> ui.Button[Any]:
    return ui.Button(
        custom_id=format_id(button.target),
        label=truncate_text(button.label, 80),
        style=button.style,
        emoji=button.emoji,
        disabled=button.disabled,
    )


def _render_select(
    custom_id: str, options: Sequence[SelectOption], min_values: int, max_values: int, placeholder: str = ""
) -> ui.Select[Any]:
    discord_options = [
        discord.SelectOption(
            value=option.value,
            label=truncate_text(option.label, 100),
            description=truncate_text(option.description, 100) or None,
            emoji=option.emoji,
            default=option.selected,
        )
        for option in options
    ]
    return ui.Select(
        custom_id=custom_id,
        options=discord_options,
        placeholder=truncate_text(placeholder, 150) or None,
        min_values=min_values,
        max_values=min(max_values, len(discord_options)),
        required=min_values > 0,
    )


def _truncate_to_limit(texts: list[str]) -> list[str]:
    """Truncate the longest of `texts`, with a notice, until their total length is within MAX_TEXT_LENGTH.

    This is a fallback: screens paginate their own lists.
    """
    while (excess := sum(map(get_utf16_length, texts)) - MAX_TEXT_LENGTH) > 0:
        index = texts.index(max(texts, key=get_utf16_length))
        truncated = truncate_text(
            texts[index].removesuffix(TRUNCATION_NOTICE),
            max(20, get_utf16_length(texts[index]) - excess - len(TRUNCATION_NOTICE)),
        )
        lines, _, last_line = truncated.rpartition("\n")
        texts[index] = (lines if lines and len(last_line) < 200 else truncated) + TRUNCATION_NOTICE
    return texts
