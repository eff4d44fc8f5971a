"""Updates pending decisions after the crew, the Captain or a faction has changed."""

from collections.abc import Iterable, Iterator

from rules.campaign import resolution
from rules.campaign.assignment import (
    drop_decision,
    list_assignees,
    list_pinged_explorers,
    list_responsible_user_ids,
    reassign_decision,
)
from rules.crew import Role
from rules.decisions import SkillCheck
from rules.entity import Entity
from rules.flows import Decision, Flow
from rules.game import Game


def review_pending_decisions(game: Game, *, has_captain_changed: bool = False) -> None:
    """Pass on or drop each pending decision whose assignee cannot answer it, and ping its new assignees.

    With `has_captain_changed`, the Captain's decisions are pinged too.
    """
    for flow, decision in _iter_pending_decisions(game.entities.find_all(Entity, waiting=True)):
        if has_captain_changed and decision.by is Role.CAPTAIN:
            _ping_assignees(game, decision)
        _review_decision(game, flow, decision)


def review_public_decisions(game: Game, entities: Iterable[Entity]) -> None:
    """Like `review_pending_decisions`, for the public decisions of `entities`. The result depends on no secret one."""
    for flow, decision in _iter_pending_decisions(entities):
        if not decision.secret:
            _review_decision(game, flow, decision)


def _iter_pending_decisions(entities: Iterable[Entity]) -> Iterator[tuple[Flow, Decision]]:
    for flow in entities:
        if isinstance(flow, Flow):
            # Reviewing one decision can discard a later one.
            yield from ((flow, decision) for decision in list(flow.waiting) if decision in flow.waiting)


def _review_decision(game: Game, flow: Flow, decision: Decision) -> None:
    first_event_index = len(game.events)
    if isinstance(decision, SkillCheck) and (failure := decision.setback):
        if all(explorer.id != failure.who for explorer in game.crew):
            game.log_note(f"The failed roll stands: {decision.prompt}", secret=decision.secret)
            resolution.finish_check(game, flow, decision, failure, decision.against, first_event_index)
        return
    updated: Decision | None = decision
    for effect in decision.list_outcome_effects():
        updated = updated and effect.update_decision(game, flow, updated)
    updated = updated and reassign_decision(game, updated)
    if updated is None:
        resolution.resume_flow(game, flow, decision, drop_decision(game, flow, decision), first_event_index)
    elif updated != decision:
        game.log_note(f"Passed on: {updated.prompt}", secret=updated.secret)
        # A new number makes the old buttons stale. `prepare_decision` must not run twice, so the engine is bypassed.
        game.prior_decision_counts.setdefault(flow.key, flow.decisions_asked)
        flow.decisions_asked += 1
        update = {"number": flow.decisions_asked, "asked_at": game.timestamp}
        flow.waiting[flow.waiting.index(decision)] = updated.model_copy(update=update)
        _ping_assignees(game, updated)


def _ping_assignees(game: Game, decision: Decision) -> None:
    explorers = list_pinged_explorers(game, decision) or list_assignees(game, decision)
    if not decision.secret:
        game.ping_user_ids += list_responsible_user_ids(game, explorers)
