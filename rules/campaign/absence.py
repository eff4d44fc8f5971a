"""Handing an absent player's rolls to the dice or to another player."""

from rules.campaign.assignment import list_responsible_user_ids
from rules.campaign.waits import list_awaited_user_ids
from rules.crew import Explorer
from rules.entity import Entity
from rules.errors import UserError
from rules.flows import Flow
from rules.game import Game

MAX_REVIEWED_WAITS = 50


def start_absence(game: Game, explorers: list[Explorer], deputy: Explorer | None) -> None:
    """Mark `explorers` as away. The player of `deputy` answers for them or, without one, the dice do.

    Raises UserError if `deputy` is away, or has the same player.
    """
    if deputy and any(explorer.user_id == deputy.user_id for explorer in explorers):
        raise UserError("Name another player, or leave the player option out to let the dice roll.")
    if deputy and deputy.is_away:
        raise UserError(f"{deputy.name} is away too. Name another player, or leave it to the dice.")
    for explorer in explorers:
        explorer.is_away, explorer.deputy = True, deputy.id if deputy else ""
        text = "Is away, and another player answers for them" if deputy else "Is away, and the dice roll for them"
        game.log_note(text, explorer_id=explorer.id)
    deputy_ids = list_responsible_user_ids(game, [deputy]) if deputy else []
    for flow in game.entities.get_page(Entity, 0, MAX_REVIEWED_WAITS, waiting=True, public=True).items:
        if isinstance(flow, Flow):
            # Marks the flow as run, so that `answer_for_absent_players` looks at it.
            game.prior_decision_counts.setdefault(flow.key, flow.decisions_asked)
            game.ping_user_ids += [user for user in list_awaited_user_ids(game, flow) if user in deputy_ids]


def end_absence(game: Game, explorers: list[Explorer]) -> None:
    """Give `explorers` back to their player. Raises UserError if none is away."""
    if not (absent_explorers := [explorer for explorer in explorers if explorer.is_away]):
        raise UserError(f"{explorers[0].name} is not marked as away.")
    for explorer in absent_explorers:
        explorer.is_away, explorer.deputy = False, ""
        game.log_note("Is back", explorer_id=explorer.id)
