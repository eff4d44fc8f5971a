"""A colony's live dashboard screen and its detail pages."""

from collections.abc import Callable, Iterator
from functools import partial

from bot.core.context import Context, Response
from bot.core.controls import StaleControlError, StalenessPolicy, control_handler
from bot.core.screens import (
    build_screen_additions,
    build_visible_screen,
    has_public_screen,
    public_screen,
    screen_addition,
)
from bot.decisions import build_decision_panel, build_gm_button
from bot.ui import (
    MAX_SELECT_OPTIONS,
    NEW_ROW,
    PRIMARY,
    SECONDARY,
    SEPARATOR,
    Accent,
    ImageSpec,
    PrivateScreen,
    PublicScreen,
    ScreenPart,
    SelectOption,
    format_count,
    format_events,
    format_omitted_count,
    format_subtext,
    join_markdown,
)
from cogs.colony import formatting, images, order_views, ownership_views
from cogs.colony.control_helpers import post_new_endeavours, run_colony_and_respond
from rules.colony import construction, events, projections
from rules.colony.models import Colony
from rules.colony.projections import ColonyDetailsProjection, ColonyHazardProjection, ColonyProjection
from rules.colony.recommendations import recommend_order
from rules.crew import Role
from rules.errors import UserError
from rules.expeditions.projections import list_known_phenomena
from rules.game import Game
from rules.log_events import HeadlineEvent, LogEvent
from rules.models import Campaign
from rules.pagination import Page
from rules.worlds.models import StarSystem, WorldPartSummary

MAX_DASHBOARD_HAZARDS, MAX_DASHBOARD_EVENTS, DETAIL_PAGE_SIZE, MAX_COLONIES_LISTED = 4, 6, 10, 5
FOUNDING_TEXT = "It starts to pay when its Colonial Endeavour is complete."
NO_LOCATION_TEXT = (
    "The ship was at no world, so it has no site and nothing to harvest. A GM places it with /colony adjust."
)
RECORDING_TEXT = (
    "Until its first report, recording its leader and buildings does not change its totals. "
    "A GM records buildings with Build… and on the GM screen."
)

type ColonyOrderOption = tuple[str, Callable[[Colony], object], Callable[[Context, Colony], Response]]
"""A menu entry: its label, a predicate for whether a colony offers it, and its handler."""

ORDER_OPTIONS: dict[str, ColonyOrderOption] = {
    "collect": ("Collect the Mechanicum's finds", lambda colony: colony.finds, order_views.collect_colony_treasures),
    "representative": ("Appoint a Representative", lambda _: True, order_views.open_representative_modal.handler),
    "governor": ("Put an explorer in charge", lambda _: True, order_views.open_governor_modal),
    "dismiss": ("Dismiss its leader", lambda colony: colony.leader, order_views.dismiss_colony_leader),
    "affliction": (
        "Ask the GM to end a calamity that you dealt with",
        lambda colony: colony.afflictions and not colony.waiting,
        order_views.request_affliction_ruling,
    ),
    "levy": (
        "Lend the garrison to the current Endeavour",
        construction.find_garrison,
        order_views.lend_colony_garrison,
    ),
    "penance": (
        "Take losses of Order on Piety",
        lambda colony: colony.row.penitent and not colony.penance,
        order_views.toggle_penance,
    ),
    "no_penance": ("Stop taking losses of Order on Piety", lambda colony: colony.penance, order_views.toggle_penance),
    "charter": ("Rename it, or edit its charter", lambda _: True, order_views.open_charter_modal),
    "renegotiate": (
        "Renegotiate the contract",
        lambda colony: colony.contract and colony.is_running,
        ownership_views.renegotiate_contract,
    ),
    "leave": (
        "Buy out of the contract, or abscond",
        lambda colony: colony.contract,
        ownership_views.show_leave_confirmation,
    ),
    "sell": ("Sell a stake", lambda colony: colony.stage == "active", ownership_views.open_sell_modal),
}


