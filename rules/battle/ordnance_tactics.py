"""The use of torpedoes, attack craft and nova cannons in automatic turns. It reads only visible information."""

from rules.battle import craft, extended_actions, nova_cannons, ordnance, torpedoes
from rules.battle.context import BattleContext, ShipCombatant
from rules.battle.geometry import Pose
from rules.flows import Effect
from rules.ships.ordnance import CraftRole
from rules.ships.tables import ComponentKind

MAX_TORPEDO_DISTANCE, MAX_STRIKE_DISTANCE = 20, 24  # in VU; further targets have time to evade
LAUNCHER_SCORE, SALVO_PATH_PENALTY = 3, 6
_FRIENDLY_CLEARANCE = 2  # VU between a friendly ship and a salvo's path or a shell's burst


def list_threatened_squares(battle_ctx: BattleContext, actor: ShipCombatant) -> set[tuple[int, int]]:
    """Return the squares that the next move of any salvo passes within 1 VU of, if that salvo can attack `actor`."""
    return {
        (pose.x + east, pose.y + north)
        for salvo in battle_ctx.battle.salvoes
        if actor.id not in (salvo.ship, *salvo.attacked_ships)
        for pose in torpedoes.list_salvo_path(salvo)
        for east in (-1, 0, 1)
        for north in (-1, 0, 1)
    }


def list_launcher_ranges(battle_ctx: BattleContext, actor: ShipCombatant) -> list[range]:
    """Return the useful distances of each fore-arc launcher that `actor` can fire in this turn."""
    profiles = map(ordnance.get_launcher_profile, nova_cannons.list_ready_cannons(battle_ctx, actor))
    return [
        *(range(profile.min_range + 1, profile.range + 1) for profile in profiles),
        *[range(1, MAX_TORPEDO_DISTANCE + 1)] * len(torpedoes.list_ready_tubes(battle_ctx, actor)),
    ]


def score_launcher_position(launcher_ranges: list[range], pose: Pose, enemy_pose: Pose) -> int:
    if not launcher_ranges or "fore" not in pose.list_arcs_containing(enemy_pose):
        return 0
    return LAUNCHER_SCORE * sum(pose.get_distance_to(enemy_pose) in distances for distances in launcher_ranges)


def _list_friendly_poses(battle_ctx: BattleContext, actor: ShipCombatant) -> list[Pose]:
    friends = (other for other in battle_ctx.active_combatants if other.unit.side == actor.unit.side)
    return [other.unit.pose for other in friends if other.id != actor.id and not other.is_hidden]


def choose_launcher_attack(battle_ctx: BattleContext, actor: ShipCombatant) -> Effect | None:
    """Return a nova or torpedo attack that endangers no friendly ship, or None."""
    friendly_poses, start = _list_friendly_poses(battle_ctx, actor), actor.unit.pose

    def is_clear(poses: list[Pose]) -> bool:
        return all(pose.get_distance_to(other) >= _FRIENDLY_CLEARANCE for pose in poses for other in friendly_poses)

    for cannon in nova_cannons.list_ready_cannons(battle_ctx, actor):
        for enemy in nova_cannons.list_nova_targets(battle_ctx, actor, cannon):
            if is_clear([enemy.unit.pose]):
                return nova_cannons.FireNovaCannon(cannon=cannon.number, point=enemy.unit.pose)
    for tubes in torpedoes.list_ready_tubes(battle_ctx, actor):
        stock_index, stock = next((index, entry) for index, entry in enumerate(tubes.torpedoes) if entry.count)
        for enemy in torpedoes.list_torpedo_targets(battle_ctx, actor):
            distance = actor.get_distance_to(enemy)
            bearing = torpedoes.get_launch_bearing(actor, enemy, stock.guidance_entry.speed, "lead")
            if 0 < distance <= MAX_TORPEDO_DISTANCE and is_clear(
                [start.move_on_bearing(bearing, step) for step in range(1, distance + 2)]
            ):
                return torpedoes.LaunchTorpedoes(tubes=tubes.number, target=enemy.id, stock_index=stock_index)
    return None


def _choose_launch(battle_ctx: BattleContext, actor: ShipCombatant) -> Effect | None:
    """Launch a patrol against enemy ordnance if there is none, or else a strike on the nearest enemy."""
    ready_count = ordnance.count_ready_squadrons(actor)
    fighter_count = min(ready_count, len(craft.list_squadrons_by_role(actor, "fighter")))
    patrol_order, *intercept_orders = craft.list_wing_orders(battle_ctx, actor, is_fighter_wing=True)
    has_patrol = any(wing.mission == "patrol" for wing in ordnance.list_wings(battle_ctx, actor))
    if fighter_count and intercept_orders and not has_patrol:
        return craft.LaunchCraft(counts={"fighter": fighter_count}, order=patrol_order)
    roles: tuple[CraftRole, ...] = ("bomber", "assault_boat")
    role = max(roles, key=lambda candidate: len(craft.list_squadrons_by_role(actor, candidate)))
    strike_count = min(ready_count, len(craft.list_squadrons_by_role(actor, role)))
    if not strike_count or not (enemies := battle_ctx.list_visible_enemies(actor, MAX_STRIKE_DISTANCE)):
        return None
    counts = {role: strike_count, "fighter": min(fighter_count, ready_count - strike_count)}
    return craft.LaunchCraft(counts=counts, order=craft.WingOrder(mission="strike", target=enemies[0].id))


def choose_ordnance_action(battle_ctx: BattleContext, actor: ShipCombatant) -> Effect | None:
    """Return an Extended Action that launches, readies, reloads or guides ordnance, or None."""
    if not actor.ship.launchers or actor.unit.silent or actor.unit.grappled:
        return None
    if craft.can_launch_craft(battle_ctx, actor) and (launch := _choose_launch(battle_ctx, actor)):
        return launch
    for action in ("ready_craft", "reload"):
        for target_key in extended_actions.get_action_targets(battle_ctx, actor, action):
            return extended_actions.TakeExtendedAction(action=action, what=target_key)
    guide_keys = extended_actions.get_action_targets(battle_ctx, actor, "guide")
    for salvo in battle_ctx.battle.salvoes:
        for enemy in battle_ctx.list_visible_enemies(actor)[:1]:
            error_degrees = (salvo.pose.get_compass_bearing_to(enemy.unit.pose) - salvo.bearing + 180) % 360 - 180
            target_key = f"{salvo.number},{'starboard' if error_degrees > 0 else 'port'}"
            if target_key in guide_keys and enemy.id not in salvo.attacked_ships and 30 <= abs(error_degrees) <= 90:
                return extended_actions.TakeExtendedAction(action="guide", what=target_key)
    return None


def has_offensive_ordnance(combatant: ShipCombatant) -> bool:
    """Return whether a working launcher of `combatant` holds torpedoes, shells or squadrons other than fighters."""
    return any(
        any(squadron.craft_entry.role != "fighter" for squadron in launcher.squadrons)
        if launcher.kind is ComponentKind.LANDING_BAY
        else launcher.ordnance_count
        for launcher in combatant.ship.launchers
        if launcher.is_working
    )
