"""The five stages of a posted Navigator's passage (Rogue Trader core rulebook, pages 183-186).

Players may know the base duration, from the map or from `days`. The steering test is therefore secret too, since its
degrees would give them the true duration.
"""

from collections.abc import Iterator, Sequence
from typing import Literal

from rules import fate
from rules.crew import Explorer, Role
from rules.decisions import Choice, ChoiceOption, SkillCheck
from rules.flows import Decision, Effect, Flow
from rules.formatting import format_count
from rules.game import Game
from rules.ships.models import get_flagship
from rules.ships.stats import ShipTestTag
from rules.skill_tests import SHIP_TEST_TAG, SkillTestRequest, resolve_test
from rules.skills import Modifier, SkillResult
from rules.stations import Station, find_officer
from rules.treasure.models import TreasureItem
from rules.warp.models import Voyage, VoyageCourse, VoyageEffect
from rules.warp.passage import (
    BEACON_STAGE,
    COURSE_STAGE,
    ESTIMATE_STAGE,
    LOST_BEACON_MODIFIER,
    MAX_PASSAGE_DAYS,
    Passage,
    compute_duration,
)
from rules.warp.tables import load_warp_tables

NAVIGATION_SKILL, PERCEPTION_SKILL = "Navigation (Warp)", "Perception"
BEACON_DIFFICULTY, COURSE_DIFFICULTY = 10, 10
BEACON_MODIFIER_PER_DEGREE, LOST_BEACON_DEGREES = 10, 3
MAX_STEERING_SUCCESS_DEGREES, MAX_STEERING_FAILURE_DEGREES = 3, 2
OFF_COURSE_DIGIT = 9
UNKNOWN_ROUTE_ERROR_STEPS = 2
NAVIS_PRIMA_ID = "navis-prima"

type SteeringFateUse = Literal["", "bonus", "reroll"]


def find_navigator(game: Game) -> Explorer | None:
    """Return the posted Navigator if they can act. Otherwise the crew takes their tests."""
    navigator = find_officer(game, Station.NAVIGATOR)
    return navigator if navigator and navigator.can_act else None


def list_unknown_skills(game: Game) -> list[str]:
    """Return the skills of the secret tests for which the Navigator's sheet has no target number."""
    navigator = find_navigator(game)
    skills = (NAVIGATION_SKILL, PERCEPTION_SKILL)
    return [skill for skill in skills if navigator and not navigator.has_known_target(skill)]


def get_route_modifier(game: Game, course: VoyageCourse) -> Modifier:
    """Return the modifier of the route of `course` to Navigation (Warp)."""
    if course.plan and course.plan.is_unknown_route and course.route == "ordinary":
        row_id = "unknown"
    else:
        row_id = "navis_prima" if _has_navis_prima(game) else course.route
    row = load_warp_tables().steering_routes[row_id]
    return Modifier(row.name, row.modifier)


def _has_navis_prima(game: Game) -> bool:
    holders = filter(None, (find_navigator(game), get_flagship(game)))
    items = (item for holder in holders for item in game.entities.find_all(TreasureItem, parent=holder.id))
    return any(item.design.base == NAVIS_PRIMA_ID for item in items)


def list_passage_modifiers(voyage: Voyage) -> list[Modifier]:
    """Return the modifiers of `voyage` to Navigation (Warp). Providers add those of the ship and of gear."""
    passage, plan = voyage.require_passage(), voyage.course.plan
    chart_rows = [load_warp_tables().charts[plan.chart]] if plan and plan.chart else []
    terms = [
        passage.route,
        *(Modifier(row.name, row.modifier) for row in chart_rows),
        *voyage.course.navigation,
        Modifier("Astronomican", passage.beacon_modifier or 0),
    ]
    return [term for term in terms if term.value]


def build_navigator_check(
    game: Game, prompt: str, skill: str, difficulty: int, outcome: Effect, *tags: str
) -> SkillCheck:
    """Return an open test for the Navigator, after which `outcome` runs."""
    navigator = find_navigator(game)
    only = [navigator.id] if navigator else []
    return SkillCheck(
        prompt=prompt, skills=[skill], difficulty=difficulty, aboard=True, tags=list(tags), only=only, then=[outcome]
    )


