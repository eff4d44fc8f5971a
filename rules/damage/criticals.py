"""Application of a critical result to its victim."""

from collections.abc import Iterable
from dataclasses import dataclass

from rules.armour import Location, format_location, get_hit_location, reduce_armour_points
from rules.characters.character import Character
from rules.characters.characteristics import CHARACTERISTIC_NAMES
from rules.crew import Explorer
from rules.damage.conditions import (
    add_condition,
    add_fatigue,
    apply_lethal_result,
    damage_characteristic,
    is_dead_or_dying,
)
from rules.damage.injuries import list_effective_armour_layers
from rules.damage.models import DamageResult, Explosion, Hit
from rules.damage.reporting import log_character_note, log_character_roll, roll_resistance_test
from rules.damage.tables import CriticalStep, get_critical_row
from rules.game import Game
from rules.skills import Modifier
from rules.teams import list_explorers_with

AMMUNITION_DAMAGE, FRAGMENT_DAMAGE, FRAGMENT_RADIUS = "1d10+5", "1d10+2", 2
MASTER_CHIRURGEON_BONUS = 20  # to a test to keep a limb
_LOST_LIMB_IDS = frozenset({"lost_hand", "lost_arm", "lost_foot", "lost_leg"})
_SIDED_INJURY_IDS = _LOST_LIMB_IDS | {"hurt_arm", "useless_arm", "useless_hand", "broken_arm", "broken_leg"}
_POSTHUMOUS_ACTIONS = frozenset({"explode_ammunition", "scatter_fragments", "free_attack"})


def apply_critical_result(game: Game, victim: Character, hit: Hit, result: DamageResult) -> None:
    """Apply the row for `victim`'s total Critical Damage, and record it in `result`. An unset location is rolled."""
    result.location = result.location or get_hit_location(game.dice.roll_die(100))
    row = get_critical_row(hit.damage_type, result.location, victim.critical_damage)
    result.critical_ids.append(row.id)
    if isinstance(victim, Explorer) and not hit.in_fight:
        game.ongoing_harm_explorer_ids.add(victim.id)
    level = f" {victim.critical_damage}" if isinstance(victim, Explorer) else ""
    log_character_note(game, victim, f"Critical Damage{level} to the {format_location(result.location)}. {row.summary}")
    _CriticalResolver(game, victim, result.location, hit.in_fight, result).apply_steps(row.steps)


def _has_chirurgeon_nearby(game: Game, victim: Character) -> bool:
    """Return whether another explorer at the location of `victim` has Master Chirurgeon and can act."""
    if not isinstance(victim, Explorer):
        return False
    return any(
        ally is not victim and ally.can_act and ally.profile.has_ability("Master Chirurgeon")
        for ally in list_explorers_with(game, victim)
    )


