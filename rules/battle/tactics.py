"""Automatic turns, and the ranking of courses suggested to players.

A course's score uses only the ship's own weapons and enemy positions, so the ranking leaks no secrets.
"""

from collections.abc import Iterator

from rules.battle import (
    assault,
    component_rules,
    extended_actions,
    manoeuvres,
    mines,
    ordnance_tactics,
    shooting,
    species,
)
from rules.battle.context import BattleContext, BattleEffect, FollowUpEffects, ShipCombatant, TurnEffect
from rules.battle.geometry import Pose
from rules.battle.manoeuvres import Course, MoveLimits
from rules.battle.turns import AdvanceBattle, EndTurn, ResolveCasualties
from rules.flows import Effect
from rules.ships.component_effects import list_burning_components
from rules.ships.components import Component
from rules.ships.enemies import find_species
from rules.ships.stats import ShipStat, ShipTrait

MAX_SCORED_ENEMIES = 3
MINEFIELD_PENALTY = 100
SHARED_SQUARE_PENALTY = 1000  # exceeds any position score, so such a course ranks last
_SCORE_BY_RANGE_MODIFIER = {10: 5, 0: 4, -10: 2.5}


def should_flee(combatant: ShipCombatant) -> bool:
    """Return whether a non-fearless NPC ship has at most 25% Hull Integrity, or no working weapon."""
    ship = combatant.ship
    is_badly_damaged = 4 * ship.hull_integrity <= ship.get_gauge_maximum("hull_integrity")
    is_armed = any(weapon.is_working for weapon in ship.weapons) or ordnance_tactics.has_offensive_ordnance(combatant)
    return ship.npc and not combatant.unit.fearless and (is_badly_damaged or not is_armed)


def _score_attack_position(actor: ShipCombatant, weapons: list[Component], pose: Pose, enemy_pose: Pose) -> float:
    weapon_score = 0.0
    for weapon in weapons:
        if (modifier := shooting.get_shot_range_modifier(actor, weapon, pose, enemy_pose)) is not None:
            weapon_score += _SCORE_BY_RANGE_MODIFIER[modifier]
    is_behind_enemy = weapon_score and enemy_pose.list_arcs_containing(pose) == ["aft"]
    bearing_penalty = abs(180 - (pose.get_bearing_to(enemy_pose) + 180) % 360) / 180
    return weapon_score + bool(is_behind_enemy) - bearing_penalty - pose.get_distance_to(enemy_pose) / 10


def rank_courses(battle_ctx: BattleContext, actor: ShipCombatant, limits: MoveLimits) -> list[tuple[float, Course]]:
    """Return (score, course) pairs, best first. Of courses with the same end pose, keep the simplest."""
    visible_poses = [enemy.unit.pose for enemy in battle_ctx.list_visible_enemies(actor)]
    enemy_poses, enemy_squares = visible_poses[:MAX_SCORED_ENEMIES], {(pose.x, pose.y) for pose in visible_poses}
    weapons, is_fleeing = [entry for entry in actor.ship.weapons if entry.is_working], should_flee(actor)
    launcher_ranges = ordnance_tactics.list_launcher_ranges(battle_ctx, actor)
    threatened_squares = ordnance_tactics.list_threatened_squares(battle_ctx, actor)
    courses_by_end_pose: dict[Pose, Course] = {}
    for course in limits.iter_courses():
        courses_by_end_pose.setdefault(course.list_waypoints(actor.unit.pose)[-1], course)

    def score_pose(pose: Pose) -> float:
        if is_fleeing:
            return min(
                (
                    pose.get_distance_to(enemy) + pose.move_forward(4).get_distance_to(enemy) / 2
                    for enemy in enemy_poses
                ),
                default=0,
            )
        scores = (
            _score_attack_position(actor, weapons, pose, enemy)
            + ordnance_tactics.score_launcher_position(launcher_ranges, pose, enemy)
            for enemy in enemy_poses
        )
        return max(scores, default=0)

    def count_minefields(course: Course) -> int:
        minefields = battle_ctx.battle.minefields
        return len(minefields and mines.list_crossed_minefields(minefields, course.list_waypoints(actor.unit.pose)))

    scored_courses = (
        (
            score_pose(pose)
            - MINEFIELD_PENALTY * count_minefields(course)
            - ordnance_tactics.SALVO_PATH_PENALTY * (pose[:2] in threatened_squares)
            - SHARED_SQUARE_PENALTY * ((pose.x, pose.y) in enemy_squares),
            course,
        )
        for pose, course in courses_by_end_pose.items()
    )
    return sorted(scored_courses, key=lambda entry: -entry[0])


