"""Battle rules of the supplements' components: shields, decoys, flares, grapples and signals."""

from collections.abc import Iterator

from rules.battle.checks import build_battle_check, build_roll_effect
from rules.battle.context import BattleContext, FollowUpEffects, ShipCombatant, TargetedTurnEffect, TurnEffect
from rules.decisions import SkillCheck
from rules.errors import UserError
from rules.flows import Effect
from rules.ships.components import Component
from rules.ships.models import TurnPenalty
from rules.ships.stats import ShipBonus, ShipStat, ShipTrait

CASTELLAN_DIFFICULTY, VOX_DIFFICULTY, HYMN_RANGE = -10, -10, 30
GRAPPLE_DIFFICULTY = -10
COUNTERMEASURE_TURNS, FLARE_TURN_COUNT = "1d5+1", 2
_COUNTERMEASURE_BONUSES = (
    ShipBonus(value=-20, stat=ShipStat.ENEMY_SHOOTING),
    ShipBonus(value=-30, stat=ShipStat.ENEMY_TORPEDOES),
)
_FLARE_BONUS = ShipBonus(value=-30, stat=ShipStat.DETECTION)


def list_components_with_trait(combatant: ShipCombatant, trait: ShipTrait) -> list[Component]:
    return [component for component in combatant.ship.components if component.is_working and trait in component.traits]


def list_deployable_components(battle_ctx: BattleContext, actor: ShipCombatant) -> list[Component]:
    """Return the countermeasures and graviton flares that `actor` can use now."""
    countermeasures = list_components_with_trait(actor, ShipTrait.COUNTERMEASURES)
    flares = list_components_with_trait(actor, ShipTrait.GRAVITON_FLARE)
    return [
        *(component for component in countermeasures if component.charge_count),
        *(component for component in flares if component.last_used_day != battle_ctx.game.calendar.day),
    ]


class DeployComponent(TurnEffect):
    """Effect that uses the countermeasures or graviton flare with the number `component`. It uses no action."""

    do: str = "battle.deploy_component"

    component: int

    def apply_to_actor(self, battle_ctx: BattleContext, actor: ShipCombatant) -> None:
        game, component = battle_ctx.game, actor.ship.find_component(self.component)
        if not component or component not in list_deployable_components(battle_ctx, actor):
            raise UserError(f"{actor.name} cannot use that component now.")
        battle_ctx.reveal_combatant(actor)
        if ShipTrait.GRAVITON_FLARE in component.traits:
            component.last_used_day = game.calendar.day
            for other in battle_ctx.active_combatants:
                other.ship.turn_penalties.append(
                    TurnPenalty(name="graviton flare", bonus=_FLARE_BONUS, turn_count=FLARE_TURN_COUNT)
                )
            battle_ctx.log_combatant_note(
                actor, f"fires a graviton flare: every ship has Detection {_FLARE_BONUS.value} for 2 turns"
            )
            return
        component.spent_charges += 1
        battle_ctx.log_combatant_note(actor, "deploys countermeasures: -20 to shots at it, and -30 to torpedoes")
        turn_count = game.roll_and_log("Turns of countermeasures", COUNTERMEASURE_TURNS, secret=actor.ship.npc)
        actor.ship.turn_penalties += [
            TurnPenalty(
                name="countermeasures", bonus=bonus, turn_count=turn_count + 1
            )  # the current turn is not counted
            for bonus in _COUNTERMEASURE_BONUSES
        ]


def choose_deployment(battle_ctx: BattleContext, actor: ShipCombatant) -> Effect | None:
    """Return the order of an automatic NPC turn that deploys countermeasures, at half Hull Integrity or less."""
    if not actor.ship.npc or 2 * actor.ship.hull_integrity > actor.ship.get_gauge_maximum("hull_integrity"):
        return None
    components = list_components_with_trait(actor, ShipTrait.COUNTERMEASURES)
    return next((DeployComponent(component=other.number) for other in components if other.charge_count), None)


def reveal_jamming_ships(battle_ctx: BattleContext) -> None:
    for combatant in battle_ctx.active_combatants:
        if combatant.unit.silent and combatant.ship.has_trait(ShipTrait.NO_SILENT_RUNNING):
            battle_ctx.reveal_combatant(combatant)


def build_vox_check(battle_ctx: BattleContext, actor: ShipCombatant) -> SkillCheck | None:
    """Return the test that `actor` needs before a hail, or None if no other ship's hymn-casters are in range."""
    is_jammed = any(
        other is not actor and actor.get_distance_to(other) <= HYMN_RANGE and other.ship.has_trait(ShipTrait.JAMS_VOX)
        for other in battle_ctx.active_combatants
    )
    prompt = "Get a signal through the interference"
    return build_battle_check(battle_ctx, actor, prompt, ["Tech-Use"], VOX_DIFFICULTY) if is_jammed else None


def build_grapple_check(battle_ctx: BattleContext, actor: ShipCombatant, target: ShipCombatant) -> SkillCheck:
    return build_battle_check(battle_ctx, actor, f"Grapple {target.name}", ["Ballistic Skill"], GRAPPLE_DIFFICULTY)


class AttemptShieldBoost(TargetedTurnEffect):
    """Effect that tests to double the Castellan shields of `target`, if the recorded shots exceed them.

    `reload_rounds` records the one attempt of each round.
    """

    do: str = "battle.attempt_shield_boost"

    def apply_to_target(
        self, battle_ctx: BattleContext, actor: ShipCombatant, target: ShipCombatant
    ) -> FollowUpEffects:
        turn, shield_count = battle_ctx.turn, target.ship.get_stat(ShipStat.SHIELDS)
        shield = next(iter(list_components_with_trait(target, ShipTrait.DOUBLES_SHIELDS)), None)
        hit_count = turn.absorbed.get(target.id, 0) + sum(shot.hit_count for shot in turn.shots)
        if not shield or shield.reload_rounds or not 0 < shield_count < hit_count:
            return None
        shield.reload_rounds = 1
        prompt = f"Double the void shields against {actor.name}"
        check = build_battle_check(battle_ctx, target, prompt, ["Tech-Use"], CASTELLAN_DIFFICULTY)
        return [build_roll_effect(battle_ctx, target, check, passed=[BoostShields(target=target.id)])]


class BoostShields(TargetedTurnEffect):
    do: str = "battle.boost_shields"

    def apply_to_target(self, battle_ctx: BattleContext, actor: ShipCombatant, target: ShipCombatant) -> None:
        absorbed_counts = battle_ctx.turn.absorbed  # a lower count leaves more shields up against this attacker
        absorbed_counts[target.id] = absorbed_counts.get(target.id, 0) - target.ship.get_stat(ShipStat.SHIELDS)
        battle_ctx.log_combatant_note(target, f"doubles its void shields against {actor.name}", is_internal=True)


def iter_shield_boost_effects(target: ShipCombatant) -> Iterator[Effect]:
    if target.ship.has_trait(ShipTrait.DOUBLES_SHIELDS):
        yield AttemptShieldBoost(target=target.id)
