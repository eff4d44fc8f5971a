"""Executes every slash command, component interaction and modal submission.

load the campaign -> check the role -> run the handler -> commit its changes and journal entry -> respond
"""

import asyncio
import logging
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Protocol, cast

import discord
from sqlalchemy.util import await_, greenlet_spawn

from bot import telemetry
from bot.core.channel_scope import resolve_channel_scope
from bot.core.command_names import COMMAND_NAMES
from bot.core.context import Context, Response
from bot.core.edit_queue import EditQueues
from bot.core.journal_titles import build_journal_title, get_default_cause
from bot.core.live_messages import LiveMessageIndex
from bot.core.recent_modals import RecentModals
from bot.core.registry import Registry
from bot.core.responder import Responder
from bot.core.response_plan import ResponsePlan, build_response_plan
from bot.core.responses import ResponseSender
from bot.core.screens import build_live_screen
from bot.core.setup_plan import build_setup_plan, is_setup_action
from bot.core.time_slice import TimeSlice
from bot.core.timers import build_timer_statements
from bot.db import campaigns, journal
from bot.db.engine import DATABASE_ERRORS
from bot.db.records import GUILD_SCOPE_ID, ChannelScope, LoadedCampaign, WriteBatch
from bot.db.repository import Repository
from bot.db.writer import CommitUnknownError
from bot.ui import ModalSpec, PublicScreen, Screen, format_mention, format_subtext
from rules.campaign.data_loss import update_dependants
from rules.campaign.default_answers import answer_for_absent_players
from rules.campaign.engine import finish_action
from rules.campaign.health_review import review_harm
from rules.crew import Role
from rules.dice import Dice
from rules.entity import EntityKey
from rules.errors import UserError
from rules.flows import Flow
from rules.game import Game
from rules.operations import render_message
from rules.snapshot import Query

log = logging.getLogger(__name__)

MAX_QUEUED_ACTIONS = 50  # per guild


@dataclass(frozen=True, slots=True)
class Action[T]:
    """A `handler` to execute, the minimum `role` that it requires, and its command's or control's `name`."""

    handler: Callable[[Context], T]
    role: Role
    name: str = ""
    creates_campaign: bool = False  # if the guild has none yet
    entity_key: EntityKey | None = None  # loaded in the same query as the campaign


@dataclass(slots=True)
class GuildQueue:
    """The running actions of one guild.

    They execute and render images one at a time, so a burst of requests slows only that guild.
    """

    tasks: set[asyncio.Task[Any]] = field(default_factory=set)
    action_lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    render_lock: asyncio.Lock = field(default_factory=asyncio.Lock)