def _choose_manoeuvre(battle_ctx: BattleContext, actor: ShipCombatant) -> str | None:
    available_ids = {entry.id for entry in manoeuvres.list_available_manoeuvres(battle_ctx, actor)}
    if actor.unit.grappled:
        other = battle_ctx.combatants.get(actor.unit.grappled)
        return "break_away" if available_ids and other and not actor.unit.boarder else None
    if should_flee(actor):
        return next((manoeuvre_id for manoeuvre_id in ("disengage", "evasive") if manoeuvre_id in available_ids), None)
    if actor.unit.silent or not available_ids:
        return None
    basic_score = rank_courses(battle_ctx, actor, manoeuvres.get_move_limits(battle_ctx, actor))[0][0]
    candidates = (manoeuvre_id for manoeuvre_id in ("speed", "bearing", "new_heading") if manoeuvre_id in available_ids)
    # new_heading gives shots -20, so use it only if the basic move has no shot.
    eligible = (manoeuvre_id for manoeuvre_id in candidates if manoeuvre_id != "new_heading" or basic_score < 0)
    return next(
        (
            manoeuvre_id
            for manoeuvre_id in eligible
            if rank_courses(battle_ctx, actor, manoeuvres.get_move_limits(battle_ctx, actor, manoeuvre_id))[0][0]
            > basic_score + 1
        ),
        None,
    )


def _choose_extended_action(battle_ctx: BattleContext, actor: ShipCombatant) -> Effect | None:
    ship, preferred_actions = actor.ship, ["fight_fire"]
    if ship.injuries or not all(component.is_working for component in ship.components):
        preferred_actions.append("repairs")
    if not battle_ctx.list_visible_enemies(actor):
        preferred_actions.append("active_augury")
    if actor.unit.grappled and not actor.unit.boarder:
        preferred_actions.append("repel")
    if ship.has_trait(ShipTrait.TELEPORTARIUM) or ship.has_trait(ShipTrait.MURDER_SERVITORS):
        preferred_actions.append("hit_and_run")
    for action in preferred_actions:
        for target_key in extended_actions.get_action_targets(battle_ctx, actor, action):
            return extended_actions.TakeExtendedAction(action=action, what=target_key)
    if ordnance_action := ordnance_tactics.choose_ordnance_action(battle_ctx, actor):
        return ordnance_action
    if (targets := shooting.list_shootable_enemies(battle_ctx, actor)) and (
        weapons := extended_actions.get_action_targets(battle_ctx, actor, "lock_on")
    ):
        strongest_weapon = max(
            shooting.list_weapons_covering(battle_ctx, actor, targets[0]),
            key=lambda component: ship.get_weapon_profile(component).strength,
        )
        if str(strongest_weapon.number) in weapons:
            return extended_actions.TakeExtendedAction(action="lock_on", what=str(strongest_weapon.number))
    for action in ("triage", "hold_fast", *["focused_augury"] * (not ship.npc)):
        for target_key in extended_actions.get_action_targets(battle_ctx, actor, action):
            return extended_actions.TakeExtendedAction(action=action, what=target_key)
    return None


def _choose_attack(battle_ctx: BattleContext, actor: ShipCombatant) -> Effect | None:
    targets, actor_species = shooting.list_shootable_enemies(battle_ctx, actor), find_species(actor.ship)
    prefers_boarding = actor.unit.fearless or bool(actor_species and actor_species.prefers_boarding)
    for assault_kind, enemy in assault.list_available_assaults(battle_ctx, actor):
        if (
            assault_kind == "board"
            and actor.ship.npc
            and not should_flee(actor)
            and (enemy.ship.is_crippled or prefers_boarding)
        ):
            return assault.AttemptAssault(way=assault_kind, target=enemy.id)
        prefers_ramming = species.get_ram_bonus(actor) or (not targets and actor.ship.get_stat(ShipStat.RAM_DICE))
        if assault_kind == "ram" and prefers_ramming and not should_flee(actor):
            return assault.AttemptAssault(way=assault_kind, target=enemy.id)
    if targets:
        return shooting.FireWeapons(target=targets[0].id)
    return ordnance_tactics.choose_launcher_attack(battle_ctx, actor)


