"""Spending Fate Points on tests."""

from dataclasses import replace

from rules.ability_modifiers import find_ability
from rules.crew import Explorer
from rules.effects import deduct_fate_point
from rules.errors import UserError
from rules.game import Game
from rules.skill_tests import FATE_REROLL_TAG, RolledTest, SkillTestRequest, add_degrees, adjust_result, roll_test
from rules.skills import Modifier, SkillResult

FATE_BONUS = 10
MAX_CLAIMED_TESTS = 10


def spend_fate_point(game: Game, explorer: Explorer) -> bool:
    """Spend a Fate Point of `explorer` and return whether it takes effect. Raises UserError if there is none."""
    if explorer.fate <= 0:
        raise UserError(f"{explorer.name} has no Fate Points left.")
    return deduct_fate_point(game, explorer)


def buy_fate_bonus(game: Game, explorer: Explorer) -> Modifier:
    """Spend a Fate Point before a roll and return its modifier, which is 0 if the point is wasted."""
    return Modifier("Fate Point", FATE_BONUS * spend_fate_point(game, explorer))


def reroll_failure(
    game: Game, explorer: Explorer, skill: str, target: int, bonus_degrees: int = 0
) -> RolledTest | None:
    """Spend a Fate Point to re-roll a failed test against `target`, without logging the roll.

    A pass gains `bonus_degrees`. Returns None if the point is wasted, so that the failure stands.
    """
    if not spend_fate_point(game, explorer):
        return None
    if talent := find_ability(explorer, "fate_passes", skill):
        result = SkillResult(skill, target, None, True, bonus_degrees, explorer.id)
        return RolledTest(result, f"{talent}: the Fate Point passes the test")
    result = roll_test(game, SkillTestRequest(skill, base_target=target, uses_providers=False)).result
    request = SkillTestRequest(skill, explorer, target, tags=[FATE_REROLL_TAG])
    rolled = adjust_result(game, request, RolledTest(replace(result, who=explorer.id), "re-roll"))
    return replace(rolled, result=add_degrees(rolled.result, bonus_degrees))


def claim_test(explorer: Explorer, test_key: int) -> None:
    """Record that a Fate Point is spent on the standalone test `test_key`. Raises UserError if one already was."""
    if test_key in explorer.fate_test_keys:
        raise UserError("A Fate Point has already been spent on that test.")
    explorer.fate_test_keys = [*explorer.fate_test_keys, test_key][-MAX_CLAIMED_TESTS:]
