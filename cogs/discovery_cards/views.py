"""A site's live screen and its player controls."""

from collections.abc import Iterator
from functools import partial

from bot.core.context import Context, Response
from bot.core.controls import StaleControlError, StalenessPolicy, control_handler
from bot.core.screens import emblem_renderer, public_screen
from bot.decisions import build_decision_panel, build_flow_response, build_gm_button
from bot.shared.inputs import build_name_field
from bot.ui import (
    NEW_ROW,
    PRIMARY,
    SECONDARY,
    SEPARATOR,
    SUCCESS,
    Accent,
    ImageSpec,
    PrivateScreen,
    PublicScreen,
    ScreenPart,
    SelectOption,
    Text,
    TextField,
    format_events,
    format_subtext,
    get_explorer_name,
    join_markdown,
    truncate_text,
)
from cogs.discovery_cards import formatting
from cogs.discovery_cards.hazard_views import build_hazards_button
from cogs.discovery_cards.images import render_card_thumbnail, render_site_image
from cogs.discovery_cards.legend_views import build_legend_button
from cogs.discovery_cards.team_views import build_return_button
from rules.campaign.creation import add_crew_member
from rules.campaign.engine import run_effects
from rules.crew import Role
from rules.discovery import services, tables
from rules.discovery.cards import format_card
from rules.discovery.models import DiscoverySite
from rules.discovery.projections import SiteProjection, project_site
from rules.discovery.survey import (
    AnalysisCheck,
    AnalysisRewardChoice,
    DealCards,
    ScanCheck,
    format_duration,
    get_analysis_hours,
    get_deal_size,
    has_mandatory_decision,
)
from rules.entity import MAX_NAME_LENGTH
from rules.errors import UserError
from rules.flows import Decision, Effects
from rules.game import Game

MAX_EVENT_LINES, MAX_FULL_NAMES = 8, 6


@public_screen(DiscoverySite)
def build_site_screen(game: Game, site: DiscoverySite) -> PublicScreen:
    projection = project_site(game, site)
    if not site.is_dealt:
        buttons = _explore_rumour.build_button(site, "Explore it", style=PRIMARY), build_gm_button(site)
        return PublicScreen(
            t"## {projection.name}",
            format_subtext(formatting.format_summary(projection)),
            _format_description(projection),
            buttons,
            accent=Accent.VOID,
        )
    return PublicScreen(
        t"## {projection.name}",
        format_subtext(_format_site_subtitle(projection, site.hours)),
        _format_description(projection),
        ImageSpec(partial(render_site_image, projection), formatting.format_alt_text(projection.spread)),
        _iter_status_lines(game, site, projection),
        formatting.format_discarded_cards(projection.spread),
        formatting.format_phenomena(projection.phenomena, brief=_needs_compact_layout(site)),
        _format_team(game, site),
        SEPARATOR,
        format_events(game, site.recent, limit=MAX_EVENT_LINES),
        SEPARATOR,
        build_decision_panel(game, site),
        SEPARATOR,
        _iter_open_site_controls(game, site) if site.stage == "open" else _build_closed_site_controls(site),
        build_hazards_button(site),
        open_rename_modal.build_button(site, "Rename…"),
        build_legend_button(site),
        build_gm_button(site),
        accent=_get_accent(projection),
    )


@emblem_renderer("card")
def _build_card_thumbnail(card: str) -> ImageSpec:
    return ImageSpec(partial(render_card_thumbnail, card), format_card(card))


def run_site_action(ctx: Context, site: DiscoverySite, effects: Effects) -> Response:
    """Run `effects` in `site` and return the response.

    If `effects` is empty, as for a join, the action's log events are not added to `site.recent`.
    """
    run_effects(ctx.game, site, *effects, first_event_index=0 if effects else None)
    return build_flow_response(ctx, site)


