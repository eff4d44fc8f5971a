"""Sends the messages of an action that has no interaction to respond to."""

import asyncio
import logging
from functools import partial

import discord

from bot.core.custom_id import format_custom_id
from bot.core.edit_queue import QueuedEdit
from bot.core.executor import ActionExecutor
from bot.core.live_messages import MessageRef
from bot.core.responder import Responder, build_mentions
from bot.core.response_plan import ResponsePlan
from bot.core.responses import MISSING_PERMISSIONS_CODE
from bot.core.retry import TRANSIENT_ERRORS, describe_error, is_transient
from bot.db.due_times import DeliveryFailure
from bot.db.records import LoadedCampaign
from bot.ui import Screen, renderer

log = logging.getLogger(__name__)

_SEND_ERRORS = (discord.HTTPException, *TRANSIENT_ERRORS)
_THREAD_LOCKED_CODE = 160005


class ChannelSender:
    """Sends `plan` through the channel endpoints. Construct it under the guild's lock, which orders its edits."""

    def __init__(
        self,
        client: discord.Client,
        executor: ActionExecutor,
        loaded_campaign: LoadedCampaign,
        plan: ResponsePlan | None,
        render_lock: asyncio.Lock,
    ) -> None:
        self._client, self._live_messages, self._plan = client, executor.live_messages, plan
        self._campaign_id, self._render_lock = loaded_campaign.campaign_id, render_lock
        self._format_target_id = partial(format_custom_id, loaded_campaign.snapshot)
        self._edits: list[tuple[MessageRef, Screen, QueuedEdit]] = []
        for message_ref, screen in plan.live_edits if plan else ():
            self._live_messages.record_screen(self._campaign_id, message_ref, screen)
            edit = QueuedEdit(executor.edit_queues, message_ref.message_id, is_update=False)
            self._edits.append((message_ref, screen, edit))

    async def send_all(self, channel_id: int) -> DeliveryFailure | None:
        """Post to `channel_id`, then edit the live messages. Returns why the first post failed, if it did."""
        if self._plan is None:
            return None
        assert isinstance(self._plan.response, Screen)
        try:
            # First, since a new message unarchives a thread, whose messages cannot be edited otherwise.
            failure = await self._post_screen(channel_id, self._plan.response)
            for screen in () if failure else self._plan.posts:
                if not screen.is_private:
                    await self._post_screen(channel_id, screen)
        finally:
            await asyncio.gather(*(self._edit_message(*edit) for edit in self._edits))
        return failure

    async def _post_screen(
        self, channel_id: int, screen: Screen, *, with_images: bool = True
    ) -> DeliveryFailure | None:
        assert self._plan
        rendered = await self._render_screen(screen, with_images=with_images)
        mentions = build_mentions(None if screen.live_entity else list(dict.fromkeys(self._plan.ping_user_ids)))
        try:
            with Responder.track_upload(rendered):
                message = await self._client.get_partial_messageable(channel_id).send(
                    view=rendered.view, files=rendered.files, allowed_mentions=mentions
                )
        except _SEND_ERRORS as error:
            if rendered.uploads and _lacks_permission(error):
                return await self._post_screen(channel_id, screen, with_images=False)
            log.info("A scheduled message could not be posted: %s", describe_error(error))
            return _classify_error(error)
        if screen.live_entity:
            self._live_messages.record_screen(self._campaign_id, MessageRef(channel_id, message.id), screen)
        return None

    async def _edit_message(self, message_ref: MessageRef, screen: Screen, edit: QueuedEdit) -> None:
        try:
            await edit.wait_for_idle()
            if not edit.is_superseded:
                await self._send_redraw(message_ref, screen, edit, with_images=True)
            return
        except _SEND_ERRORS as error:
            log.info("A live screen could not be edited: %s", describe_error(error))
            is_deleted = isinstance(error, discord.NotFound)
        finally:
            edit.finish()
        if is_deleted and not edit.is_superseded:
            self._live_messages.remove_message(message_ref.message_id)
            if screen.live_entity and screen.live_entity.get_index_fields().waiting:
                await self._post_screen(message_ref.channel_id, screen)

    async def _send_redraw(
        self, message_ref: MessageRef, screen: Screen, edit: QueuedEdit, *, with_images: bool
    ) -> None:
        rendered = await self._render_screen(screen, with_images=with_images)
        channel = self._client.get_partial_messageable(message_ref.channel_id)
        try:
            with Responder.track_upload(rendered):
                await edit.send_redraw(
                    channel.get_partial_message(message_ref.message_id).edit(
                        view=rendered.view, attachments=rendered.files, allowed_mentions=build_mentions(None)
                    )
                )
        except discord.Forbidden as error:
            if not (rendered.uploads and _lacks_permission(error)):
                raise
            await self._send_redraw(message_ref, screen, edit, with_images=False)

    async def _render_screen(self, screen: Screen, *, with_images: bool) -> renderer.RenderedMessage:
        return await renderer.render_screen(screen, self._format_target_id, self._render_lock if with_images else None)


def _lacks_permission(error: Exception) -> bool:
    return isinstance(error, discord.Forbidden) and error.code == MISSING_PERMISSIONS_CODE


def _classify_error(error: Exception) -> DeliveryFailure:
    if is_transient(error):
        return DeliveryFailure.UNAVAILABLE
    is_forbidden = isinstance(error, discord.Forbidden) and error.code != _THREAD_LOCKED_CODE
    return DeliveryFailure.FORBIDDEN if is_forbidden else DeliveryFailure.CHANNEL_CLOSED
