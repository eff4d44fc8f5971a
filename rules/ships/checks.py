"""The test request of a pending check, and the modifiers of the ship and its surroundings to any test."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rules import teams
from rules.crew import Explorer
from rules.decisions import SkillCheck
from rules.formatting import join_with_commas
from rules.game import Game
from rules.models import LOCAL_MODIFIER_REASON
from rules.ships.models import find_ship_or_flagship
from rules.ships.stats import ShipStat, ShipTestTag
from rules.skill_tests import (
    ASHORE_TAG,
    SHIP_TEST_TAG,
    RolledTest,
    SkillTestRequest,
    build_target,
    list_modifiers,
    modifier_provider,
    result_adjuster,
)
from rules.skills import Modifier, includes_skill

_SHIP_WEAPON_SKILL = "Ballistic Skill"  # a ship's bonus to it is for the ship's own guns


def build_check_request(
    check: SkillCheck,
    skill: str,
    taker: Explorer | None = None,
    *,
    base_target: int | None = None,
    extra_modifiers: Sequence[Modifier] = (),
) -> SkillTestRequest:
    """Return the request for `taker`, or someone whose target is `base_target`, to roll `check` with `skill`."""
    difficulty = Modifier("difficulty", check.difficulty)
    return SkillTestRequest(
        skill,
        taker,
        base_target,
        [difficulty, *check.modifiers, *check.skill_modifiers.get(skill, ()), *extra_modifiers],
        [*check.tags, *[SHIP_TEST_TAG] * check.aboard],
        check.secret,
        hidden_modifiers=check.unseen,
        is_opposed=bool(check.opponent),
        ship_id=check.ship,
    )


def list_check_modifiers(game: Game, check: SkillCheck, skill: str) -> list[Modifier]:
    """Return the visible modifiers to `check` that apply whoever takes it."""
    return list_modifiers(game, build_check_request(check, skill))


def get_visible_target(game: Game, check: SkillCheck, skill: str, explorer: Explorer) -> int | None:
    """Return the target of `explorer` in `check` without its secret modifiers, or None if it would be asked for."""
    target = build_target(game, build_check_request(check, skill, explorer))
    return replace(target, hidden_modifiers=()).total if target and explorer.has_known_target(skill) else None


def is_shipboard_test(request: SkillTestRequest) -> bool:
    """Return whether the task of `request` is on the ship, wherever its taker is recorded to be."""
    return SHIP_TEST_TAG in request.tags or ShipTestTag.ABOARD in request.tags


def is_taken_aboard(game: Game, request: SkillTestRequest) -> bool:
    """Return whether `request` is a shipboard test, or any other test by an explorer who is on the flagship."""
    if is_shipboard_test(request):
        return True
    if not request.explorer_id or ASHORE_TAG in request.tags:
        return False
    return request.explorer_id not in teams.get_locations(game)


@modifier_provider
def _iter_ship_and_system_modifiers(game: Game, request: SkillTestRequest) -> Iterator[Modifier]:
    skill, surroundings = request.skill, game.surroundings
    is_personal_shot = skill == _SHIP_WEAPON_SKILL and not is_shipboard_test(request)
    is_aboard = not is_personal_shot and is_taken_aboard(game, request)
    ship = find_ship_or_flagship(game, request.ship_id) if is_aboard else None
    ship_modifiers = ship.list_test_modifiers(skill, request.tags) if ship else []
    yield from ship_modifiers
    for key, value in surroundings.modifiers.items():
        if includes_skill(key, skill) or key in request.tags:
            yield Modifier(LOCAL_MODIFIER_REASON, value)
    if detection := next((term for term in (*request.modifiers, *ship_modifiers) if term.reason == "Detection"), None):
        detection_penalty = max(0, detection.value) // 2 * surroundings.halves_detection
        yield Modifier("interference", surroundings.detection - detection_penalty)


@result_adjuster
def _add_repair_degrees(game: Game, request: SkillTestRequest, rolled: RolledTest) -> RolledTest:
    is_passed_repair = rolled.result.passed and ShipTestTag.REPAIR in request.tags
    ship = find_ship_or_flagship(game, request.ship_id) if is_passed_repair else None
    if not (ship and (degrees := ship.get_stat(ShipStat.REPAIR_DEGREES))):
        return rolled
    result = replace(rolled.result, degrees=rolled.result.degrees + degrees)
    return RolledTest(result, join_with_commas(rolled.explanation, f"{degrees:+} degree from the ship"))
