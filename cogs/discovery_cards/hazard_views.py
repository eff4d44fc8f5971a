"""The screen for a site's phenomena, and controls for the rolls that they modify."""

from bot.core.context import Context, Response
from bot.core.controls import StalenessPolicy, control_handler
from bot.core.screens import build_live_screen
from bot.decisions import run_and_respond
from bot.ui import (
    PRIMARY,
    SEPARATOR,
    Accent,
    Button,
    PrivateScreen,
    PublicScreen,
    SelectOption,
    TextField,
    format_events,
    format_subtext,
)
from cogs.discovery_cards import formatting
from rules.campaign.engine import run_scene
from rules.crew import Role
from rules.discovery import hazards
from rules.discovery.models import DiscoverySite
from rules.discovery.projections import project_site
from rules.entity import MAX_NAME_LENGTH
from rules.psychic.site_rolls import build_site_roll
from rules.skills import MAX_TOTAL_MODIFIER


def build_hazards_button(site: DiscoverySite) -> Button | None:
    return _show_hazards.build_button(site, "Hazards…", emoji="⚠️") if site.phenomena else None


@control_handler("site.hazards", DiscoverySite, Role.ANYONE, StalenessPolicy.BROWSE)
def _show_hazards(ctx: Context, site: DiscoverySite) -> Response:
    projection, can_expose = project_site(ctx.game, site), ctx.game.is_gm and site.stage == "open"
    warp_tables = enumerate(hazards.WARP_TABLES if site.is_dealt and hazards.is_warp_touched(site) else ())
    exposure_options = [
        SelectOption(phenomenon.id, phenomenon.name)
        for phenomenon in site.phenomena
        if phenomenon.exposure_effects and can_expose
    ]
    return PrivateScreen(
        t"### Hazards of {projection.name}",
        formatting.format_phenomena(projection.phenomena) or "None is known.",
        SEPARATOR,
        format_subtext("The site's own tests count these already. Make any other roll from here, and it will too."),
        _open_skill_test_modal.build_button(site, "Test a skill here…", style=PRIMARY, emoji="🎲"),
        [_roll_on_warp_table.build_button(site, f"Roll {table}", index) for index, table in warp_tables],
        _select_exposure.build_select(site, "Expose the team now to…", exposure_options),
        accent=Accent.BAD,
    )


@control_handler("site.ask_test", DiscoverySite, Role.EXPLORER, StalenessPolicy.BROWSE)
def _open_skill_test_modal(ctx: Context, site: DiscoverySite) -> Response:
    return _submit_skill_test.build_modal(
        site,
        "A test at the site",
        TextField("skill", "Skill or characteristic", hint="Such as Pilot (Flyers)", max_length=MAX_NAME_LENGTH),
        TextField("difficulty", "Test modifier", hint="Site hazards are added for you", required=False, max_length=8),
    )


@control_handler("site.test", DiscoverySite, Role.EXPLORER, StalenessPolicy.SHARED)
def _submit_skill_test(ctx: Context, site: DiscoverySite) -> Response:
    difficulty = ctx.fields.get_int("difficulty", "The modifier", -MAX_TOTAL_MODIFIER, MAX_TOTAL_MODIFIER, 0)
    check = hazards.build_site_check(ctx.game, site, ctx.fields.get_text("skill"), difficulty)
    return build_live_screen(ctx.game, run_scene(ctx.game, f"At {site.name}", check), force_new_message=True)


@control_handler("site.tempt", DiscoverySite, Role.EXPLORER, StalenessPolicy.SHARED)
def _roll_on_warp_table(ctx: Context, site: DiscoverySite, table_index: int) -> Response:
    table_name = hazards.WARP_TABLES[table_index]
    scene = run_scene(ctx.game, table_name, build_site_roll(ctx.game, site, is_perils=bool(table_index)))
    if scene.waiting:
        return build_live_screen(ctx.game, scene, force_new_message=True)
    psy_rating = format_subtext(f"{site.name} is Warp touched: +{site.difficulty} Psy Rating")
    return PublicScreen(format_events(ctx.game, ctx.game.events), psy_rating, accent=Accent.WARP)


@control_handler("site.expose", DiscoverySite, Role.GM, StalenessPolicy.SHARED)
def _select_exposure(ctx: Context, site: DiscoverySite, phenomenon_id: str) -> Response:
    return run_and_respond(ctx, site, *hazards.expose_team(ctx.game, site, phenomenon_id))