def _choose_next_order(battle_ctx: BattleContext, actor: ShipCombatant) -> Effect | None:
    if (
        not actor.ship.ghosting
        and not actor.ship.get_stat(ShipStat.SHIELDS)
        and shooting.can_toggle_ghost_field(battle_ctx, actor)
    ):
        return shooting.ToggleGhostField()
    if deployment := component_rules.choose_deployment(battle_ctx, actor):
        return deployment
    if manoeuvre := _choose_manoeuvre(battle_ctx, actor):
        return manoeuvres.AttemptManoeuvre(id=manoeuvre)
    if manoeuvres.must_move(battle_ctx, actor):
        return manoeuvres.MoveShip(
            course=rank_courses(battle_ctx, actor, manoeuvres.get_move_limits(battle_ctx, actor))[0][1]
        )
    if extended_actions.count_remaining_actions(battle_ctx, actor) and (
        action := _choose_extended_action(battle_ctx, actor)
    ):
        return action
    if actor.ship.npc and (
        burning_weapon := next(
            (component for component in list_burning_components(actor.ship) if component.weapon), None
        )
    ):
        return extended_actions.VentBurningComponent(component=burning_weapon.number)
    return _choose_attack(battle_ctx, actor)


class PlayAutomaticTurn(TurnEffect):
    """Effect that plays the rest of the acting ship's turn automatically.

    With `onward`, the following NPC turns are played too. `through` is the id of the ship that players saw as acting;
    its turn is also played if the acting ship is hidden.
    """

    do: str = "battle.take_turn"

    onward: bool = False
    through: str = ""

    def apply_to_actor(self, battle_ctx: BattleContext, actor: ShipCombatant) -> Iterator[Effect]:
        battle_ctx.turn.auto = True
        if should_flee(actor) and (actor.ship.is_crippled or not manoeuvres.get_effective_speed(actor)):
            yield assault.RollSurrender(ship=actor.id)
        yield PlayNextAutomaticOrder(turn=battle_ctx.turn.number)
        if self.onward:
            yield ContinueNpcTurns(round=battle_ctx.battle.round)
        elif self.through not in ("", actor.id):
            yield ContinueAfterHiddenTurn(by=self.through)


class PlayNextAutomaticOrder(BattleEffect):
    do: str = "battle.step"

    turn: int

    def apply_to_battle(self, battle_ctx: BattleContext) -> FollowUpEffects:
        if battle_ctx.turn.number != self.turn:
            return None
        if not (actor := battle_ctx.acting_combatant) or not actor.is_active:
            return [AdvanceBattle()]
        return (
            [order_effect, ResolveCasualties(), self]
            if (order_effect := _choose_next_order(battle_ctx, actor))
            else [EndTurn()]
        )


class ContinueNpcTurns(TurnEffect):
    do: str = "battle.onward"

    round: int

    def apply_to_actor(self, battle_ctx: BattleContext, actor: ShipCombatant) -> FollowUpEffects:
        has_dynasty_ships = any(not combatant.ship.npc for combatant in battle_ctx.active_combatants)
        return (
            [PlayAutomaticTurn(onward=True)]
            if actor.ship.npc and (has_dynasty_ships or battle_ctx.battle.round == self.round)
            else None
        )


class ContinueAfterHiddenTurn(TurnEffect):
    do: str = "battle.covered"

    by: str

    def apply_to_actor(self, battle_ctx: BattleContext, actor: ShipCombatant) -> FollowUpEffects:
        return (
            [PlayAutomaticTurn(through=self.by)]
            if (visible_actor := battle_ctx.visible_acting_combatant) and visible_actor.id == self.by
            else None
        )
