"""The Shooting Action: weapon arcs, ranges and tests. `rules.ships.attack_effects` applies damage."""

from collections.abc import Iterator

from rules.battle import component_rules, intel, species
from rules.battle.checks import GUNNERY_DUTY, build_battle_check, build_roll_effect, list_exertion_modifiers
from rules.battle.context import BattleContext, FollowUpEffects, ShipCombatant, TargetedTurnEffect, TurnEffect
from rules.battle.geometry import Pose, get_range_modifier
from rules.decisions import SkillCheck
from rules.errors import UserError
from rules.flows import Effect
from rules.references import ShipId
from rules.ships.attack_effects import ResolveHits, limit_damage_by_distance, overcharge_weapon
from rules.ships.components import Component
from rules.ships.enemies import find_enemy_weapon
from rules.ships.stats import ShipStat, ShipTestTag, ShipTrait
from rules.ships.tables import FiringArc, WeaponSlot, get_firing_arcs
from rules.skills import Modifier

SHOOTING_SKILL = "Ballistic Skill"
NEW_HEADING_PENALTY, SURPRISE_BONUS = -20, 20
RELOAD_ROUNDS = 2  # the round of the shot, and the next


def get_weapon_arcs(combatant: ShipCombatant, weapon: Component) -> tuple[FiringArc, ...]:
    if (entry := find_enemy_weapon(weapon)) and entry.arcs:
        return entry.arcs
    hull_class = combatant.ship.hull.hull_class
    return weapon.get_arcs(hull_class) or get_firing_arcs(WeaponSlot.DORSAL, hull_class)


def get_shot_range_modifier(combatant: ShipCombatant, weapon: Component, start: Pose, target: Pose) -> int | None:
    """Return the range modifier of a shot from `start`, or None if `target` is out of arc or range."""
    profile = weapon.weapon
    assert profile
    distance = start.get_distance_to(target)
    modifier = (
        None
        if combatant.max_firing_range and distance > combatant.max_firing_range
        else get_range_modifier(distance, profile.range)
    )
    return (
        None
        if modifier is None or set(get_weapon_arcs(combatant, weapon)).isdisjoint(start.list_arcs_containing(target))
        else modifier
    )


def _get_best_range_modifier(
    battle_ctx: BattleContext, actor: ShipCombatant, weapon: Component, target: ShipCombatant
) -> int | None:
    poses = species.list_firing_poses(battle_ctx, actor)
    modifiers = (get_shot_range_modifier(actor, weapon, pose, target.unit.pose) for pose in poses)
    return max((modifier for modifier in modifiers if modifier is not None), default=None)


def list_ready_weapons(battle_ctx: BattleContext, actor: ShipCombatant) -> list[Component]:
    """Return the working weapons that `actor` can still fire in this turn."""
    if battle_ctx.turn.holding_fire or actor.unit.grappled:
        return []
    return [
        weapon
        for weapon in actor.ship.weapons
        if weapon.is_working and not weapon.reload_rounds and weapon.number not in battle_ctx.turn.fired
    ]


def list_weapons_covering(battle_ctx: BattleContext, actor: ShipCombatant, target: ShipCombatant) -> list[Component]:
    weapons = [
        weapon
        for weapon in list_ready_weapons(battle_ctx, actor)
        if _get_best_range_modifier(battle_ctx, actor, weapon, target) is not None
    ]
    return species.filter_by_target_limit(battle_ctx, weapons, target)


def list_shootable_enemies(battle_ctx: BattleContext, actor: ShipCombatant) -> list[ShipCombatant]:
    """Return the enemies that `actor` can fire on, ordered by descending number of usable weapons."""
    weapon_counts = {
        enemy: len(list_weapons_covering(battle_ctx, actor, enemy)) for enemy in battle_ctx.list_visible_enemies(actor)
    }
    return sorted((enemy for enemy, count in weapon_counts.items() if count), key=lambda enemy: -weapon_counts[enemy])


