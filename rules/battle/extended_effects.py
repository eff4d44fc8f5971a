"""The result of each Extended Action after its test is rolled."""

from collections.abc import Iterator
from typing import Literal

from rules.battle.context import BattleContext, FollowUpEffects, ShipCombatant, TargetedTurnEffect, TurnEffect
from rules.battle.mines import lay_minefield
from rules.battle.models import IntelLevel
from rules.battle.ordnance import apply_ordnance_action
from rules.crew import Role
from rules.decisions import Choice, ChoiceOption
from rules.flows import Effect
from rules.formatting import format_count
from rules.ships.critical_effects import InflictCritical
from rules.ships.gauge_effects import ChangeMorale, change_gauge, log_ship_roll

AUGURY_RANGE, JAMMING_RANGE = 20, 10
ENGINES_CRIPPLED_CRITICAL_RESULT, DEGREES_TO_DAMAGE_ENGINES = 6, 2
INTEL_DESCRIPTIONS = {
    IntelLevel.NOTHING: "nothing",
    IntelLevel.HULL: "its hull",
    IntelLevel.ESSENTIALS: "its hull and essential components",
    IntelLevel.WEAPONS: "its hull, essentials and weapons",
    IntelLevel.DEFENCES: "its hull, essentials, weapons and defences",
    IntelLevel.EVERYTHING: "everything",
}


def get_loss_since_last_turn(combatant: ShipCombatant, gauge: Literal["population", "morale"]) -> int:
    return int(getattr(combatant.unit.last_turn, gauge) - getattr(combatant.ship, gauge))


