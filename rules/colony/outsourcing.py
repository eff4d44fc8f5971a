"""Second-hand rules for giving an Objective to hirelings or to a colony's Representative."""

from dataclasses import dataclass
from functools import cache

from rules.colony.models import Colony
from rules.colony.profile import divide_rounding_up
from rules.decisions import SkillCheck
from rules.endeavours import deposit_refs, services
from rules.endeavours.models import Endeavour, Objective
from rules.errors import UserError
from rules.flows import Effect, Flow
from rules.formatting import format_count
from rules.game import Game
from rules.log_events import HeadlineEvent, RollEvent
from rules.ships.acquisition import AcquisitionTest, build_acquisition_modifiers
from rules.skills import Modifier
from rules.tables import RollTable, RollTableRow, TableModel, load_table

ASSIST_BONUS, THEME_POINTS, MIN_SUCCESS_ROLL = 10, 100, 6


class PercentRow(RollTableRow):
    percent: int


class OutsourcingTables(TableModel):
    hirelings: dict[str, int]
    losses: RollTable[PercentRow]
    durations: RollTable[PercentRow]


@cache
def load_outsourcing_tables() -> OutsourcingTables:
    return load_table(__package__, "outsourcing", OutsourcingTables)


@dataclass(frozen=True, slots=True)
class OutsourcingPlan:
    """Who takes an Objective: hirelings of `quality`, or else the Representative of `colony`."""

    quality: str = ""
    colony: Colony | None = None
    availability: str = "scarce"
    supporting_test_count: int = 0
    is_equipped: bool = False
    planned_days: int = 0


def start_outsourcing(game: Game, endeavour: Endeavour, objective: Objective, plan: OutsourcingPlan) -> Effect:
    """Return the effect that outsources `objective`. Run it in `endeavour`'s flow."""
    services.require_open(endeavour)
    if objective.is_achieved:
        raise UserError(f"“{objective.name}” is done already.")
    if endeavour.waiting:
        raise UserError(f"{endeavour.name} is waiting for a roll or a choice. Answer that first.")
    if bool(plan.quality) == bool(plan.colony):
        raise UserError("Say who does the work: give either hirelings or a colony with a Representative, not both.")
    tables, bonus_points = load_outsourcing_tables(), 0
    if colony := plan.colony:
        if not (colony.is_running and colony.leader and (row := colony.leader.row)):
            raise UserError(f"{colony.name} has no Representative to send. Appoint one on its dashboard.")
        has_theme = any(theme in row.themes for theme in objective.themes)
        agent_name, bonus_points = f"the {row.name} of {colony.name}", THEME_POINTS * has_theme
        agent_modifier = Modifier("Representative's theme", ASSIST_BONUS * has_theme)
    else:
        agent_name = f"{plan.quality.title()} hirelings"
        agent_modifier = Modifier(agent_name, tables.hirelings[plan.quality])
    modifiers = [
        agent_modifier,
        Modifier("supporting tests", ASSIST_BONUS * plan.supporting_test_count),
        Modifier("equipment", ASSIST_BONUS * plan.is_equipped),
    ]
    game.log_events(
        HeadlineEvent(title=f"“{objective.name}” is offered to {agent_name}", source=tables.losses.format_citation())
    )
    check = SkillCheck(
        prompt=f"Give {agent_name} their orders",
        skills=["Command"],
        modifiers=[modifier for modifier in modifiers if modifier.value],
        then=[ResolveOutsourcing(objective=objective.name, bonus_points=bonus_points, planned_days=plan.planned_days)],
    )
    if colony:
        return check
    acquisition_modifiers = build_acquisition_modifiers(plan.availability, craftsmanship=plan.quality)
    return AcquisitionTest(what=agent_name, modifiers=acquisition_modifiers, passed=[check])


class ResolveOutsourcing(Effect):
    """Effect that rolls the outcome of the Objective named `objective`, after the Command test in `flow.last`."""

    do: str = "colony.outsource"

    objective: str
    bonus_points: int = 0
    planned_days: int = 0

    def apply(self, game: Game, flow: Flow) -> None:
        if not (isinstance(flow, Endeavour) and flow.open):
            return
        candidates = (other for other in flow.objectives if other.name == self.objective and not other.is_achieved)
        if not (objective := next(candidates, None)):
            game.log_note(f"“{self.objective}” is no longer open, so nothing changes")
            return
        tables = load_outsourcing_tables()
        roll = game.dice.roll_formula("1d10", flow.degrees if flow.passed else -flow.degrees)
        is_success = roll.total >= MIN_SUCCESS_ROLL
        result = "They succeed" if is_success else "They fail"
        game.log_events(RollEvent(what=f"Outsourcing, {MIN_SUCCESS_ROLL}+ succeeds", roll=roll, result=result))
        if is_success:
            objective.earned = divide_rounding_up(objective.points, 2) + self.bonus_points
            reason = "half for outsourcing" + f", +{self.bonus_points} for the Representative" * bool(self.bonus_points)
            services.award_points(game, flow, objective.earned, reason)
            deposit_refs.deplete_deposit(game, objective.deposit, "objective", objective.name)
        else:
            loss = divide_rounding_up(objective.points * game.roll_table(tables.losses).percent, 100)
            services.award_points(game, flow, -loss, f"{loss} lost by outsourcing")
        percent = game.roll_table(tables.durations).percent
        if self.planned_days:
            days = divide_rounding_up(self.planned_days * percent, 100)
            game.log_note(f"The work takes {format_count(days, 'day')}. The calendar is not moved")