def build_shot_check(
    battle_ctx: BattleContext, actor: ShipCombatant, weapon: Component, target: ShipCombatant
) -> SkillCheck:
    turn, is_lance = battle_ctx.turn, actor.ship.get_weapon_profile(weapon).lance
    visible_modifiers, hidden_modifiers = intel.split_visible_modifiers(
        target, target.ship.get_stat_breakdown(ShipStat.ENEMY_SHOOTING, *[ShipTestTag.LANCE] * is_lance)
    )
    terms = [
        Modifier("range", _get_best_range_modifier(battle_ctx, actor, weapon, target) or 0),
        Modifier(weapon.name, weapon.accuracy),
        Modifier("locked on", turn.locks.get(weapon.number, 0)),
        Modifier("new heading", NEW_HEADING_PENALTY * (turn.manoeuvre == "new_heading" and turn.degrees is not None)),
        Modifier("own evasion", actor.unit.evasion),
        Modifier("target's evasion", target.unit.evasion),
        Modifier("surprise", SURPRISE_BONUS * (target.unit.surprised and battle_ctx.battle.round == 1)),
        *list_exertion_modifiers(battle_ctx),
        *visible_modifiers,
    ]
    prompt = f"{weapon.name} at {target.name}"
    return build_battle_check(
        battle_ctx,
        actor,
        prompt,
        [SHOOTING_SKILL],
        terms=[term for term in terms if term.value],
        hidden_modifiers=hidden_modifiers,
    )


class FireWeapons(TurnEffect):
    """Effect that fires the component numbers in `weapons` at `target`, or all usable weapons if empty.

    The macrobatteries resolve as one salvo, then each lance separately.
    """

    do: str = "battle.fire"

    target: ShipId
    weapons: list[int] = []

    def apply_to_actor(self, battle_ctx: BattleContext, actor: ShipCombatant) -> Iterator[Effect]:
        target = next((enemy for enemy in battle_ctx.list_visible_enemies(actor) if enemy.id == self.target), None)
        usable_weapons = list_weapons_covering(battle_ctx, actor, target) if target else []
        selected_weapons = [weapon for weapon in usable_weapons if not self.weapons or weapon.number in self.weapons]
        if not target or not selected_weapons or len(selected_weapons) < len(set(self.weapons)):
            raise UserError(
                "That shot cannot be taken now: the weapon has fired, or the target is out of arc or range."
            )
        battle_ctx.reveal_combatant(actor)
        battle_ctx.turn.fired += [weapon.number for weapon in selected_weapons]
        if limited_count := sum(bool(species.get_target_limit(weapon)) for weapon in selected_weapons):
            shot_counts = battle_ctx.turn.limited_shot_counts
            shot_counts[target.id] = shot_counts.get(target.id, 0) + limited_count
        battle_ctx.log_combatant_note(actor, f"fires on {target.name} at {actor.get_distance_to(target)} VU")
        for weapon in selected_weapons:
            weapon.reload_rounds = RELOAD_ROUNDS * actor.ship.get_weapon_profile(weapon).reloads
        lances = [weapon for weapon in selected_weapons if actor.ship.get_weapon_profile(weapon).lance]
        batteries = [weapon for weapon in selected_weapons if weapon not in lances]
        for salvo in filter(None, [batteries, *([lance] for lance in lances)]):
            yield from (RollShot(target=target.id, weapon=weapon.number) for weapon in salvo)
            yield from component_rules.iter_shield_boost_effects(target)
            yield ResolveSalvo(
                target=target.id, secret=not all(intel.is_known_to_players(actor, weapon) for weapon in salvo)
            )


