"""The button on the GM's screen of an NPC that starts a fight with them."""

from bot.core.context import Context, Response
from bot.core.controls import control_handler
from bot.core.screens import screen_addition
from bot.ui import DANGER, ScreenPart
from cogs.fight.stat_blocks import StartOptions, start_fight
from rules.crew import Role
from rules.expeditions.fight_groups import build_npc_foe_group
from rules.fight.models import DEFAULT_DISTANCE
from rules.game import Game
from rules.npcs.models import Npc
from rules.npcs.services import set_revealed


@control_handler("npc.fight", Npc, Role.GM)
def _start_npc_fight(ctx: Context, npc: Npc) -> Response:
    group = build_npc_foe_group(npc)
    set_revealed(ctx.game, npc, revealed=True)  # the fight shows their name
    group.distance = DEFAULT_DISTANCE
    return start_fight(ctx, group.name, group, StartOptions())


@screen_addition(Npc, order=10)
def _build_npc_addition(_game: Game, npc: Npc) -> ScreenPart:
    return _start_npc_fight.build_button(npc, "Start fight", style=DANGER) if npc.profile else None
