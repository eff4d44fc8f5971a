"""Skill tests in battle: who may roll each one, and automatic crew rolls."""

from collections.abc import Sequence
from functools import cache
from typing import ClassVar

from rules.battle.context import BattleContext, BattleEffect, FollowUpEffects, ShipCombatant
from rules.decisions import SkillCheck
from rules.flows import Effect
from rules.log_events import SkillTestEvent
from rules.ships.checks import build_check_request, list_check_modifiers
from rules.ships.stats import ShipTestTag, ShipTrait
from rules.skill_tests import roll_test
from rules.skills import PILOT_SKILL, Modifier, SkillResult, sum_modifiers
from rules.stations import Station, find_officer
from rules.tables import Catalogue, CatalogueRow, load_table

HELM_DUTY, GUNNERY_DUTY = "helm", "guns"
_DUTY_STATIONS = {HELM_DUTY: Station.HELM, GUNNERY_DUTY: Station.GUNNERY}
EXERTION_BONUS = 5
FLAG_BRIDGE_BONUS, FLAG_BRIDGE_RANGE = 5, 30


class BattleActionEntry(CatalogueRow):
    """A manoeuvre or an Extended Action, with the parameters of its test."""

    skills: tuple[str, ...] = (PILOT_SKILL,)
    difficulty: int = 0
    tags: tuple[ShipTestTag, ...] = ()


@cache
def load_battle_action_table(table_name: str) -> Catalogue[BattleActionEntry]:
    return load_table(__package__, table_name, Catalogue[BattleActionEntry])


class BattleCheck(SkillCheck):
    """A Check whose log events include its prompt, to tell apart the many rolls of one turn."""

    do: str = "battle.trial"
    allows_assistance: ClassVar[bool] = False  # in a battle, each explorer has an action of their own

    def build_log_events(self, result: SkillResult, *, taker_name: str = "", reason: str = "") -> list[SkillTestEvent]:
        return super().build_log_events(
            result, taker_name=": ".join(filter(None, [taker_name, self.prompt])), reason=reason
        )


def build_battle_check(
    battle_ctx: BattleContext,
    combatant: ShipCombatant,
    prompt: str,
    skills: Sequence[str],
    difficulty: int = 0,
    *,
    tags: Sequence[str] = (),
    terms: Sequence[Modifier] = (),
    hidden_modifiers: Sequence[Modifier] = (),
) -> SkillCheck:
    """Return a Check for `combatant` with no follow-up effects, so that it can also be used to show odds."""
    aid_bonuses = (
        [battle_ctx.turn.aid[tag] for tag in tags if tag in battle_ctx.turn.aid]
        if combatant is battle_ctx.acting_combatant
        else []
    )
    return SkillCheck(
        prompt=prompt,
        skills=list(skills),
        difficulty=difficulty,
        modifiers=[
            *terms,
            *_list_ally_modifiers(battle_ctx, combatant, skills),
            *(Modifier("machine spirit", value) for value in aid_bonuses),
        ],
        unseen=list(hidden_modifiers),
        aboard=True,
        ship=combatant.id,
        tags=list(tags),
        secret=combatant.ship.npc,
    )


def _list_ally_modifiers(battle_ctx: BattleContext, combatant: ShipCombatant, skills: Sequence[str]) -> list[Modifier]:
    """Return the bonus from an ally's Fleet Flag Bridge. It does not add to that of the ship's own."""
    if not skills[0].startswith(("Pilot", "Navigation")):
        return []
    flagships = [
        other
        for other in battle_ctx.active_combatants
        if other.unit.side == combatant.unit.side
        and not other.is_hidden
        and combatant.get_distance_to(other) <= FLAG_BRIDGE_RANGE
        and other.ship.has_trait(ShipTrait.GUIDES_ALLIES)
    ]
    return [Modifier("an ally's guidance", FLAG_BRIDGE_BONUS)] if flagships and combatant not in flagships else []


def list_exertion_modifiers(battle_ctx: BattleContext) -> list[Modifier]:
    """Return the Put Your Backs Into It! modifier in a list, or an empty list if no use remains."""
    return [Modifier("Put Your Backs Into It", EXERTION_BONUS)] * bool(battle_ctx.turn.urged)


def has_explorers(battle_ctx: BattleContext, combatant: ShipCombatant) -> bool:
    return combatant.ship.flagship and bool(battle_ctx.game.crew)


def list_idle_explorer_ids(battle_ctx: BattleContext) -> list[str]:
    return [explorer.id for explorer in battle_ctx.game.crew if explorer.id not in battle_ctx.turn.duties]


