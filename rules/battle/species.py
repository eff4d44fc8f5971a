"""The special rules of xenos and Chaos ships that are not plain bonuses."""

from rules.battle.context import BattleContext, ShipCombatant
from rules.battle.geometry import Pose
from rules.ships.attack_effects import DEGREES_PER_LANCE_HIT, WeaponShot
from rules.ships.components import Component
from rules.ships.enemies import find_enemy_class, find_enemy_weapon, has_solar_sails

SOLAR_SAIL_MAX_TURN = 2


def roll_strength(battle_ctx: BattleContext, actor: ShipCombatant, component: Component, max_strength: int) -> int:
    """Return the Strength of `component` for one shot: a roll of at most `max_strength` if it is random."""
    profile = component.weapon or component.type.launcher
    if not profile or not profile.strength_dice:
        return max_strength
    label = f"Strength of {component.name}"
    rolled = max(1, battle_ctx.game.roll_and_log(label, profile.strength_dice, secret=actor.ship.npc))
    is_halved = max_strength < profile.strength
    return min(max_strength, -(-rolled // 2) if is_halved else rolled)


def build_weapon_shot(battle_ctx: BattleContext, actor: ShipCombatant, weapon: Component, degrees: int) -> WeaponShot:
    """Return the shot of `weapon` for a test passed by `degrees`."""
    profile = actor.ship.get_weapon_profile(weapon)
    changes = {"strength": roll_strength(battle_ctx, actor, weapon, profile.strength)}
    if not (entry := find_enemy_weapon(weapon)):
        return WeaponShot(weapon=profile.model_copy(update=changes), degrees=degrees)
    changes["degrees_per_hit"] = DEGREES_PER_LANCE_HIT if profile.lance else 1
    return WeaponShot(
        weapon=profile.model_copy(update=changes),
        degrees=degrees,
        hits_per_step=entry.hits_per_step,
        extra_crew_loss=entry.extra_crew_loss,
    )


def filter_by_target_limit(
    battle_ctx: BattleContext, weapons: list[Component], target: ShipCombatant
) -> list[Component]:
    """Return `weapons` without those that exceed their type's `max_per_target` against `target`."""
    used_count, allowed_weapons = battle_ctx.turn.limited_shot_counts.get(target.id, 0), []
    for weapon in weapons:
        limit = get_target_limit(weapon)
        used_count += bool(limit)
        if not limit or used_count <= limit:
            allowed_weapons.append(weapon)
    return allowed_weapons


def get_target_limit(weapon: Component) -> int:
    return entry.max_per_target if (entry := find_enemy_weapon(weapon)) else 0


def list_firing_poses(battle_ctx: BattleContext, actor: ShipCombatant) -> list[Pose]:
    """Return the poses that `actor` can fire from. With solar sails, they include every square of this turn's move."""
    poses = [actor.unit.pose]
    if battle_ctx.turn.moved and has_solar_sails(actor.ship):
        for start, end in zip(actor.unit.trail, [*actor.unit.trail[1:], actor.unit.pose], strict=False):
            poses += [start.move_forward(distance) for distance in range(start.get_distance_to(end) + 1)]
    return poses


def get_max_turn(actor: ShipCombatant) -> int:
    """Return the turn limit of `actor` in eighths of a circle."""
    if has_solar_sails(actor.ship):
        return SOLAR_SAIL_MAX_TURN
    entry = find_enemy_class(actor.ship)
    return (entry and entry.max_turn) or (1 if actor.ship.hull.hull_class.is_large else 2)


def get_ram_bonus(actor: ShipCombatant) -> int:
    return entry.ram_bonus if (entry := find_enemy_class(actor.ship)) else 0


def can_be_boarded(target: ShipCombatant) -> bool:
    return not ((entry := find_enemy_class(target.ship)) and entry.cannot_be_boarded)
