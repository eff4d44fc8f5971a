"""Starts fights. Another feature uses the `fight.start` effect, or `create_fight` with `build_wait_decision`."""

from collections.abc import Sequence

from rules.crew import Explorer, Role
from rules.decisions import ChoiceOption, WaitForFlow
from rules.errors import UserError
from rules.fight import roster
from rules.fight.context import DOWN_CONDITION_IDS, FightContext
from rules.fight.models import (
    DEFAULT_COVER_POINTS,
    DEFAULT_DISTANCE,
    OUTCOME_LABELS,
    Environment,
    Fight,
    FightSide,
    FoeGroup,
)
from rules.fight.tactics import equip_best_weapons
from rules.fight.turns import ContinueFight
from rules.flows import Effect, Effects, Flow
from rules.game import Game
from rules.log_events import HeadlineEvent
from rules.operations import Operation
from rules.references import ExplorerId, WeakEntityKey
from rules.teams import get_locations


def list_ongoing_fights(game: Game) -> list[Fight]:
    return [fight for fight in game.entities.find_all(Fight, open=True) if not fight.outcome]


def find_explorer_fight(game: Game, explorer: Explorer) -> Fight | None:
    """Return the ongoing fight that `explorer` is in."""
    return next((fight for fight in list_ongoing_fights(game) if fight.has_participant(explorer.id)), None)


def list_team(game: Game, team: str | None = None) -> list[Explorer]:
    """Return the explorers that `team` names, except those in another fight unless that leaves nobody.

    `team` is "away", "aboard" or "all". The default is those off the ship, or else the whole crew.
    """
    away_ids = get_locations(game).keys()
    candidates = [explorer for explorer in game.crew if not find_explorer_fight(game, explorer)] or game.crew
    if team == "all" or (team is None and not any(explorer.id in away_ids for explorer in candidates)):
        return candidates
    return [explorer for explorer in candidates if (explorer.id in away_ids) != (team == "aboard")]


def require_not_fighting(game: Game, explorer: Explorer) -> None:
    if fight := find_explorer_fight(game, explorer):
        raise UserError(
            t"{explorer.name} is already in the fight “{fight.name}”. {Operation.ADD_TO_FIGHT} brings in more foes, "
            t"and {Operation.END_FIGHT} ends it."
        )


def can_fight(explorer: Explorer) -> bool:
    return not any(condition.id in DOWN_CONDITION_IDS for condition in explorer.conditions)


def create_fight(
    game: Game,
    name: str,
    explorers: Sequence[Explorer],
    groups: Sequence[FoeGroup],
    *,
    distance: int = DEFAULT_DISTANCE,
    surprised: FightSide | None = None,
    cover_points: int = DEFAULT_COVER_POINTS,
    environment: Sequence[Environment] = (),
) -> Fight:
    """Create and post a fight. Its first turn starts when its agenda is next run.

    Raises UserError if none of `explorers` can fight, one is in another fight, or there are too many combatants.
    """
    for explorer in explorers:
        require_not_fighting(game, explorer)
    if not any(map(can_fight, explorers)):
        raise UserError(t"A fight needs a conscious explorer. Players come aboard with {Operation.JOIN_CREW}.")
    fight = Fight(
        name=name, day=game.calendar.day, distance=distance, cover_points=cover_points, environment=list(environment)
    )
    ctx = FightContext(game, game.entities.add(fight))
    foe_names = ", ".join(f"{group.count} × {group.name}" for group in groups if not group.hidden)
    game.log_events(HeadlineEvent(title=f"A fight begins: {name}", summary=foe_names))
    roster.add_explorers(ctx, list(explorers))
    for group in groups:
        roster.add_group(ctx, group)
    if all(group.hidden for group in groups):
        while fight.hidden_groups:
            roster.reveal_group(ctx, 0)
    for combatant in ctx.combatants.values():
        equip_best_weapons(ctx, combatant)
        combatant.state.surprised = combatant.state.side == surprised and not (
            combatant.has_ability("Rapid Reaction") and ctx.roll_test(combatant, "Agility").passed
        )
    fight.agenda = [ContinueFight()]
    game.queue_post(fight)
    return fight


class OutcomeBranches(Effect):
    """Effect that runs the list named after the outcome of `fight`, and then `then`, in the flow that waited."""

    do: str = "fight.outcome"

    fight: WeakEntityKey | None = None
    victory: Effects = []
    defeat: Effects = []
    escape: Effects = []
    ended: Effects = []  # by the GM, or if the outcome is unavailable
    then: Effects = []

    def apply(self, game: Game, flow: Flow) -> Effects:
        fight = game.entities.get(Fight, self.fight[1]) if self.fight else None
        branch: Effects = getattr(self, fight.outcome) if fight and fight.outcome else self.ended
        if fight and fight.outcome:
            game.log_note(f"Outcome of the fight: {OUTCOME_LABELS[fight.outcome]}")
        return [*branch, *self.then]


def build_wait_decision(fight: Fight, flow: Flow, branches: OutcomeBranches) -> WaitForFlow:
    """Return the decision that suspends `flow` until `fight` ends, and then runs `branches`."""
    fight.awaited_by = fight.origin = flow.key
    return WaitForFlow(
        prompt=f"Waiting for the end of the fight: {fight.name}",
        by=Role.GM,
        until=fight.key,
        ended=[branches.model_copy(update={"fight": fight.key})],
        options=[ChoiceOption(label="Continue without waiting", then=[*branches.ended, *branches.then])],
    )


class StartFight(OutcomeBranches):
    """Effect that starts a fight between the explorers `who`, or the whole crew, and `foes`.

    If one of them is already fighting, `foes` join that fight. The calling flow waits for the outcome if `waits`.
    """

    do: str = "fight.start"

    name: str = "Fight"
    foes: list[FoeGroup]
    who: list[ExplorerId] = []
    distance: int = DEFAULT_DISTANCE
    surprised: FightSide | None = None
    environment: list[Environment] = []
    fear_rating_faced: int = 0  # the explorers have already tested against this rating
    waits: bool = True

    def apply(self, game: Game, flow: Flow) -> Effects:
        explorers = [explorer for explorer in game.crew if not self.who or explorer.id in self.who]
        if fight := next(filter(None, (find_explorer_fight(game, explorer) for explorer in explorers)), None):
            ctx = FightContext(game, fight)
            for group in self.foes:
                if count := min(group.count, roster.count_free_slots(ctx)):
                    roster.add_group(ctx, group.model_copy(update={"count": count}))
            game.queue_post(fight)
        elif any(map(can_fight, explorers)):
            fight = create_fight(
                game, self.name, explorers, self.foes,
                distance=self.distance, surprised=self.surprised, environment=self.environment,
            )  # fmt: skip
            for state in fight.combatants:
                state.fear_rating_faced = self.fear_rating_faced * bool(state.explorer)
        else:
            game.log_note("No explorer can fight, so no fight starts. The GM decides what happens")
        if not (fight and self.waits) or fight.awaited_by or fight is flow:
            return [*self.ended, *self.then] if self.waits else self.then
        branches = OutcomeBranches(
            **{name: getattr(self, name) for name in ("victory", "defeat", "escape", "ended", "then")}
        )
        return [build_wait_decision(fight, flow, branches)]
