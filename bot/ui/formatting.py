"""Formats log events, dice rolls and test results as message text."""

from collections.abc import Iterable
from string.templatelib import Template

from bot.ui.markdown import Text, format_subtext, join_markdown
from rules.crew import Explorer
from rules.dice import Roll
from rules.formatting import format_count, join_with_commas
from rules.game import Game
from rules.log_events import ChangeEvent, HeadlineEvent, LogEvent, NoteEvent, RollEvent, SkillTestEvent
from rules.skills import SkillResult


def format_dice_roll(roll: Roll) -> str:
    """Format `roll` as, for example, `2d10+5 = 17 (4, 8)`."""
    if not roll.faces:
        return str(roll.total)
    faces = f" ({', '.join(map(str, roll.faces))})" if 1 < len(roll.faces) <= 10 else ""
    return f"{roll.formula} = {roll.total}{faces}"


def format_test_outcome(result: SkillResult) -> str:
    """Format `result` as "Pass" or "Fail", followed by its degrees if it has any."""
    outcome = "Pass" if result.passed else "Fail"
    return f"{outcome}, {format_count(result.degrees, 'degree')}" if result.degrees else outcome


def get_explorer_name(game: Game, explorer_id: str) -> str:
    """Return the name of `explorer_id`, or a placeholder if that explorer no longer exists."""
    explorer = game.entities.get(Explorer, explorer_id)
    return explorer.name if explorer else "A former explorer"


def format_events(
    game: Game, events: Iterable[LogEvent], *, include_secrets: bool = False, limit: int | None = None
) -> list[Text]:
    """Return a line for each of `events`, or for the latest `limit`.

    Secret events are omitted unless `include_secrets` is set.
    """
    visible_events = [event for event in events if include_secrets or not event.secret]
    omitted_count = 0 if limit is None else max(0, len(visible_events) - limit)
    game.entities.prefetch_keys((Explorer.kind, event.who) for event in visible_events[omitted_count:] if event.who)
    lines: list[Text] = [format_subtext("Earlier lines are in /campaign log.")] if omitted_count else []
    return lines + [format_event(game, event) for event in visible_events[omitted_count:]]


def expand_causes(events: Iterable[LogEvent], title: str) -> list[LogEvent]:
    """Return `events` with each change's `cause` added to its displayed reason.

    A cause is omitted if `title` contains it or if it is the preceding headline.
    """
    expanded_events: list[LogEvent] = []
    headline_title = ""
    for event in events:
        if isinstance(event, HeadlineEvent):
            headline_title = event.title
        if isinstance(event, ChangeEvent) and not any(
            event.cause in text for text in (title, headline_title, event.why)
        ):
            expanded_events.append(event.model_copy(update={"why": join_with_commas(event.cause, event.why)}))
        else:
            expanded_events.append(event)
    return expanded_events


def format_event(game: Game, event: LogEvent) -> Template:
    """Format `event` as Markdown, prefixed with a lock if it is secret and with its explorer's name."""
    explorer_prefix = f"{get_explorer_name(game, event.who)}: " if event.who else ""
    prefix = f"🔒 {explorer_prefix}" if event.secret else explorer_prefix
    match event:
        case HeadlineEvent():
            source = format_subtext(event.source) if event.source else None
            return join_markdown("\n", [t"{prefix}**{event.title}**", event.summary, source])
        case NoteEvent():
            return t"{prefix}{event.text}"
        case RollEvent():
            label_prefix = f"{event.what}: " if event.what else ""
            result_suffix = f" → {event.result}" if event.result else ""
            return t"{prefix}{label_prefix}{format_dice_roll(event.roll)}{result_suffix}"
        case ChangeEvent():
            roll_text = f"{event.roll.formula} = {event.roll.total}" if event.roll else ""
            cause = ", ".join(filter(None, [roll_text, event.why]))
            return t"{prefix}{event.what} {event.before} → **{event.after}**{f' ({cause})' * bool(cause)}"
        case SkillTestEvent():
            taker_prefix, reason_suffix = f"{event.by}: " * bool(event.by), f" ({event.why})" * bool(event.why)
            return t"{prefix}{taker_prefix}{_format_test_result(event.result)}{reason_suffix}"


def _format_test_result(result: SkillResult) -> Template:
    roll_text = "" if result.roll is None else f" {result.target}, rolled {result.roll}"
    return t"{result.skill}{roll_text} → **{format_test_outcome(result)}**"
