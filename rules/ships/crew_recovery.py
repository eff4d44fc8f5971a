"""Recovery of Crew Population and Morale. The `order_*` functions return the effects to run."""

from collections.abc import Iterator
from typing import Literal

from rules.decisions import SkillCheck
from rules.effects import AdvanceDays, LogNote
from rules.errors import UserError
from rules.flows import Effect, Flow
from rules.game import Game
from rules.operations import Operation
from rules.ships.gauge_effects import ChangeMorale, ShipEffect, log_ship_note, prefix_ship_name
from rules.ships.models import DAYS_IN_WEEK, Ship
from rules.ships.port import RefillGauge, build_port_stay, validate_service_order
from rules.ships.shipyard_state import Shipyard, build_purchase_test
from rules.ships.stats import ShipTestTag
from rules.skills import Modifier

PAID_LEAVE_MODIFIER, HIRING_MODIFIER = 20, 20
CREW_REWARD_COST, CREW_REWARD_DIFFICULTY, CREW_REWARD_REPEAT_PENALTY = 50, 20, -10
type ShoreLeaveKind = Literal["wild", "settled", "paid"]
SHORE_LEAVE_WEEKS: dict[ShoreLeaveKind, int] = {"wild": 3, "settled": 2, "paid": 1}
type RecruitmentMethod = Literal["hired", "pressed", "prisoners"]


def _require_not_at_prison(game: Game, ship: Ship) -> None:
    if ship.at_prison and not game.is_gm:
        raise UserError("Morale cannot recover at a prison world. Leave port first, or take leave in the wilds.")


def order_shore_leave(game: Game, ship: Ship, leave: ShoreLeaveKind) -> list[Effect]:
    validate_service_order(game, ship, "morale")
    if leave != "wild":
        _require_not_at_prison(game, ship)
    days, reason = SHORE_LEAVE_WEEKS[leave] * DAYS_IN_WEEK, "shore leave"
    stay_effects: list[Effect] = (
        [AdvanceDays(days=days, why=reason)] if leave == "wild" else build_port_stay(ship, days, reason)
    )
    effects = [*stay_effects, RefillGauge(ship=ship.id, gauge="morale", why=reason)]
    if leave == "paid":
        return [
            build_purchase_test(
                game, "paid_leave", "Paid shore leave", [Modifier("leave", PAID_LEAVE_MODIFIER)], effects
            )
        ]
    return effects


def order_recruitment(game: Game, ship: Ship, recruits: RecruitmentMethod) -> list[Effect]:
    validate_service_order(game, ship, "population")
    stay_effects = build_port_stay(ship, DAYS_IN_WEEK, "recruiting")
    refill = RefillGauge(ship=ship.id, gauge="population", why="new crew")
    if recruits == "hired":
        return [
            build_purchase_test(
                game, "recruits", "Recruits", [Modifier("Common", HIRING_MODIFIER)], [*stay_effects, refill]
            )
        ]
    if recruits == "pressed":
        failure_note = LogNote(text="The press-gangs recruit nobody and cause trouble. The GM decides what trouble")
        barter_check = SkillCheck(
            prompt="Strike a deal with the press-gangs", skills=["Barter"], passed=[refill], failed=[failure_note]
        )
        prompt, skills = "Find the press-gangs", ["Common Lore (Underworld)"]
        return [*stay_effects, SkillCheck(prompt=prompt, skills=skills, passed=[barter_check], failed=[failure_note])]
    ship.at_prison = ship.flagship  # only the flagship tracks days outside port, which clear this flag
    return [*stay_effects, refill, ChangeMorale(ship=ship.id, lose="1d10+10", why="prisoners")]


class GainSpeechMorale(ShipEffect):
    do: str = "ship.heartened"

    def apply_to_ship(self, game: Game, flow: Flow, ship: Ship) -> Iterator[Effect]:
        if flow.degrees:
            yield ChangeMorale(ship=self.ship, gain=2 * flow.degrees, why="the speech")
        else:
            log_ship_note(game, ship, "The speech restores no Morale")


def order_speech(game: Game, ship: Ship) -> list[Effect]:
    validate_service_order(game, ship, "morale", anywhere=True)
    _require_not_at_prison(game, ship)
    shipyard = game.entities.get_singleton(Shipyard)
    if shipyard.speech_in == game.calendar.session:
        raise UserError(
            t"Only one speech is allowed each session. A GM starts a new session with {Operation.START_SESSION}."
        )
    shipyard.speech_in = game.calendar.session
    return [
        SkillCheck(
            prompt=prefix_ship_name(ship, "Rouse the crew: 2 Morale for each degree of success"),
            skills=["Charm", "Intimidate"],
            difficulty=-10,
            ship=ship.id,
            tags=[ShipTestTag.ABOARD],
            passed=[GainSpeechMorale(ship=ship.id)],
        )
    ]


def order_crew_reward(game: Game, ship: Ship, achievement_points: int) -> list[Effect]:
    """Return the Charm check for sharing an Endeavour's spoils with the crew.

    The caller must deduct CREW_REWARD_COST Achievement Points from the Endeavour.
    """
    validate_service_order(game, ship, "morale")
    _require_not_at_prison(game, ship)
    if achievement_points < CREW_REWARD_COST:
        raise UserError(
            f"That takes {CREW_REWARD_COST} Achievement Points from the current Endeavour, which has too few."
        )
    shipyard, session = game.entities.get_singleton(Shipyard), game.calendar.session
    previous_count = shipyard.handouts if shipyard.handouts_in == session else 0
    shipyard.handouts_in, shipyard.handouts = session, previous_count + 1
    return [
        SkillCheck(
            prompt=prefix_ship_name(ship, "Win the crew over with a share of the spoils"),
            skills=["Charm"],
            difficulty=CREW_REWARD_DIFFICULTY + CREW_REWARD_REPEAT_PENALTY * previous_count,
            ship=ship.id,
            tags=[ShipTestTag.ABOARD],
            passed=[
                ChangeMorale(ship=ship.id, gain="1d5" if ship.hull.hull_class.is_large else "1d10", why="the spoils")
            ],
        )
    ]
