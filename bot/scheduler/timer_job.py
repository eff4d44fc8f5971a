"""The action that evaluates the claimed timers of one campaign and channel."""

from bot.core.context import Context, Response
from bot.core.executor import Action, ActionExecutor
from bot.core.journal_titles import get_subject_name, load_action_titles
from bot.core.response_plan import ResponsePlan
from bot.core.timers import get_due_time
from bot.db import due_times
from bot.db.due_times import HOUR_SECONDS, Timer
from bot.db.records import LoadedCampaign, WriteBatch
from bot.scheduler.views import build_deadline_parts, build_reminder_parts
from bot.ui import PublicScreen
from rules.campaign.default_answers import apply_deadline
from rules.campaign.waits import list_awaited_user_ids
from rules.crew import Role
from rules.entity import ENTITY_TYPES, Entity, EntityKey
from rules.flows import Flow

DEADLINE_ACTION_NAME = "scheduler.deadline"
MAX_UNATTENDED_DEADLINES = 3  # in a row in the journal, after which a campaign counts as abandoned
MAX_DEADLINE_DELAY_SECONDS = HOUR_SECONDS  # a later one fell due in an outage, when nobody could answer
MAX_REMINDER_DELAY_SECONDS = 7 * 24 * HOUR_SECONDS
MAX_DEADLINE_FLOWS = 5  # in one action, each of whose live messages is then edited; the rest follow at the next tick


class TimerJob:
    """Decides what each of `timers` calls for, and saves that with the timers' new state in one transaction."""

    def __init__(self, executor: ActionExecutor, timers: list[Timer]) -> None:
        self._executor, self._timers, self.campaign_id = executor, timers, timers[0].campaign_id
        self.reminded_timers: list[Timer] = []
        self.advanced_keys: list[EntityKey] = []
        self._reminded_entities: list[Entity] = []
        self._ping_user_ids: list[int] = []

    async def run_and_commit(self) -> tuple[LoadedCampaign, ResponsePlan | None]:
        """Run the action under the guild's lock. The plan is None if there is nothing to send."""
        repository, channel_scope = self._executor.repository, self._timers[0].channel_scope
        loaded_campaign = await repository.load_campaign(channel_scope)
        if loaded_campaign.campaign_id != self.campaign_id:  # the channel now plays another campaign, or none
            await repository.save_batch(WriteBatch(statements=[timer.build_delete() for timer in self._timers]))
            return loaded_campaign, None
        # Read after the campaign: an earlier action has cleared its claim, and a later one conflicts in the journal.
        claimed_timers = await due_times.load_claimed_timers(repository, self.campaign_id, self._timers[0].claim_token)
        self._timers = [timer for timer in self._timers if timer in claimed_timers]
        action = Action(self._evaluate_timers, Role.ANYONE, DEADLINE_ACTION_NAME)
        plan = await self._executor.run_scheduled_action(channel_scope, loaded_campaign, action)
        if not (self.reminded_timers or self.advanced_keys):
            return loaded_campaign, None
        plan.ping_user_ids += self._ping_user_ids
        return loaded_campaign, plan

    def _evaluate_timers(self, ctx: Context) -> Response:
        game = ctx.game
        game.entities.prefetch_keys(timer.entity_key for timer in self._timers)
        unattended_count = _count_unattended_deadlines(ctx)
        for timer in self._timers:
            entity = game.entities.get(ENTITY_TYPES[timer.entity_key[0]], timer.entity_key[1])
            if entity is None or not (entity.get_index_fields().waiting and entity.get_index_fields().public):
                statement = timer.build_delete()
            elif unattended_count == MAX_UNATTENDED_DEADLINES:
                statement = timer.build_update(due_at=None, attempt_count=0)
            else:
                statement = timer.build_update(**self._evaluate_timer(ctx, timer, entity), attempt_count=0, failure="")
            ctx.write_batch.statements.append(statement)
        entities = [entity for entity in self._reminded_entities if entity.get_index_fields().waiting]
        self._ping_user_ids = [user_id for entity in entities for user_id in list_awaited_user_ids(game, entity)]
        live_messages, is_last = self._executor.live_messages, unattended_count == MAX_UNATTENDED_DEADLINES - 1
        return PublicScreen(
            build_deadline_parts(ctx, live_messages, self.advanced_keys, is_last=is_last),
            build_reminder_parts(ctx, live_messages, entities),
        )

    def _evaluate_timer(self, ctx: Context, timer: Timer, entity: Entity) -> dict[str, object]:
        """Apply the deadline of `entity` or queue its reminder, and return the new values of `timer`."""
        campaign, now = ctx.game.campaign, ctx.game.timestamp
        reminder_delay = now - timer.started_at - campaign.reminder_hours * HOUR_SECONDS
        deadline_delay = now - timer.started_at - campaign.deadline_hours * HOUR_SECONDS
        is_reminder_due = bool(campaign.reminder_hours) and not timer.is_reminded and reminder_delay >= 0
        is_deadline_due = bool(campaign.deadline_hours) and deadline_delay >= 0
        if is_deadline_due and deadline_delay <= MAX_DEADLINE_DELAY_SECONDS:
            if len(self.advanced_keys) == MAX_DEADLINE_FLOWS:
                return {"due_at": now}
            if self._apply_deadline(ctx, entity):
                return {"due_at": None, "is_reminded": False}  # so that whatever still waits gets a new timer
            is_reminder_due = bool(campaign.reminder_hours) and not timer.is_reminded
        is_stale = max(reminder_delay * is_reminder_due, deadline_delay * is_deadline_due) > MAX_REMINDER_DELAY_SECONDS
        if is_stale:
            return {"due_at": None}
        if is_reminder_due and list_awaited_user_ids(ctx.game, entity):
            self.reminded_timers.append(timer)
            self._reminded_entities.append(entity)
        is_reminded = timer.is_reminded or is_reminder_due
        if is_deadline_due and deadline_delay <= MAX_DEADLINE_DELAY_SECONDS:  # it has no safe default
            return {"due_at": None, "is_reminded": is_reminded}
        started_at = now if is_deadline_due else timer.started_at
        due_at = get_due_time(campaign, started_at, is_reminded=is_reminded)
        return {"started_at": started_at, "due_at": due_at, "is_reminded": is_reminded}

    def _apply_deadline(self, ctx: Context, entity: Entity) -> bool:
        if not (isinstance(entity, Flow) and apply_deadline(ctx.game, entity)):
            return False
        self.advanced_keys.append(entity.key)
        ctx.journal_subject = get_subject_name(entity) if len(self.advanced_keys) == 1 else ""
        return True


def _count_unattended_deadlines(ctx: Context) -> int:
    """Return how many of the latest MAX_UNATTENDED_DEADLINES journal entries in a row are deadlines."""
    if not ctx.game.campaign.deadline_hours:
        return 0
    title = load_action_titles()[DEADLINE_ACTION_NAME]
    entries = ctx.await_result(
        ctx.repository.list_journal_entries(ctx.loaded_campaign.campaign_id, MAX_UNATTENDED_DEADLINES)
    )
    return next((index for index, entry in enumerate(entries) if not entry.title.startswith(title)), len(entries))
