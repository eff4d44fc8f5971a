"""A fight's live screen, its GM screen and its log."""

from collections.abc import Iterator
from functools import partial

from bot.core.context import Context, Response
from bot.core.controls import StalenessPolicy, control_handler
from bot.core.screens import build_screen_additions, gm_screen, public_screen
from bot.decisions import build_decision_panel, build_gm_button, build_gm_decision_panel
from bot.ui import (
    NEW_ROW,
    SEPARATOR,
    Accent,
    ImageSpec,
    PrivateScreen,
    PublicScreen,
    ScreenPart,
    format_events,
    format_subtext,
    truncate_text,
)
from cogs.fight import formatting, gm_views, images, order_views, player_views
from rules.crew import Role
from rules.fight.context import FightContext
from rules.fight.models import OUTCOME_LABELS, Fight
from rules.fight.projections import project_combatants
from rules.game import Game
from rules.pagination import Page

MAX_LOG_LINES, MAX_LOG_LENGTH, LOG_PAGE_SIZE = 10, 1000, 25


@public_screen(Fight)
def build_fight_screen(game: Game, fight: Fight) -> PublicScreen:
    fight_ctx = FightContext(game, fight)
    combatants = project_combatants(fight_ctx)
    title = OUTCOME_LABELS[fight.outcome] if fight.outcome else f"Round {fight.round}"
    alt_text = "The combatants as numbered markers on a scale in metres. The list below has their distances."
    return PublicScreen(
        _build_heading(fight_ctx),
        ImageSpec(partial(images.draw_fight, combatants, title), alt_text),
        formatting.format_roster(combatants),
        SEPARATOR,
        formatting.format_recent_events(fight_ctx, MAX_LOG_LINES, MAX_LOG_LENGTH),
        SEPARATOR,
        _build_turn_controls(fight_ctx),
        NEW_ROW,
        None if fight.outcome else player_views.build_options_button(fight),
        _show_log.build_button(fight, "Log"),
        build_gm_button(fight) if fight.get_index_fields().open else None,
        build_screen_additions(game, fight),
        accent=Accent.GOOD if fight.outcome == "victory" else Accent.VOID if fight.outcome else Accent.BAD,
    )


def _build_heading(fight_ctx: FightContext) -> Iterator[ScreenPart]:
    fight, actor = fight_ctx.fight, fight_ctx.actor
    yield t"## {fight.name}"
    if fight.outcome:
        yield t"**{OUTCOME_LABELS[fight.outcome]}** in round {fight.round}"
        return
    actions_left = {1: ", with a Half Action", 2: ""}.get(fight.turn.half_actions, "")
    yield t"Round {fight.round} · **{actor.name if actor else 'The GM'}** acts now{actions_left}"
    yield format_subtext(
        f"{formatting.format_battlefield(fight_ctx)} · Initiative is in brackets · Distances are from ▶️"
    )


def _build_turn_controls(fight_ctx: FightContext) -> Iterator[ScreenPart]:
    fight, actor = fight_ctx.fight, fight_ctx.actor
    if fight.waiting:
        yield build_decision_panel(fight_ctx.game, fight)
    elif fight.outcome:
        yield (
            gm_views.build_loot_button(fight) if fight.outcome in {"victory", "ended"} and not fight.is_looted else None
        )
    elif actor and actor.can_act and not actor.is_npc:
        yield order_views.build_order_controls(fight_ctx, actor)
    else:
        yield format_subtext("Waiting for the GM. To give orders one by one, a GM presses GM.")
        yield gm_views.build_play_buttons(fight, actor)


@gm_screen(Fight)
def _build_fight_gm_screen(game: Game, fight: Fight) -> PrivateScreen:
    fight_ctx = FightContext(game, fight)
    actor = fight_ctx.actor
    hidden_text = ", ".join(f"{group.count} × {group.name}" for group in fight.hidden_groups)
    is_awaiting_orders = not (fight.waiting or fight.outcome)
    return PrivateScreen(
        _build_heading(fight_ctx),
        formatting.format_roster(project_combatants(fight_ctx, secrets=True)),
        hidden_text and f"🔒 Hidden: {truncate_text(hidden_text, 200)}",
        SEPARATOR,
        build_gm_decision_panel(game, fight),
        SEPARATOR,
        order_views.build_order_controls(fight_ctx, actor) if is_awaiting_orders and actor and actor.is_npc else None,
        gm_views.build_play_buttons(fight, actor) if is_awaiting_orders else None,
        None if fight.outcome else gm_views.build_gm_controls(fight_ctx),
        accent=Accent.SECRET,
    )


@control_handler("fight.log", Fight, Role.ANYONE, StalenessPolicy.BROWSE)
def _show_log(ctx: Context, fight: Fight, page_index: int = 0) -> Response:
    """Show the latest events that the user may see. Page 0 is the newest."""
    events = [event for event in reversed(fight.recent) if ctx.game.is_gm or not event.secret]
    page = Page.from_items(events, page_index, LOG_PAGE_SIZE)
    return PrivateScreen(
        t"### {fight.name}",
        format_events(ctx.game, page.items[::-1], include_secrets=True),
        format_subtext("Next goes back in time. Older lines are in /campaign log."),
        _show_log.build_pager(fight, page),
    )
