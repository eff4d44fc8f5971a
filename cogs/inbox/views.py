"""The inbox, and the announcement of an absence."""

from collections.abc import Sequence
from itertools import takewhile

from bot.core.context import Context, Response
from bot.core.controls import StalenessPolicy, control_handler
from bot.core.executor import get_executor
from bot.core.journal_titles import upgrade_title
from bot.core.screens import build_visible_screen
from bot.decisions import build_single_decision_panel, describe_waiting
from bot.decisions.waiting import describe_absence, format_message_link
from bot.ui import (
    PRIMARY,
    SEPARATOR,
    PrivateScreen,
    PublicScreen,
    ScreenPart,
    format_events,
    format_subtext,
    truncate_text,
)
from rules.campaign import absence, waits
from rules.crew import Explorer, Role
from rules.entity import Entity
from rules.errors import UserError
from rules.flows import Decision, Flow
from rules.game import Game
from rules.log_events import HeadlineEvent, LogEvent
from rules.models import Campaign
from rules.pagination import Page

MAX_SEARCHED_WAITS, MAX_SEARCHED_ENTRIES = 50, 30
MAX_LISTED_ENTRIES, MAX_EVENTS_PER_ENTRY = 5, 3
MAX_EARLIER_HEADLINES, MAX_EARLIER_SUMMARY_LENGTH = 2, 100

type _InboxItem = tuple[Entity, Decision | None]


def list_played_explorers(game: Game) -> list[Explorer]:
    """Return the crew members that belong to the current user."""
    return [explorer for explorer in game.crew if explorer.user_id == game.user_id]


def build_inbox_screen(ctx: Context, page_index: int) -> PrivateScreen:
    """Return the inbox at item `page_index`. One item is shown at a time, since its buttons can fill a message."""
    game = ctx.game
    items = _list_inbox_items(game)
    page = Page.from_items(items, page_index, 1)
    absent_explorers = [explorer for explorer in list_played_explorers(game) if explorer.is_away]
    return PrivateScreen(
        t"### Waiting on you: {len(items)}" if items else t"### Nothing is waiting on you",
        [_build_item_parts(ctx, *item) for item in page.items],
        SEPARATOR,
        _show_inbox_page.build_pager(game.campaign, page),
        [describe_absence(game, explorer) for explorer in absent_explorers],
        _end_absence.build_button(game.campaign, "I am back") if absent_explorers else None,
        _build_history_parts(ctx),
    )


def build_absence_screen(game: Game, explorers: list[Explorer]) -> PublicScreen:
    """Return the announcement that `explorers` are away, or back."""
    if not explorers[0].is_away:
        return PublicScreen([t"**{explorer.name}** is back." for explorer in explorers])
    return PublicScreen(
        [describe_absence(game, explorer) for explorer in explorers],
        format_subtext("To end this, use /crew away with back set to True, or /crew inbox."),
    )


def _list_inbox_items(game: Game) -> list[_InboxItem]:
    """Return what waits on the current user, oldest first. Only a GM's search includes secrets."""
    items: list[_InboxItem] = []
    page = game.entities.get_page(Entity, 0, MAX_SEARCHED_WAITS, waiting=True, public=None if game.is_gm else True)
    for entity in sorted(page.items, key=waits.get_wait_start, reverse=True)[::-1]:  # ties in creation order
        if not entity.get_index_fields().public:
            items.append((entity, None))
        elif isinstance(entity, Flow) and entity.waiting:
            decisions = entity.waiting if game.is_gm else waits.list_public_decisions(entity)
            items += [
                (entity, decision)
                for decision in decisions
                if game.user_id in waits.list_decision_user_ids(game, decision)
            ]
        elif game.user_id in waits.list_awaited_user_ids(game, entity):
            items.append((entity, None))
    return items


def _build_item_parts(ctx: Context, entity: Entity, decision: Decision | None) -> ScreenPart:
    game, live_messages = ctx.game, get_executor(ctx.interaction).live_messages
    heading = [t"**{entity.get_index_fields().name}**", format_message_link(ctx, live_messages, entity.key)]
    if decision and isinstance(entity, Flow):
        asked_line = format_subtext(t"Asked <t:{decision.asked_at}:R>") if decision.asked_at else None
        return [heading, asked_line, build_single_decision_panel(game, entity, decision)]
    label = "Post to channel" if entity.get_index_fields().public else "Open"
    button = _open_flow.build_button(entity, label, style=PRIMARY) if isinstance(entity, Flow) else None
    return [heading, describe_waiting(game, entity).format_line(), button]


def _build_history_parts(ctx: Context) -> ScreenPart:
    """Return the latest public journal entries that follow the user's own."""
    game, campaign_id = ctx.game, ctx.loaded_campaign.campaign_id
    recent = ctx.await_result(ctx.repository.list_journal_entries(campaign_id, MAX_SEARCHED_ENTRIES, public_only=True))
    entries = [entry for entry in takewhile(lambda entry: entry.user_id != game.user_id, recent) if not entry.undone]
    if not entries:
        return format_subtext("Nothing has happened since you last acted.")
    return [
        t"### Since you last acted",
        format_subtext("Earlier entries are in /campaign log.") if len(entries) > MAX_LISTED_ENTRIES else None,
        [
            [
                t"**{upgrade_title(entry.title)}** · <t:{entry.time}:R>",
                _format_entry_events(game, entry.events),
            ]
            for entry in reversed(entries[:MAX_LISTED_ENTRIES])
        ],
    ]


def _format_entry_events(game: Game, events: Sequence[LogEvent]) -> ScreenPart:
    """Return the last `MAX_EVENTS_PER_ENTRY` public `events`, after the latest headlines that this limit omits."""
    public_events = [event for event in events if not event.secret]
    headlines = [
        event.model_copy(update={"summary": truncate_text(event.summary, MAX_EARLIER_SUMMARY_LENGTH), "source": ""})
        for event in public_events[:-MAX_EVENTS_PER_ENTRY]
        if isinstance(event, HeadlineEvent)
    ]
    return [
        format_events(game, headlines[-MAX_EARLIER_HEADLINES:]),
        format_events(game, public_events, limit=MAX_EVENTS_PER_ENTRY),
    ]


@control_handler("inbox.page", Campaign, Role.ANYONE, StalenessPolicy.BROWSE)
def _show_inbox_page(ctx: Context, _: Campaign, page_index: int) -> Response:
    return build_inbox_screen(ctx, page_index)


@control_handler("inbox.open", Flow, Role.EXPLORER, StalenessPolicy.BROWSE)
def _open_flow(ctx: Context, flow: Flow) -> Response:
    return build_visible_screen(ctx.game, flow)


@control_handler("inbox.back", Campaign, Role.EXPLORER, StalenessPolicy.SHARED)
def _end_absence(ctx: Context, _: Campaign) -> Response:
    if not (explorers := list_played_explorers(ctx.game)):
        raise UserError("You have no explorer aboard.")
    absence.end_absence(ctx.game, explorers)
    ctx.add_followup(build_absence_screen(ctx.game, explorers))
    return build_inbox_screen(ctx, 0)
