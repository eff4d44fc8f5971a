"""The GM's screen for a site, and its override controls."""

from collections.abc import Iterator

from bot.core.context import Context, Response
from bot.core.controls import StalenessPolicy, control_handler
from bot.core.screens import build_live_screen, gm_screen
from bot.decisions import build_gm_decision_panel
from bot.shared.removal import CONFIRM_LABEL, CONFIRMED, Confirmation, build_removal_prompt
from bot.ui import (
    DANGER,
    NEW_ROW,
    PRIMARY,
    SEPARATOR,
    Accent,
    PrivateScreen,
    ScreenPart,
    SelectOption,
    Text,
    TextField,
    format_subtext,
    join_markdown,
)
from cogs.discovery_cards import formatting
from cogs.discovery_cards.views import draw_card, open_rename_modal, redeal_site, run_site_action
from rules.campaign.engine import run_effects
from rules.crew import Role
from rules.discovery import projections, services, tables
from rules.discovery.models import HOURS_IN_DAY, DiscoverySite
from rules.discovery.phenomena import set_phenomena
from rules.discovery.survey import DealCards, format_duration
from rules.game import Game
from rules.worlds.repository import resolve_ref


@gm_screen(DiscoverySite)
def build_site_gm_screen(game: Game, site: DiscoverySite) -> PrivateScreen:
    present_ids = {phenomenon.id for phenomenon in site.phenomena}
    phenomenon_options = [
        SelectOption(
            row.id, row.name, tables.fill_text_template(row.summary, site.difficulty), selected=row.id in present_ids
        )
        for row in tables.load_phenomenon_rows().values()
    ]
    return PrivateScreen(
        t"### {site.name}",
        format_subtext(format_gm_subtitle(game, site)),
        format_face_down_cards(site)
        if site.is_dealt
        else [site.description, formatting.format_phenomena(projections.project_phenomena(site))],
        SEPARATOR,
        build_gm_decision_panel(game, site),
        SEPARATOR,
        _iter_override_controls(game, site) if site.stage == "open" else None,
        _select_phenomena.build_select(
            site, "Phenomena…", phenomenon_options, min_values=0, max_values=len(phenomenon_options)
        ),
        _open_time_modal.build_button(site, "Time spent…") if site.is_dealt else _iter_undealt_controls(site),
        [redeal_site.build_button(site, "Deal afresh", site.step), _pass_day.build_button(site, "A day passes")]
        if site.stage == "open"
        else None,
        open_rename_modal.build_button(site, "Rename…"),
        _delete_site.build_button(site, "Delete", style=DANGER),
        accent=Accent.SECRET,
    )


def format_gm_subtitle(game: Game, site: DiscoverySite) -> Text:
    location = resolve_ref(game, site.world)
    world_name = location.place.name if location else None
    duration_text = f"{format_duration(site.hours)} spent" if site.hours else None
    return join_markdown(
        " · ", [formatting.STAGE_LABELS[site.stage], f"Difficulty {site.difficulty}", world_name, duration_text]
    )


def format_face_down_cards(site: DiscoverySite) -> ScreenPart:
    labels = [
        f"{formatting.get_colour_emoji(dealt_card.card)} {tables.format_card_title(dealt_card.card)}"
        + " (removed)" * dealt_card.removed
        for dealt_card in site.cards
        if not dealt_card.face_up
    ]
    return t"**Face down** {', '.join(labels)}" if labels else None


def _iter_undealt_controls(site: DiscoverySite) -> Iterator[ScreenPart]:
    if site.stage == "secret":
        yield format_subtext(
            "Post to channel shows the players the name and description as a rumour, and the world if they know it."
        )
        yield _post_rumour.build_button(site, "Post to channel", style=PRIMARY)
    yield _deal_site.build_button(site, "Deal the cards")
    yield NEW_ROW


