"""Controls that launch torpedoes and attack craft, redirect wings and fire nova cannons."""

from dataclasses import dataclass
from typing import Literal

from bot.core.context import Context, Response
from bot.core.control_arguments import CompositeArgument
from bot.core.controls import StaleControlError, control_handler
from bot.ui import MAX_SELECT_OPTIONS, ModalSpec, ScreenPart, SelectField, SelectOption, TextField, format_count
from cogs.battle import formatting
from cogs.battle.turn_log import require_actor, run_order
from rules.battle import craft, nova_cannons, ordnance, torpedoes
from rules.battle.checks import GUNNERY_DUTY
from rules.battle.context import BattleContext, ShipCombatant
from rules.battle.craft import WingOrder
from rules.battle.geometry import Pose
from rules.battle.gm_overrides import MAX_MAP_COORDINATE
from rules.battle.models import Battle
from rules.battle.projections import CRAFT_ROLE_NOUNS
from rules.crew import Role
from rules.errors import UserError
from rules.ships.components import Component

_STRAIGHT_AHEAD_OPTION = "ahead"


@dataclass(frozen=True)
class _OrdnanceArgument(CompositeArgument):
    """`number` is that of the tubes, cannon or wing; 0 for a launch of craft."""

    kind: Literal["tubes", "nova", "craft", "wing"]
    number: int


def build_ordnance_select(battle_ctx: BattleContext, actor: ShipCombatant) -> ScreenPart:
    options = []
    for tubes in torpedoes.list_ready_tubes(battle_ctx, actor):
        detail = f"{tubes.name} · {tubes.ordnance_count} aboard · fore arc"
        options.append(SelectOption(str(_OrdnanceArgument("tubes", tubes.number)), "Launch torpedoes…", detail, "🚀"))
    for cannon in nova_cannons.list_ready_cannons(battle_ctx, actor):
        detail = f"{cannon.name} · {format_count(cannon.shells, 'shell')} · fore arc"
        options.append(SelectOption(str(_OrdnanceArgument("nova", cannon.number)), "Fire a nova shell…", detail, "💥"))
    if craft.can_launch_craft(battle_ctx, actor):
        detail = f"{format_count(ordnance.count_ready_squadrons(actor), 'squadron')} ready · takes an Extended Action"
        options.append(SelectOption(str(_OrdnanceArgument("craft", 0)), "Launch attack craft…", detail, "🛩️"))
    options += [
        SelectOption(str(_OrdnanceArgument("wing", wing.number)), f"Redirect {wing.label}…", "Takes no action", "📡")
        for wing in craft.list_commandable_wings(battle_ctx, actor)
    ]
    return _select_ordnance_order.build_select(battle_ctx.battle, "Ordnance…", options[:MAX_SELECT_OPTIONS])


@control_handler("battle.ask_ordnance", Battle, Role.ANYONE)
def _select_ordnance_order(ctx: Context, battle: Battle, argument: _OrdnanceArgument) -> Response:
    battle_ctx, actor = require_actor(ctx, battle)
    if argument.kind == "craft":
        return _build_craft_modal(battle_ctx, actor)
    if argument.kind == "wing":
        return _build_redirect_modal(battle_ctx, actor, argument.number)
    if not (component := actor.ship.find_component(argument.number)) or not component.ordnance_count:
        raise StaleControlError
    return (_build_torpedo_modal if argument.kind == "tubes" else _build_nova_modal)(battle_ctx, actor, component)


