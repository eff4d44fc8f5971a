"""Sending the messages of an action that has been saved: the response, then posts and pings, then redraws."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from functools import partial

import discord

from bot.core.custom_id import format_custom_id
from bot.core.edit_queue import EditQueues, QueuedEdit
from bot.core.live_messages import LiveMessageIndex, MessageRef
from bot.core.permissions import describe_access_fix, is_unjoined_private_thread
from bot.core.responder import Responder, build_mentions
from bot.core.response_plan import ResponsePlan
from bot.db.records import LoadedCampaign
from bot.ui import Accent, ModalSpec, PrivateScreen, Screen, renderer
from bot.ui.renderer import RenderedMessage

log = logging.getLogger(__name__)

UNKNOWN_MESSAGE_CODE, MISSING_PERMISSIONS_CODE, THREAD_ARCHIVED_CODE = 10008, 50013, 50083
EXPIRED_TOKEN_CODES = (10015, 10062, 50027)
FILE_REJECTED_NOTICE = "Discord refused the file. The bot needs the Attach Files permission in this channel: see /help."


class ResponseSender:
    """Sends the messages of a `ResponsePlan`.

    It is constructed under the guild's action lock, which fixes the order of its edits, and sends after the lock is
    released.
    """

    def __init__(
        self,
        responder: Responder,
        response_plan: ResponsePlan,
        loaded_campaign: LoadedCampaign,
        live_messages: LiveMessageIndex,
        edit_queues: EditQueues,
        render_lock: asyncio.Lock,
    ) -> None:
        self.responder, self.response_plan = responder, response_plan
        self.live_messages, self.campaign_id = live_messages, loaded_campaign.campaign_id
        self.interaction, self.render_lock = responder.interaction, render_lock
        self.format_target_id = partial(format_custom_id, loaded_campaign.snapshot)
        self.redraws: dict[int, tuple[MessageRef, Screen]] = {
            message_ref.message_id: (message_ref, screen) for message_ref, screen in response_plan.live_edits
        }
        self.edits: dict[int, QueuedEdit] = {}
        if response_plan.edits_source_message and (message := self.interaction.message):
            self.redraws.pop(message.id, None)
            self.edits[message.id] = QueuedEdit(edit_queues, message.id, is_update=True)
            self._update_live_index(response_plan.response, MessageRef(message.channel.id, message.id))
        for message_ref, screen in self.redraws.values():
            live_messages.record_screen(self.campaign_id, message_ref, screen)
        self.edits |= {message_id: QueuedEdit(edit_queues, message_id, is_update=False) for message_id in self.redraws}
        if isinstance(response_plan.response, Screen):
            responder.expects_private = response_plan.response.is_private
        flow_key = response_plan.advanced_flow_key
        self.obsolete_ping = live_messages.pop_ping(self.campaign_id, flow_key) if flow_key else None

    async def send_all(self) -> None:
        """Send everything that can be sent, then raise the first failure, if any."""
        failures: list[Exception] = []
        senders: list[Callable[[], Awaitable[None]]] = [self._send_response]
        senders += (partial(self._post_screen, screen) for screen in self.response_plan.posts)
        try:
            for send_message in senders:
                try:
                    await send_message()
                except Exception as error:
                    failures.append(error)
        finally:
            # These edits do not use the interaction token, so they work after it expires
            await self._edit_live_messages()
        await self._delete_obsolete_ping()
        if failures:
            raise failures[0]

    async def _delete_obsolete_ping(self) -> None:
        """Delete the flow's previous ping, so that a series of turns does not scroll its buttons out of view."""
        if self.obsolete_ping and self.interaction.app_permissions.view_channel:
            channel = self.interaction.client.get_partial_messageable(self.obsolete_ping.channel_id)
            try:
                await channel.get_partial_message(self.obsolete_ping.message_id).delete()
            except discord.HTTPException as error:
                log.info("An obsolete ping could not be deleted: %s", error)

    async def _edit_live_messages(self) -> None:
        for message_id in self.edits.keys() - self.redraws.keys():
            self.edits[message_id].finish()
        if not self.redraws:  # the usual case, which needs no task
            await self.responder.reset_select()
            return
        redraws = (self._edit_live_message(message_ref, screen) for message_ref, screen in self.redraws.values())
        # Concurrent, so that a rate limit on one message does not delay the others.
        for result in await asyncio.gather(self.responder.reset_select(), *redraws, return_exceptions=True):
            if isinstance(result, BaseException):
                raise result

    async def _send_response(self) -> None:
        response, message = self.response_plan.response, self.interaction.message
        if isinstance(response, ModalSpec):
            await self.responder.send_modal(renderer.render_modal(response, self.format_target_id))
        elif self.response_plan.edits_source_message and message:
            await self._update_source_message(MessageRef(message.channel.id, message.id), response)
        else:
            await self._post_screen(response)

    async def _update_source_message(self, message_ref: MessageRef, screen: Screen) -> None:
        edit, needs_redraw, is_deleted = self.edits[message_ref.message_id], True, False
        try:
            rendered = await self._render_screen(screen)
            await edit.wait_for_updates()
            was_interrupted = edit.interrupt_redraws(cancel=_can_cancel_requests(self.interaction.client))
            await self._send_with_fallback(self.responder.edit_source_message, screen, rendered)
            needs_redraw = was_interrupted
        except discord.NotFound as error:
            if is_deleted := error.code == UNKNOWN_MESSAGE_CODE:
                needs_redraw = False
            elif screen.is_private:
                raise
        finally:
            if needs_redraw and not screen.is_private:
                edit.convert_to_redraw()
                self.redraws[message_ref.message_id] = message_ref, screen
            else:
                edit.finish()
        if is_deleted:
            await self._post_screen(screen)

    async def _edit_live_message(self, message_ref: MessageRef, screen: Screen) -> None:
        edit = self.edits[message_ref.message_id]
        is_same_channel = message_ref.channel_id == self.interaction.channel_id
        permissions = self.interaction.app_permissions if is_same_channel else discord.Permissions.all()
        channel = self.interaction.client.get_partial_messageable(message_ref.channel_id)
        message = channel.get_partial_message(message_ref.message_id)

        async def edit_message(rendered: RenderedMessage) -> None:
            with Responder.track_upload(rendered):
                # Unlike the other calls, this one ignores the client's default `allowed_mentions`.
                mentions = discord.AllowedMentions.none()
                await edit.send_redraw(
                    message.edit(view=rendered.view, attachments=rendered.files, allowed_mentions=mentions)
                )

        lacks_access, is_deleted_or_archived = not permissions.view_channel, False
        try:
            await edit.wait_for_idle()
            if edit.is_superseded:
                return
            if not lacks_access:
                if is_same_channel and is_unjoined_private_thread(self.interaction.channel):
                    await self.interaction.client.fetch_channel(message_ref.channel_id)  # a 403 now saves the upload
                rendered = await self._render_screen(screen, with_images=permissions.attach_files)
                await self._send_with_fallback(edit_message, screen, rendered)
                return
        except discord.HTTPException as error:
            log.info("A live screen could not be edited: %s", error)
            lacks_access = isinstance(error, discord.Forbidden)
            is_deleted_or_archived = isinstance(error, discord.NotFound) or error.code == THREAD_ARCHIVED_CODE
        finally:
            edit.finish()
        if edit.is_superseded:
            return
        self.live_messages.remove_message(message_ref.message_id)
        if screen.live_entity and (not is_deleted_or_archived or screen.live_entity.get_index_fields().waiting):
            await self._post_screen(screen)
        if lacks_access:
            await self._report_missing_access(message_ref.channel_id)

    async def _report_missing_access(self, channel_id: int) -> None:
        if not self.live_messages.record_access_warning(channel_id, self.interaction.user.id):
            return
        is_same_channel = channel_id == self.interaction.channel_id
        channel = self.interaction.channel if is_same_channel else self.interaction.client.get_channel(channel_id)
        warning = PrivateScreen(
            t"The bot has no access to <#{channel_id}>, so it cannot update its earlier messages there.",
            "It posts each change as a new message instead.",
            describe_access_fix(channel),
            accent=Accent.BAD,
        )
        await self._post_screen(warning)

    async def _post_screen(self, screen: Screen) -> None:
        ping_user_ids = None if screen.live_entity else self.response_plan.ping_user_ids

        async def send_message(rendered: RenderedMessage) -> None:
            try:
                message_ref = await self.responder.send_message(
                    rendered, private=screen.is_private, ping_user_ids=ping_user_ids
                )
            except discord.HTTPException as error:
                if screen.is_private or error.code not in EXPIRED_TOKEN_CODES:
                    raise
                channel = self.interaction.client.get_partial_messageable(self.interaction.channel_id or 0)
                with Responder.track_upload(rendered):
                    message = await channel.send(
                        view=rendered.view, files=rendered.files, allowed_mentions=build_mentions(ping_user_ids)
                    )
                message_ref = MessageRef(channel.id, message.id)
            self._update_live_index(screen, message_ref)
            if screen is self.response_plan.ping_notice and (flow_key := self.response_plan.advanced_flow_key):
                self.live_messages.record_ping(self.campaign_id, flow_key, message_ref)

        await self._send_with_fallback(send_message, screen, await self._render_screen(screen))

    async def _send_with_fallback(
        self, send: Callable[[RenderedMessage], Awaitable[None]], screen: Screen, rendered: RenderedMessage
    ) -> None:
        """Call `send(rendered)`. If Discord rejects its files for lack of a permission, send `screen` without them."""
        try:
            await send(rendered)
        except discord.Forbidden as error:
            if error.code != MISSING_PERMISSIONS_CODE or not rendered.uploads:
                raise
            await send(await renderer.render_screen(screen, self.format_target_id, file_notice=FILE_REJECTED_NOTICE))

    async def _render_screen(self, screen: Screen, *, with_images: bool = True) -> RenderedMessage:
        return await renderer.render_screen(screen, self.format_target_id, self.render_lock if with_images else None)

    def _update_live_index(self, screen: Screen | ModalSpec, message_ref: MessageRef) -> None:
        if isinstance(screen, Screen) and screen.live_entity:
            self.live_messages.record_screen(self.campaign_id, message_ref, screen)
        else:
            self.live_messages.remove_message(message_ref.message_id)


def _can_cancel_requests(client: discord.Client) -> bool:
    """Return False during a global rate limit: discord.py never lifts it if the request that met it is cancelled."""
    global_limit_over = client.http._global_over
    return global_limit_over is discord.utils.MISSING or global_limit_over.is_set()
