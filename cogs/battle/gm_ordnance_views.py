"""The GM's controls to move, change or remove a salvo or wing."""

from bot.core.context import Context, Response
from bot.core.controls import StalenessPolicy, control_handler
from bot.decisions import run_and_respond
from bot.ui import MAX_SELECT_OPTIONS, ScreenPart, SelectOption, TextField
from rules.battle import gm_overrides
from rules.battle.context import BattleContext
from rules.battle.geometry import Pose
from rules.battle.models import Battle, TorpedoSalvo
from rules.battle.projections import BattleProjection
from rules.crew import Role

MAX_SALVO_SIZE = 99


def build_marker_select(battle: Battle, projection: BattleProjection) -> ScreenPart:
    options = [SelectOption(str(marker.number), marker.label, marker.contents) for marker in projection.markers]
    return _open_marker_modal.build_select(battle, "Move or remove ordnance…", options[:MAX_SELECT_OPTIONS])


@control_handler("battle.ask_marker", Battle, Role.GM, StalenessPolicy.BROWSE)
def _open_marker_modal(ctx: Context, battle: Battle, number: int) -> Response:
    marker = gm_overrides.require_marker(BattleContext(ctx.game, battle), number)
    fields = [
        TextField("x", "East, in VU", marker.pose.x, "As numbered along the bottom of the map.", max_length=8),
        TextField("y", "North, in VU", marker.pose.y, "As numbered up the side of the map.", max_length=8),
    ]
    if isinstance(marker, TorpedoSalvo):
        fields += [
            TextField("bearing", "Course, in degrees", marker.bearing, "0 is north, and 90 is east.", max_length=4),
            TextField("count", "Torpedoes", marker.count, "0 removes the salvo.", max_length=4),
        ]
    else:
        hint = "Those you take away return to their ship. 0 removes the wing."
        fields.append(TextField("count", "Squadrons", marker.count, hint, max_length=4))
    return _submit_marker_modal.build_modal(battle, f"Edit {marker.label}", *fields, argument=number)


@control_handler("battle.edit_marker", Battle, Role.GM)
def _submit_marker_modal(ctx: Context, battle: Battle, number: int) -> Response:
    battle_ctx, fields, max_coordinate = BattleContext(ctx.game, battle), ctx.fields, gm_overrides.MAX_MAP_COORDINATE
    marker = gm_overrides.require_marker(battle_ctx, number)
    x = fields.get_int("x", "East", -max_coordinate, max_coordinate)
    y = fields.get_int("y", "North", -max_coordinate, max_coordinate)
    label, max_count = (
        ("Torpedoes", MAX_SALVO_SIZE) if isinstance(marker, TorpedoSalvo) else ("Squadrons", marker.count)
    )
    bearing, count = fields.get_int("bearing", "Course", 0, 360, 0), fields.get_int("count", label, 0, max_count)
    gm_overrides.edit_marker(battle_ctx, marker, Pose(x, y, marker.pose.heading), bearing, count)
    return run_and_respond(ctx, battle, *gm_overrides.build_resume_effects(battle_ctx))
