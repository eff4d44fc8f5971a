"""Campaign creation and crew enrolment."""

from rules.campaign.bans import is_banned, remove_ban
from rules.crew import MAX_CHARACTERS_PER_USER, MAX_CREW_SIZE, Explorer, Role
from rules.entity import MAX_NAME_LENGTH
from rules.errors import UserError
from rules.game import Game
from rules.models import Calendar, Campaign, Dynasty
from rules.operations import Operation
from rules.ships.models import create_default_ship
from rules.text import sanitize_line
from rules.unit_of_work import SINGLETON_ID


def create_campaign(game: Game, *, can_manage_server: bool) -> None:
    """Create a campaign's initial entities, with the current user as GM.

    The GM is provisional unless `can_manage_server` is true.
    """
    game.entities.add(Campaign(id=SINGLETON_ID, gms=[game.user_id], provisional_gm=not can_manage_server))
    game.entities.add(Calendar(id=SINGLETON_ID))
    game.entities.add(Dynasty(id=SINGLETON_ID))
    game.entities.add(create_default_ship())


def add_crew_member(game: Game, user_id: int, name: str) -> Explorer:
    """Return the active character of `user_id`. If none is aboard, add their latest one, or a new one called `name`.

    Raises UserError as `board_explorer` does.
    """
    if active_explorer := game.find_active_explorer(user_id):
        return active_explorer
    if former_explorers := list_user_explorers(game, user_id):
        latest = max(former_explorers, key=lambda explorer: (not explorer.barred, explorer.activation_number))
        return board_explorer(game, latest)
    return create_explorer(game, user_id, name)


def create_explorer(game: Game, user_id: int | None, name: str) -> Explorer:
    """Add a new sheet to the crew: the active character of `user_id`, or an NPC officer if `user_id` is None.

    Raises UserError if the user has `MAX_CHARACTERS_PER_USER` sheets, or as `board_explorer` does.
    """
    if user_id is not None:
        require_character_capacity(game, user_id)
    _require_can_board(game, user_id)
    name = sanitize_line(name)[:MAX_NAME_LENGTH] or "Explorer"
    return _seat_explorer(game, game.entities.add(Explorer(user_id=user_id, is_npc=user_id is None, name=name)))


def require_character_capacity(game: Game, user_id: int) -> None:
    if len(list_user_explorers(game, user_id)) >= MAX_CHARACTERS_PER_USER:
        raise UserError(f"One person can keep {MAX_CHARACTERS_PER_USER} characters. Rename and reuse one of them.")


def board_explorer(game: Game, explorer: Explorer) -> Explorer:
    """Return `explorer`, who has left, to the crew as their user's active character.

    Raises UserError if the crew is full, or if the current user is not a GM and joining is closed or they were removed.
    """
    _require_can_board(game, explorer.user_id, is_barred=explorer.barred)
    return _seat_explorer(game, explorer)


def list_user_explorers(game: Game, user_id: int) -> list[Explorer]:
    """Return every character of `user_id`, those aboard first."""
    explorers = (*game.crew, *game.entities.find_all(Explorer, open=False))
    return [explorer for explorer in explorers if explorer.user_id == user_id]


def activate_explorer(game: Game, explorer: Explorer) -> None:
    """Make `explorer` the character that their user's commands and buttons act as."""
    if explorer.user_id is not None:
        other_numbers = [
            other.activation_number for other in list_user_explorers(game, explorer.user_id) if other is not explorer
        ]
        explorer.activation_number = max(other_numbers, default=-1) + 1


def is_user_barred(game: Game, user_id: int) -> bool:
    """Return whether a GM removed `user_id` from the crew, which bars all their characters."""
    explorers = list_user_explorers(game, user_id)
    return all(explorer.barred for explorer in explorers) if explorers else is_banned(game.campaign, user_id)


def _require_can_board(game: Game, user_id: int | None, *, is_barred: bool = False) -> None:
    if user_id is None:
        game.require_role(Role.GM)
    elif not game.is_gm:
        can_join = game.campaign.joining_open or game.find_active_explorer(user_id)
        if is_barred or not can_join or is_user_barred(game, user_id):
            raise UserError(t"You cannot join this crew by yourself. Ask a GM to add you with {Operation.JOIN_CREW}.")
    if len(game.crew) >= MAX_CREW_SIZE:
        raise UserError(
            t"The crew is full at {MAX_CREW_SIZE} explorers. A GM can remove one with {Operation.LEAVE_CREW}."
        )


def _seat_explorer(game: Game, explorer: Explorer) -> Explorer:
    explorer.aboard, explorer.barred = True, False
    if explorer.user_id is not None:
        remove_ban(game.campaign, explorer.user_id)
    activate_explorer(game, explorer)
    game.campaign.seating.append(explorer.id)
    game.log_note("Joins the crew", explorer_id=explorer.id)
    return explorer
