"""Launching torpedo salvoes, their flight and their warheads."""

from collections.abc import Iterator
from math import ceil
from typing import Literal

from rules.battle import assault, intel, ordnance, species
from rules.battle.checks import RollCrewCheck, build_battle_check, build_roll_effect
from rules.battle.context import BattleContext, BattleEffect, FollowUpEffects, ShipCombatant, TurnEffect
from rules.battle.geometry import Pose
from rules.battle.interception import FireTurrets, MarkerEffect, iter_patrol_effects, list_intercepting_patrols
from rules.battle.models import IntelLevel, OrdnanceMarker, TorpedoSalvo
from rules.battle.shooting import RELOAD_ROUNDS, SHOOTING_SKILL
from rules.dice import DiceAmount, Roll, parse_formula
from rules.errors import UserError
from rules.flows import Effect
from rules.formatting import format_count
from rules.log_events import RollEvent
from rules.references import ShipId
from rules.ships.attack_effects import ApplyImpactDamage
from rules.ships.component_effects import IgniteComponent
from rules.ships.components import Component
from rules.ships.critical_effects import InflictCritical
from rules.ships.enemies import find_species
from rules.ships.gauge_effects import ChangeCrewPopulation, ChangeMorale
from rules.ships.ordnance import TorpedoStock, WarheadId, load_ordnance_tables
from rules.ships.stats import ShipStat, ShipTestTag
from rules.ships.tables import ComponentKind
from rules.skills import Modifier, sum_modifiers

CONTACT_RANGE, WIDE_CONTACT_RANGE, WIDE_PENALTY, VIRUS_DIFFICULTY = 1, 2, -20, -10

type TorpedoAim = Literal["lead", "direct"]


def list_ready_tubes(battle_ctx: BattleContext, actor: ShipCombatant) -> list[Component]:
    if not ordnance.count_free_markers(battle_ctx.battle):
        return []
    return ordnance.list_ready_launchers(battle_ctx, actor, ComponentKind.TORPEDO_TUBES)


def list_torpedo_targets(battle_ctx: BattleContext, actor: ShipCombatant) -> list[ShipCombatant]:
    """Return the visible enemies in the fore arc of `actor`, nearest first."""
    pose = actor.unit.pose
    enemies = battle_ctx.list_visible_enemies(actor)
    return [enemy for enemy in enemies if "fore" in pose.list_arcs_containing(enemy.unit.pose)]


def get_launch_bearing(actor: ShipCombatant, target: ShipCombatant | None, speed: int, aim: TorpedoAim) -> int:
    """Return the compass bearing of a salvo at `target`, or of the bow if there is none.

    "lead" assumes that `target` repeats the length of its last move, which is public, along its heading.
    """
    start = actor.unit.pose
    if not target or not start.get_distance_to(target.unit.pose):
        return 45 * start.heading
    aim_pose = pose = target.unit.pose
    if aim == "lead" and target.unit.trail:
        step = target.unit.trail[0].get_distance_to(pose)
        predicted_poses = ((turns, pose.move_forward(step * turns)) for turns in range(6))
        intercept_poses = (
            candidate
            for turns, candidate in predicted_poses
            if start.get_distance_to(candidate) <= speed * (turns + 1) + CONTACT_RANGE
        )
        intercept_pose = next(intercept_poses, pose)
        aim_pose = intercept_pose if "fore" in start.list_arcs_containing(intercept_pose) else pose
    return start.get_compass_bearing_to(aim_pose)


