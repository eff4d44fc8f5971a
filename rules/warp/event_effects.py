"""Effects that are specific to warp events."""

from collections.abc import Iterator
from math import ceil

from rules.combinators import Repeat
from rules.decisions import Choice, ChoiceOption, SkillCheck
from rules.dice import DiceAmount
from rules.effects import ChangeFatePoints
from rules.expeditions.shipboard_fights import FightRuling, ShipboardFoes
from rules.flows import Effect, Effects, Flow
from rules.game import Game
from rules.ships.component_effects import InflictConditions
from rules.ships.components import ComponentCondition
from rules.ships.effects import ChangeCrewPopulation, ChangeMorale, FireSalvo
from rules.ships.models import get_flagship
from rules.ships.risk import get_best_target
from rules.ships.stats import ShipTestTag, ShipTrait
from rules.ships.tables import ComponentKind
from rules.skill_tests import SkillTestRequest, resolve_test
from rules.skills import PILOT_SKILL, Modifier
from rules.warp.models import PortentTruth, Voyage, VoyageEffect, get_active_blocker
from rules.warp.voyage_effects import SailDays

GREAT_DAEMON_WOUNDS = 60  # chosen for this project
DAILY_WILLPOWER_PENALTY = -10  # applied to a rampaging daemon's Willpower for each day


class EvadeWarpHazard(Effect):
    """Effect that offers a Pilot or a Tech-Use test to avoid a hazard. `failed` runs on a failure."""

    do: str = "warp.evade"

    what: str
    pilot: int
    tech_use: int
    celestial: bool = False
    risk: str
    failed: Effects

    def apply(self, game: Game, flow: Flow) -> Iterator[Effect]:
        pilot_check = SkillCheck(
            prompt=f"Steer clear of {self.what}",
            skills=[PILOT_SKILL],
            difficulty=self.pilot,
            aboard=True,
            tags=[ShipTestTag.MANOEUVRABILITY, *[ShipTestTag.HAZARD] * self.celestial],
            failed=self.failed,
        )
        tech_use_check = pilot_check.model_copy(
            update={"prompt": f"Ride out {self.what}", "skills": ["Tech-Use"], "difficulty": self.tech_use, "tags": []}
        )
        yield Choice(
            prompt=f"How does the ship meet {self.what}? A failure means {self.risk}.",
            recommended=int(get_best_target(game, tech_use_check) > get_best_target(game, pilot_check)),
            options=[
                ChoiceOption(
                    label="Steer clear", detail=f"Pilot {self.pilot:+}, with Manoeuvrability", then=[pilot_check]
                ),
                ChoiceOption(label="Ride it out", detail=f"Tech-Use {self.tech_use:+}", then=[tech_use_check]),
            ],
        )


class LoseHalvedCrew(Effect):
    """Effect that reduces Crew Population by half of `lose`, rounded up."""

    do: str = "warp.half_crew"

    lose: DiceAmount

    def apply(self, game: Game, flow: Flow) -> Iterator[Effect]:
        yield ChangeCrewPopulation(lose=ceil(game.roll_and_log("Casualties", self.lose) / 2), why="halved")


class DrainHighestFate(Effect):
    """Effect that takes one Fate Point from the explorer with the most. Ties are broken at random."""

    do: str = "warp.unweave"

    def apply(self, game: Game, flow: Flow) -> Iterator[Effect]:
        if max_fate := max((explorer.fate for explorer in game.crew), default=0):
            yield ChangeFatePoints(
                who=game.dice.pick_one([explorer for explorer in game.crew if explorer.fate == max_fate]).id, lose=1
            )


class DamageComponentsOfKind(Effect):
    do: str = "warp.wreck"

    component: ComponentKind

    def apply(self, game: Game, flow: Flow) -> Iterator[Effect]:
        for component in get_flagship(game).components:
            if component.kind is self.component:
                yield InflictConditions(component=component.number, conditions=[ComponentCondition.DAMAGED])


class FireWarpSalvos(Effect):
    """Effect that fires `shots` salvos at the flagship, with only its Geller Field as shields."""

    do: str = "warp.broadsides"

    shots: DiceAmount
    weapon: str
    ballistic_skill: int
    attacker: str

    def apply(self, game: Game, flow: Flow) -> Iterator[Effect]:
        shields = 3 if get_flagship(game).has_trait(ShipTrait.WARPSBANE) else 1
        salvo = FireSalvo(
            weapon=self.weapon, ballistic_skill=self.ballistic_skill, shields=shields, attacker=self.attacker
        )
        yield Repeat(times=self.shots, what="Shots", effects=[salvo])


class DaemonRampage(VoyageEffect):
    """Effect that repeats daily until the explorers banish the daemon or it fails its Willpower test."""

    do: str = "warp.rampage"

    day: int = 1

    def apply_to_voyage(self, game: Game, voyage: Voyage) -> Iterator[Effect]:
        if get_active_blocker(voyage, get_flagship(game)):
            return
        cost_text = (
            f"1d10 Crew and Morale, doubled if it passes Willpower {DAILY_WILLPOWER_PENALTY * self.day:+}. "
            "If not, it is banished"
        )
        yield FightRuling(
            prompt=f"The daemon is loose, day {self.day}. Do the explorers bring it down?",
            foes=[ShipboardFoes(name="Great daemon", foe="ebon-geist", wounds=GREAT_DAEMON_WOUNDS)],
            options=[
                ChoiceOption(label="They banish it", detail="They must face it in person"),
                ChoiceOption(
                    label="It rampages for a day", detail=cost_text, then=[SailDays(), ResolveRampageDay(day=self.day)]
                ),
            ],
        )


class ResolveRampageDay(VoyageEffect):
    do: str = "warp.carnage"

    day: int

    def apply_to_voyage(self, game: Game, voyage: Voyage) -> Iterator[Effect]:
        loss = game.roll_and_log("The day's toll", "1d10")
        modifiers = [Modifier("days of rampage", DAILY_WILLPOWER_PENALTY * self.day)]
        # Secret, because the target number would reveal the daemon's Willpower. Uncapped, so that the rampage ends.
        request = SkillTestRequest(
            "Willpower",
            None,
            voyage.daemon_willpower,
            modifiers,
            secret=True,
            uses_providers=False,
            is_capped=False,
            taker_name="The daemon",
        )
        result = resolve_test(game, request)
        game.log_note(
            "The daemon holds on: the toll is doubled" if result.passed else "The daemon loses its grip, and is gone"
        )
        yield ChangeCrewPopulation(lose=loss * (1 + result.passed))
        yield ChangeMorale(lose=loss * (1 + result.passed))
        if result.passed:
            yield DaemonRampage(day=self.day + 1)


class RecordPortentTruth(VoyageEffect):
    """Effect that records a portent's `truth` on the active incident, visible only to GMs."""

    do: str = "warp.foretell"

    truth: PortentTruth

    def apply_to_voyage(self, game: Game, voyage: Voyage) -> None:
        if voyage.active_incident:
            voyage.active_incident.truth = self.truth