def list_eligible_explorer_ids(
    battle_ctx: BattleContext, combatant: ShipCombatant, duty: str = "", *, ignore_current_user: bool = False
) -> list[str] | None:
    """Return the ids of the explorers who may roll a test: empty for anyone, None if the crew rolls.

    A `duty` is an explorer's single task in a turn. It goes to its existing holder, else to the current user if idle
    (unless `ignore_current_user`), else to any idle explorer. While its station's officer is idle, it is open to every
    idle explorer, and the officer is listed first.
    """
    if not has_explorers(battle_ctx, combatant) or (battle_ctx.turn.auto and combatant is battle_ctx.acting_combatant):
        return None
    if not duty:
        return []
    game, idle_ids = battle_ctx.game, list_idle_explorer_ids(battle_ctx)
    duty_holder_ids = [explorer.id for explorer in game.crew if battle_ctx.turn.duties.get(explorer.id) == duty]
    station = _DUTY_STATIONS.get(duty)
    if not duty_holder_ids and station and (officer := find_officer(game, station)) and officer.id in idle_ids:
        return sorted(idle_ids, key=lambda explorer_id: explorer_id != officer.id)
    current_user_ids = (
        [game.current_explorer.id]
        if game.current_explorer and game.current_explorer.id in idle_ids and not ignore_current_user
        else []
    )
    return duty_holder_ids or current_user_ids or idle_ids or None


def build_roll_effect(
    battle_ctx: BattleContext,
    combatant: ShipCombatant,
    check: SkillCheck,
    duty: str = "",
    *,
    passed: Sequence[Effect] = (),
    failed: Sequence[Effect] = (),
) -> Effect:
    """Return an effect that prompts the eligible explorers to roll `check`, or rolls it for the crew."""
    eligible_ids = list_eligible_explorer_ids(battle_ctx, combatant, duty)
    duty_effects = [AssignDuty(duty=duty, asked=eligible_ids[0])] if eligible_ids else []
    outcomes = {"passed": [*duty_effects, *passed, *check.passed], "failed": [*duty_effects, *failed, *check.failed]}
    complete_check = check.model_copy(update={"only": eligible_ids or [], **outcomes})
    return (
        RollCrewCheck(check=complete_check)
        if eligible_ids is None
        else BattleCheck(**{field_name: value for field_name, value in complete_check if field_name != "do"})
    )


def get_best_skill_modifier(battle_ctx: BattleContext, check: SkillCheck) -> tuple[str, int]:
    """Return the skill of `check` with the highest total visible modifier, and that total."""
    totals = ((skill, sum_modifiers(list_check_modifiers(battle_ctx.game, check, skill))) for skill in check.skills)
    return max(totals, key=lambda entry: entry[1])


class AssignDuty(BattleEffect):
    """Effect that assigns `duty` to the explorer who rolled, or to `asked` if the crew rolled.

    A crew roll for the helm or gunnery duty uses no explorer's action.
    """

    do: str = "battle.occupy"

    duty: str
    asked: str

    def apply_to_battle(self, battle_ctx: BattleContext) -> None:
        last_result = battle_ctx.battle.last
        if explorer_id := (last_result and last_result.who) or (
            "" if self.duty in (HELM_DUTY, GUNNERY_DUTY) else self.asked
        ):
            battle_ctx.turn.duties.setdefault(explorer_id, self.duty)


class RollCrewCheck(BattleEffect):
    do: str = "battle.crew_roll"

    check: SkillCheck

    def apply_to_battle(self, battle_ctx: BattleContext) -> FollowUpEffects:
        check, game = self.check, battle_ctx.game
        if not (combatant := battle_ctx.combatants.get(check.ship)):
            return None
        skill = check.skills[0] if len(check.skills) == 1 else get_best_skill_modifier(battle_ctx, check)[0]
        rolled = roll_test(game, build_check_request(check, skill, base_target=combatant.ship.effective_crew_rating))
        result = battle_ctx.battle.last = rolled.result
        taker_name = f"{combatant.name}: {check.prompt}" if check.secret else check.prompt
        game.log_events(*check.build_log_events(result, taker_name=taker_name, reason=rolled.explanation))
        return check.passed if result.passed else check.failed


class StoreOpposedRoll(BattleEffect):
    """Effect that stores the first roll of an opposed test, for comparison with the second."""

    do: str = "battle.challenge"

    def apply_to_battle(self, battle_ctx: BattleContext) -> None:
        battle_ctx.turn.challenge = battle_ctx.battle.last
