"""Who can answer a decision, and what becomes of one that is discarded unanswered."""

from rules import teams
from rules.crew import Explorer, Role
from rules.decisions import SkillCheck, get_assignee_ids
from rules.flows import Decision, Effects, Flow
from rules.game import Game
from rules.ships.models import find_ship_or_flagship
from rules.stations import find_officer, list_skill_stations


def list_assignees(game: Game, decision: Decision) -> list[Explorer]:
    """Return the crew members who may answer `decision`. It is empty if only a GM can."""
    if decision.secret or decision.by is Role.GM:
        return []
    assignee_ids = get_assignee_ids(decision)
    candidates = [*filter(None, [game.captain])] if decision.by is Role.CAPTAIN else game.crew
    return [explorer for explorer in candidates if not assignee_ids or explorer.id in assignee_ids]


def find_decision_officer(game: Game, decision: Decision) -> Explorer | None:
    """Return the officer who is asked first for `decision`, a public test of the flagship, or None.

    It is derived each time, so it follows the stations. An officer who is away or unable to roll is passed over.
    """
    if not (game.campaign.stations and isinstance(decision, SkillCheck) and decision.aboard and not decision.setback):
        return None
    ship, assignees = find_ship_or_flagship(game, decision.ship), list_assignees(game, decision)
    if not (ship and ship.flagship) or len(decision.only) == 1:
        return None
    away_ids = teams.get_locations(game)
    for skill in decision.skills:
        for station in list_skill_stations([skill]):
            officer = find_officer(game, station)
            if officer is None or officer not in assignees or officer.id in away_ids:
                continue
            if officer.can_act and not officer.is_untrained_advanced(skill):
                return officer
    return None


def find_best_taker(game: Game, check: SkillCheck) -> Explorer | None:
    """Return the assignee with the highest base target for a skill of `check`, whoever of several takes it.

    Returns None if `check` has an officer or one assignee, or if an assignee's target is unknown.
    """
    assignees = [explorer for explorer in list_assignees(game, check) if explorer.can_act]
    candidates = [
        (explorer.get_base_target(skill), explorer)
        for explorer in assignees
        for skill in check.skills
        if not explorer.is_untrained_advanced(skill)
    ]
    if len(assignees) < 2 or any(target is None for target, _ in candidates) or find_decision_officer(game, check):
        return None
    away_ids = teams.get_locations(game) if check.aboard else ()
    candidates = [(target, explorer) for target, explorer in candidates if explorer.id not in away_ids]
    return max(candidates, key=lambda candidate: candidate[0] or 0)[1] if candidates else None


def list_pinged_explorers(game: Game, decision: Decision) -> list[Explorer]:
    """Return the explorers to notify of the new `decision`. It is empty if it is open to any explorer alike."""
    if officer := find_decision_officer(game, decision):
        return [officer]
    if decision.only and not decision.secret:
        return [explorer for explorer in game.crew if explorer.id in decision.only]
    return list_assignees(game, decision) if decision.by is Role.CAPTAIN else []


def list_own_explorers(game: Game) -> list[Explorer]:
    """Return the crew members that the current user plays: the active one first, and other people's last.

    Those are the absent explorers that the user answers for and, for a GM, the NPC officers.
    """
    explorers = [
        explorer
        for explorer in game.crew
        if explorer.user_id == game.user_id or (explorer.is_npc and game.is_gm) or game.is_deputy_for(explorer)
    ]
    active_explorer = game.current_explorer
    return sorted(explorers, key=lambda explorer: (explorer is not active_explorer, explorer.user_id != game.user_id))


def list_responsible_user_ids(game: Game, explorers: list[Explorer]) -> list[int]:
    """Return the players of `explorers`, or their deputies. It is the GMs if that leaves nobody."""
    present_explorers = (game.find_deputy(explorer) if explorer.is_away else explorer for explorer in explorers)
    user_ids = [explorer.user_id for explorer in present_explorers if explorer and explorer.user_id]
    return list(dict.fromkeys(user_ids or game.campaign.gms))


def find_check_taker(game: Game, check: SkillCheck) -> Explorer | None:
    """Return who rolls `check` when the current user does, or None if that has to be asked.

    It is the first of: its officer if the user plays them, an eligible character of the user, its only assignee, and
    its officer. The last two let a GM roll on someone's behalf.
    """
    officer, own_explorers = find_decision_officer(game, check), list_own_explorers(game)
    if officer in own_explorers:
        return officer
    for explorer in own_explorers:
        if explorer.id in check.only or not (check.only or explorer.is_npc):
            return explorer
    return game.entities.get(Explorer, check.only[0]) if len(check.only) == 1 else officer


def reassign_decision(game: Game, decision: Decision) -> Decision | None:
    """Return `decision` without the assignees who have left the crew.

    If none remains, a ship test is opened to every explorer. Any other decision was personal, so return None.
    """
    if not decision.only:
        return decision
    crew_ids = {explorer.id for explorer in game.crew}
    remaining_ids = [explorer_id for explorer_id in decision.only if explorer_id in crew_ids]
    if remaining_ids or (isinstance(decision, SkillCheck) and decision.aboard):
        return decision.model_copy(update={"only": remaining_ids})
    return None


def list_skip_effects(game: Game, flow: Flow, decision: Decision) -> Effects:
    """Return the distinct effects that must run if `decision` is discarded unanswered."""
    skip_effects: Effects = []
    for outcome_effect in decision.list_outcome_effects():
        skip_effects += [
            effect for effect in outcome_effect.list_skip_effects(game, flow) if effect not in skip_effects
        ]
    return skip_effects


def drop_decision(game: Game, flow: Flow, decision: Decision) -> Effects:
    """Log that `decision` is discarded because nobody can answer it, and return the effects to run instead."""
    game.log_note(f"Dropped, because it no longer applies to anyone: {decision.prompt}", secret=decision.secret)
    return list_skip_effects(game, flow, decision)