class LaunchTorpedoes(TurnEffect):
    """Effect that launches a salvo from the component `tubes` at `target`, or straight ahead if it is empty.

    `stock_index` selects from `Component.torpedoes`. A `count` of 0 means as many as possible.
    """

    do: str = "battle.launch_torpedoes"

    tubes: int
    target: ShipId = ""
    stock_index: int = 0
    count: int = 0
    aim: TorpedoAim = "lead"
    is_wide: bool = False

    def apply_to_actor(self, battle_ctx: BattleContext, actor: ShipCombatant) -> Iterator[Effect]:
        tubes = next((entry for entry in list_ready_tubes(battle_ctx, actor) if entry.number == self.tubes), None)
        target = next((enemy for enemy in list_torpedo_targets(battle_ctx, actor) if enemy.id == self.target), None)
        if not tubes or not 0 <= self.stock_index < len(tubes.torpedoes) or not tubes.torpedoes[self.stock_index].count:
            raise UserError("Those tubes cannot launch now: they are empty, reloading or out of action.")
        if self.target and not target:
            raise UserError("Torpedoes can be aimed only at an enemy in the fore arc.")
        stock, profile = tubes.torpedoes[self.stock_index], ordnance.get_launcher_profile(tubes)
        if not 0 <= self.count <= profile.strength:
            raise UserError(f"Those tubes launch at most {profile.strength} torpedoes at once.")
        strength = species.roll_strength(battle_ctx, actor, tubes, profile.strength)
        count, guidance = min(self.count or strength, strength, stock.count), stock.guidance_entry
        owner_species = find_species(actor.ship)
        salvo = TorpedoSalvo(
            number=ordnance.allocate_marker_number(battle_ctx.battle),
            ship=actor.id,
            side=actor.unit.side,
            pose=actor.unit.pose,
            origin=actor.unit.pose,
            torpedoes=TorpedoStock(warhead=stock.warhead, guidance=stock.guidance, count=count),
            remaining_range=min(guidance.range, owner_species.torpedo_range) if owner_species else guidance.range,
            accuracy=profile.accuracy,
            is_wide=self.is_wide,
        )
        salvo.set_course(actor.unit.pose, get_launch_bearing(actor, target, guidance.speed, self.aim))
        stock.count -= count
        tubes.torpedoes, tubes.reload_rounds = [entry for entry in tubes.torpedoes if entry.count], RELOAD_ROUNDS
        battle_ctx.turn.fired.append(tubes.number)
        battle_ctx.battle.salvoes.append(salvo)
        battle_ctx.reveal_combatant(actor)
        battle_ctx.log_combatant_note(actor, f"launches {salvo.label}: {format_count(count, 'torpedo', 'torpedoes')}")
        yield start_salvo_move(salvo, profile.launch_speed)


def start_salvo_move(salvo: TorpedoSalvo, extra_distance: int = 0) -> Effect:
    salvo.trail, salvo.met_patrols, salvo.is_turned = [salvo.pose], [], False
    return MoveSalvo(number=salvo.number, distance=salvo.torpedoes.guidance_entry.speed + extra_distance)


def _find_contact(battle_ctx: BattleContext, salvo: TorpedoSalvo) -> ShipCombatant | None:
    """Return the nearest ship of either side that `salvo` can attack from its square."""
    if not salvo.flown_distance and salvo.pose[:2] == battle_ctx.combatants[salvo.ship].unit.pose[:2]:
        return None
    contact_range = WIDE_CONTACT_RANGE if salvo.is_wide else CONTACT_RANGE
    distances = {
        combatant: salvo.pose.get_distance_to(combatant.unit.pose)
        for combatant in battle_ctx.active_combatants
        if combatant.id != salvo.ship and combatant.id not in salvo.attacked_ships
    }
    nearest = min(distances, key=distances.__getitem__, default=None)
    return nearest if nearest and distances[nearest] <= contact_range else None


class MoveSalvo(MarkerEffect):
    """Effect that moves a salvo `distance` VU, pausing for each patrol and ship that it meets."""

    do: str = "battle.move_salvo"

    distance: int

    def apply_to_marker(
        self, battle_ctx: BattleContext, marker: OrdnanceMarker, owner: ShipCombatant
    ) -> FollowUpEffects:
        if not isinstance(salvo := marker, TorpedoSalvo):
            return None
        for distance in range(min(self.distance, salvo.remaining_range), -1, -1):
            continuation = MoveSalvo(number=self.number, distance=distance)
            if list_intercepting_patrols(battle_ctx, salvo):
                return [*iter_patrol_effects(battle_ctx, salvo), continuation]
            if target := _find_contact(battle_ctx, salvo):
                salvo.attacked_ships.append(target.id)
                battle_ctx.reveal_combatant(target)
                ordnance.log_marker_note(battle_ctx, salvo, f"reaches {target.name}")
                return [
                    FireTurrets(number=self.number, target=target.id),
                    RollTorpedoAttack(number=self.number, target=target.id),
                    continuation,
                ]
            if distance:
                salvo.flown_distance += 1
                salvo.remaining_range -= 1
                salvo.pose = salvo.origin.move_on_bearing(salvo.bearing, salvo.flown_distance)
        if salvo.remaining_range <= 0:
            ordnance.log_marker_note(battle_ctx, salvo, "runs out of fuel")
            ordnance.remove_marker(battle_ctx, salvo)
        return None


