"""Nova cannons, which fire a shell at a point on the map."""

from collections.abc import Iterator

from rules.battle import intel, ordnance
from rules.battle.checks import GUNNERY_DUTY, build_battle_check, build_roll_effect, load_battle_action_table
from rules.battle.context import BattleContext, ShipCombatant, TargetedTurnEffect, TurnEffect
from rules.battle.geometry import Pose, get_range_modifier
from rules.battle.shooting import RELOAD_ROUNDS, SHOOTING_SKILL
from rules.decisions import SkillCheck
from rules.dice import Roll
from rules.errors import UserError
from rules.flows import Effect
from rules.formatting import format_count
from rules.log_events import RollEvent
from rules.ships.attack_effects import ApplyImpactDamage, count_absorbed_hits
from rules.ships.components import Component
from rules.ships.critical_effects import InflictCritical
from rules.ships.gauge_effects import ChangeMorale
from rules.ships.stats import ShipStat
from rules.ships.tables import ComponentKind
from rules.skills import Modifier

NOVA_DIFFICULTY, BLAST_RADIUS, DEGREES_FOR_DIRECT_HIT, DIRECT_HIT_BONUS, CRITICAL_DICE_TOTAL = -20, 1, 2, 2, 10


def list_ready_cannons(battle_ctx: BattleContext, actor: ShipCombatant) -> list[Component]:
    """Return the nova cannons that can fire: none if `actor` is crippled or tried a manoeuvre harder than +0."""
    manoeuvre = load_battle_action_table("manoeuvres").rows_by_id.get(battle_ctx.turn.manoeuvre)
    if actor.ship.has_crippled_penalties or (manoeuvre and manoeuvre.difficulty < 0):
        return []
    return ordnance.list_ready_launchers(battle_ctx, actor, ComponentKind.NOVA_CANNON)


def can_aim_at(actor: ShipCombatant, cannon: Component, start: Pose, point: Pose) -> bool:
    profile = ordnance.get_launcher_profile(cannon)
    max_range = min(profile.range, actor.max_firing_range or profile.range)
    return profile.min_range < start.get_distance_to(point) <= max_range and "fore" in start.list_arcs_containing(point)


def list_nova_targets(battle_ctx: BattleContext, actor: ShipCombatant, cannon: Component) -> list[ShipCombatant]:
    enemies = battle_ctx.list_visible_enemies(actor)
    return [enemy for enemy in enemies if can_aim_at(actor, cannon, actor.unit.pose, enemy.unit.pose)]


def build_nova_check(battle_ctx: BattleContext, actor: ShipCombatant, cannon: Component, point: Pose) -> SkillCheck:
    profile = ordnance.get_launcher_profile(cannon)
    terms = [
        Modifier("range", get_range_modifier(actor.unit.pose.get_distance_to(point), profile.range) or 0),
        Modifier(cannon.name, profile.accuracy + cannon.accuracy),
    ]
    prompt = f"{cannon.name} at {point.x}, {point.y}"
    return build_battle_check(
        battle_ctx, actor, prompt, [SHOOTING_SKILL], NOVA_DIFFICULTY, terms=[term for term in terms if term.value]
    )


class FireNovaCannon(TurnEffect):
    do: str = "battle.fire_nova"

    cannon: int
    point: Pose

    def apply_to_actor(self, battle_ctx: BattleContext, actor: ShipCombatant) -> Iterator[Effect]:
        cannon = next((entry for entry in list_ready_cannons(battle_ctx, actor) if entry.number == self.cannon), None)
        if not cannon:
            raise UserError("That nova cannon cannot fire in this turn.")
        if not can_aim_at(actor, cannon, actor.unit.pose, self.point):
            profile = ordnance.get_launcher_profile(cannon)
            raise UserError(
                f"Aim at a point in the fore arc, more than {profile.min_range} and at most "
                f"{min(profile.range, actor.max_firing_range or profile.range)} VU away."
            )
        cannon.shells, cannon.reload_rounds = cannon.shells - 1, RELOAD_ROUNDS
        battle_ctx.turn.fired.append(cannon.number)
        battle_ctx.reveal_combatant(actor)
        battle_ctx.log_combatant_note(actor, f"fires a nova shell at {self.point.x}, {self.point.y}")
        detonation = DetonateNovaShell(cannon=self.cannon, point=self.point)
        check = build_nova_check(battle_ctx, actor, cannon, self.point)
        yield build_roll_effect(battle_ctx, actor, check, GUNNERY_DUTY, passed=[detonation], failed=[detonation])


