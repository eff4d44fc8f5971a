"""A test that a user rolls outside any flow."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from rules import fate
from rules.assistance import build_leadership_modifier, can_be_assisted, find_assistance_problem
from rules.characters.characteristics import CHARACTERISTIC_NAMES
from rules.characters.tables import get_skill_characteristic
from rules.crew import MAX_TARGET_NUMBER, Explorer
from rules.errors import UserError
from rules.formatting import join_with_commas
from rules.game import Game
from rules.log_events import SkillTestEvent
from rules.skill_tests import RolledTest, SkillTestRequest, find_immunity, list_bonus_degrees, roll_test
from rules.skills import Modifier, list_skill_names

UNNAMED_SKILL = "Test"


@dataclass(frozen=True, slots=True, kw_only=True)
class StandaloneTest:
    """A test of `skill` from the sheet of `taker`, or against `target`."""

    skill: str = ""
    taker: Explorer | None = None
    target: int | None = None  # before damage and modifiers; saved if it is a known skill that the sheet lacks
    modifier: int = 0
    tags: Sequence[str] = ()
    helpers: Sequence[Explorer] = ()
    is_led: bool = False  # an ally grants the Exceptional Leader bonus
    spends_fate: bool = False  # on a bonus before the roll
    reason: str = ""
    secret: bool = False  # it is not logged


def roll_standalone_test(game: Game, test: StandaloneTest) -> tuple[RolledTest, int]:
    """Roll `test`, and return it with the degrees that a pass gains. Raises UserError if it cannot be taken."""
    taker, skill = test.taker, test.skill or UNNAMED_SKILL
    modifiers, base_target = [Modifier("modifier", test.modifier)], test.target
    if base_target is None:
        _require_sheet_target(test)
    elif (
        taker
        and skill in list_skill_names()
        and not taker.has_known_target(skill)
        and 0 < base_target <= MAX_TARGET_NUMBER
    ):
        taker.set_target(skill, base_target)
        game.log_note(f"{skill} {base_target} is saved on the sheet", explorer_id=taker.id, secret=test.secret)
        base_target = None
    base_notes = [] if base_target is None else _list_damage_terms(taker, skill)
    if test.is_led:
        modifiers.append(build_leadership_modifier(game, taker))
    if test.spends_fate:
        if not taker:
            raise UserError("Only an explorer can spend a Fate Point. Name one in the explorer option.")
        modifiers.append(fate.buy_fate_bonus(game, taker))
    request = SkillTestRequest(
        skill, taker, base_target, [*modifiers, *base_notes], test.tags, helper_count=_count_helpers(game, test)
    )
    rolled = roll_test(game, request)
    if not test.secret:
        reason = join_with_commas(test.reason, rolled.explanation)
        game.log_events(SkillTestEvent(result=rolled.result, who=request.explorer_id, why=reason))
    base = taker.get_base_target(skill) if taker and base_target is None else base_target
    if rolled.explanation and rolled.result.roll:
        rolled = replace(rolled, explanation=f"base {base}, {rolled.explanation}")
    return rolled, sum(term.value for term in list_bonus_degrees(request))


def _list_damage_terms(taker: Explorer | None, skill: str) -> list[Modifier]:
    if not (taker and (characteristic := get_skill_characteristic(skill))):
        return []
    damage = taker.characteristic_damage.get(characteristic, 0)
    return [Modifier(f"damage to {CHARACTERISTIC_NAMES[characteristic]}", -damage)]


def _require_sheet_target(test: StandaloneTest) -> None:
    taker, skill = test.taker, test.skill
    if not skill:
        raise UserError("Give a skill, such as skill:Dodge, or a target number, such as target:45.")
    if not taker:
        raise UserError(f"You have no explorer to read {skill} from. Add its number in the target option.")
    if taker.is_untrained_advanced(skill):
        raise UserError(
            f"{taker.name} is not trained in {skill}, and an Advanced skill cannot be tested untrained. "
            "If the sheet is wrong, add the number in the target option."
        )
    if taker.get_base_target(skill) is None and not find_immunity(taker, test.tags, skill):
        raise UserError(f"{taker.name}'s sheet has no {skill}. Add its number in the target option, and it is saved.")


def _count_helpers(game: Game, test: StandaloneTest) -> int:
    helpers = {helper.id: helper for helper in test.helpers}.values()
    if helpers and not test.skill:
        raise UserError("A helper must be trained in the skill, so name it in the skill option.")
    if helpers and not can_be_assisted(test.skill, test.tags):
        raise UserError("Nobody can assist a Reaction, or a test against Fear, poison or disease.")
    for helper in helpers:
        if problem := find_assistance_problem(game, helper, test.taker, test.skill):
            raise UserError(problem)
    return len(helpers)