class _SalvoAttackEffect(MarkerEffect):
    """Base class of the steps of a salvo's attack on `target`. Does nothing if either has left the battle."""

    target: ShipId

    def apply_to_marker(
        self, battle_ctx: BattleContext, marker: OrdnanceMarker, owner: ShipCombatant
    ) -> FollowUpEffects:
        if isinstance(marker, TorpedoSalvo) and (target := battle_ctx.combatants.get(self.target)):
            return self.apply_to_target(battle_ctx, marker, owner, target)
        return None

    def apply_to_target(
        self, battle_ctx: BattleContext, salvo: TorpedoSalvo, owner: ShipCombatant, target: ShipCombatant
    ) -> FollowUpEffects:
        raise NotImplementedError


class RollTorpedoAttack(_SalvoAttackEffect):
    do: str = "battle.torpedo_attack"

    def apply_to_target(
        self, battle_ctx: BattleContext, salvo: TorpedoSalvo, owner: ShipCombatant, target: ShipCombatant
    ) -> FollowUpEffects:
        visible_modifiers, hidden_modifiers = intel.split_visible_modifiers(
            target, target.ship.get_stat_breakdown(ShipStat.ENEMY_TORPEDOES)
        )
        terms = [
            Modifier("Torpedo Rating", salvo.torpedoes.guidance_entry.rating + salvo.accuracy),
            Modifier("wide salvo", WIDE_PENALTY * salvo.is_wide),
            # A shipboard test includes the ship's modifiers, which do not apply to a torpedo.
            Modifier("self-guided", -sum_modifiers(owner.ship.list_test_modifiers(SHOOTING_SKILL))),
            *visible_modifiers,
        ]
        check = build_battle_check(
            battle_ctx,
            owner,
            f"{salvo.label} at {target.name}",
            [SHOOTING_SKILL],
            terms=[term for term in terms if term.value],
            hidden_modifiers=hidden_modifiers,
        ).model_copy(
            update={
                "passed": [ResolveTorpedoHits(number=self.number, target=self.target)],
                "failed": [ResolveTorpedoMiss(number=self.number)],
            }
        )
        return [build_roll_effect(battle_ctx, owner, check) if owner.is_active else RollCrewCheck(check=check)]


class ResolveTorpedoMiss(MarkerEffect):
    do: str = "battle.torpedo_miss"

    def apply_to_marker(self, battle_ctx: BattleContext, marker: OrdnanceMarker, owner: ShipCombatant) -> None:
        ordnance.log_marker_note(battle_ctx, marker, "misses, and flies on")


def is_warhead_known(owner: ShipCombatant) -> bool:
    """Return whether the players may see the torpedo and craft types of `owner`."""
    return not owner.ship.npc or owner.unit.intel >= IntelLevel.EVERYTHING


class ResolveTorpedoHits(_SalvoAttackEffect):
    do: str = "battle.torpedo_hits"

    def apply_to_target(
        self, battle_ctx: BattleContext, salvo: TorpedoSalvo, owner: ShipCombatant, target: ShipCombatant
    ) -> FollowUpEffects:
        hit_count = min(1 + battle_ctx.battle.degrees, ceil(salvo.count / 2) if salvo.is_wide else salvo.count)
        ordnance.log_marker_note(battle_ctx, salvo, f"scores {format_count(hit_count, 'hit')} on {target.name}")
        salvo.torpedoes.count -= hit_count
        if not salvo.count:
            ordnance.remove_marker(battle_ctx, salvo)
        approach_pose = target.unit.pose.move_on_bearing(salvo.bearing + 180, 10)
        detonation = DetonateTorpedo(
            ship=owner.id,
            target=target.id,
            warhead=salvo.torpedoes.warhead,
            fore="fore" in target.unit.pose.list_arcs_containing(approach_pose),
        )
        return [detonation] * hit_count