def _iter_override_controls(game: Game, site: DiscoverySite) -> Iterator[ScreenPart]:
    crew_options = [
        SelectOption(explorer.id, explorer.name, selected=explorer.id in site.team) for explorer in game.crew
    ]
    yield _select_team.build_select(site, "The team…", crew_options, min_values=0, max_values=len(crew_options))
    if services.can_draw(site):
        card_options = [
            SelectOption(
                str(card_index),
                tables.format_card_title(dealt_card.card),
                tables.format_card_effect(dealt_card.card, site.difficulty),
                formatting.get_colour_emoji(dealt_card.card),
            )
            for card_index, dealt_card in enumerate(site.cards)
            if dealt_card.in_play
        ]
        yield _force_draw.build_select(site, "Choose the card that is drawn…", card_options, site.step)


@control_handler("site.post", DiscoverySite, Role.GM)
def _post_rumour(ctx: Context, site: DiscoverySite) -> Response:
    services.publish_rumour(ctx.game, site)
    ctx.journal_subject = site.name
    return build_live_screen(ctx.game, site)


@control_handler("site.deal", DiscoverySite, Role.GM)
def _deal_site(ctx: Context, site: DiscoverySite) -> Response:
    run_effects(ctx.game, site, DealCards())
    ctx.journal_subject = site.name
    return build_live_screen(ctx.game, site)


@control_handler("site.team", DiscoverySite, Role.GM, StalenessPolicy.SHARED)
def _select_team(ctx: Context, site: DiscoverySite, explorer_ids: list[str]) -> Response:
    return run_site_action(ctx, site, services.set_team(ctx.game, site, explorer_ids))


@control_handler("site.force", DiscoverySite, Role.GM, StalenessPolicy.SHARED)
def _force_draw(ctx: Context, site: DiscoverySite, step: int, card_index: int) -> Response:
    return draw_card(ctx, site, step, card_index)


@control_handler("site.phenomena", DiscoverySite, Role.GM)
def _select_phenomena(ctx: Context, site: DiscoverySite, phenomenon_ids: list[str]) -> Response:
    set_phenomena(ctx.game, site, phenomenon_ids)
    return run_site_action(ctx, site, [])


@control_handler("site.linger", DiscoverySite, Role.GM)
def _pass_day(ctx: Context, site: DiscoverySite) -> Response:
    return run_site_action(ctx, site, services.spend_day(ctx.game, site))


@control_handler("site.ask_time", DiscoverySite, Role.GM, StalenessPolicy.BROWSE)
def _open_time_modal(ctx: Context, site: DiscoverySite) -> Response:
    days, hours = divmod(site.hours, HOURS_IN_DAY)
    hint = "Whole days go on the calendar when the site closes."
    fields = TextField("days", "Days", days, hint, False, 8), TextField("hours", "Hours", hours, "", False, 8)
    return _submit_time.build_modal(site, "Time spent on this visit", *fields)


@control_handler("site.time", DiscoverySite, Role.GM, StalenessPolicy.SHARED, prefill=_open_time_modal.handler)
def _submit_time(ctx: Context, site: DiscoverySite) -> Response:
    days = ctx.fields.get_int("days", "Days", 0, services.MAX_VISIT_DAYS, 0)
    hours = ctx.fields.get_int("hours", "Hours", 0, 999, 0)
    return run_site_action(ctx, site, services.set_visit_hours(ctx.game, site, days * HOURS_IN_DAY + hours))


@control_handler("site.delete", DiscoverySite, Role.GM)
def _delete_site(ctx: Context, site: DiscoverySite, confirmation: Confirmation = None) -> Response:
    ctx.game.entities.remove(site)
    ctx.game.log_note(f"{site.name} is deleted", secret=site.stage == "secret")
    confirm_button = _delete_site.build_button(site, CONFIRM_LABEL, CONFIRMED, style=DANGER)
    if prompt := build_removal_prompt(ctx, f"Delete {site.name}?", confirmation, confirm_button):
        return prompt
    return ctx.build_summary(format_subtext("What its cards did stays done. /campaign undo brings the site back."))