def _resolve_secret_test(game: Game, skill: str, modifiers: Sequence[Modifier], reason: str) -> SkillResult:
    navigator = find_navigator(game)
    is_assumed = not (navigator and navigator.has_known_target(skill))
    request = SkillTestRequest(
        skill,
        navigator,
        get_flagship(game).effective_crew_rating if is_assumed else None,
        modifiers,
        [SHIP_TEST_TAG, ShipTestTag.WARP_STEERING],
        secret=True,
        taker_name="" if navigator else "The crew",
        reason=reason + ", at the Crew Rating" * is_assumed,
    )
    return resolve_test(game, request)


def _get_assignment(game: Game) -> dict[str, object]:
    navigator = find_navigator(game)
    return {"by": Role.EXPLORER, "only": [navigator.id]} if navigator else {"by": Role.CAPTAIN, "only": []}


def iter_next_stage_effects(game: Game, passage: Passage) -> Iterator[Effect]:
    """Begin the next of stages 1 to 4, and yield its decision."""
    passage.stage += 1
    if passage.stage == BEACON_STAGE:
        if passage.beacon_modifier is None:
            prompt = "Stage 2 of 5: find the Astronomican. Each degree changes the steering test by 10"
            yield build_navigator_check(
                game, prompt, "Awareness", BEACON_DIFFICULTY, RecordBeaconResult(), ShipTestTag.ASTRONOMICAN
            )
        return
    if passage.stage == ESTIMATE_STAGE:
        prompt = "Stage 1 of 5: estimate how long the passage will take."
        detail = f"{NAVIGATION_SKILL}, rolled in secret. A failure gives a wrong estimate"
        options = [ChoiceOption(label="Estimate the passage", detail=detail, then=[EstimatePassage()])]
    elif passage.stage == COURSE_STAGE:
        prompt = "Stage 3 of 5: look for hazards along the course."
        detail = f"Perception {COURSE_DIFFICULTY:+}, rolled in secret. A pass makes every leg safer"
        options = [ChoiceOption(label="Chart the course", detail=detail, then=[ChartCourse()])]
    else:
        prompt, options = "Stage 4 of 5: steer the ship through the warp.", _build_steering_options(game)
    yield Choice(prompt=prompt, options=options).model_copy(update=_get_assignment(game))


def _build_steering_options(game: Game) -> list[ChoiceOption]:
    detail = f"{NAVIGATION_SKILL}, rolled in secret. It decides the true duration"
    options = [ChoiceOption(label="Steer the ship", detail=detail, then=[SteerShip()])]
    if (navigator := find_navigator(game)) and navigator.fate:
        options += [
            ChoiceOption(
                label="Fate for a re-roll",
                detail="Steer, and spend a Fate Point now. A failure is re-rolled in secret",
                then=[SteerShip(fate_use="reroll")],
            ),
            ChoiceOption(
                label="Fate for +10", detail="Steer at +10, for a Fate Point", then=[SteerShip(fate_use="bonus")]
            ),
        ]
    return options


class _SecretStageEffect(VoyageEffect):
    """Base class for the outcome of a stage's choice, which follows the Navigator's station."""

    def update_decision(self, game: Game, flow: Flow, decision: Decision) -> Decision:
        return decision.model_copy(update=_get_assignment(game))


