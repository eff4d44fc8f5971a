"""An explorer's location on their sheet and in the campaign's status, and the controls that return to the ship."""

from collections.abc import Iterator

from bot.core.context import Context, Response
from bot.core.controls import StalenessPolicy, control_handler
from bot.core.screens import screen_addition
from bot.ui import SEPARATOR, ScreenPart, format_omitted_count, truncate_text
from rules import teams
from rules.campaign.engine import run_scene
from rules.crew import Explorer, Role
from rules.discovery.models import DiscoverySite
from rules.errors import UserError
from rules.game import Game
from rules.models import Campaign

MAX_STATUS_TEAMS, MAX_STATUS_LINE_LENGTH = 2, 160
_RETURN_TITLE = "Back to the ship"


@screen_addition(Explorer, order=5)
def _build_location_addition(game: Game, explorer: Explorer) -> Iterator[ScreenPart]:
    if location := teams.get_locations(game).get(explorer.id):
        yield t"**Location** Off the ship, {teams.format_location(game, location)}"
        if game.can_control(explorer):
            yield _return_explorer.build_button(explorer, "Return to ship")
    elif explorer.aboard:
        yield t"**Location** Aboard the flagship"


@screen_addition(Campaign, order=5)
def _build_status_addition(game: Game, _: Campaign) -> ScreenPart:
    away_teams = teams.list_away_teams(game)
    lines = [truncate_text(team.format_sentence(), MAX_STATUS_LINE_LENGTH) for team in away_teams[:MAX_STATUS_TEAMS]]
    return (
        [SEPARATOR, t"**Off the ship**", lines, format_omitted_count(len(away_teams) - len(lines))] if lines else None
    )


def build_return_button(site: DiscoverySite) -> ScreenPart:
    """Return the button of a closed `site` whose team stayed on its world, or None."""
    return _return_from_world.build_button(site, "Return to ship") if site.world and site.team else None


@control_handler("team.return", Explorer, Role.EXPLORER, StalenessPolicy.SHARED)
def _return_explorer(ctx: Context, explorer: Explorer) -> Response:
    if not ctx.game.can_control(explorer):
        raise UserError(f"Only the player of {explorer.name} or a GM can bring them back to the ship.")
    if explorer.id not in teams.get_locations(ctx.game):
        raise UserError(f"{explorer.name} is aboard already.")
    return _return_and_respond(ctx, [explorer])


@control_handler("site.return", DiscoverySite, Role.EXPLORER, StalenessPolicy.SHARED)
def _return_from_world(ctx: Context, site: DiscoverySite) -> Response:
    """The Captain or a GM returns everyone who is on the world with no team. Another player returns alone."""
    game, locations = ctx.game, teams.get_locations(ctx.game)
    candidates = game.crew if game.role >= Role.CAPTAIN else filter(None, [game.current_explorer])
    explorers = [
        explorer for explorer in candidates if locations.get(explorer.id) == teams.ExplorerLocation(site.world)
    ]
    if not explorers:
        subject = "Nobody is" if game.role >= Role.CAPTAIN else "You are not"
        raise UserError(f"{subject} waiting on this world. /crew sheet shows where an explorer is.")
    return _return_and_respond(ctx, explorers)


def _return_and_respond(ctx: Context, explorers: list[Explorer]) -> Response:
    ctx.journal_title = _RETURN_TITLE
    for explorer in explorers:
        teams.return_aboard(ctx.game, explorer)
        ctx.game.log_note("Returns to the ship", explorer_id=explorer.id)
    run_scene(ctx.game, _RETURN_TITLE)  # runs the agenda of a site that an explorer left
    summary = ctx.build_summary()
    summary.force_new_message = True
    return summary
