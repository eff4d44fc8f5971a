"""The button on a native species' page that starts a fight with it."""

from bot.core.context import Context, Response
from bot.core.controls import StalenessPolicy, control_handler
from bot.core.screens import screen_addition
from bot.shared.fight_start import build_fight_fields, start_fight_from_fields
from bot.ui import DANGER, ScreenPart
from cogs.fight.autocomplete import build_species_group, find_species
from rules.crew import Role
from rules.game import Game
from rules.models import Campaign
from rules.worlds.models import WorldPartSummary


@screen_addition(WorldPartSummary, order=47)
def _build_species_addition(game: Game, summary: WorldPartSummary) -> ScreenPart:
    if not (game.crew and find_species(game, summary.id)):
        return None
    return _ask_species_fight.build_button(game.campaign, "Start fight", summary.id, style=DANGER)


@control_handler("fight.ask_species", Campaign, Role.GM, StalenessPolicy.BROWSE)
def _ask_species_fight(ctx: Context, campaign: Campaign, ref: str) -> Response:
    return _start_species_fight.build_modal(campaign, "Start a fight", *build_fight_fields(), argument=ref)


@control_handler("fight.species", Campaign, Role.GM, StalenessPolicy.SHARED)
def _start_species_fight(ctx: Context, _: Campaign, ref: str) -> Response:
    return start_fight_from_fields(ctx, build_species_group(ctx.game, ref, 1))