@public_screen(Colony)
def build_colony_screen(game: Game, colony: Colony) -> PublicScreen:
    projection = projections.project_colony(game, colony)
    details = projection.details
    header = [t"## {projection.name}", format_subtext(formatting.format_subtitle(projection))]
    recent_lines = format_events(game, [event for event in colony.recent if not event.secret][-MAX_DASHBOARD_EVENTS:])
    if projection.stage in formatting.CLOSED_STAGE_LABELS:
        return PublicScreen(
            header,
            t"**{formatting.CLOSED_STAGE_LABELS[projection.stage]}.**",
            SEPARATOR,
            recent_lines,
            build_screen_additions(game, colony),
            accent=Accent.SECRET,
        )
    hazard_lines = formatting.format_hazards(list_colony_hazards(game, colony), MAX_DASHBOARD_HAZARDS)
    if not details:
        seize_button = ownership_views.start_colony_seizure.build_button(colony, "Seize it", style=PRIMARY)
        body = [
            t"**{formatting.format_summary(projection)}**",
            "The Endeavour to seize it is under way." if colony.endeavour else None,
            hazard_lines,
        ]
        return PublicScreen(
            header,
            body,
            SEPARATOR,
            None if colony.endeavour else seize_button,
            _build_endeavour_button(colony),
            build_screen_additions(game, colony),
            build_gm_button(colony),
            accent=Accent.VOID,
        )
    is_founding = projection.stage == "founding"
    recommendation = None if colony.waiting else recommend_order(colony)
    recommendation_parts: ScreenPart = None
    if recommendation:
        recommendation_button = _apply_recommendation.build_button(colony, recommendation.label, style=PRIMARY)
        recommendation_parts = [format_subtext(recommendation.explanation), recommendation_button]
    free_upgrade_line = None
    if details.free_upgrade_name and colony.is_running:
        free_upgrade_line = format_subtext(f"It has a free {details.free_upgrade_name} to claim under Build…")
    # On a phone, whatever follows the chart is out of view.
    earlier_events, latest_events = _split_at_latest_headline(colony)
    return PublicScreen(
        header,
        [format_events(game, latest_events), SEPARATOR] if latest_events else None,
        t"**Being founded**, for {details.invested} Profit Factor. {FOUNDING_TEXT}" if is_founding else None,
        format_subtext(NO_LOCATION_TEXT) if is_founding and not (colony.world or colony.place) else None,
        formatting.format_income(projection, details),
        _format_next_cycle(game, colony, details),
        [t"⚠️ {warning}" for warning in details.warnings],
        recommendation_parts,
        [SEPARATOR, build_decision_panel(game, colony)] if colony.waiting else None,
        _build_waiting_select(game, colony),
        build_history_image(game, projection, details) or SEPARATOR,
        formatting.format_characteristics(projection, details),
        SEPARATOR,
        formatting.format_assets(game, details),
        free_upgrade_line,
        format_subtext(RECORDING_TEXT) if colony.recording else None,
        hazard_lines,
        SEPARATOR,
        format_events(game, earlier_events),
        SEPARATOR,
        _iter_dashboard_controls(game, colony, details, can_highlight_build=not recommendation),
        build_screen_additions(game, colony),
        accent=Accent.BAD if details.profile.crises or not projection.size else Accent.GOLD,
    )


def _split_at_latest_headline(colony: Colony) -> tuple[list[LogEvent], list[LogEvent]]:
    """Split the dashboard's events before the last headline with a summary. Without one, the second list is empty."""
    events = [event for event in colony.recent if not event.secret][-MAX_DASHBOARD_EVENTS:]
    indexes = [index for index, event in enumerate(events) if isinstance(event, HeadlineEvent) and event.summary]
    split_index = max(indexes, default=len(events))
    return events[:split_index], events[split_index:]


def _build_waiting_select(game: Game, colony: Colony) -> ScreenPart:
    names = game.entities.get_names(Colony, open=True, public=True, waiting=True)
    options = [SelectOption(colony_id, name) for colony_id, name in names.items() if colony_id != colony.id]
    placeholder = f"{format_count(len(options), 'other colony', 'other colonies')} waiting…"
    return show_selected_colony.build_select(game.campaign, placeholder, options[:MAX_SELECT_OPTIONS])


def list_colony_hazards(game: Game, colony: Colony) -> list[ColonyHazardProjection]:
    return [
        *(ColonyHazardProjection(*phenomenon) for phenomenon in list_known_phenomena(game, colony.world)),
        *projections.list_known_hazards(game, colony),
    ]