def _build_torpedo_modal(battle_ctx: BattleContext, actor: ShipCombatant, tubes: Component) -> ModalSpec:
    targets = torpedoes.list_torpedo_targets(battle_ctx, actor)
    target_options = [
        SelectOption(
            enemy.id,
            enemy.name,
            formatting.format_relative_position(actor.unit.pose, enemy.unit.pose),
            selected=enemy is targets[0],
        )
        for enemy in targets
    ]
    target_options.append(SelectOption(_STRAIGHT_AHEAD_OPTION, "Straight ahead", selected=not targets))
    aim_options = [
        SelectOption("lead", "Where it will be", "If it repeats its last move", selected=True),
        SelectOption("direct", "Where it is now"),
    ]
    stock_options = [
        SelectOption(
            str(index),
            f"{stock.label} ({stock.count} aboard)",
            f"{stock.warhead_entry.damage} damage, {stock.guidance_entry.speed} VU a turn",
            selected=not index,
        )
        for index, stock in enumerate(tubes.torpedoes[:MAX_SELECT_OPTIONS])
    ]
    spread_options = [
        SelectOption("tight", "Tight", "Attacks any ship within 1 VU", selected=True),
        SelectOption("wide", "Wide", "Attacks any ship within 2 VU at -20, and at most half hit"),
    ]
    strength = ordnance.get_launcher_profile(tubes).strength
    return _submit_torpedo_modal.build_modal(
        battle_ctx.battle,
        "Launch torpedoes",
        SelectField("target", "Target", target_options, "A salvo flies straight, and attacks friends too."),
        SelectField("aim", "Aim", aim_options if targets else []),
        SelectField("stock", "Type", stock_options),
        SelectField("spread", "Spread", spread_options),
        TextField("count", "Torpedoes", strength, f"At most {strength}.", max_length=4),
        argument=tubes.number,
    )


@control_handler("battle.launch_torpedoes", Battle, Role.ANYONE)
def _submit_torpedo_modal(ctx: Context, battle: Battle, tubes_number: int) -> Response:
    fields = ctx.fields
    order = torpedoes.LaunchTorpedoes(
        tubes=tubes_number,
        target="" if fields.get_text("target") == _STRAIGHT_AHEAD_OPTION else fields.get_text("target"),
        stock_index=int(fields.get_text("stock") or 0),
        count=fields.get_int("count", "Torpedoes", 1, 999),
        aim="direct" if fields.get_text("aim") == "direct" else "lead",
        is_wide=fields.get_text("spread") == "wide",
    )
    return run_order(ctx, battle, order)


def _build_nova_modal(battle_ctx: BattleContext, actor: ShipCombatant, cannon: Component) -> ModalSpec:
    profile, options = ordnance.get_launcher_profile(cannon), list[SelectOption]()
    for enemy in nova_cannons.list_nova_targets(battle_ctx, actor, cannon):
        check = nova_cannons.build_nova_check(battle_ctx, actor, cannon, enemy.unit.pose)
        odds = formatting.format_check_odds(battle_ctx, actor, check, GUNNERY_DUTY, 2)
        options.append(SelectOption(enemy.id, enemy.name, odds, selected=not options))
    hint = (
        f"In the fore arc, {profile.min_range + 1} to {profile.range} VU from {actor.unit.pose.x}, {actor.unit.pose.y}."
    )
    return _submit_nova_modal.build_modal(
        battle_ctx.battle,
        "Fire a nova shell",
        SelectField("target", "Target", options, "The burst hits every ship within 1 VU.", required=False),
        TextField("x", "Or a point: east, in VU" if options else "East, in VU", None, hint, not options, 8),
        TextField("y", "North, in VU", None, "As numbered up the side of the map.", not options, 8),
        argument=cannon.number,
    )


@control_handler("battle.fire_nova", Battle, Role.ANYONE)
def _submit_nova_modal(ctx: Context, battle: Battle, cannon_number: int) -> Response:
    (battle_ctx, actor), fields = require_actor(ctx, battle), ctx.fields
    enemy_poses = {enemy.id: enemy.unit.pose for enemy in battle_ctx.list_visible_enemies(actor)}
    if fields.get_text("x") or fields.get_text("y"):
        x = fields.get_int("x", "East", -MAX_MAP_COORDINATE, MAX_MAP_COORDINATE)
        point = Pose(x, fields.get_int("y", "North", -MAX_MAP_COORDINATE, MAX_MAP_COORDINATE), 0)
    elif fields.get_text("target") in enemy_poses:
        point = enemy_poses[fields.get_text("target")]
    else:
        raise UserError("Pick a target, or type a point on the map.")
    return run_order(ctx, battle, nova_cannons.FireNovaCannon(cannon=cannon_number, point=point))


def _encode_wing_order(order: WingOrder) -> str:
    return f"{order.mission}:{order.target}:{order.target_number}"