class ActionExecutor:
    """Runs the actions of each guild in sequence, commits their changes and sends their responses."""

    def __init__(self, repository: Repository, registry: Registry) -> None:
        self.registry = registry
        self.repository, self.live_messages = repository, LiveMessageIndex()
        self.recent_modals = RecentModals()
        self.dice_factory: Callable[[int], Dice] = Dice  # called with a new secret seed for each action
        self.clock: Callable[[], float] = time.time  # of reminders and deadlines
        self._queues: dict[int, GuildQueue] = {}
        self.edit_queues: EditQueues = {}

    async def execute_action(self, interaction: discord.Interaction, action: Action[Response]) -> None:
        """Run `action`, commit its changes and respond to `interaction`.

        An error, or a guild with MAX_QUEUED_ACTIONS already running, is reported to the user in a private message.
        """
        responder, guild_id = Responder(interaction), interaction.guild_id or 0
        if guild_id in self._queues and len(self._queues[guild_id].tasks) >= MAX_QUEUED_ACTIONS:
            telemetry.recorder.count_action(action.name, "queue_full")
            await responder.send_error("This server has too many actions waiting. Try again in a moment.")
            return
        with self.enter_guild_queue(guild_id) as queue, telemetry.recorder.time_action(action.name):
            if sender := await self._commit_or_report_error(responder, action, queue):
                telemetry.recorder.count_action(action.name, await self._send_responses(responder, sender))
                await self.live_messages.save_messages(self.repository)  # a new message's id is known only now

    @contextmanager
    def enter_guild_queue(self, guild_id: int) -> Iterator[GuildQueue]:
        """Yield the queue of `guild_id`, in which the current task counts as a running action during the block."""
        queue, task = self._queues.setdefault(guild_id, GuildQueue()), asyncio.current_task()
        assert task
        queue.tasks.add(task)
        try:
            yield queue
        finally:
            queue.tasks.remove(task)
            if not queue.tasks:
                del self._queues[guild_id]

    async def run_scheduled_action(
        self, channel_scope: ChannelScope, loaded_campaign: LoadedCampaign, action: Action[Response]
    ) -> ResponsePlan:
        """Run and commit `action` with no user. The caller holds the guild's action lock, and sends the plan."""
        write_batch, guild_lock = WriteBatch(), self._queues[channel_scope.guild_id].action_lock
        response_plan = await self._run_and_record(
            None, channel_scope, loaded_campaign, action, write_batch, guild_lock
        )
        await self.repository.save_batch(write_batch)
        return response_plan

    async def execute_read_only[T](self, interaction: discord.Interaction, action: Action[T]) -> T:
        """Run `action` and return its result without saving any change. Used for autocomplete."""
        channel_scope = await resolve_channel_scope(interaction, self.repository)
        loaded_campaign = await self.repository.load_campaign(channel_scope)
        return await self._run_handler(interaction, channel_scope, loaded_campaign, action)

    async def wait_for_running_actions(self, timeout_seconds: float) -> None:
        """Wait up to `timeout_seconds` for the running actions to respond, before shutdown."""
        if running_tasks := [task for queue in self._queues.values() for task in queue.tasks]:
            await asyncio.wait(running_tasks, timeout=timeout_seconds)

    async def _commit_or_report_error(
        self, responder: Responder, action: Action[Response], queue: GuildQueue
    ) -> ResponseSender | None:
        try:
            async with queue.action_lock:
                loaded_campaign, response_plan = await self._run_and_commit(
                    responder.interaction, action, queue.action_lock
                )
                return ResponseSender(
                    responder, response_plan, loaded_campaign, self.live_messages, self.edit_queues, queue.render_lock
                )
        except UserError as error:
            telemetry.recorder.count_action(action.name, "user_error")
            text = render_message(error.message, COMMAND_NAMES)
        except CommitUnknownError:
            telemetry.recorder.count_action(action.name, "database_error")
            text = "The database connection was lost while saving. Check /campaign log before you repeat the action."
            text += f" Reference: {log_exception(action.name)}"
        except DATABASE_ERRORS:
            telemetry.recorder.count_action(action.name, "database_error")
            text = "That could not be saved, so nothing was changed. Try again soon."
            text += f" Reference: {log_exception(action.name)}"
        except Exception:
            telemetry.recorder.count_action(action.name, "internal_error")
            text = f"Something went wrong, and nothing was changed. Reference: {log_exception(action.name)}"
        await responder.send_error(text)
        return None

    async def _send_responses(self, responder: Responder, sender: ResponseSender) -> telemetry.ActionOutcome:
        try:
            await sender.send_all()
        except Exception:
            reference = log_exception("A reply")
            await responder.send_error(
                f"That was done, but could not be shown. See /campaign status. Reference: {reference}"
            )
            return "send_error"
        return "ok"

    async def _run_and_commit(
        self, interaction: discord.Interaction, action: Action[Response], guild_lock: asyncio.Lock
    ) -> tuple[LoadedCampaign, ResponsePlan]:
        channel_scope = await resolve_channel_scope(interaction, self.repository)
        loaded_campaign = await self.repository.load_campaign(channel_scope, action.entity_key)
        write_batch = WriteBatch()
        user_id, can_manage_server = interaction.user.id, interaction.permissions.manage_guild
        if is_new_campaign := action.creates_campaign and not loaded_campaign.campaign_id:
            summaries = await campaigns.list_guild_campaigns(self.repository, channel_scope.guild_id)
            if any(summary.deleted_at is None for summary in summaries):
                raise UserError("No campaign is played here. A GM can choose one with /campaign use, or /campaign new.")
            loaded_campaign = journal.record_new_campaign(
                write_batch, channel_scope.guild_id, user_id, can_manage_server=can_manage_server
            )
            write_batch.statements += campaigns.build_bind_statements(
                channel_scope.guild_id, GUILD_SCOPE_ID, loaded_campaign.campaign_id
            )

        response_plan = await self._run_and_record(
            interaction, channel_scope, loaded_campaign, action, write_batch, guild_lock
        )
        if isinstance(response_plan.response, ModalSpec):
            self.recent_modals.record_sent(user_id, response_plan.response)
        if write_batch:
            await self.repository.save_batch(write_batch)
        if is_new_campaign:
            response_plan.posts.append(_build_campaign_created_screen(user_id, provisional=not can_manage_server))
        return loaded_campaign, response_plan

    async def _run_and_record(
        self,
        interaction: discord.Interaction | None,
        channel_scope: ChannelScope,
        loaded_campaign: LoadedCampaign,
        action: Action[Response],
        write_batch: WriteBatch,
        guild_lock: asyncio.Lock,
    ) -> ResponsePlan:
        """Run `action` and its consequences, add its writes to `write_batch`, and return its messages."""

        def run_and_record(ctx: Context) -> ResponsePlan:
            ctx.guild_lock = guild_lock
            response = action.handler(ctx)
            if not ctx.undone_entry:
                update_dependants(ctx.game)
            if loaded_campaign.campaign_id and not ctx.undone_entry:
                review_harm(ctx.game)
                if answer_for_absent_players(ctx.game):
                    update_dependants(ctx.game)
                    review_harm(ctx.game)
                    response = _refresh_response(ctx, response)
                finish_action(ctx.game)
            build_plan = build_setup_plan if is_setup_action(ctx) else build_response_plan
            response_plan = build_plan(ctx, response, self.live_messages, action.entity_key)
            if loaded_campaign.campaign_id:
                previous_rows, first_row_index = dict(loaded_campaign.snapshot.rows), len(write_batch.entity_rows)
                journal.record_action(
                    write_batch,
                    loaded_campaign,
                    ctx.game,
                    build_journal_title(ctx, response),
                    undone_entry=ctx.undone_entry,
                    is_irreversible=ctx.is_irreversible,
                )
                if entity_rows := write_batch.entity_rows[first_row_index:]:
                    ctx.write_batch.statements += build_timer_statements(ctx, entity_rows, previous_rows)
            write_batch.extend_with(ctx.write_batch)
            return response_plan

        return await self._run_handler(
            interaction, channel_scope, loaded_campaign, Action(run_and_record, action.role, action.name)
        )

    async def _run_handler[T](
        self,
        interaction: discord.Interaction | None,
        channel_scope: ChannelScope,
        loaded_campaign: LoadedCampaign,
        action: Action[T],
    ) -> T:
        """Run `action.handler` once, in a greenlet that is suspended whenever the handler needs the database."""
        time_slice = TimeSlice()

        def load_missing(request: Query | tuple[EntityKey, ...]) -> None:
            await_(self.repository.load_missing(loaded_campaign, request))
            time_slice.restart()

        def run_handler() -> T:
            dice = self.dice_factory(secrets.randbits(128))
            game = Game(
                loaded_campaign.snapshot,
                dice,
                interaction.user.id if interaction else 0,
                id_seed=secrets.randbits(128),  # seeding from the system instead reads 2.5 KB of entropy
                checkpoint=time_slice.yield_if_expired,
                operation_names=COMMAND_NAMES,
                timestamp=int(interaction.created_at.timestamp() if interaction else self.clock()),
            )
            game.require_role(action.role)
            game.default_cause = get_default_cause(action.name)
            ctx = Context(
                game,
                cast("discord.Interaction", interaction),
                channel_scope,
                self.repository,
                loaded_campaign,
                action.name,
            )
            ctx.is_scheduled, ctx.clock = interaction is None, self.clock
            return action.handler(ctx)

        loaded_campaign.snapshot.loader = load_missing
        try:
            with self.registry.set_active():
                return await greenlet_spawn(run_handler)
        finally:
            # The loader closes over `loaded_campaign`, and only the garbage collector would free that cycle.
            loaded_campaign.snapshot.loader = None