def _format_next_cycle(game: Game, colony: Colony, details: ColonyDetailsProjection) -> ScreenPart:
    if details.due is None:
        return None if colony.size else _build_ghost_town_notice(colony)
    if (days := details.due - game.calendar.day) <= 0:
        return t"**Reports are overdue.** They run once the question below is answered." if colony.paused else None
    growth_percent = projections.compute_size_change_percent(colony, 1)
    shrink_percent = projections.compute_size_change_percent(colony, -1)
    odds = f"grows {growth_percent}%, shrinks {shrink_percent}%"
    growth = "no growth in Anarchy" if details.profile.has_state("anarchy") else odds
    bonus = f" (with {details.growth_bonus:+} to the roll)" * bool(details.growth_bonus)
    return f"Next report on {game.calendar.format_date(details.due)}, in {format_count(days, 'day')}: {growth}{bonus}"


def _build_ghost_town_notice(colony: Colony) -> ScreenPart:
    cause = f" It lost its last Size to {colony.collapse_cause}." if colony.collapse_cause else ""
    return [
        t"⚠️ **Nobody is left.**{cause}",
        t"A GM can press **Resettle** to restart it at Size 1, or go back with `/campaign undo`.",
        _resettle_ghost_town.build_button(colony, "Resettle", style=PRIMARY),
    ]


def build_history_image(game: Game, projection: ColonyProjection, details: ColonyDetailsProjection) -> ImageSpec | None:
    if not details.history:
        return None
    dates = dict.fromkeys(game.calendar.format_date(entry.day) for entry in (details.history[0], details.history[-1]))
    return ImageSpec(
        partial(images.draw_history_chart, details.history, " to ".join(dates)),
        images.format_chart_alt_text(projection.name, details.history),
    )


def _build_endeavour_button(colony: Colony) -> ScreenPart:
    """Return a button that shows the Endeavour.

    Its points are omitted, because the colony screen is not re-rendered when they change.
    """
    return ownership_views.show_endeavour.build_button(colony, "Show the Endeavour") if colony.endeavour else None


def _iter_dashboard_controls(
    game: Game, colony: Colony, details: ColonyDetailsProjection, *, can_highlight_build: bool
) -> Iterator[ScreenPart]:
    if colony.stage == "founding" and not colony.searched:
        yield ownership_views.open_in_house_modal.build_button(colony, "In-house Acquisition…", style=PRIMARY)
    yield _build_endeavour_button(colony)
    if colony.is_running:
        is_build_urgent = not colony.waiting and (construction.list_unmet_needs(colony) or details.free_upgrade_name)
        yield order_views.open_build_modal.build_button(
            colony, "Build…", style=PRIMARY if is_build_urgent and can_highlight_build else SECONDARY
        )
        yield [
            order_views.open_harvest_modal.build_button(colony, "Harvest…"),
            order_views.open_invest_modal.build_button(colony, "Invest…"),
            NEW_ROW,
        ]
    yield _show_details_page.build_button(colony, "Details")
    if details.cycles:
        yield _show_history_page.build_button(colony, "History")
    yield build_gm_button(colony)
    order_options = [
        SelectOption(key, label) for key, (label, is_offered, _) in ORDER_OPTIONS.items() if is_offered(colony)
    ]
    yield _dispatch_order.build_select(colony, "Other orders…", order_options)


@control_handler("colony.remedy", Colony, Role.CAPTAIN)
def _apply_recommendation(ctx: Context, colony: Colony) -> Response:
    if not (recommendation := recommend_order(colony)):
        raise StaleControlError
    recommendation.execute_order(ctx.game, colony)
    post_new_endeavours(ctx.game)
    return run_colony_and_respond(ctx, colony)


@control_handler("colony.resettle", Colony, Role.GM)
def _resettle_ghost_town(ctx: Context, colony: Colony) -> Response:
    if colony.size or not colony.is_dynasty_owned:
        raise StaleControlError
    events.resettle_colony(ctx.game, colony)
    return run_colony_and_respond(ctx, colony)


