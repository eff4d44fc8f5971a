"""The text of reminders and deadlines. Both are public."""

from bot.core.context import Context
from bot.core.live_messages import LiveMessageIndex
from bot.decisions.waiting import describe_waiting, format_message_link
from bot.ui import ScreenPart, format_count, format_events, format_mention, format_subtext, join_markdown
from rules.campaign.waits import list_awaited_user_ids
from rules.entity import Entity, EntityKey

MAX_LISTED_WAITS, MAX_LISTED_EVENTS = 5, 14


def build_reminder_parts(ctx: Context, live_messages: LiveMessageIndex, entities: list[Entity]) -> ScreenPart:
    """Return the reminder of the waiting `entities`, with a mention of every user that they wait on."""
    if not entities:
        return None
    game, deadline_hours = ctx.game, ctx.game.campaign.deadline_hours
    user_ids = dict.fromkeys(user_id for entity in entities for user_id in list_awaited_user_ids(game, entity))
    omitted_count = len(entities) - MAX_LISTED_WAITS
    deadline_text = f" This campaign's deadline is {format_count(deadline_hours, 'hour')} after each question."
    return [
        t"**Reminder** for {join_markdown(' ', map(format_mention, user_ids))}",
        [
            [
                t"**{entity.get_index_fields().name}**: {describe_waiting(game, entity).format_line()}",
                format_message_link(ctx, live_messages, entity.key),
            ]
            for entity in entities[:MAX_LISTED_WAITS]
        ],
        f"And {omitted_count} more." if omitted_count > 0 else None,
        format_subtext(f"/crew inbox shows what waits on you, with its buttons.{deadline_text * bool(deadline_hours)}"),
    ]


def build_deadline_parts(
    ctx: Context, live_messages: LiveMessageIndex, keys: list[EntityKey], *, is_last: bool
) -> ScreenPart:
    """Return what the deadline did to the flows `keys`. With `is_last`, say that no further deadline follows."""
    if not keys:
        return None
    hours_text = format_count(ctx.game.campaign.deadline_hours, "hour")
    return [
        t"**The deadline has passed.** Nobody answered in {hours_text}, so the bot did.",
        format_events(ctx.game, ctx.game.events, limit=MAX_LISTED_EVENTS),
        *(format_message_link(ctx, live_messages, key) for key in keys),
        "Reminders and deadlines now pause until someone plays again." if is_last else None,
        format_subtext("A GM can take this back with /campaign undo."),
    ]
