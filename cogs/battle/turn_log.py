"""Formatting of a battle's log events, and the per-turn log messages that stay in the channel."""

from bot.core.context import Context, Response
from bot.decisions import build_flow_response
from bot.ui import Accent, PublicScreen, Text, format_events, format_subtext
from bot.ui.markdown import get_utf16_length, render_markdown
from cogs.battle import formatting
from rules.battle.context import BattleContext, ShipCombatant
from rules.battle.models import Battle
from rules.battle.turns import OUTCOME_LABELS, build_order_effects, require_commandable_actor
from rules.campaign.engine import run_effects
from rules.flows import Effect
from rules.log_events import HeadlineEvent, LogEvent, NoteEvent

MAX_TURN_LOG_LINES, MAX_MESSAGE_LENGTH = 150, 3500


def format_battle_events(battle_ctx: BattleContext, events: list[LogEvent], limit: int) -> list[Text]:
    """Format the last `limit` public `events`. Each ship's first note has its side's emoji, to mark turns."""
    public_events = [event for event in events if not event.secret]
    lines, previous_subject = format_events(battle_ctx.game, public_events, limit=limit), None
    for line_index, event in enumerate(public_events[-limit:], len(lines) - len(public_events[-limit:])):
        subject = _find_event_subject(battle_ctx, event)
        if subject and subject is not previous_subject and isinstance(event, NoteEvent):
            emoji, previous_subject = formatting.get_side_emoji(subject.unit.side, subject.ship.npc), subject
            lines[line_index] = t"{emoji} **{subject.name}**{event.text.removeprefix(subject.name)}"
    return lines


def _find_event_subject(battle_ctx: BattleContext, event: LogEvent) -> ShipCombatant | None:
    text = event.text if isinstance(event, NoteEvent) else ""
    matches = (
        combatant
        for combatant in battle_ctx.combatants.values()
        if not combatant.is_hidden and text.startswith(f"{combatant.name} ")
    )
    return max(matches, key=lambda combatant: len(combatant.name), default=None)


def require_actor(ctx: Context, battle: Battle) -> tuple[BattleContext, ShipCombatant]:
    battle_ctx = BattleContext(ctx.game, battle)
    return battle_ctx, require_commandable_actor(battle_ctx)


def run_order(ctx: Context, battle: Battle, order_effect: Effect) -> Response:
    earlier_events = list(battle.recent)
    run_effects(ctx.game, battle, *build_order_effects(ctx.game, battle, order_effect))
    return build_order_response(ctx, battle, earlier_events)


def build_order_response(ctx: Context, battle: Battle, earlier_events: list[LogEvent]) -> Response:
    """Return the response to an order.

    If the turn passes to another user or the battle ends, the message becomes the turn log and a new live screen is
    posted. `earlier_events` are the events shown before this order; `Flow.recent` is too short for a round of many
    ships.
    """
    game = ctx.game
    if ctx.is_from_private_message or not (battle.outcome or set(game.ping_user_ids) - {game.user_id}):
        return build_flow_response(ctx, battle)
    events, outcome_label = [*earlier_events, *game.events], OUTCOME_LABELS.get(battle.outcome)
    outcome_indexes = (
        index for index, event in enumerate(events) if isinstance(event, HeadlineEvent) and event.title == outcome_label
    )
    outcome_index = next(outcome_indexes, len(events))
    lines = format_battle_events(BattleContext(game, battle), events[:outcome_index], MAX_TURN_LOG_LINES)
    first_chunk, *other_chunks = _split_into_messages(
        lines or [format_subtext("The battle continues in a newer message below.")]
    )
    for chunk in other_chunks:
        ctx.add_followup(PublicScreen(chunk, accent=Accent.VOID))
    battle.recent = events[outcome_index:] or [event for event in battle.recent if event.secret]
    game.queue_post(battle)
    return PublicScreen(first_chunk, accent=Accent.VOID)


def _split_into_messages(lines: list[Text]) -> list[list[Text]]:
    chunks: list[list[Text]] = []
    remaining_length = 0
    for line in lines:
        line_length = get_utf16_length(render_markdown(line)) + 1
        if line_length > remaining_length:
            chunks.append([])
            remaining_length = MAX_MESSAGE_LENGTH
        chunks[-1].append(line)
        remaining_length -= line_length
    return chunks
