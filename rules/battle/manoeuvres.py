"""The Manoeuvre Action: the basic move, and the manoeuvres that require a Pilot test."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil
from typing import NamedTuple

from rules.battle import mines, ordnance, species
from rules.battle.checks import (
    HELM_DUTY,
    BattleActionEntry,
    StoreOpposedRoll,
    build_battle_check,
    build_roll_effect,
    load_battle_action_table,
)
from rules.battle.context import BattleContext, FollowUpEffects, ShipCombatant, TargetedTurnEffect, TurnEffect
from rules.battle.geometry import HEADING_LABELS, Pose
from rules.decisions import SkillCheck
from rules.errors import UserError
from rules.flows import Effect
from rules.ships.enemies import find_species, has_solar_sails
from rules.ships.stats import ShipStat, ShipTestTag, ShipTrait
from rules.ships.tables import ComponentKind, HullClass
from rules.skills import PILOT_SKILL, Modifier, resolve_opposed

DISENGAGE_BLOCKING_RANGE, DISENGAGE_DETECTION_RANGE = 8, 20
EVASION_MODIFIER, SILENT_MOVE_DIFFICULTY, SILENT_MANOEUVRE_MODIFIER = -10, 10, -10
GRAPPLED_ESCAPE_DIFFICULTY = -40
MAX_SPEED = 30  # caps any Speed that a GM sets, which bounds the number of courses


class Course(NamedTuple):
    """A move of `distance` VU that turns by `turn` `early` VU before its end, then by `final` at the end."""

    distance: int
    turn: int = 0  # eighths of a circle to starboard
    early: int = 0
    final: int = 0

    def list_waypoints(self, start: Pose) -> list[Pose]:
        """Return the poses at the start, the first turn and the end of this course."""
        corner = start.move_forward(self.distance - self.early).rotate_by(self.turn)
        return [start, corner, corner.move_forward(self.early).rotate_by(self.final)]


@dataclass(frozen=True, slots=True)
class MoveLimits:
    """The distances and turns that a ship's move may use."""

    distances: list[int]
    max_turn: int
    max_early_distance: int = 0
    first_turn_distance: int | None = None  # for a two-turn manoeuvre, the distance to the first turn

    def iter_courses(self) -> Iterator[Course]:
        turns = sorted(range(-self.max_turn, self.max_turn + 1), key=abs)
        for distance in self.distances:
            yield from (Course(distance, turn) for turn in turns)
            for turn in turns[1:]:
                if self.first_turn_distance is None:
                    yield from (
                        Course(distance, turn, early + 1) for early in range(min(self.max_early_distance, distance - 1))
                    )
                elif distance >= self.first_turn_distance:
                    yield from (Course(distance, turn, distance - self.first_turn_distance, final) for final in turns)


def get_effective_speed(combatant: ShipCombatant) -> int:
    full_speed = min(MAX_SPEED, combatant.ship.get_stat(ShipStat.SPEED))
    return ceil(full_speed / 2) if combatant.unit.silent else full_speed


def get_move_limits(battle_ctx: BattleContext, actor: ShipCombatant, manoeuvre: str | None = None) -> MoveLimits:
    """Return the move limits of `actor` after this turn's manoeuvre test.

    If `manoeuvre` is given, return the limits that passing it with 0 degrees would give.
    """
    turn, full_speed, hull_class = battle_ctx.turn, get_effective_speed(actor), actor.ship.hull.hull_class
    passed_manoeuvre = manoeuvre or ("" if turn.degrees is None else turn.manoeuvre)
    max_adjustment, half_speed = 1 + (turn.degrees or 0), ceil(full_speed / 2)
    changes = range(-max_adjustment, max_adjustment + 1) if passed_manoeuvre in ("speed", "speed_and_bearing") else [0]
    distances = {
        base + change for base in (half_speed, full_speed) for change in changes if 0 <= base + change <= 2 * full_speed
    }
    cannot_turn = hull_class is HullClass.STATION or actor.ship.has_trait(ShipTrait.NO_TURNING)
    return MoveLimits(
        sorted((distance + turn.flank for distance in distances), reverse=True),
        0 if cannot_turn else species.get_max_turn(actor),
        max_adjustment if passed_manoeuvre in ("bearing", "speed_and_bearing") else 0,
        half_speed if passed_manoeuvre == "new_heading" else None,
    )


def must_move(battle_ctx: BattleContext, actor: ShipCombatant) -> bool:
    return not (battle_ctx.turn.moved or actor.unit.grappled or actor.ship.hull.hull_class is HullClass.STATION)


