"""The decision that pauses a colony in a crisis, at Size 1 or on the point of collapse, and its remedies."""

from collections.abc import Iterator

from rules.colony import changes, tables
from rules.colony.models import COLLAPSE_ALERT, Colony, ColonyEffect, RemedyChoice
from rules.colony.profile import get_trait_state
from rules.colony.recommendations import CRISIS_PRIORITY, recommend_order
from rules.decisions import ChoiceOption, SkillCheck
from rules.endeavours.models import Endeavour
from rules.flows import Flow
from rules.game import Game
from rules.skills import Modifier

RALLY_LABEL, ACCEPT_LABEL = "Rally the colonists", "Let it ride"
RALLY_UPGRADE_IDS, RALLY_UPGRADE_BONUS = ("arbites", "mission", "garrison"), 5
SAFE_GROWTH_BONUS = 2  # with this bonus, a roll of 1 does not decrease Size


def get_relief_cost(colony: Colony) -> int:
    return colony.size + 1


def is_decision_required(game: Game, colony: Colony) -> bool:
    """Return whether `colony` must not run another cycle until `review_alerts` has been called."""
    return COLLAPSE_ALERT in colony.list_alerts() or _build_remedy_choice(game, colony) is not None


def review_alerts(game: Game, colony: Colony) -> RemedyChoice | None:
    """Return the decision on `colony`'s alerts, if any. A collapse with no remedy left is completed."""
    choice = _build_remedy_choice(game, colony)
    if not choice and COLLAPSE_ALERT in colony.list_alerts():
        changes.complete_collapse(game, colony)
        changes.finalize_change(game, colony)
    return choice


def _build_remedy_choice(game: Game, colony: Colony) -> RemedyChoice | None:
    """Return None if every alert is accepted, or if the rally has failed and no other remedy is available."""
    alerts = colony.list_alerts()
    if set(alerts) <= set(colony.accepted_alerts) or not (options := list(_iter_remedy_options(game, colony))):
        return None
    accept_option = ChoiceOption(label=ACCEPT_LABEL, detail=_format_risk(colony), then=[AcceptAlerts(colony=colony.id)])
    return RemedyChoice(prompt=_format_prompt(colony), options=[*options, accept_option], alerts=alerts)


def _iter_remedy_options(game: Game, colony: Colony) -> Iterator[ChoiceOption]:
    """Yield the available remedies, best first: free, then immediate, then those that take an Endeavour."""
    recommendation = recommend_order(colony) if colony.crises and not colony.collapse_cause else None
    build_options = [
        ChoiceOption(
            label=order.label, detail=order.explanation, then=[BuildRemedy(colony=colony.id, label=order.label)]
        )
        for order in filter(None, [recommendation])
    ]
    is_build_free = bool(recommendation and recommendation.is_free)
    if is_build_free:
        yield from build_options
    benefit, cost = _format_benefit(colony), get_relief_cost(colony)
    if not set(colony.list_alerts()) <= set(colony.failed_alerts):
        detail = f"A Command or Intimidate test, with one try for each report. If it passes, {benefit}."
        yield ChoiceOption(label=RALLY_LABEL, detail=detail, then=[_build_rally_check(colony)])
    if game.dynasty.wealth >= cost:
        yield ChoiceOption(
            label=f"Send aid ({cost} Profit Factor)",
            detail=f"No test is needed: {benefit}.",
            then=[RelieveColony(colony=colony.id, cost=cost)],
        )
    if not is_build_free:
        yield from build_options


def _build_rally_check(colony: Colony) -> SkillCheck:
    upgrade_names = dict.fromkeys(
        upgrade.row.name for upgrade in colony.upgrades if upgrade.type in RALLY_UPGRADE_IDS and not upgrade.endeavour
    )
    return SkillCheck(
        prompt=f"Rally the colonists of {colony.name}",
        skills=["Command", "Intimidate"],
        modifiers=[Modifier(name, RALLY_UPGRADE_BONUS) for name in upgrade_names],
        passed=[RelieveColony(colony=colony.id)],
        failed=[RecordFailedRally(colony=colony.id)],
    )


def _list_zero_trait_names(colony: Colony) -> list[str]:
    return [tables.load_colony_tables().states[crisis].of.title() for crisis in colony.crises]


