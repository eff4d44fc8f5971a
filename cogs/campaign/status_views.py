"""`/campaign status`: a summary of the campaign and its pending decisions."""

from dataclasses import dataclass

from bot.core.context import Context, Response
from bot.core.control_arguments import CompositeArgument
from bot.core.controls import StalenessPolicy, control_handler
from bot.core.screens import build_gm_screen, build_live_screen, build_screen_additions, has_public_screen
from bot.db.due_times import DeliveryFailure, load_failures
from bot.decisions import describe_waiting
from bot.shared.ship_status import format_ship_alerts, format_ship_gauges
from bot.ui import (
    MAX_SELECT_OPTIONS,
    SEPARATOR,
    Accent,
    Button,
    PrivateScreen,
    PublicScreen,
    ScreenPart,
    SelectOption,
    Text,
    format_count,
    format_mention,
    format_subtext,
    join_markdown,
)
from rules.campaign.reassignment import review_public_decisions
from rules.crew import Role
from rules.entity import ENTITY_TYPES, Entity
from rules.errors import UserError
from rules.game import Game
from rules.models import Campaign
from rules.pagination import Page
from rules.ships.models import get_flagship
from rules.worlds.surroundings import describe_flagship_location

WAITING_PAGE_SIZE, MAX_LISTED_HOLDINGS = 8, 8
_FAILURE_REASONS = {
    DeliveryFailure.FORBIDDEN: "The bot needs View Channel and Send Messages there, or Send Messages in Threads.",
    DeliveryFailure.CHANNEL_CLOSED: "Its channel is deleted or locked.",
    DeliveryFailure.UNAVAILABLE: "Discord was unavailable.",
    DeliveryFailure.INTERNAL: "The bot met an error, which is in its host's log.",
}


@dataclass(frozen=True)
class _WaitingEntityArgument(CompositeArgument):
    separator = ":"

    kind: str
    entity_id: str


@control_handler("campaign.status", Campaign, Role.ANYONE, StalenessPolicy.BROWSE)
def _show_status_page(ctx: Context, _: Campaign, page_index: int) -> Response:
    return build_status_screen(ctx, page_index)


@control_handler("campaign.reopen", Campaign, Role.ANYONE, StalenessPolicy.BROWSE)
def _repost_entity(ctx: Context, _: Campaign, argument: _WaitingEntityArgument) -> Response:
    if entity := ctx.game.entities.get(ENTITY_TYPES[argument.kind], argument.entity_id):
        if has_public_screen(entity):
            return build_live_screen(ctx.game, entity, force_new_message=True)
        if gm_screen := build_gm_screen(ctx.game, entity):
            return gm_screen
    raise UserError("That is no longer open. Run /campaign status again.")


def build_post_button(game: Game, entity: Entity) -> Button:
    """Return a button that posts the live screen of `entity` as a new message."""
    return _repost_entity.build_button(game.campaign, "Post to channel", _WaitingEntityArgument(entity.kind, entity.id))


def build_status_screen(ctx: Context, page_index: int) -> PublicScreen:
    game = ctx.game
    # A campaign saved by an earlier release can hold decisions that nobody can answer.
    review_public_decisions(
        game, game.entities.get_page(Entity, page_index, WAITING_PAGE_SIZE, waiting=True, public=True).items
    )
    calendar, ship = game.calendar, get_flagship(game)
    page = game.entities.get_page(Entity, page_index, WAITING_PAGE_SIZE, waiting=True, public=True)
    return PublicScreen(
        t"## {game.campaign.name}",
        t"**Profit Factor {game.dynasty.profit_factor}**",
        _format_profit_factor_sources(game),
        f"{calendar.format_date()} · day {calendar.day:,} · session {calendar.session}",
        SEPARATOR,
        t"**{ship.name}** · {ship.hull.name}",
        describe_flagship_location(game),
        format_ship_alerts(ship),
        format_ship_gauges(ship),
        format_count(ship.repair_parts, "repair part") if ship.repair_parts else None,
        build_screen_additions(game, game.campaign),
        SEPARATOR,
        _format_crew_roster(game),
        SEPARATOR,
        [t"**Waiting**", _build_waiting_list(game, page)] if page.items else format_subtext("Nothing is waiting."),
        _format_delivery_failures(ctx, page.items),
        _show_status_page.build_pager(game.campaign, page),
    )


def build_secret_waiting_screen(game: Game) -> PrivateScreen | None:
    """Return the GM's list of non-public entities that are waiting, or None if there are none."""
    page = game.entities.get_page(Entity, 0, MAX_SELECT_OPTIONS, waiting=True, public=False)
    if not page.items:
        return None
    return PrivateScreen(t"**Waiting, for your eyes only**", _build_waiting_list(game, page), accent=Accent.SECRET)


def _format_delivery_failures(ctx: Context, entities: list[Entity]) -> ScreenPart:
    if not entities:
        return None
    failures = ctx.await_result(load_failures(ctx.repository, ctx.loaded_campaign.campaign_id))
    return [
        t"⚠️ **A reminder could not be posted.** {_FAILURE_REASONS[failure]}"
        for failure in dict.fromkeys(failures[entity.key] for entity in entities if entity.key in failures)
    ]


def _format_profit_factor_sources(game: Game) -> Text | None:
    holdings = sorted(game.dynasty.holdings.values(), key=lambda holding: -holding.value)
    if not holdings:
        return None
    terms = [
        f"Dynasty {game.dynasty.wealth}",
        *(f"{holding.name} {holding.value}" for holding in holdings[:MAX_LISTED_HOLDINGS]),
    ]
    if omitted_holdings := holdings[MAX_LISTED_HOLDINGS:]:
        terms.append(f"{len(omitted_holdings)} more holdings {sum(holding.value for holding in omitted_holdings)}")
    return format_subtext(" + ".join(terms))


def _format_crew_roster(game: Game) -> ScreenPart:
    captain = game.captain
    gm_ids = game.campaign.gms
    gm_mentions = join_markdown(", ", map(format_mention, gm_ids)) if gm_ids else "none: see /campaign gm"
    explorer_names = ", ".join(explorer.name for explorer in game.crew if explorer is not captain)
    absent_names = ", ".join(explorer.name for explorer in game.crew if explorer.is_away)
    return [
        t"**GM** {gm_mentions}",
        t"**Captain** {captain.name}" if captain else None,
        t"**Explorers** {explorer_names}" if explorer_names else None,
        t"**Away** {absent_names}" if absent_names else None,
        None if game.crew else format_subtext("Nobody is aboard yet. Players use /crew join."),
    ]


def _build_waiting_list(game: Game, page: Page[Entity]) -> ScreenPart:
    summaries = [describe_waiting(game, entity) for entity in page.items]
    options = [
        SelectOption(
            str(_WaitingEntityArgument(entity.kind, entity.id)),
            entity.get_index_fields().name or entity.kind,
            summary.sentence,
        )
        for entity, summary in zip(page.items, summaries, strict=True)
    ]
    lines = [
        t"- **{option.label}**: {summary.format_line()}" for option, summary in zip(options, summaries, strict=True)
    ]
    return [lines, _repost_entity.build_select(game.campaign, "Repost one at the bottom of the channel…", options)]
