"""The modal fields and response with which several features start a fight from a stat block."""

from bot.core.context import Context, Response
from bot.core.screens import build_live_screen
from bot.ui import TextField
from rules.campaign.engine import run_effects
from rules.fight import setup
from rules.fight.models import DEFAULT_DISTANCE, MAX_COMBATANTS, MAX_DISTANCE, FoeGroup


def build_fight_fields() -> list[TextField]:
    return [
        TextField("count", "How many", 1, max_length=3),
        TextField("distance", "Metres from the explorers", DEFAULT_DISTANCE, max_length=5),
    ]


def start_fight_from_fields(ctx: Context, group: FoeGroup) -> Response:
    """Start a fight between the default team and `group`, with the submitted `build_fight_fields`."""
    game = ctx.game
    group.count = ctx.fields.get_int("count", "How many", 1, MAX_COMBATANTS - 1)
    distance = ctx.fields.get_int("distance", "The distance", 1, MAX_DISTANCE)
    fight = setup.create_fight(game, group.name, setup.list_team(game), [group], distance=distance)
    run_effects(game, fight, first_event_index=0)
    return build_live_screen(game, fight, force_new_message=True)