def list_available_manoeuvres(battle_ctx: BattleContext, actor: ShipCombatant) -> list[BattleActionEntry]:
    """Return the manoeuvres that `actor` may attempt now."""
    table, turn = load_battle_action_table("manoeuvres"), battle_ctx.turn
    if turn.manoeuvre or turn.moved:
        return []
    if actor.unit.grappled:
        return [table["break_away"]]
    if not must_move(battle_ctx, actor) or not get_effective_speed(actor):
        return []
    excluded_ids = {"break_away"}
    if actor.ship.has_trait(ShipTrait.NO_TURNING):
        excluded_ids |= {"bearing", "speed_and_bearing", "new_heading"}
    if turn.fired:  # otherwise the ship would avoid the manoeuvre's penalty to its own shooting
        excluded_ids |= {"disengage", "evasive", "new_heading"}
        if any(
            cannon.number in turn.fired for cannon in ordnance.list_working_launchers(actor, ComponentKind.NOVA_CANNON)
        ):
            excluded_ids |= {entry.id for entry in table.rows if entry.difficulty < 0}
    if battle_ctx.list_visible_enemies(actor, DISENGAGE_BLOCKING_RANGE):
        excluded_ids.add("disengage")
    return [entry for entry in table.rows if entry.id not in excluded_ids]


def build_pilot_check(
    battle_ctx: BattleContext, actor: ShipCombatant, prompt: str, difficulty: int, *tags: str
) -> SkillCheck:
    return build_battle_check(
        battle_ctx, actor, prompt, [PILOT_SKILL], difficulty, tags=[ShipTestTag.MANOEUVRABILITY, *tags]
    )


def build_manoeuvre_check(battle_ctx: BattleContext, actor: ShipCombatant, entry: BattleActionEntry) -> SkillCheck:
    difficulty = max(0, entry.difficulty) if actor.ship.has_trait(ShipTrait.STABILISED) else entry.difficulty
    other = battle_ctx.combatants.get(actor.unit.grappled)
    if other and other.unit.boarder and other.ship.has_trait(ShipTrait.GRAPPLES):
        difficulty = GRAPPLED_ESCAPE_DIFFICULTY
    check = build_pilot_check(
        battle_ctx,
        actor,
        entry.name,
        difficulty,
        ShipTestTag.MANOEUVRE,
        *[ShipTestTag.SILENT_RUNNING] * actor.unit.silent,
        *[ShipTestTag.ESCAPE] * (entry.id == "disengage"),
    )
    return check.model_copy(
        update={
            "modifiers": check.modifiers + [Modifier("running silent", SILENT_MANOEUVRE_MODIFIER)] * actor.unit.silent
        }
    )


class MoveShip(TurnEffect):
    do: str = "battle.move"

    course: Course

    def apply_to_actor(self, battle_ctx: BattleContext, actor: ShipCombatant) -> FollowUpEffects:
        if not must_move(battle_ctx, actor):
            raise UserError(f"{actor.name} has already moved in this turn.")
        if self.course not in get_move_limits(battle_ctx, actor).iter_courses():
            raise UserError(f"{actor.name} cannot fly that course now. Pick one from Moves and manoeuvres…")
        course, actor_species = self.course, find_species(actor.ship)
        if (
            actor_species
            and actor_species.straight_move_bonus
            and course.distance
            and not (course.turn or course.final)
        ):
            label = f"{actor.name}: extra VU without a turn"
            extra_distance = battle_ctx.game.roll_and_log(
                label, actor_species.straight_move_bonus, secret=actor.ship.npc
            )
            course = Course(course.distance + extra_distance)
        *actor.unit.trail, actor.unit.pose = course.list_waypoints(actor.unit.pose)
        ordnance.move_patrols_with_carrier(battle_ctx, actor, actor.unit.trail[0])
        battle_ctx.turn.moved = True
        battle_ctx.log_combatant_note(
            actor, f"moves {course.distance} VU and heads {HEADING_LABELS[actor.unit.pose.heading]}"
        )
        if minefields := mines.list_crossed_minefields(
            battle_ctx.battle.minefields, [*actor.unit.trail, actor.unit.pose]
        ):
            return [mines.DetonateMines() for _ in minefields]
        if actor.unit.silent and not battle_ctx.turn.manoeuvre:
            check = build_pilot_check(
                battle_ctx,
                actor,
                "Keep running silent",
                SILENT_MOVE_DIFFICULTY,
                ShipTestTag.MANOEUVRE,
                ShipTestTag.SILENT_RUNNING,
            )
            return [build_roll_effect(battle_ctx, actor, check, HELM_DUTY, failed=[ResolveFailedManoeuvre()])]
        return None