def _require_current_step(site: DiscoverySite, step: int) -> None:
    """Raise StaleControlError unless the control's `step` equals `site.step`.

    Such a control stays valid after a join or a roll, but not after a deal, a draw or a departure.
    """
    if step != site.step:
        raise StaleControlError


def draw_card(ctx: Context, site: DiscoverySite, step: int, card_index: int | None = None) -> Response:
    """Draw the card at `card_index`, or a random one. Raises StaleControlError if `step` is not `site.step`."""
    _require_current_step(site, step)
    game, user = ctx.game, ctx.interaction.user
    if game.is_gm and not game.crew:  # a GM who is playing solo
        add_crew_member(game, user.id, user.display_name)
    return run_site_action(ctx, site, services.start_draw(game, site, card_index))


def _needs_compact_layout(site: DiscoverySite) -> bool:
    """Return whether so many decisions are pending that other sections must be shortened to fit."""
    return len(site.waiting) > MAX_FULL_NAMES


def _get_accent(projection: SiteProjection) -> Accent:
    if projection.stage == "open":
        return Accent.BAD if projection.spread.drawn else Accent.VOID
    return Accent.GOLD if projection.stage == "exhausted" else Accent.SECRET


def _format_site_subtitle(projection: SiteProjection, hours: int) -> Text:
    penalty = tables.get_difficulty_penalty(projection.difficulty)
    difficulty = f"Difficulty {projection.difficulty}: {penalty} to tests here"
    return join_markdown(" · ", [projection.world, difficulty, f"{format_duration(hours)} spent" if hours else None])


def _format_description(projection: SiteProjection) -> Text | None:
    return t"> {projection.description}" if projection.description else None


def _iter_status_lines(game: Game, site: DiscoverySite, projection: SiteProjection) -> Iterator[ScreenPart]:
    spread = projection.spread
    if projection.stage == "exhausted":
        drawer_name = get_explorer_name(game, site.draws[-1].who)
        yield t"**The site is exhausted.** {drawer_name} drew {tables.format_card_title(spread.drawn[-1])}."
    elif projection.stage == "left":
        yield t"**The explorers walked away.** Press Revisit to carry on with the same cards."
    elif spread.in_play:
        yield formatting.format_odds(spread)
        yield formatting.format_face_up_cards(spread, projection.difficulty, brief=_needs_compact_layout(site))
    else:
        yield t"**No cards are left.**"


def _format_team(game: Game, site: DiscoverySite) -> Text | None:
    members = site.list_team_members(game)
    names = [
        truncate_text(member.name, MAX_NAME_LENGTH if len(members) <= MAX_FULL_NAMES else 16)
        + " (to draw)" * (member.id == site.nominee)
        for member in members
    ]
    return t"**Team** {', '.join(names)}" if names else None


def _has_pending_decision(site: DiscoverySite, *decision_types: type[Decision]) -> bool:
    return any(isinstance(decision, decision_types) for decision in site.waiting)


def _is_nomination_needed(game: Game, site: DiscoverySite) -> bool:
    """Return whether a nomination could change who acts. False if the leader is the only team member."""
    members = site.list_team_members(game)
    return len(members) > 1 or any(game.captain not in (None, member) for member in members)


def _format_next_step_hint(game: Game, site: DiscoverySite) -> str:
    if has_mandatory_decision(site):
        return "Finish the tests above before the next draw. They must be made even if the team walks away."
    if not site.list_team_members(game):
        first_step = "Scan to turn cards face up, then join" if _has_pending_decision(site, ScanCheck) else "Join"
        return f"{first_step} the team and draw one at random."
    if _has_pending_decision(site, AnalysisCheck, AnalysisRewardChoice):
        return "Drawing now gives up this analysis."
    if site.draws:
        next_step = "Draw again from what is left, deal" if site.cards_in_play else "Deal"
        return f"{next_step} afresh from the whole deck, or walk away."
    hints = []
    if services.list_available_analysts(game, site):
        hints.append(f"An analysis takes {format_duration(get_analysis_hours(site))}, and can reveal or remove a card.")
    if _has_pending_decision(site, ScanCheck):
        hints.append("Analysing or drawing skips the scan.")
    if game.captain and not site.nominee and _is_nomination_needed(game, site):
        hints.append(
            f"The Captain presses Nominate… to choose who {'draws' if site.analysts else 'analyses and draws'}."
        )
    return " ".join(hints) or "Draw when you are ready."