@dataclass(frozen=True, slots=True)
class _CriticalResolver:
    game: Game
    victim: Character
    location: Location
    in_fight: bool
    result: DamageResult

    def apply_steps(self, steps: Iterable[CriticalStep]) -> None:
        for step in steps:
            # An explorer who burns Fate to survive has still lost the limb.
            is_lasting_loss = isinstance(self.victim, Explorer) and step.condition in _LOST_LIMB_IDS
            if is_dead_or_dying(self.victim) and not (step.action in _POSTHUMOUS_ACTIONS or is_lasting_loss):
                continue
            if self._evaluate_guard(step):
                self._apply_step(step)
            else:
                self.apply_steps(step.otherwise)

    def _evaluate_guard(self, step: CriticalStep) -> bool:
        if step.test:
            is_assisted = step.condition in _LOST_LIMB_IDS and _has_chirurgeon_nearby(self.game, self.victim)
            modifiers = [Modifier("Master Chirurgeon", MASTER_CHIRURGEON_BONUS)] * is_assisted
            return not roll_resistance_test(self.game, self.victim, step.test, modifiers)
        if step.armoured is not None:
            layers = list_effective_armour_layers(self.game, self.victim)
            worn_layers = (layer for layer in layers if not (layer.innate or layer.stacks))
            return step.armoured == any(layer.points.get(self.location) for layer in worn_layers)
        return step.percent == 100 or self._roll_amount(f"{step.percent}% risk", "1d100") <= step.percent

    def _roll_amount(self, label: str, amount: int | str) -> int:
        roll = self.game.dice.roll_formula(amount)
        if roll.faces:
            log_character_roll(self.game, self.victim, label, roll)
        return roll.total

    def _apply_step(self, step: CriticalStep) -> None:
        game, victim, result = self.game, self.victim, self.result
        match step.action:
            case "die":
                apply_lethal_result(game, victim)
            case "fatigue":
                roll = game.dice.roll_formula(step.amount)
                add_fatigue(game, victim, roll.total, roll=roll, in_fight=self.in_fight)
            case "condition":
                self._add_injury(step)
            case "halve" | "reduce" | "reduce_to":
                self._reduce_characteristic(step)
            case "branch":
                total = self._roll_amount("Injury", step.amount)
                self.apply_steps(next(branch.steps for branch in step.branches if total <= branch.max_roll))
            case "drop":
                result.drops_held_item = True
                log_character_note(game, victim, "Drops what that hand holds")
            case "destroy_held_item":
                result.drops_held_item = result.destroys_held_item = True
            case "push":
                metres = game.dice.roll_total(step.amount)
                result.push_metres += metres
                log_character_note(game, victim, f"Thrown back {metres} m")
                add_fatigue(game, victim, metres * step.fatigue_per_metre, reason="thrown", in_fight=self.in_fight)
            case "remove_armour":
                add_condition(game, victim, "armour_removed", detail=format_location(self.location))
            case "damage_armour" | "destroy_armour":
                is_destroyed = step.action == "destroy_armour"
                reduce_armour_points(game, victim, self.location, None if is_destroyed else 1)
                outcome = "is destroyed" if is_destroyed else "loses 1 Armour Point"
                log_character_note(game, victim, f"{format_location(self.location)} armour {outcome}")
            case "explode_ammunition":
                radius = game.dice.roll_total(step.amount)
                result.explosions.append(Explosion(radius, AMMUNITION_DAMAGE, "X", detonates_grenades=True))
                log_character_note(game, victim, f"Any ammunition explodes: {AMMUNITION_DAMAGE} X within {radius} m")
            case "scatter_fragments":
                result.explosions.append(Explosion(FRAGMENT_RADIUS, FRAGMENT_DAMAGE, "I"))
                log_character_note(game, victim, f"Fragments: {FRAGMENT_DAMAGE} I within {FRAGMENT_RADIUS} m")
            case "free_attack":
                result.grants_free_attack = True

    def _add_injury(self, step: CriticalStep) -> None:
        game, victim, condition_id = self.game, self.victim, step.condition
        detail = format_location(self.location) if condition_id in _SIDED_INJURY_IDS else ""
        if step.amount:
            detail = f"{game.dice.roll_total(step.amount)}, {format_location(self.location)}"
        if condition_id in {"lost_eye", "lost_ear"} and victim.find_condition(condition_id):
            condition_id = "blinded" if condition_id == "lost_eye" else "deafened"
        rounds = game.dice.roll_total(step.rounds) or None
        until_day = game.calendar.day + 1 if step.lasts_hours else None
        add_condition(game, victim, condition_id, rounds=rounds, until_day=until_day, detail=detail)
        if condition_id in _LOST_LIMB_IDS:
            self._remove_superseded_injuries(detail)
            if not is_dead_or_dying(victim):
                add_condition(game, victim, "blood_loss")

    def _remove_superseded_injuries(self, detail: str) -> None:
        """Keep only the greatest loss at the location `detail`, so that its modifiers do not stack."""
        conditions = self.victim.conditions
        limb_ids = {old.id for old in conditions if old.detail == detail} & {"lost_arm", "lost_leg"}
        superseded_ids = _SIDED_INJURY_IDS - limb_ids if limb_ids else {"useless_hand"}
        self.victim.conditions = [old for old in conditions if not (old.detail == detail and old.id in superseded_ids)]

    def _reduce_characteristic(self, step: CriticalStep) -> None:
        game, victim = self.game, self.victim
        score, roll = victim.get_characteristic(step.characteristic), game.dice.roll_formula(step.amount)
        if score is None and step.action != "reduce":
            change = "is halved" if step.action == "halve" else f"falls to {roll.total}"
            name = CHARACTERISTIC_NAMES[step.characteristic]
            log_character_note(game, victim, f"{name} {change}{' permanently' * step.permanent}")
            return
        losses = {"halve": (score or 0) // 2, "reduce": roll.total, "reduce_to": (score or 0) - roll.total}
        damage_characteristic(
            game, victim, step.characteristic, losses[step.action], permanent=step.permanent, roll=roll
        )