@control_handler("colony.order", Colony, Role.CAPTAIN, StalenessPolicy.SHARED)
def _dispatch_order(ctx: Context, colony: Colony, order_key: str) -> Response:
    _, is_offered, handler = ORDER_OPTIONS[order_key]
    if not (colony.is_dynasty_owned and is_offered(colony)):
        raise StaleControlError
    return handler(ctx, colony)


def _require_colony_details(game: Game, colony: Colony) -> tuple[ColonyProjection, ColonyDetailsProjection]:
    projection = projections.project_colony(game, colony)
    if not projection.details:
        raise UserError("That colony belongs to a rival, so its numbers are hidden.")
    return projection, projection.details


@control_handler("colony.details", Colony, Role.ANYONE, StalenessPolicy.BROWSE)
def _show_details_page(ctx: Context, colony: Colony, page_index: int = 0) -> Response:
    projection, details = _require_colony_details(ctx.game, colony)
    page = Page.from_items(list_colony_hazards(ctx.game, colony), page_index, DETAIL_PAGE_SIZE)
    first_page_parts = [
        t"> {projection.charter}" if projection.charter else None,
        format_subtext(f"{details.invested} Profit Factor went into founding it.") if details.invested else None,
        formatting.format_special_rules(projection, details),
        [
            t"**{trait.title()}**: {formatting.format_breakdown(terms, None)}"
            for trait, terms in details.profile.terms.items()
        ],
    ]
    hazard_lines = formatting.format_hazards(page.items, DETAIL_PAGE_SIZE)
    return PrivateScreen(
        t"### {projection.name}",
        None if page.index else first_page_parts,
        SEPARATOR,
        hazard_lines,
        _show_details_page.build_pager(colony, page),
    )


@control_handler("colony.history", Colony, Role.ANYONE, StalenessPolicy.BROWSE)
def _show_history_page(ctx: Context, colony: Colony, page_index: int = 0) -> Response:
    projection, details = _require_colony_details(ctx.game, colony)
    page = Page.from_items(details.history[-2::-1], page_index, DETAIL_PAGE_SIZE)
    lines: list[ScreenPart] = []
    for entry in page.items:
        growth = None if entry.growth is None else f"growth roll {entry.growth}"
        day = t"**{ctx.game.calendar.format_date(entry.day)}**"
        lines.append(join_markdown(" · ", [day, f"Size {entry.size}", f"value {entry.value}", growth]))
        traits = f"Complacency {entry.complacency}, Order {entry.order}, Productivity {entry.productivity}"
        lines.append(format_subtext(f"{traits}, Piety {entry.piety}"))
    return PrivateScreen(
        t"### {projection.name}: {format_count(details.cycles, 'cycle')}",
        lines,
        _show_history_page.build_pager(colony, page),
    )


@control_handler("colony.open", Campaign, Role.ANYONE, StalenessPolicy.BROWSE)
def show_selected_colony(ctx: Context, _: Campaign, colony_id: str) -> Response:
    colony = ctx.game.entities.get(Colony, colony_id)
    if colony and (has_public_screen(colony) or ctx.game.is_gm):
        return build_visible_screen(ctx.game, colony)
    raise UserError("That colony is no longer in this campaign. /colony list shows what there is.")


def _build_colony_section(game: Game, location_id: str) -> ScreenPart:
    if not (colonies := projections.list_visible_colonies(game, location_id)):
        return None
    colony_options = [
        SelectOption(colony.id, colony.name, formatting.format_summary(projections.project_colony(game, colony)))
        for colony in colonies[:MAX_SELECT_OPTIONS]
    ]
    lines = [t"**Colony** {option.label} · {option.description}" for option in colony_options[:MAX_COLONIES_LISTED]]
    overflow_line = format_omitted_count(len(colonies) - MAX_COLONIES_LISTED, ": see /colony list")
    return [lines, overflow_line, show_selected_colony.build_select(game.campaign, "Show a colony…", colony_options)]


@screen_addition(WorldPartSummary, order=20)
def _build_location_addition(game: Game, world: WorldPartSummary) -> ScreenPart:
    return _build_colony_section(game, world.id)


@screen_addition(StarSystem, order=20)
def _build_system_addition(game: Game, system: StarSystem) -> ScreenPart:
    return _build_colony_section(game, system.id)