def _iter_open_site_controls(game: Game, site: DiscoverySite) -> Iterator[ScreenPart]:
    members, is_blocked = site.list_team_members(game), has_mandatory_decision(site)
    if is_deal_too_small := services.is_deal_too_small(game, site):
        yield (
            f"The crew has grown since these {len(site.cards)} cards were dealt. Press Deal afresh for "
            f"{get_deal_size(game, site)} new cards, or play on with these."
        )
    yield format_subtext(_format_next_step_hint(game, site))
    # Buttons are in play order, and only the next step has the primary style.
    if services.can_join(game, site):
        yield _join_site_team.build_button(
            site, "Join team", style=SECONDARY if members and len(members) == len(game.crew) else SUCCESS
        )
    if (
        services.list_available_analysts(game, site)
        and not is_blocked
        and not _has_pending_decision(site, AnalysisRewardChoice)
    ):
        yield _analyse_site.build_button(site, "Analyse")
    if site.cards_in_play:
        style = PRIMARY if members and not site.waiting else SECONDARY
        yield _draw_random_card.build_button(site, "Draw card", site.step, style=style, disabled=is_blocked)
    if (site.draws or is_deal_too_small) and not is_blocked:
        yield redeal_site.build_button(
            site, "Deal afresh", site.step, style=SECONDARY if site.cards_in_play else PRIMARY
        )
    yield _walk_away.build_button(site, "Walk away", site.step)
    yield NEW_ROW
    if _is_nomination_needed(game, site) and not is_blocked:
        yield _show_nominations.build_button(site, "Nominate…")
    if members and not (site.committed or is_blocked):
        yield _stay_aboard.build_button(site, "Stay aboard")


def _build_closed_site_controls(site: DiscoverySite) -> ScreenPart:
    return_button = build_return_button(site)
    return [
        format_subtext("The team stays on this world, ready for its next site, until it presses Return to ship.")
        if return_button
        else None,
        _return_to_site.build_button(site, "Revisit", site.step, style=PRIMARY) if site.stage == "left" else None,
        return_button,
    ]


def _build_nomination_screen(game: Game, site: DiscoverySite) -> PrivateScreen:
    analysts = services.list_available_analysts(game, site) if game.is_gm or not site.analysts else []
    drawer_options = [
        SelectOption(member.id, member.name, selected=member.id == site.nominee)
        for member in site.list_team_members(game)
    ]
    return PrivateScreen(
        t"### {site.name}",
        "Choose who analyses and who draws. Some cards also affect the team members seated next to whoever draws."
        if drawer_options
        else "Nobody is on the team yet.",
        _nominate_analyst.build_select(
            site, "Who analyses…", [SelectOption(member.id, member.name) for member in analysts]
        ),
        _nominate_drawer.build_select(site, "Who draws…", drawer_options),
    )


@control_handler("site.join", DiscoverySite, Role.ANYONE, StalenessPolicy.SHARED)
def _join_site_team(ctx: Context, site: DiscoverySite) -> Response:
    user = ctx.interaction.user
    services.join_team(ctx.game, site, add_crew_member(ctx.game, user.id, user.display_name))
    return run_site_action(ctx, site, [])


@control_handler("site.stay", DiscoverySite, Role.EXPLORER, StalenessPolicy.SHARED)
def _stay_aboard(ctx: Context, site: DiscoverySite) -> Response:
    return run_site_action(ctx, site, services.leave_team(ctx.game, site))


