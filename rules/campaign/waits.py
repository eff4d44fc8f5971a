"""Whom a waiting entity waits on, since when, and what is done by default if nobody answers.

Pending decisions are handled for every flow alike. A flow that also waits between decisions, such as a battle for a
turn, registers with `get_turn`.
"""

from dataclasses import dataclass, field
from functools import singledispatch

from rules.battle.context import BattleContext
from rules.battle.models import Battle
from rules.battle.tactics import PlayAutomaticTurn
from rules.battle.turns import AdvanceBattle
from rules.campaign.assignment import find_decision_officer, list_assignees, list_responsible_user_ids
from rules.crew import Explorer
from rules.decisions import SkillCheck, WaitForFlow
from rules.discovery.models import DiscoverySite
from rules.entity import Entity
from rules.fight.context import FightContext, FightEffect
from rules.fight.models import Fight
from rules.fight.turns import ContinueFight
from rules.flows import Decision, Effects, Flow
from rules.formatting import format_count
from rules.game import Game

MAX_LISTED_NAMES, MAX_NAME_LENGTH = 5, 20


@dataclass(frozen=True, slots=True)
class Turn:
    """What a flow needs when it has no public decision. `sentence` is safe to show to players."""

    sentence: str
    explorers: list[Explorer] = field(default_factory=list)  # empty if it needs a GM
    default_effects: Effects = field(default_factory=list)  # empty if it has no safe default
    is_personal: bool = False  # the turn of the one explorer in `explorers`


_GM_TURN = Turn("The GM must decide what happens next.")


@singledispatch
def get_turn(flow: Flow, game: Game) -> Turn:
    """Return what `flow` waits for, given that it has no public decision."""
    return _GM_TURN


@get_turn.register
def _get_battle_turn(battle: Battle, game: Game) -> Turn:
    if not (actor := BattleContext(game, battle).visible_acting_combatant):
        return _GM_TURN
    explorers = [] if actor.ship.npc or battle.waiting else game.crew
    return Turn(
        f"{'Any explorer' if explorers else 'The GM'} must continue the turn of {actor.name}.",
        explorers,
        [] if battle.waiting else [PlayAutomaticTurn(through=actor.id), AdvanceBattle()],
    )


class _PlayFightTurn(FightEffect):
    do: str = "fight.default_turn"

    def apply_in_fight(self, ctx: FightContext) -> Effects:
        ctx.fight.last_input_round, ctx.fight.turn.is_automatic = ctx.fight.round, True
        return [ContinueFight()]


@get_turn.register
def _get_fight_turn(fight: Fight, game: Game) -> Turn:
    if fight.waiting or not (actor := FightContext(game, fight).actor):
        return _GM_TURN
    if actor.is_npc or actor.explorer is None:
        return Turn(f"The GM must play the turn of {actor.name}.", [], [_PlayFightTurn()])
    return Turn(f"{actor.name} must take their turn.", [actor.explorer], [_PlayFightTurn()], is_personal=True)


@get_turn.register
def _get_site_turn(site: DiscoverySite, game: Game) -> Turn:
    if site.waiting:
        return _GM_TURN
    if team := [explorer for explorer in game.crew if explorer.id in site.team]:
        names = join_names([explorer.name for explorer in team], "and")
        return Turn(f"The team ({names}) must choose its next step.", team)
    return Turn("The explorers must form a team, or leave the site.", game.crew)


def list_public_decisions(entity: Entity | None) -> list[Decision]:
    """Return the pending decisions of `entity` that players can see."""
    return [decision for decision in entity.waiting if not decision.secret] if isinstance(entity, Flow) else []


def get_wait_start(entity: Entity) -> int:
    """Return the Unix time since which `entity` has waited, or 0 if it is unknown. Secrets do not affect it."""
    default = entity.updated_at if isinstance(entity, Flow) else 0
    return min((decision.asked_at for decision in list_public_decisions(entity)), default=default)


def list_awaited_explorers(game: Game, decision: Decision) -> list[Explorer]:
    """Return the officer of `decision`, or else its assignees. It is empty if only a GM can answer."""
    officer = find_decision_officer(game, decision)
    return [officer] if officer else list_assignees(game, decision)


def list_decision_user_ids(game: Game, decision: Decision) -> list[int]:
    """Return the users that `decision` waits on. One that only waits for another flow to end has none."""
    if isinstance(decision, WaitForFlow):
        return []
    return list_responsible_user_ids(game, list_awaited_explorers(game, decision))


def list_awaited_user_ids(game: Game, entity: Entity) -> list[int]:
    """Return the users that the public, waiting `entity` waits on, as far as players can tell."""
    if decisions := list_public_decisions(entity):
        return list(dict.fromkeys(user for decision in decisions for user in list_decision_user_ids(game, decision)))
    return list_responsible_user_ids(game, get_turn(entity, game).explorers if isinstance(entity, Flow) else [])


def is_wait_continued(before: Entity | None, after: Entity) -> bool:
    """Return whether `after` asks nothing new, and still waits for an answer that `before` waited for."""
    old_steps, new_steps = (
        {(decision.number, isinstance(decision, SkillCheck) and bool(decision.setback)) for decision in decisions}
        for decisions in map(list_public_decisions, (before, after))
    )
    return bool(old_steps & new_steps) and max(new_steps)[0] <= max(old_steps)[0]


def join_names(names: list[str], conjunction: str) -> str:
    """Return `names` as a phrase of bounded length, with `conjunction` before the last."""
    names = [name if len(name) <= MAX_NAME_LENGTH else f"{name[: MAX_NAME_LENGTH - 1]}…" for name in names]
    if len(names) > MAX_LISTED_NAMES:
        names[MAX_LISTED_NAMES - 1 :] = [format_count(len(names) - MAX_LISTED_NAMES + 1, "other explorer")]
    return f" {conjunction} ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