def compute_wrong_estimate(base_days: int, error_steps: int, *, is_too_long: bool) -> int:
    """Return `base_days` multiplied or divided by 1 + `error_steps` / 4, and never `base_days` itself (house rule)."""
    if is_too_long or base_days == 1:
        return base_days + (base_days * error_steps + 3) // 4
    return max(1, base_days * 4 // (4 + error_steps))


def announce_estimate(game: Game, days: int) -> None:
    """Log the estimate `days`, with a warning if the stores are short of it."""
    game.log_note(f"The Navigator expects a passage of about {format_count(days, 'day')}")
    if (stores_days := get_flagship(game).stores_days) < days:
        game.log_note(f"The stores will last only {stores_days} of the estimated {days} days")


class EstimatePassage(_SecretStageEffect):
    """Effect that rolls stage 1, unless the GM has set the estimate."""

    do: str = "warp.estimate"

    def apply_to_voyage(self, game: Game, voyage: Voyage) -> None:
        passage = voyage.require_passage()
        if passage.estimate is None:
            result = _resolve_secret_test(game, NAVIGATION_SKILL, list_passage_modifiers(voyage), "the estimate")
            is_guess = bool(voyage.course.plan and voyage.course.plan.is_unknown_route)
            error_steps = (0 if result.passed else 1 + result.degrees) + UNKNOWN_ROUTE_ERROR_STEPS * is_guess
            passage.estimate = passage.base_days
            if error_steps:
                is_too_long = game.dice.roll_die(2) == 2
                passage.estimate = min(
                    MAX_PASSAGE_DAYS, compute_wrong_estimate(passage.base_days, error_steps, is_too_long=is_too_long)
                )
            if is_guess:
                game.log_note("The route is unknown, so the estimate is only a guess")
        announce_estimate(game, passage.estimate)


class RecordBeaconResult(VoyageEffect):
    """Effect that turns the latest check into stage 2's modifier, unless the GM has set that."""

    do: str = "warp.beacon"

    def apply_to_voyage(self, game: Game, voyage: Voyage) -> None:
        passage = voyage.require_passage()
        if passage.beacon_modifier is not None:
            game.log_note(f"The GM's ruling stands: {passage.beacon_modifier:+} to steer")
        elif not voyage.passed and voyage.degrees >= LOST_BEACON_DEGREES:
            passage.beacon_modifier = LOST_BEACON_MODIFIER
            game.log_note(f"The Astronomican is lost: {LOST_BEACON_MODIFIER} to steer")
        else:
            passage.beacon_modifier = BEACON_MODIFIER_PER_DEGREE * voyage.degrees * (1 if voyage.passed else -1)
            game.log_note(
                f"The Astronomican is {'clear' if voyage.passed else 'faint'}: {passage.beacon_modifier:+} to steer"
            )


class ChartCourse(_SecretStageEffect):
    """Effect that rolls stage 3, unless the GM has set its result."""

    do: str = "warp.chart_course"

    def apply_to_voyage(self, game: Game, voyage: Voyage) -> None:
        passage = voyage.require_passage()
        if passage.is_course_charted is None:
            modifiers = [Modifier("difficulty", COURSE_DIFFICULTY)]
            passage.is_course_charted = _resolve_secret_test(game, PERCEPTION_SKILL, modifiers, "the course").passed


def get_steering_id(result: SkillResult) -> str:
    """Return the id of the steering table's row for `result`."""
    if result.passed:
        return f"success_{min(result.degrees, MAX_STEERING_SUCCESS_DEGREES)}"
    return f"failure_{min(result.degrees, MAX_STEERING_FAILURE_DEGREES)}"


def is_off_course(result: SkillResult) -> bool:
    """Return whether `result` is a failure on which either die shows `OFF_COURSE_DIGIT`."""
    return not result.passed and OFF_COURSE_DIGIT in divmod(result.roll or 0, 10)


def update_duration(game: Game, voyage: Voyage) -> None:
    """Derive the secret duration of `voyage` from its base and steering result. Days added since are kept."""
    passage = voyage.require_passage()
    # A hidden Warp Stasis doubles the duration but not the estimate.
    days = compute_duration(passage.base_days * (2 if voyage.course.unforeseen else 1), passage.steering)
    voyage.length, voyage.planned = max(1, voyage.sailed, voyage.length + days - voyage.planned), days
    if passage.steering:
        heading = "off course" if passage.is_off_course else "on course"
        game.log_note(f"The passage truly takes {format_count(days, 'day')}, {heading}", secret=True)


class SteerShip(_SecretStageEffect):
    """Effect that rolls stage 4. The results that the GM has set are kept."""

    do: str = "warp.steer_ship"

    fate_use: SteeringFateUse = ""

    def apply_to_voyage(self, game: Game, voyage: Voyage) -> None:
        passage, navigator = voyage.require_passage(), find_navigator(game)
        modifiers, can_reroll = list_passage_modifiers(voyage), False
        if navigator and navigator.fate and self.fate_use == "bonus":
            modifiers.append(fate.buy_fate_bonus(game, navigator))
        elif navigator and navigator.fate and self.fate_use == "reroll":
            can_reroll = fate.spend_fate_point(game, navigator)
        if not passage.steering:
            result = _resolve_secret_test(game, NAVIGATION_SKILL, modifiers, "steering")
            if can_reroll and not result.passed:
                result = _resolve_secret_test(game, NAVIGATION_SKILL, modifiers, "steering, Fate Point re-roll")
            passage.steering = get_steering_id(result)
            if passage.is_off_course is None:
                passage.is_off_course = is_off_course(result)
        update_duration(game, voyage)