class ApplyExtendedActionSuccess(TurnEffect):
    """Effect that applies a passed Extended Action `action`. `what` is the key of its target."""

    do: str = "battle.feat"

    action: str
    what: str = ""

    def apply_to_actor(self, battle_ctx: BattleContext, actor: ShipCombatant) -> FollowUpEffects:
        degrees, turn = battle_ctx.battle.degrees, battle_ctx.turn
        bonus, target = 5 + 5 * (degrees // 2), battle_ctx.combatants.get(self.what)
        match self.action:
            case "lock_on":
                turn.locks[int(self.what)] = bonus
                battle_ctx.log_combatant_note(actor, f"locks on: {bonus:+} to that weapon", is_internal=True)
            case "aid":
                turn.aid[self.what] = bonus
                battle_ctx.log_combatant_note(
                    actor, f"has {self.what.capitalize()} {bonus:+} for this turn", is_internal=True
                )
            case "reload" | "ready_craft" | "guide":
                apply_ordnance_action(battle_ctx, actor, self.action, self.what)
            case "backs":
                turn.urged = 1 + degrees // 3
                battle_ctx.log_combatant_note(
                    actor, f"has +5 to its next shots, repairs or firefighting (uses: {turn.urged})", is_internal=True
                )
            case "lay_mines":
                lay_minefield(battle_ctx, actor)
            case "flank_speed":
                turn.flank = 1 + degrees
                battle_ctx.log_combatant_note(actor, f"will move {turn.flank} VU further", is_internal=True)
            case "repel":
                actor.unit.repelling = 10 + 5 * degrees
                battle_ctx.log_combatant_note(
                    actor, f"has {actor.unit.repelling:+} against boarders until its next turn", is_internal=True
                )
            case "triage":
                _recover_recent_loss(battle_ctx, actor, "population", degrees, "Triage")
            case "hold_fast":
                _recover_recent_loss(battle_ctx, actor, "morale", degrees, "Hold Fast!")
            case "disinformation":
                roll = battle_ctx.game.dice.roll_formula(f"{max(1, degrees)}d5")
                morale_gain = change_gauge(battle_ctx.game, actor.ship, "morale", roll.total, roll, "for this battle")
                actor.unit.bravado += morale_gain
                actor.unit.last_turn.morale += morale_gain
            case "repairs":
                roll = battle_ctx.game.dice.roll_formula("1d5", -degrees)
                turn_count = actor.unit.repairs[self.what] = max(1, roll.total)
                log_ship_roll(battle_ctx.game, actor.ship, "Turns to repair", roll, f"{turn_count}, counting this turn")
            case "active_augury":
                _apply_active_augury(battle_ctx, actor, AUGURY_RANGE + 5 * degrees)
            case "focused_augury" if target:
                target.unit.intel = max(
                    target.unit.intel, IntelLevel(min(IntelLevel.EVERYTHING, IntelLevel.ESSENTIALS + degrees))
                )
                battle_ctx.log_combatant_note(
                    actor, f"scans {target.name}, and knows {INTEL_DESCRIPTIONS[target.unit.intel]}", is_internal=True
                )
            case "jam" if target:
                target.unit.jammed = actor.get_distance_to(target) <= JAMMING_RANGE + degrees
                battle_ctx.log_combatant_note(
                    actor, f"jams {target.name}" if target.unit.jammed else f"is out of range to jam {target.name}"
                )
            case "hail" if target:
                battle_ctx.reveal_combatant(actor)
                battle_ctx.log_combatant_note(actor, f"hails {target.name}")
                return [_build_hail_reply_choice(target)] if target.ship.npc else None
        return None


def _recover_recent_loss(
    battle_ctx: BattleContext, actor: ShipCombatant, gauge: Literal["population", "morale"], degrees: int, reason: str
) -> None:
    """Restore up to 1 + `degrees` of the loss to `gauge` since the last turn, leaving a loss of 1."""
    change_gauge(
        battle_ctx.game,
        actor.ship,
        gauge,
        max(0, min(1 + degrees, get_loss_since_last_turn(actor, gauge) - 1)),
        reason=reason,
    )


def _apply_active_augury(battle_ctx: BattleContext, actor: ShipCombatant, scan_range: int) -> None:
    detected_vessels = [
        other
        for other in battle_ctx.active_combatants
        if other.unit.side != actor.unit.side and actor.get_distance_to(other) <= scan_range
    ]
    battle_ctx.log_combatant_note(
        actor,
        f"scans {scan_range} VU, and detects {format_count(len(detected_vessels), 'enemy ship')}",
        is_internal=True,
    )
    for other in detected_vessels:
        other.unit.intel = max(other.unit.intel, IntelLevel.HULL)
        battle_ctx.reveal_combatant(other)


def _build_hail_reply_choice(target: ShipCombatant) -> Choice:
    options = [
        ChoiceOption(label="It fights on"),
        ChoiceOption(label="It is shaken", then=[ChangeMorale(ship=target.id, lose="1d5", why="hailed")]),
        ChoiceOption(label="It withdraws", then=[WithdrawOrSurrender(target=target.id, how="disengaged")]),
        ChoiceOption(label="It surrenders", then=[WithdrawOrSurrender(target=target.id, how="surrendered")]),
    ]
    return Choice(prompt=f"How does {target.name} answer the hail?", by=Role.GM, options=options)


class WithdrawOrSurrender(TargetedTurnEffect):
    do: str = "battle.stand_down"

    how: Literal["disengaged", "surrendered"]

    def apply_to_target(self, battle_ctx: BattleContext, actor: ShipCombatant, target: ShipCombatant) -> None:
        target.unit.out = self.how


class ResolveFailedFlankSpeed(TurnEffect):
    do: str = "battle.overstrain"

    def apply_to_actor(self, battle_ctx: BattleContext, actor: ShipCombatant) -> Iterator[Effect]:
        if battle_ctx.battle.degrees >= DEGREES_TO_DAMAGE_ENGINES:
            battle_ctx.reveal_combatant(actor)
            yield InflictCritical(ship=actor.id, result=ENGINES_CRIPPLED_CRITICAL_RESULT)
