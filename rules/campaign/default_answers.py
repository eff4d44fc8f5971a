"""Answers given without the player: at a deadline, for a player who is away, and by **Roll for everyone left**."""

from collections.abc import Callable
from functools import partial

from rules import teams
from rules.campaign import resolution, waits
from rules.campaign.assignment import find_decision_officer
from rules.campaign.engine import run_effects
from rules.campaign.repetition import can_spend
from rules.crew import Explorer, Role
from rules.decisions import Choice, SkillCheck, WaitForFlow, get_assignee_ids
from rules.errors import UserError
from rules.flows import Decision, Effects, Flow
from rules.game import Game
from rules.health.mortality import find_dying_explorer_id
from rules.ships import checks
from rules.ships.risk import get_recommended_index
from rules.skills import sum_modifiers

ASSUMED_TARGET = 30  # for a skill of which the sheet says nothing
MAX_AWAY_STEPS = 20  # in one flow and action
DAILY_TEST_TAG = "daily"  # of a check that is requested again on each day of a march
MAX_DAILY_BATCHES = 30  # in one action


def apply_deadline(game: Game, flow: Flow) -> bool:
    """Answer the public decisions of `flow`, or play its turn, where that is safe. Return whether anything was done."""
    if decisions := waits.list_public_decisions(flow):
        return bool(sum(_answer_safely(game, flow, decision.number) for decision in decisions))
    return _play_turn(game, flow, waits.get_turn(flow, game).default_effects)


def list_player_checks(flow: Flow) -> list[SkillCheck]:
    """Return the pending tests of `flow` that are the players' to answer."""
    decisions = waits.list_public_decisions(flow)
    return [check for check in decisions if isinstance(check, SkillCheck) and check.by is not Role.GM]


def roll_remaining_checks(game: Game, flow: Flow) -> bool:
    """As a GM, roll `list_player_checks` and accept the failures. Return whether any was resolved.

    Checks with `DAILY_TEST_TAG` are also rolled for the following days, until another decision or Critical Damage.
    """
    game.require_role(Role.GM)
    critical_damage, is_daily = _sum_critical_damage(game), _has_only_daily_checks(flow)
    has_resolved = _roll_player_checks(game, flow)
    for _ in range(MAX_DAILY_BATCHES - 1 if has_resolved and is_daily else 0):
        can_continue = _has_only_daily_checks(flow) and _sum_critical_damage(game) <= critical_damage
        if not (can_continue and _roll_player_checks(game, flow)):
            break
    return has_resolved


def _has_only_daily_checks(flow: Flow) -> bool:
    return all(isinstance(check, SkillCheck) and DAILY_TEST_TAG in check.tags for check in flow.waiting)


def _sum_critical_damage(game: Game) -> int:
    return sum(explorer.critical_damage for explorer in game.crew)


def _roll_player_checks(game: Game, flow: Flow) -> bool:
    return bool(sum(_answer_safely(game, flow, check.number, may_lose=True) for check in list_player_checks(flow)))


def answer_for_absent_players(game: Game) -> bool:
    """Answer what only explorers left to the dice could, in the flows that this action ran. Return whether any was."""
    if not game.prior_decision_counts or not any(explorer.is_left_to_dice for explorer in game.crew):
        return False
    step_count = 0
    for flow in game.entities.list_loaded():
        if isinstance(flow, Flow) and flow.key in game.prior_decision_counts and flow.get_index_fields().public:
            for _ in range(MAX_AWAY_STEPS):
                if not _take_absent_step(game, flow):
                    break
                step_count += 1
    return step_count > 0


def _take_absent_step(game: Game, flow: Flow) -> bool:
    for decision in waits.list_public_decisions(flow):
        explorers = waits.list_awaited_explorers(game, decision)
        is_personal = bool(get_assignee_ids(decision) or find_decision_officer(game, decision))
        is_absent = is_personal and explorers and all(explorer.is_left_to_dice for explorer in explorers)
        if is_absent and _answer_safely(game, flow, decision.number):
            return True
    if flow.waiting or not flow.get_index_fields().waiting:
        return False
    turn = waits.get_turn(flow, game)
    return turn.is_personal and turn.explorers[0].is_left_to_dice and _play_turn(game, flow, turn.default_effects)


def _play_turn(game: Game, flow: Flow, effects: Effects) -> bool:
    return bool(effects) and _try_answer(game, partial(run_effects, game, flow, *effects))


def _find_pending(flow: Flow, number: int) -> Decision | None:
    return next((decision for decision in flow.waiting if decision.number == number), None)