@control_handler("site.analyse", DiscoverySite, Role.EXPLORER, StalenessPolicy.SHARED)
def _analyse_site(ctx: Context, site: DiscoverySite) -> Response:
    game = ctx.game
    can_analyse = game.current_explorer in services.list_available_analysts(game, site)
    if not can_analyse and (game.is_gm or (game.role is Role.CAPTAIN and not site.analysts)):
        return _build_nomination_screen(game, site)
    return run_site_action(
        ctx, site, services.start_analysis(game, site, game.current_explorer.id if game.current_explorer else "")
    )


@control_handler("site.nominations", DiscoverySite, Role.EXPLORER, StalenessPolicy.BROWSE)
def _show_nominations(ctx: Context, site: DiscoverySite) -> Response:
    services.require_leader(ctx.game, site, "choose who analyses or draws")
    return _build_nomination_screen(ctx.game, site)


@control_handler("site.analyst", DiscoverySite, Role.EXPLORER, StalenessPolicy.SHARED)
def _nominate_analyst(ctx: Context, site: DiscoverySite, explorer_id: str) -> Response:
    effects = services.start_analysis(ctx.game, site, explorer_id)
    ctx.game.log_note("Will analyse the site, and must now roll the test", explorer_id=explorer_id)
    return run_site_action(ctx, site, effects)


@control_handler("site.drawer", DiscoverySite, Role.EXPLORER, StalenessPolicy.SHARED)
def _nominate_drawer(ctx: Context, site: DiscoverySite, explorer_id: str) -> Response:
    ctx.ping_explorer(services.nominate_drawer(ctx.game, site, explorer_id))
    return run_site_action(ctx, site, [])


@control_handler("site.draw", DiscoverySite, Role.EXPLORER, StalenessPolicy.SHARED)
def _draw_random_card(ctx: Context, site: DiscoverySite, step: int) -> Response:
    return draw_card(ctx, site, step)


@control_handler("site.afresh", DiscoverySite, Role.EXPLORER, StalenessPolicy.SHARED)
def redeal_site(ctx: Context, site: DiscoverySite, step: int) -> Response:
    _require_current_step(site, step)
    return run_site_action(ctx, site, services.redeal_cards(ctx.game, site))


@control_handler("site.walk", DiscoverySite, Role.EXPLORER, StalenessPolicy.SHARED)
def _walk_away(ctx: Context, site: DiscoverySite, step: int) -> Response:
    _require_current_step(site, step)
    return run_site_action(ctx, site, services.leave_site(ctx.game, site))


@control_handler("site.revisit", DiscoverySite, Role.EXPLORER, StalenessPolicy.SHARED)
def _return_to_site(ctx: Context, site: DiscoverySite, step: int) -> Response:
    _require_current_step(site, step)
    return run_site_action(ctx, site, services.revisit_site(ctx.game, site))


@control_handler("site.explore", DiscoverySite, Role.EXPLORER)
def _explore_rumour(ctx: Context, site: DiscoverySite) -> Response:
    if not ctx.game.is_gm:
        raise UserError("A GM deals the cards once the ship has got there.")
    return run_site_action(ctx, site, [DealCards()])


@control_handler("site.ask_rename", DiscoverySite, Role.EXPLORER, StalenessPolicy.BROWSE)
def open_rename_modal(ctx: Context, site: DiscoverySite) -> Response:
    services.require_rename_permission(ctx.game, site)
    return _submit_rename.build_modal(
        site,
        "Name your find",
        build_name_field(site.name),
        TextField(
            "description",
            "What is it like?",
            site.description,
            required=False,
            max_length=services.MAX_DESCRIPTION_LENGTH,
            multiline=True,
        ),
    )


@control_handler("site.rename", DiscoverySite, Role.EXPLORER, StalenessPolicy.SHARED, prefill=open_rename_modal.handler)
def _submit_rename(ctx: Context, site: DiscoverySite) -> Response:
    services.rename_site(ctx.game, site, ctx.fields.get_text("name"), ctx.fields.get_text("description"))
    return run_site_action(ctx, site, [])
