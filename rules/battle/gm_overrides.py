"""Direct GM edits to a battle. Functions that return effects leave it to the caller to run them."""

from rules.battle import ordnance
from rules.battle.context import BattleContext, ShipCombatant
from rules.battle.extended_effects import INTEL_DESCRIPTIONS
from rules.battle.geometry import HEADING_LABELS, Pose
from rules.battle.models import CraftWing, ExitReason, IntelLevel, OrdnanceMarker, TorpedoSalvo
from rules.battle.turns import (
    EXIT_DESCRIPTIONS,
    AdvanceBattle,
    EndBattle,
    ResolveCasualties,
    StartNextTurn,
    release_from_battle,
)
from rules.errors import UserError
from rules.flows import Effect
from rules.operations import Operation

MAX_MAP_COORDINATE = 999
HAIL_MODIFIER_DESCRIPTIONS = {
    0: "takes no side in the Turbulent Past",
    -20: "is of the faction that the Turbulent Past offended",
    20: "is of the faction that the Turbulent Past pleased",
}


def require_ongoing_battle(battle_ctx: BattleContext) -> None:
    if battle_ctx.battle.outcome:
        raise UserError(t"This battle is over. {Operation.UNDO_ACTION} can take back its last action.")


def build_resume_effects(battle_ctx: BattleContext) -> list[Effect]:
    """Return [AdvanceBattle()], or [] if a decision is pending, since answering it advances the battle."""
    return [] if battle_ctx.battle.waiting else [AdvanceBattle()]


def set_pose_and_initiative(battle_ctx: BattleContext, combatant: ShipCombatant, pose: Pose, initiative: int) -> None:
    unit = combatant.unit
    if pose != unit.pose:
        start, unit.pose, unit.trail = unit.pose, pose, []
        ordnance.move_patrols_with_carrier(battle_ctx, combatant, start)
        battle_ctx.log_combatant_note(
            combatant, f"is moved by the GM to {pose.x}, {pose.y}, heading {HEADING_LABELS[pose.heading]}"
        )
        if (other := battle_ctx.combatants.get(unit.grappled)) and combatant.get_distance_to(other) > 1:
            battle_ctx.end_boarding(combatant)
    if initiative != unit.initiative:
        unit.initiative = initiative
        battle_ctx.log_combatant_note(combatant, f"has Initiative {initiative} from the next round", is_internal=True)


def set_intel_level(battle_ctx: BattleContext, combatant: ShipCombatant, intel: IntelLevel) -> None:
    combatant.unit.intel = intel
    battle_ctx.log_combatant_note(
        combatant, f"is revealed to the other side, which now knows {INTEL_DESCRIPTIONS[intel]}"
    )


def set_hail_modifier(battle_ctx: BattleContext, combatant: ShipCombatant, modifier: int) -> None:
    combatant.unit.regard = modifier
    battle_ctx.log_combatant_note(combatant, HAIL_MODIFIER_DESCRIPTIONS[modifier], is_internal=True)


def set_combatant_status(
    battle_ctx: BattleContext, combatant: ShipCombatant, exit_reason: ExitReason, *, silent: bool = False
) -> None:
    if combatant.ship.fate or not (combatant.ship.population and combatant.ship.morale):
        raise UserError(
            t"{combatant.name} is lost, or has no Crew or Morale. First restore it with {Operation.ADJUST_SHIP}."
        )
    if silent:
        battle_ctx.end_boarding(combatant)
        battle_ctx.log_combatant_note(combatant, "runs silent")
        combatant.unit.silent = True
    else:
        battle_ctx.reveal_combatant(combatant)
    if exit_reason != combatant.unit.out:
        combatant.unit.out = exit_reason
        battle_ctx.log_combatant_note(
            combatant, EXIT_DESCRIPTIONS[exit_reason] if exit_reason else "is back in the fight"
        )


def remove_combatant(battle_ctx: BattleContext, combatant: ShipCombatant) -> list[Effect]:
    battle = battle_ctx.battle
    battle_ctx.log_combatant_note(combatant, "is taken out of the battle by the GM")
    if (
        any(getattr(decision, "ship", "") == combatant.id for decision in battle.waiting)
        or combatant is battle_ctx.acting_combatant
    ):
        _cancel_pending_actions(battle_ctx)
    follow_ups = release_from_battle(battle_ctx, combatant)
    battle.units.remove(combatant.unit)
    battle.least_strength -= combatant.ship.hull_integrity + combatant.ship.population
    return [*build_resume_effects(battle_ctx), *follow_ups]


def require_marker(battle_ctx: BattleContext, number: int) -> OrdnanceMarker:
    require_ongoing_battle(battle_ctx)
    if not (marker := ordnance.find_marker(battle_ctx.battle, number)):
        raise UserError("That salvo or wing is no longer on the map.")
    return marker


def edit_marker(battle_ctx: BattleContext, marker: OrdnanceMarker, pose: Pose, bearing: int, count: int) -> None:
    """Move `marker` and set its number of torpedoes or squadrons. Removed squadrons return to their carrier.

    `bearing` applies to a salvo only. A `count` of 0 removes the marker.
    """
    if not count:
        ordnance.log_marker_note(battle_ctx, marker, "is removed by the GM")
        ordnance.remove_marker(battle_ctx, marker)
        return
    marker.pose, marker.trail = pose, []
    if isinstance(marker, TorpedoSalvo):
        marker.set_course(pose, bearing)
        marker.torpedoes.count = count
    elif isinstance(marker, CraftWing):
        for squadron in marker.squadrons[count:]:
            ordnance.stow_squadron(battle_ctx.require_combatant(marker.ship), squadron)
        del marker.squadrons[count:]
    ordnance.log_marker_note(battle_ctx, marker, f"is set by the GM to a count of {count}, at {pose.x}, {pose.y}")


def reload_launchers(battle_ctx: BattleContext, combatant: ShipCombatant) -> None:
    for launcher in combatant.ship.launchers:
        launcher.reload_rounds = 0
    combatant.unit.launched_squadron_count = 0
    battle_ctx.log_combatant_note(combatant, "has its launchers readied by the GM", is_internal=True)


def end_infection(battle_ctx: BattleContext, combatant: ShipCombatant) -> None:
    combatant.unit.is_infected = False
    battle_ctx.log_combatant_note(combatant, "has its virus ended by the GM")


def skip_turn(battle_ctx: BattleContext) -> list[Effect]:
    require_ongoing_battle(battle_ctx)
    _cancel_pending_actions(battle_ctx)
    if actor := battle_ctx.acting_combatant:
        battle_ctx.log_combatant_note(actor, "has the rest of its turn skipped by the GM")
    return [ResolveCasualties(), StartNextTurn()]


def end_battle(battle_ctx: BattleContext) -> list[Effect]:
    require_ongoing_battle(battle_ctx)
    _cancel_pending_actions(battle_ctx)
    return [EndBattle(outcome="ended")]


def _cancel_pending_actions(battle_ctx: BattleContext) -> None:
    battle_ctx.battle.clear_pending()
    battle_ctx.turn.shots, battle_ctx.turn.auto = [], False
