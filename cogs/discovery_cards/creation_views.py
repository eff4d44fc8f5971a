"""Creating and dealing a site, from a command or from a world's screen."""

from bot.core.context import Context, Response
from bot.core.controls import StalenessPolicy, control_handler
from bot.core.screens import build_live_screen, screen_addition
from bot.shared.inputs import build_name_field
from bot.ui import LOCK_EMOJI, ScreenPart, SelectField, SelectOption
from rules.campaign.engine import run_effects
from rules.crew import Role
from rules.discovery import tables
from rules.discovery.effects import create_site
from rules.discovery.models import DiscoverySite
from rules.discovery.survey import DealCards
from rules.game import Game
from rules.models import Campaign
from rules.text import sanitize_line, validate_name
from rules.worlds import repository
from rules.worlds.models import WorldPartSummary


def deal_and_respond(ctx: Context, site: DiscoverySite) -> Response:
    ctx.journal_subject = site.name
    run_effects(ctx.game, site, DealCards())
    return build_live_screen(ctx.game, site, force_new_message=True)


@screen_addition(WorldPartSummary, order=40)
def _build_deal_button(game: Game, world: WorldPartSummary) -> ScreenPart:
    if not repository.is_ready_to_land(game, world.id):
        return None
    return _open_start_modal.build_button(game.campaign, "Deal a site…", world.id, emoji=LOCK_EMOJI)


@control_handler("site.ask_start", Campaign, Role.GM, StalenessPolicy.BROWSE)
def _open_start_modal(ctx: Context, campaign: Campaign, world_id: str) -> Response:
    difficulty_options = [
        SelectOption(str(level), f"Difficulty {level}", selected=level == 1)
        for level in range(1, tables.MAX_DIFFICULTY + 1)
    ]
    return _submit_start.build_modal(
        campaign,
        "Deal a discovery site",
        SelectField(
            "difficulty", "Difficulty", difficulty_options, "Higher means richer finds, harder tests and worse dangers"
        ),
        build_name_field(hint="Leave blank for a random name", required=False),
        argument=world_id,
    )


@control_handler("site.start", Campaign, Role.GM, StalenessPolicy.BROWSE)
def _submit_start(ctx: Context, _: Campaign, world_id: str) -> Response:
    difficulty = ctx.fields.get_int("difficulty", "The Difficulty", 1, tables.MAX_DIFFICULTY)
    return deal_and_respond(ctx, create_site_from_input(ctx, difficulty, ctx.fields.get_text("name"), world_id, None))


def create_site_from_input(
    ctx: Context, difficulty: int, name: str | None, world: str | None, description: str | None
) -> DiscoverySite:
    world_ref = repository.require_world(ctx.game, world).ref if world else ""
    return create_site(
        ctx.game, validate_name(name) if name else "", difficulty, world_ref, sanitize_line(description or "")
    )