def _answer_safely(game: Game, flow: Flow, number: int, *, may_lose: bool = False) -> bool:
    """Resolve the decision `number`, accepting a failed roll. Return whether anything changed."""
    decision, has_changed = _find_pending(flow, number), False
    if decision is None or decision.by is Role.GM or isinstance(decision, WaitForFlow):
        return False
    if isinstance(decision, Choice):
        return any(
            _try_answer(game, partial(resolution.resolve_choice, game, flow, decision, index))
            for index in _list_safe_indexes(game, decision)
        )
    assert isinstance(decision, SkillCheck)
    if not decision.setback:
        roll = _find_best_roll(game, flow, decision)
        has_changed = roll is not None and _try_answer(game, roll, may_lose=may_lose)
    if isinstance(check := _find_pending(flow, number), SkillCheck) and check.setback:
        has_changed |= _try_answer(game, partial(resolution.accept_failure, game, flow, check), may_lose=may_lose)
    return has_changed


def _list_safe_indexes(game: Game, choice: Choice) -> list[int]:
    """Return the options that spend nothing outright, the recommended one first. A dying explorer's choice has none."""
    if find_dying_explorer_id(choice):
        return []
    recommended_index = get_recommended_index(game, choice)
    indexes = [index for index, option in enumerate(choice.options) if not can_spend(option.then)]
    return sorted(indexes, key=lambda index: index != recommended_index)


def _find_best_roll(game: Game, flow: Flow, check: SkillCheck) -> Callable[[], None] | None:
    """Return a function that makes the best roll of `check`. The crew takes a ship test that no sheet covers."""
    is_personal = len(check.only) == 1
    away_ids = teams.get_locations(game) if check.aboard and not isinstance(flow, teams.TeamHost) else {}
    explorers = [
        explorer
        for explorer in waits.list_awaited_explorers(game, check)
        if (is_personal and not check.aboard) or (explorer.can_act and explorer.id not in away_ids)
    ]
    rolls: list[tuple[tuple[bool, int], Callable[[], None]]] = []
    for skill in check.skills:
        modifier = sum_modifiers(checks.list_check_modifiers(game, check, skill))
        for explorer in explorers:
            base_target, is_trained = explorer.get_base_target(skill), not explorer.is_untrained_advanced(skill)
            if not check.aboard or (is_trained and base_target is not None):
                target = modifier + (ASSUMED_TARGET if base_target is None else base_target)
                rolls.append(((is_trained, target), partial(_roll_as, game, flow, check, skill, explorer)))
        if check.aboard:
            has_assignee = is_personal or find_decision_officer(game, check) is not None
            rank = not has_assignee, modifier + resolution.get_check_crew_rating(game, check)
            rolls.append((rank, partial(resolution.roll_check, game, flow, check, skill, None)))
    return max(rolls, key=lambda ranked_roll: ranked_roll[0])[1] if rolls else None


def _roll_as(game: Game, flow: Flow, check: SkillCheck, skill: str, taker: Explorer) -> None:
    if taker.get_base_target(skill) is not None or taker.is_untrained_advanced(skill):
        resolution.roll_check(game, flow, check, skill, taker)
        return
    game.log_note(f"{skill} is not on the sheet, so {ASSUMED_TARGET} is assumed", explorer_id=taker.id)
    taker.skills[skill] = ASSUMED_TARGET  # for this roll only: an assumed number is never saved
    resolution.roll_check(game, flow, check, skill, taker)
    taker.skills.pop(skill, None)


def _try_answer(game: Game, answer: Callable[[], None], *, may_lose: bool = False) -> bool:
    """Call `answer` with a GM's permissions, and return whether it stands.

    It is rolled back if it raises UserError or, unless `may_lose`, if it lowers any of `_get_protected_amounts`.
    """
    crew, roll_back = game.crew, game.create_savepoint()
    amounts = _get_protected_amounts(game, crew)
    try:
        with game.grant_gm_role():
            answer()
    except UserError:
        roll_back()
        return False
    if may_lose or all(new >= old for new, old in zip(_get_protected_amounts(game, crew), amounts, strict=True)):
        return True
    roll_back()
    return False


def _get_protected_amounts(game: Game, crew: list[Explorer]) -> list[int]:
    """Return the dynasty's wealth, and each explorer's Fate Points, their maximum, and whether they stay in play."""
    amounts = [game.dynasty.wealth]
    for explorer in crew:
        is_lost = explorer.health.is_leaving_play or explorer.find_condition("dead")
        amounts += explorer.fate, explorer.fate_max, not is_lost
    return amounts
