"""The button that starts a battle from the page of inhabitants who have guard ships."""

from bot.core.context import Context, Response
from bot.core.controls import StalenessPolicy, control_handler
from bot.core.screens import build_live_screen, screen_addition
from bot.ui import DANGER, ScreenPart
from rules.battle import guards, setup
from rules.campaign.engine import run_scene
from rules.crew import Role
from rules.errors import UserError
from rules.game import Game
from rules.ships.models import get_flagship
from rules.worlds.inhabitants import RAKGOL, count_guard_ships
from rules.worlds.models import PlaceContainer, WorldPartSummary


@screen_addition(WorldPartSummary, order=11)
def _build_guard_addition(game: Game, part_summary: WorldPartSummary) -> ScreenPart:
    entity_id, _, part_id = part_summary.id.partition(".")
    for entity in game.entities.list_loaded():
        if isinstance(entity, PlaceContainer) and entity.id == entity_id:
            inhabitants = guards.find_inhabitants(entity, part_id)
            if inhabitants and count_guard_ships(inhabitants):
                return _start_guard_battle.build_button(entity, "Battle the guard ships", part_id, style=DANGER)
            if inhabitants and inhabitants.species == RAKGOL:
                return "They have no guard ship left."
    return None


@control_handler("battle.guards", PlaceContainer, Role.GM, StalenessPolicy.SHARED)
def _start_guard_battle(ctx: Context, entity: PlaceContainer, part_id: str) -> Response:
    game, flagship, name = ctx.game, get_flagship(ctx.game), "Rak'Gol attack"
    setup.require_can_fight(flagship)
    if setup.find_active_battle(game, flagship):
        raise UserError(f"{flagship.name} is already in a battle. Finish it, or bring ships in with /battle add.")
    run_scene(game, name, setup.StartBattle(name=name, foes=guards.build_guard_specs(entity, part_id)))
    battle = setup.find_active_battle(game, flagship)
    assert battle
    return build_live_screen(game, battle, force_new_message=True)
