"""The button and modal that start a battle from a Pirate Den's screen."""

from bot.core.context import Context, Response
from bot.core.controls import StalenessPolicy, control_handler
from bot.core.screens import build_live_screen, screen_addition
from bot.ui import DANGER, ScreenPart, SelectField, SelectOption, TextField
from rules.battle import setup
from rules.battle.models import MAX_BATTLE_SHIPS
from rules.battle.pirate_dens import build_den_ship_specs, count_den_raiders, count_den_ships, require_pirate_den
from rules.campaign.engine import run_scene
from rules.crew import Role
from rules.game import Game
from rules.ships.models import get_flagship
from rules.worlds.enemy_fleets import list_vessel_classes
from rules.worlds.models import StarSystem, WorldPartSummary
from rules.worlds.pirates import get_raider_name

DEFAULT_RAIDER_COUNT = 2


@screen_addition(StarSystem, order=10)
def _build_system_addition(game: Game, system: StarSystem) -> ScreenPart:
    """Return the battle button only if the den is revealed, because players see this screen too."""
    return _build_battle_button(system) if system.revealed and system.pirates and system.pirates.revealed else None


@screen_addition(WorldPartSummary, order=10)
def _build_den_addition(game: Game, part_summary: WorldPartSummary) -> ScreenPart:
    system_id, _, feature_id = part_summary.id.partition(".")
    system = next(
        (entity for entity in game.entities.list_loaded() if isinstance(entity, StarSystem) and entity.id == system_id),
        None,
    )
    return _build_battle_button(system) if system and system.pirates and system.pirates.id == feature_id else None


def _build_battle_button(system: StarSystem) -> ScreenPart:
    if system.pirates and not count_den_ships(system.pirates):
        return "The pirates have no ship left."
    return _open_pirate_battle_modal.build_button(system, "Battle the pirates", style=DANGER, emoji="⚔️")


@control_handler("battle.ask_pirates", StarSystem, Role.GM, StalenessPolicy.BROWSE)
def _open_pirate_battle_modal(ctx: Context, system: StarSystem) -> Response:
    den = require_pirate_den(system)
    raider_count = count_den_raiders(den)
    has_stand_ins = not all(list_vessel_classes(den, ctx.game.campaign.enabled_books))
    hint = f"The den has {raider_count}." + f" {get_raider_name(den.captain)}s stand in for them." * has_stand_ins
    other_ship_options = [SelectOption("flagship", "The flagship")] if den.flagship else []
    if den.station:
        other_ship_options.append(SelectOption("station", "The station"))
    surprise_options = [
        SelectOption("dynasty", "The dynasty is ambushed"),
        SelectOption("enemy", "The pirates are caught unready"),
    ]
    return _start_pirate_battle.build_modal(
        system,
        "Battle the pirates",
        TextField("raiders", "Raiders", min(raider_count, DEFAULT_RAIDER_COUNT), hint, max_length=4),
        SelectField("others", "Other pirate forces", other_ship_options, required=False, max_values=2),
        SelectField("surprised", "Surprise", surprise_options, required=False),
    )


@control_handler("battle.pirates", StarSystem, Role.GM, StalenessPolicy.SHARED)
def _start_pirate_battle(ctx: Context, system: StarSystem) -> Response:
    game, other_ships, flagship = ctx.game, ctx.fields.get("others", []), get_flagship(ctx.game)
    setup.require_can_fight(flagship)
    raider_count = ctx.fields.get_int("raiders", "Raiders", 0, MAX_BATTLE_SHIPS - 1)
    specs = build_den_ship_specs(
        game, system, raider_count, include_flagship="flagship" in other_ships, include_station="station" in other_ships
    )
    ctx.journal_title = name = "Pirate attack"
    surprised_side = setup.SIDES_BY_NAME.get(ctx.fields.get_text("surprised"))
    run_scene(game, name, setup.StartBattle(name=name, foes=specs, surprised=surprised_side))
    battle = setup.find_active_battle(game, flagship)
    assert battle
    return build_live_screen(game, battle, force_new_message=True)