class RollShot(TargetedTurnEffect):
    do: str = "battle.shoot"

    weapon: int
    pulse_number: int = 1  # a Pulsar Lance tests again after each hit

    def apply_to_target(
        self, battle_ctx: BattleContext, actor: ShipCombatant, target: ShipCombatant
    ) -> FollowUpEffects:
        if not (weapon := actor.ship.find_component(self.weapon)):
            return None
        check = build_shot_check(battle_ctx, actor, weapon, target)
        battle_ctx.turn.urged = max(0, battle_ctx.turn.urged - 1)
        passed: list[Effect] = [RecordHit(weapon=self.weapon)]
        if (entry := find_enemy_weapon(weapon)) and self.pulse_number < entry.max_pulses:
            passed.append(self.model_copy(update={"pulse_number": self.pulse_number + 1}))
        return [build_roll_effect(battle_ctx, actor, check, GUNNERY_DUTY, passed=passed)]


class RecordHit(TurnEffect):
    do: str = "battle.score"

    weapon: int

    def apply_to_actor(self, battle_ctx: BattleContext, actor: ShipCombatant) -> None:
        if battle_ctx.battle.last and (weapon := actor.ship.find_component(self.weapon)):
            battle_ctx.turn.shots.append(
                species.build_weapon_shot(battle_ctx, actor, weapon, battle_ctx.battle.degrees)
            )


class ResolveSalvo(TurnEffect):
    """Effect that resolves the recorded shots. Shields stay down for the rest of the attacker's turn."""

    do: str = "battle.land"

    target: ShipId
    secret: bool = False

    def apply_to_actor(self, battle_ctx: BattleContext, actor: ShipCombatant) -> Iterator[Effect]:
        turn, target = battle_ctx.turn, battle_ctx.combatants.get(self.target)
        shots, turn.shots = turn.shots, []
        if not target or not target.is_active:
            return
        if not shots:
            battle_ctx.game.log_note("No hits")
            return
        shots = [limit_damage_by_distance(shot, actor.get_distance_to(target)) for shot in shots]
        previous_hit_count = turn.absorbed.get(target.id, 0)
        turn.absorbed[target.id] = previous_hit_count + sum(shot.hit_count for shot in shots)
        yield ResolveHits(
            ship=target.id,
            shots=shots,
            shields=max(0, target.ship.get_stat(ShipStat.SHIELDS) - previous_hit_count),
            secret_weapons=self.secret,
            fore="fore" in target.unit.pose.list_arcs_containing(actor.unit.pose),
            aim=intel.build_critical_targeting(actor, target),
        )


def can_toggle_ghost_field(battle_ctx: BattleContext, actor: ShipCombatant) -> bool:
    return not battle_ctx.turn.switched_field and actor.ship.has_trait(ShipTrait.GHOST_FIELD)


class ToggleGhostField(TurnEffect):
    """Effect that switches between the Ghost Field and the void shields. It uses no action."""

    do: str = "battle.switch_field"

    def apply_to_actor(self, battle_ctx: BattleContext, actor: ShipCombatant) -> None:
        if not can_toggle_ghost_field(battle_ctx, actor):
            raise UserError(f"{actor.name} cannot change between its Ghost Field and its void shields now.")
        battle_ctx.turn.switched_field, actor.ship.ghosting = True, not actor.ship.ghosting
        battle_ctx.log_combatant_note(
            actor, f"raises its {'Ghost Field' if actor.ship.ghosting else 'void shields'}", is_internal=True
        )


class OverchargeWeapon(TurnEffect):
    """Effect in which a drive with the OVERCHARGES trait adds damage to `weapon`. It uses no action."""

    do: str = "battle.overcharge"

    weapon: int

    def apply_to_actor(self, battle_ctx: BattleContext, actor: ShipCombatant) -> None:
        if not (
            weapon := next(
                (candidate for candidate in list_ready_weapons(battle_ctx, actor) if candidate.number == self.weapon),
                None,
            )
        ):
            raise UserError("That weapon cannot fire in this turn.")
        overcharge_weapon(battle_ctx.game, actor.ship, weapon)