def _decode_wing_order(text: str) -> WingOrder:
    mission, target, target_number = text.split(":")
    return WingOrder.model_validate({"mission": mission, "target": target, "target_number": int(target_number)})


def _build_mission_field(battle_ctx: BattleContext, start: Pose, orders: list[WingOrder]) -> SelectField:
    options = list[SelectOption]()
    for order in orders[:MAX_SELECT_OPTIONS]:
        if target := battle_ctx.combatants.get(order.target):
            label, detail = f"Strike {target.name}", f"{start.get_distance_to(target.unit.pose)} VU away"
        elif marker := ordnance.find_marker(battle_ctx.battle, order.target_number):
            label, detail = f"Intercept {marker.label}", f"Fighters only · {start.get_distance_to(marker.pose)} VU away"
        elif order.mission == "patrol":
            label, detail = "Patrol", "Fighters only · guards the ship against ordnance within 5 VU"
        else:
            label, detail = "Return to the ship", ""
        options.append(SelectOption(_encode_wing_order(order), label, detail, selected=not options))
    return SelectField("mission", "Mission", options, "The wing flies when this turn ends.")


def _build_craft_modal(battle_ctx: BattleContext, actor: ShipCombatant) -> ModalSpec:
    if not craft.can_launch_craft(battle_ctx, actor):
        raise StaleControlError
    ready_count = ordnance.count_ready_squadrons(actor)
    counts = {role: len(craft.list_squadrons_by_role(actor, role)) for role in CRAFT_ROLE_NOUNS}
    orders = craft.list_wing_orders(battle_ctx, actor, is_fighter_wing=False)
    if not (counts["bomber"] or counts["assault_boat"]):
        orders = []
    default_role = "fighter" if not orders else "bomber" if counts["bomber"] else "assault_boat"
    if counts["fighter"]:
        orders += craft.list_wing_orders(battle_ctx, actor, is_fighter_wing=True)
    if not orders:
        raise UserError("There is no enemy in sight to strike, and no fighter aboard to patrol.")
    count_fields = [
        TextField(
            role,
            f"{CRAFT_ROLE_NOUNS[role].capitalize()} squadrons",
            min(count, ready_count) if role == default_role else 0,
            f"{count} aboard. {ready_count} can launch in all.",
            required=False,
            max_length=4,
        )
        for role, count in counts.items()
        if count
    ]
    mission_field = _build_mission_field(battle_ctx, actor.unit.pose, orders)
    return _submit_craft_modal.build_modal(battle_ctx.battle, "Launch attack craft", mission_field, *count_fields)


@control_handler("battle.launch_craft", Battle, Role.ANYONE)
def _submit_craft_modal(ctx: Context, battle: Battle) -> Response:
    counts = {
        role: ctx.fields.get_int(role, f"{noun.capitalize()} squadrons", 0, 999, 0)
        for role, noun in CRAFT_ROLE_NOUNS.items()
    }
    order = _decode_wing_order(ctx.fields.get_text("mission"))
    return run_order(ctx, battle, craft.LaunchCraft(counts=counts, order=order))


def _build_redirect_modal(battle_ctx: BattleContext, actor: ShipCombatant, number: int) -> ModalSpec:
    wing = next((wing for wing in craft.list_commandable_wings(battle_ctx, actor) if wing.number == number), None)
    if not wing:
        raise StaleControlError
    orders = craft.list_wing_orders(battle_ctx, actor, is_fighter_wing=wing.role == "fighter")
    orders = [*orders[: MAX_SELECT_OPTIONS - 1], WingOrder(mission="return")]
    mission_field = _build_mission_field(battle_ctx, wing.pose, orders)
    return _submit_redirect_modal.build_modal(
        battle_ctx.battle, f"Redirect {wing.label}", mission_field, argument=number
    )


@control_handler("battle.redirect_wing", Battle, Role.ANYONE)
def _submit_redirect_modal(ctx: Context, battle: Battle, number: int) -> Response:
    order = _decode_wing_order(ctx.fields.get_text("mission"))
    return run_order(ctx, battle, craft.RedirectWing(number=number, order=order))