def _roll_warhead_damage(battle_ctx: BattleContext, damage: DiceAmount, terminal_penetration: int) -> Roll:
    """Roll `damage`, re-rolling once each die of at most `terminal_penetration`."""
    dice, formula, faces = battle_ctx.game.dice, parse_formula(str(damage)), []
    for count, sides in formula.groups:
        for _ in range(count):
            face = dice.roll_die(sides)
            faces.append(dice.roll_die(sides) if face <= terminal_penetration else face)
    return Roll(str(formula), tuple(faces), sum(faces) + formula.constant)


class DetonateTorpedo(BattleEffect):
    """Effect of one hit on `target` by a torpedo from `ship`. `fore` is true for a hit on the prow."""

    do: str = "battle.detonate"

    ship: ShipId
    target: ShipId
    warhead: WarheadId
    fore: bool = False

    def apply_to_battle(self, battle_ctx: BattleContext) -> Iterator[Effect]:
        owner, target = battle_ctx.combatants.get(self.ship), battle_ctx.combatants.get(self.target)
        if not owner or not target or not target.is_active:
            return
        game, warhead = battle_ctx.game, load_ordnance_tables().warheads[self.warhead]
        owner_species = find_species(owner.ship) if warhead.id == "boarding" else None
        formula = (owner_species and owner_species.boarding_torpedo_damage) or warhead.damage
        roll = _roll_warhead_damage(battle_ctx, formula, warhead.terminal_penetration)
        game.log_events(RollEvent(what=f"{warhead.name} torpedo", roll=roll, secret=not is_warhead_known(owner)))
        if not is_warhead_known(owner):
            game.log_note(f"Torpedo damage: {roll.total}")
        damage = max(0, roll.total - target.ship.get_stat(ShipStat.IMPACT_REDUCTION))
        beats_armour = damage > target.ship.get_stat(ShipStat.ARMOUR, *[ShipTestTag.FORE] * self.fore)
        if warhead.id in ("boarding", "virus"):
            if not beats_armour:
                game.log_note(f"The armour of {target.name} holds")
            elif warhead.id == "virus":
                target.unit.is_infected = True
                battle_ctx.log_combatant_note(target, "is infected by a virus torpedo")
            elif owner is battle_ctx.acting_combatant:
                yield assault.FightRaid(target=target.id, duty="")
            else:
                game.log_note("The boarders have lost their ship, and achieve nothing")
            return
        aim, ignores_armour = intel.build_critical_targeting(owner, target), warhead.id == "vortex"
        is_critical = warhead.critical_face is not None and max(roll.faces) >= warhead.critical_face
        yield ApplyImpactDamage(
            ship=target.id,
            damage=damage,
            ignores_armour=ignores_armour,
            fore=self.fore,
            at_least=int(is_critical and not target.ship.is_crippled),
            aim=aim,
        )
        if is_critical:
            yield InflictCritical(ship=target.id, aim=aim)
        if warhead.id == "melta" and (beats_armour or is_critical):
            yield IgniteComponent(ship=target.id)
        if ignores_armour:
            yield ChangeMorale(ship=target.id, lose="1d5", why="vortex torpedo")


class SpreadVirus(TurnEffect):
    """Effect that applies an infection's losses at the start of a turn, then requests the test to end it."""

    do: str = "battle.spread_virus"

    def apply_to_actor(self, battle_ctx: BattleContext, actor: ShipCombatant) -> Iterator[Effect]:
        yield ChangeCrewPopulation(ship=actor.id, lose="3d10", why="virus")
        yield ChangeMorale(ship=actor.id, lose="2d10", why="virus")
        check = build_battle_check(battle_ctx, actor, "Contain the virus", ["Command"], VIRUS_DIFFICULTY)
        yield build_roll_effect(battle_ctx, actor, check, passed=[ContainVirus()])


class ContainVirus(TurnEffect):
    do: str = "battle.contain_virus"

    def apply_to_actor(self, battle_ctx: BattleContext, actor: ShipCombatant) -> None:
        actor.unit.is_infected = False
        battle_ctx.log_combatant_note(actor, "contains the virus")


def list_salvo_path(salvo: TorpedoSalvo) -> list[Pose]:
    """Return the squares of the next move of `salvo`, starting with its current one."""
    distance = min(salvo.torpedoes.guidance_entry.speed, salvo.remaining_range)
    return [salvo.origin.move_on_bearing(salvo.bearing, salvo.flown_distance + step) for step in range(distance + 1)]