class DetonateNovaShell(TurnEffect):
    """Effect that resolves the shot at `point` from the latest test. A miss drifts along the line of fire."""

    do: str = "battle.detonate_nova"

    cannon: int
    point: Pose

    def apply_to_actor(self, battle_ctx: BattleContext, actor: ShipCombatant) -> Iterator[Effect]:
        if not (result := battle_ctx.battle.last) or not (cannon := actor.ship.find_component(self.cannon)):
            return
        profile, point, drift_text = ordnance.get_launcher_profile(cannon), self.point, ""
        if not result.passed and result.degrees:
            is_long = (result.roll or 0) % 2 == 0
            bearing = actor.unit.pose.get_compass_bearing_to(point)
            point = point.move_on_bearing(bearing, result.degrees if is_long else -result.degrees)
            drift_text = f", {result.degrees} VU {'long' if is_long else 'short'}"
        battle_ctx.battle.blast = point
        battle_ctx.game.log_note(f"The shell bursts at {point.x}, {point.y}{drift_text}")
        distances = {other: point.get_distance_to(other.unit.pose) for other in battle_ctx.active_combatants}
        targets = sorted((other for other in distances if distances[other] <= BLAST_RADIUS), key=distances.__getitem__)
        for index, target in enumerate(targets):
            battle_ctx.reveal_combatant(target)
            is_direct_hit = not index and result.passed and result.degrees >= DEGREES_FOR_DIRECT_HIT
            yield ResolveNovaHits(target=target.id, cannon=self.cannon, extra_hits=DIRECT_HIT_BONUS * is_direct_hit)
        if profile.misfire_degrees and not result.passed:
            yield from [InflictCritical(ship=actor.id)] * (result.degrees // profile.misfire_degrees)


class ResolveNovaHits(TargetedTurnEffect):
    do: str = "battle.nova_hits"

    cannon: int
    extra_hits: int = 0

    def apply_to_target(
        self, battle_ctx: BattleContext, actor: ShipCombatant, target: ShipCombatant
    ) -> Iterator[Effect]:
        if not (cannon := actor.ship.find_component(self.cannon)):
            return
        game, turn, profile = battle_ctx.game, battle_ctx.turn, ordnance.get_launcher_profile(cannon)
        hit_roll = game.dice.roll_formula("1d5", self.extra_hits)
        previous_hit_count = turn.absorbed.get(target.id, 0)
        turn.absorbed[target.id] = previous_hit_count + hit_roll.total
        shield_count = max(0, target.ship.get_stat(ShipStat.SHIELDS) - previous_hit_count)
        absorbed_count = count_absorbed_hits(game, target.ship, shield_count, hit_roll.total)
        shield_text = f"{absorbed_count} stopped by shields" * bool(absorbed_count)
        game.log_events(RollEvent(what=f"Nova hits on {target.name}", roll=hit_roll, result=shield_text))
        if not (rolls := [game.dice.roll_formula(profile.damage) for _ in range(hit_roll.total - absorbed_count)]):
            return
        faces, total = tuple(face for roll in rolls for face in roll.faces), sum(roll.total for roll in rolls)
        label, is_secret = f"Damage ({format_count(len(rolls), 'hit')})", not intel.is_known_to_players(actor, cannon)
        total_roll = Roll(f"{len(rolls)} × ({rolls[0].formula})", faces, total)
        game.log_events(RollEvent(what=label, roll=total_roll, secret=is_secret))
        if is_secret:
            game.log_note(f"{label}: {total}")
        aim = intel.build_critical_targeting(actor, target)
        yield ApplyImpactDamage(ship=target.id, damage=total, ignores_armour=True, aim=aim)
        yield from (
            InflictCritical(ship=target.id, aim=aim) for roll in rolls if sum(roll.faces) >= CRITICAL_DICE_TOTAL
        )
        if profile.morale_damage:
            yield ChangeMorale(ship=target.id, lose=profile.morale_damage, why="nova shell")