def _format_prompt(colony: Colony) -> str:
    if colony.collapse_cause:
        return f"{colony.name} is about to lose its last Size to {colony.collapse_cause}. What will you do?"
    states = tables.load_colony_tables().states
    problems = [f"{states[crisis].of.title()} 0 ({states[crisis].name})" for crisis in colony.crises]
    problems += ["Size 1"] * colony.has_shrunk
    return f"{colony.name} is down to {', '.join(problems)}. Its reports wait for your answer. What will you do?"


def _format_benefit(colony: Colony) -> str:
    if colony.crises:
        return "each characteristic at 0 rises to 1" + ", and it keeps its Size" * bool(colony.collapse_cause)
    return "it keeps its Size" if colony.collapse_cause else "it cannot shrink at the next report"


def _format_risk(colony: Colony) -> str:
    if colony.collapse_cause:
        return "It becomes a Ghost Town now."
    if colony.has_shrunk:
        return "Reports go on. If it loses Size again, it becomes a Ghost Town and you are not asked."
    if "anarchy" in colony.crises:
        return "Reports go on, and each costs it 1 Size."
    return f"Reports go on, with {' and '.join(_list_zero_trait_names(colony))} at 0."


class RelieveColony(ColonyEffect):
    """Effect that spends `cost` Profit Factor and resolves every alert."""

    do: str = "colony.relieve"

    cost: int = 0

    def apply_to_colony(self, game: Game, flow: Flow, colony: Colony) -> None:
        if not colony.is_running:
            return
        reason = f"aid for {colony.name}" if self.cost else "the colonists are rallied"
        changes.spend_profit_factor(game, self.cost, reason)
        if colony.collapse_cause:
            game.log_note(f"{colony.name} keeps its last Size")
        elif colony.has_shrunk:
            bonus = max(colony.growth_bonus, SAFE_GROWTH_BONUS)
            colony.growth_bonus = game.log_change("Next growth roll's bonus", colony.growth_bonus, bonus, reason=reason)
        colony.has_shrunk, colony.collapse_cause = False, ""
        for trait in CRISIS_PRIORITY:
            if get_trait_state(trait, crisis=True).id in colony.crises:
                with changes.log_total_changes(game, colony, reason):
                    changes.set_totals(colony, {trait: 1})
                changes.update_crises(game, colony)
        changes.finalize_change(game, colony)


class RecordFailedRally(ColonyEffect):
    do: str = "colony.rally_failed"

    def apply_to_colony(self, game: Game, flow: Flow, colony: Colony) -> None:
        colony.failed_alerts = colony.list_alerts()
        game.log_note("The rally fails. It can be tried again after the next report")


class AcceptAlerts(ColonyEffect):
    """Effect that lets cycles run despite the current alerts, and completes a pending collapse."""

    do: str = "colony.accept_alerts"

    def list_skip_effects(self, game: Game, flow: Flow) -> list[ColonyEffect]:
        return [DismissAlerts(colony=self.colony)]

    def apply_to_colony(self, game: Game, flow: Flow, colony: Colony) -> None:
        colony.accepted_alerts = colony.list_alerts()
        if COLLAPSE_ALERT in colony.accepted_alerts:
            changes.complete_collapse(game, colony)
            changes.finalize_change(game, colony)


class DismissAlerts(ColonyEffect):
    """Effect of a skipped `RemedyChoice`: cycles run despite the crises, and a pending collapse is cancelled."""

    do: str = "colony.dismiss_alerts"

    def apply_to_colony(self, game: Game, flow: Flow, colony: Colony) -> None:
        colony.accepted_alerts, colony.has_shrunk, colony.collapse_cause = list(colony.crises), False, ""


class BuildRemedy(ColonyEffect):
    """Effect that executes the recommended order, if that still has `label`."""

    do: str = "colony.build_remedy"

    label: str

    def apply_to_colony(self, game: Game, flow: Flow, colony: Colony) -> None:
        if not (order := recommend_order(colony)) or order.label != self.label:
            game.log_note(f"“{self.label}” is no longer possible. Choose again")
            return
        order.execute_order(game, colony)
        if not order.is_free:
            colony.accepted_alerts = list(dict.fromkeys([*colony.accepted_alerts, *colony.crises]))
            if endeavour := game.entities.find_latest(Endeavour, parent=colony.id, open=True):
                game.queue_post(endeavour)
