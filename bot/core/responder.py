"""Responding to one interaction within Discord's 3-second timeout, by deferring if the action or upload is slow."""

import asyncio
import contextlib
import logging
from collections.abc import Awaitable, Callable, Iterator
from typing import ClassVar

import discord

from bot.core.live_messages import MessageRef
from bot.ui import Accent, PrivateScreen, renderer
from bot.ui.renderer import RenderedMessage

log = logging.getLogger(__name__)

# Measured from the arrival of the interaction.
DEFER_TIMEOUT_SECONDS = 1.5  # an interaction without a response is deferred
UPLOAD_BUDGET_SECONDS = 2.0  # files go in the initial response only if their upload is estimated to end by then
UPLOAD_TIMEOUT_SECONDS = 2.4  # an initial response that is still uploading is cancelled, and the interaction deferred

MIN_UPLINK_BYTES_PER_SECOND = 500_000 / 8
ALREADY_ACKNOWLEDGED_CODE = 40060


class Responder:
    """Sends the responses to `interaction`, and defers it if none is sent within DEFER_TIMEOUT_SECONDS."""

    _uploading_bytes: ClassVar[int] = 0  # in the whole process, whose requests share one uplink

    def __init__(self, interaction: discord.Interaction) -> None:
        self.interaction = interaction
        self.expects_private = True  # a placeholder's visibility cannot change, so it is private until that is known
        self._placeholder_is_private: bool | None = None  # None unless a placeholder waits to be filled
        self._is_acknowledged = False
        self._defer_task: asyncio.Task[None] | None = None
        is_component = interaction.type is discord.InteractionType.component
        self._needs_select_reset = is_component and "values" in (interaction.data or {})
        self._loop = asyncio.get_running_loop()
        self._received_at = self._loop.time()
        self._defer_timer = self._loop.call_later(DEFER_TIMEOUT_SECONDS, self._start_deferral)

    @classmethod
    @contextlib.contextmanager
    def track_upload(cls, rendered: RenderedMessage) -> Iterator[None]:
        """Add the attachments of `rendered` to the process's count of uploading bytes during the block."""
        cls._uploading_bytes += rendered.byte_count
        try:
            yield
        finally:
            cls._uploading_bytes -= rendered.byte_count

    async def send_message(
        self, rendered: RenderedMessage, *, private: bool, ping_user_ids: list[int] | None = None
    ) -> MessageRef:
        """Send `rendered` as the initial response or a follow-up, and return a reference to the message.

        Only the users in `ping_user_ids` are notified of mentions.
        """
        interaction, mentions = self.interaction, build_mentions(ping_user_ids)
        channel_id, self.expects_private = interaction.channel_id or 0, private

        def send_initial_response() -> Awaitable[discord.InteractionCallbackResponse]:
            return interaction.response.send_message(
                view=rendered.view, files=rendered.files, ephemeral=private, allowed_mentions=mentions
            )

        with self.track_upload(rendered):
            if response := await self._try_initial_response(rendered, send_initial_response, creates_message=True):
                return MessageRef(channel_id, response.message_id or 0)
            if self._placeholder_is_private == private:
                placeholder_message = await interaction.edit_original_response(
                    view=rendered.view, attachments=rendered.files, allowed_mentions=mentions
                )
                self._placeholder_is_private = None
                return MessageRef(channel_id, placeholder_message.id)
            if has_unusable_placeholder := self._placeholder_is_private is not None:
                # Until the placeholder is filled, a follow-up would replace it and take its visibility.
                filler = await renderer.render_screen(PrivateScreen("One moment…"), str)
                await interaction.edit_original_response(view=filler.view)
                self._placeholder_is_private = None
            followup = await interaction.followup.send(
                view=rendered.view, files=rendered.files, ephemeral=private, allowed_mentions=mentions, wait=True
            )
        if has_unusable_placeholder:
            with contextlib.suppress(discord.HTTPException):
                await interaction.delete_original_response()
        return MessageRef(channel_id, followup.id)

    async def edit_source_message(self, rendered: RenderedMessage) -> None:
        """Replace the content of the message that holds the control with `rendered`."""

        def send_initial_response() -> Awaitable[object]:
            return self.interaction.response.edit_message(view=rendered.view, attachments=rendered.files)

        with self.track_upload(rendered):
            if not await self._try_initial_response(rendered, send_initial_response, creates_message=False):
                await self.interaction.edit_original_response(view=rendered.view, attachments=rendered.files)
        self._needs_select_reset = False

    async def send_modal(self, modal: discord.ui.Modal) -> None:
        """Open `modal`, or send an error message if the interaction has already been deferred."""
        if await self._claim_initial_response():
            await self.interaction.response.send_modal(modal)
            self._is_acknowledged = True
        else:
            await self.send_error("The bot was too busy to open the form in time. Please try again.")

    async def send_error(self, text: str) -> None:
        """Send `text` as a private error message, ignoring HTTP errors."""
        with contextlib.suppress(discord.HTTPException):
            rendered = await renderer.render_screen(PrivateScreen(text, accent=Accent.BAD), str)
            await self.send_message(rendered, private=True)
        await self.reset_select()

    async def reset_select(self) -> None:
        """Clear the selection of a select whose message was not replaced, so that the user can repeat it.

        Any edit clears it. An empty one uploads nothing and cannot overwrite a newer screen, and the interaction's
        token reaches private messages and private channels.
        """
        if self._needs_select_reset and (message := self.interaction.message):
            self._needs_select_reset = False
            try:
                await self.interaction.followup.edit_message(message.id)
            except discord.HTTPException as error:
                log.info("The select of message %d could not be reset: %s", message.id, error)

    async def _try_initial_response[T](
        self, rendered: RenderedMessage, send_response: Callable[[], Awaitable[T]], *, creates_message: bool
    ) -> T | None:
        """Return the result of `send_response`, or None once the interaction is acknowledged without `rendered`."""
        if not await self._claim_initial_response():
            return None
        deadline = self._received_at + UPLOAD_TIMEOUT_SECONDS if rendered.uploads else None
        upload_seconds = self._uploading_bytes / MIN_UPLINK_BYTES_PER_SECOND
        if not rendered.uploads or self._loop.time() + upload_seconds <= self._received_at + UPLOAD_BUDGET_SECONDS:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout_at(deadline):
                    response = await send_response()
                self._is_acknowledged = True
                return response
        await self._defer_response(with_placeholder=creates_message)
        return None

    async def _claim_initial_response(self) -> bool:
        """Cancel the defer timer, await any deferral in progress, and return whether no response has been sent."""
        self._defer_timer.cancel()
        if defer_task := self._defer_task:
            self._defer_task = None
            await defer_task
        return not self._is_acknowledged

    def _start_deferral(self) -> None:
        self._defer_task = asyncio.create_task(self._defer_response(with_placeholder=self.interaction.message is None))

    async def _defer_response(self, *, with_placeholder: bool) -> None:
        is_private = self.expects_private
        try:
            await self.interaction.response.defer(ephemeral=is_private, thinking=with_placeholder)
        except discord.HTTPException as error:
            if error.code != ALREADY_ACKNOWLEDGED_CODE:  # a cancelled initial response reached Discord anyway
                raise
        self._is_acknowledged = True
        self._placeholder_is_private = is_private if with_placeholder else None


def build_mentions(user_ids: list[int] | None) -> discord.AllowedMentions:
    """Return the allowed mentions that notify only `user_ids`."""
    return discord.AllowedMentions(everyone=False, roles=False, users=[*map(discord.Object, user_ids or ())])