class AttemptManoeuvre(TurnEffect):
    """Effect that requests the test for manoeuvre `id`. After a failure only the basic move is allowed."""

    do: str = "battle.manoeuvre"

    id: str

    def apply_to_actor(self, battle_ctx: BattleContext, actor: ShipCombatant) -> FollowUpEffects:
        entry = next((entry for entry in list_available_manoeuvres(battle_ctx, actor) if entry.id == self.id), None)
        if entry is None:
            raise UserError(f"{actor.name} cannot attempt that manoeuvre now.")
        battle_ctx.turn.manoeuvre = entry.id
        battle_ctx.turn.holding_fire |= entry.id == "disengage"
        check = build_manoeuvre_check(battle_ctx, actor, entry)
        passed, failed = [ResolvePassedManoeuvre()], [ResolveFailedManoeuvre()]
        roll = build_roll_effect(battle_ctx, actor, check, HELM_DUTY, passed=passed, failed=failed)
        if has_solar_sails(actor.ship):
            return [build_roll_effect(battle_ctx, actor, check, HELM_DUTY, passed=passed, failed=[roll])]
        return [roll]


class ResolveFailedManoeuvre(TurnEffect):
    do: str = "battle.blunder"

    def apply_to_actor(self, battle_ctx: BattleContext, actor: ShipCombatant) -> None:
        battle_ctx.reveal_combatant(actor)
        if battle_ctx.turn.manoeuvre == "break_away":
            actor.unit.wrong_footed = True
            battle_ctx.log_combatant_note(actor, "fails to break away")


class ResolvePassedManoeuvre(TurnEffect):
    do: str = "battle.manoeuvre_passed"

    def apply_to_actor(self, battle_ctx: BattleContext, actor: ShipCombatant) -> Iterator[Effect]:
        degrees = battle_ctx.turn.degrees = battle_ctx.battle.degrees
        match battle_ctx.turn.manoeuvre:
            case "evasive":
                actor.unit.evasion = EVASION_MODIFIER * (1 + degrees)
                battle_ctx.log_combatant_note(
                    actor, f"takes evasive action: {actor.unit.evasion} to shots at it and by it"
                )
            case "break_away":
                battle_ctx.end_boarding(actor)
                battle_ctx.log_combatant_note(actor, "breaks away")
            case "disengage":
                yield StoreOpposedRoll()
                yield from (
                    OpposeDisengage(target=enemy.id)
                    for enemy in battle_ctx.list_visible_enemies(actor, DISENGAGE_DETECTION_RANGE)
                )
                yield ResolveDisengage()


class OpposeDisengage(TargetedTurnEffect):
    """Effect in which the enemy `target` opposes a disengage attempt with a Scrutiny test."""

    do: str = "battle.watch"

    def apply_to_target(
        self, battle_ctx: BattleContext, actor: ShipCombatant, target: ShipCombatant
    ) -> Iterator[Effect]:
        if battle_ctx.turn.challenge and not actor.unit.silent and target.ship.has_working_augurs:
            check = build_battle_check(
                battle_ctx,
                target,
                f"Track {actor.name} to stop it from disengaging",
                ["Scrutiny"],
                tags=[ShipTestTag.DETECTION],
            )
            yield build_roll_effect(battle_ctx, target, check, passed=[CompareDisengageRolls()])


class CompareDisengageRolls(TurnEffect):
    do: str = "battle.tracked"

    def apply_to_actor(self, battle_ctx: BattleContext, actor: ShipCombatant) -> None:
        if (
            battle_ctx.turn.challenge
            and battle_ctx.battle.last
            and not resolve_opposed(battle_ctx.turn.challenge, battle_ctx.battle.last)
        ):
            battle_ctx.turn.challenge = None


class ResolveDisengage(TurnEffect):
    do: str = "battle.slip_away"

    def apply_to_actor(self, battle_ctx: BattleContext, actor: ShipCombatant) -> None:
        battle_ctx.log_combatant_note(
            actor, "disengages" if battle_ctx.turn.challenge else "fails to disengage, because an enemy tracks it"
        )
        actor.unit.out = "disengaged" if battle_ctx.turn.challenge else ""