def _refresh_response(ctx: Context, response: Response) -> Response:
    """Return `response`, rebuilt if it is the live screen of a flow, which may have advanced since."""
    if isinstance(response, Screen) and isinstance(response.live_entity, Flow):
        return build_live_screen(ctx.game, response.live_entity, force_new_message=response.force_new_message)
    return response


class _ExecutorOwner(Protocol):
    executor: ActionExecutor


def get_executor(interaction: discord.Interaction) -> ActionExecutor:
    """Return the action executor of the client that received `interaction`."""
    return cast("_ExecutorOwner", interaction.client).executor


def log_exception(operation_name: str) -> str:
    """Log the current exception as a failure of `operation_name`, and return a random reference id.

    The reference is the only detail of the error that the user is shown.
    """
    reference = secrets.token_hex(4)
    log.exception("%s failed, reference %s", operation_name, reference)
    return reference


def _build_campaign_created_screen(user_id: int, *, provisional: bool) -> PublicScreen:
    provisional_note = " until someone who manages the server names one" if provisional else ""
    return PublicScreen(
        t"**A campaign is founded.** {format_mention(user_id)} is its GM{provisional_note}. "
        t"The dynasty has a frigate, ready to sail.",
        format_subtext("Players come aboard with /crew join. /help walks through a first game."),
    )
