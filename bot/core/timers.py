"""Keeps the timers of reminders and deadlines in step with an action, in the action's transaction.

The timer of a wait that has ended is left for the scheduler to delete, so an action that leaves nothing waiting runs
no statement for it.
"""

from typing import Any

from bot.core.context import Context
from bot.db import due_times
from bot.db.due_times import HOUR_SECONDS
from bot.db.records import WriteStatement
from rules.campaign.waits import is_wait_continued
from rules.entity import ENTITY_TYPES, Entity, EntityKey
from rules.models import Campaign
from rules.snapshot import EntityRecord


def get_due_time(campaign: Campaign, started_at: int, *, is_reminded: bool = False) -> int | None:
    """Return the Unix time of the next reminder or deadline of a wait, or None if `campaign` sets neither."""
    hours = min(filter(None, [0 if is_reminded else campaign.reminder_hours, campaign.deadline_hours]), default=0)
    return started_at + hours * HOUR_SECONDS if hours else None


def start_missing_timers(ctx: Context, campaign_id: str) -> None:
    """Start timers in the channel of `ctx` for the waits of `campaign_id`, which is being restored or imported."""
    now = int(ctx.clock())
    # That campaign's settings are not loaded, so the scheduler reads them after the shortest possible interval.
    statement = due_times.build_start_statement(campaign_id, ctx.channel_scope, now, now + HOUR_SECONDS)
    ctx.write_batch.statements.append(statement)


def build_timer_statements(
    ctx: Context, entity_rows: list[dict[str, Any]], previous_rows: dict[EntityKey, EntityRecord | None]
) -> list[WriteStatement]:
    """Return the statements that update the timers of `entity_rows`, which replace `previous_rows`."""
    campaign_id, game, now = ctx.loaded_campaign.campaign_id, ctx.game, int(ctx.clock())
    due_at = get_due_time(game.campaign, now)
    statements: list[WriteStatement] = []
    restarted_keys: list[EntityKey] = []
    continued_keys: list[EntityKey] = []

    def load_previous(key: EntityKey) -> Entity | None:
        record = previous_rows.get(key)
        return ENTITY_TYPES[key[0]].deserialize(record.body, record.version) if record and record.body else None

    for row in entity_rows:
        key = row["kind"], row["id"]
        if row["waiting"] and row["public"]:
            game.checkpoint()
            entity = game.entities.require(ENTITY_TYPES[key[0]], key[1])
            is_continued = not ctx.undone_entry and is_wait_continued(load_previous(key), entity)
            (continued_keys if is_continued else restarted_keys).append(key)
        elif key[0] == Campaign.kind and _have_intervals_changed(load_previous(key), game.campaign):
            statements.append(due_times.build_restart_statement(campaign_id, now, due_at))
    if keys := restarted_keys + continued_keys:
        statements += due_times.build_clear_statements(campaign_id, restarted_keys, continued_keys)
        statements.append(due_times.build_start_statement(campaign_id, ctx.channel_scope, now, due_at, keys))
    return statements


def _have_intervals_changed(before: Entity | None, after: Campaign) -> bool:
    intervals = after.reminder_hours, after.deadline_hours
    return isinstance(before, Campaign) and (before.reminder_hours, before.deadline_hours) != intervals
