"""The end of a Navigator's passage: stage 5, and arriving off course."""

from collections.abc import Iterator

from rules.crew import Role
from rules.decisions import Choice, ChoiceOption
from rules.flows import Effect, Effects, Flow
from rules.game import Game
from rules.log_events import HeadlineEvent
from rules.references import SystemId
from rules.ships.stats import ShipTestTag
from rules.warp.events import BeginWarpEvent
from rules.warp.models import Voyage, VoyageEffect
from rules.warp.navigation import PERCEPTION_SKILL, build_navigator_check
from rules.warp.passage import EXIT_STAGE
from rules.warp.voyage_effects import DelayVoyage, DropToRealspace
from rules.worlds.models import StarSystem
from rules.worlds.travel import EnterSystem

EXIT_DIFFICULTY, EXIT_HAZARD_DEGREES = -20, 3
COURSE_CORRECTION_DAYS = "1d10"  # house rule


def _get_nearby_names(game: Game, voyage: Voyage) -> dict[str, str]:
    nearby_ids = voyage.course.plan.nearby if voyage.course.plan else []
    names = game.entities.get_names(StarSystem, ids=nearby_ids) if nearby_ids else {}
    return {system_id: names[system_id] for system_id in nearby_ids if system_id in names}


def iter_exit_effects(game: Game, voyage: Voyage) -> Iterator[Effect]:
    """Yield stage 5, or first a correction of the course if the ship is off course and the map has no other system."""
    passage = voyage.require_passage()
    if passage.is_off_course and not _get_nearby_names(game, voyage):
        passage.is_off_course = False
        summary = "The ship comes out at the wrong star, and must make another jump."
        game.log_events(HeadlineEvent(title="Off course", summary=summary))
        yield DropToRealspace()
        yield DelayVoyage(days=COURSE_CORRECTION_DAYS)
        return
    passage.stage = EXIT_STAGE
    prompt = "Stage 5 of 5: the passage is over. Leave the warp on target, or lose days in realspace"
    yield build_navigator_check(
        game, prompt, PERCEPTION_SKILL, EXIT_DIFFICULTY, ResolveExit(), ShipTestTag.WARP_STEERING, ShipTestTag.WARP_EXIT
    )
    yield ChooseArrivalSystem()


class ResolveExit(VoyageEffect):
    """Effect that applies the latest check as stage 5. The cost of a failure is a house rule."""

    do: str = "warp.exit"

    def apply_to_voyage(self, game: Game, voyage: Voyage) -> Iterator[Effect]:
        if voyage.passed:
            game.log_note("The ship makes a clean exit from the warp")
            return
        degrees = voyage.degrees
        game.log_note("The ship leaves the warp far from the jump point")
        yield DropToRealspace(days=f"{max(1, degrees)}d5")
        if degrees >= EXIT_HAZARD_DEGREES:
            yield BeginWarpEvent(event="realspace_hazard")


class ChooseArrivalSystem(VoyageEffect):
    """Effect that asks the GM where a ship that is off course arrives. The dice select the first option."""

    do: str = "warp.choose_arrival"

    def apply_to_voyage(self, game: Game, voyage: Voyage) -> Iterator[Effect]:
        passage = voyage.require_passage()
        if not (passage.is_off_course and (names := _get_nearby_names(game, voyage))):
            passage.is_off_course = False
            return
        suggested_id = game.dice.pick_one(list(names))
        options = [
            ChoiceOption(label=names[system_id], then=[RedirectArrival(system=system_id)])
            for system_id in sorted(names, key=lambda system_id: system_id != suggested_id)
        ]
        options.append(ChoiceOption(label="On course after all", then=[RedirectArrival()]))
        prompt = "The ship is off course. Where does it arrive? The dice suggest the first system."
        yield Choice(prompt=prompt, by=Role.GM, secret=True, options=options)


class RedirectArrival(VoyageEffect):
    """Effect that ends the course at `system`. If that is blank or deleted, the ship is on course."""

    do: str = "warp.redirect"

    system: SystemId = ""

    def apply_to_voyage(self, game: Game, voyage: Voyage) -> None:
        passage, course = voyage.require_passage(), voyage.course
        system = game.entities.get(StarSystem, self.system) if self.system else None
        passage.is_off_course = bool(system)
        if system:
            game.log_events(HeadlineEvent(title="Off course", summary=f"This is not {course.destination}."))
            course.path, course.on_arrival = [*course.path[:-1], system.id], [EnterSystem(system=system.id)]

    def list_skip_effects(self, game: Game, flow: Flow) -> Effects:
        return [RedirectArrival()]
