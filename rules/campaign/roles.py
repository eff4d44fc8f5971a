"""GM and Captain assignment, seating order, crew removal and game sessions."""

from rules.campaign.bans import add_ban, remove_ban
from rules.campaign.creation import (
    activate_explorer,
    board_explorer,
    is_user_barred,
    list_user_explorers,
    require_character_capacity,
)
from rules.campaign.reassignment import review_pending_decisions
from rules.crew import Explorer, Role
from rules.errors import UserError
from rules.game import Game
from rules.sheets.entities import erase_import_data
from rules.treasure.equipped import grant_session_lucky_fate_points

MAX_GM_COUNT = 10
# Erasure resets every other field, so that a field added later is erased without being listed.
_FIELDS_KEPT_ON_ERASURE = frozenset({"id", "user_id", "name", "aboard", "landed_on", "team_key", "insights"})


def add_gm(game: Game, user_id: int, *, by_server_manager: bool) -> None:
    """Make `user_id` a GM, replacing a provisional GM.

    Raises UserError if the user is already a GM or the campaign has `MAX_GM_COUNT` GMs. `by_server_manager` allows a
    provisional GM to be confirmed.
    """
    campaign = game.campaign
    if user_id in campaign.gms and not (campaign.provisional_gm and by_server_manager):
        raise UserError("They are a GM already.")
    if len(campaign.gms) >= MAX_GM_COUNT:
        raise UserError(f"A campaign has at most {MAX_GM_COUNT} GMs. Remove one first.")
    campaign.gms = [user_id] if campaign.provisional_gm else [*campaign.gms, user_id]
    campaign.provisional_gm = False
    game.log_note("A GM is named")


def remove_gm(game: Game, user_id: int) -> None:
    """Revoke the GM role of `user_id`. Raises UserError if they are not a GM or are the only one."""
    if user_id not in game.campaign.gms:
        raise UserError("They are not a GM of this campaign.")
    if len(game.campaign.gms) == 1:
        raise UserError("A campaign needs a GM. Name another first.")
    game.campaign.gms.remove(user_id)
    game.log_note("A GM steps down")


def set_captain(game: Game, explorer: Explorer | None) -> None:
    """Make `explorer` the Captain, or leave the role vacant if `explorer` is None."""
    game.campaign.captain = explorer.id if explorer else ""
    game.log_note(
        "Takes command as Captain" if explorer else "The ship has no Captain", explorer_id=game.campaign.captain
    )
    review_pending_decisions(game, has_captain_changed=True)


def move_to_seat(game: Game, explorer: Explorer, seat_number: int) -> None:
    """Move `explorer` to the 1-based `seat_number`. Raises UserError if it is out of range."""
    other_ids = [other.id for other in game.crew if other is not explorer]
    if not 1 <= seat_number <= len(other_ids) + 1:
        raise UserError(f"The seats are numbered from 1 to {len(other_ids) + 1}.")
    game.campaign.seating = [*other_ids[: seat_number - 1], explorer.id, *other_ids[seat_number - 1 :]]
    game.log_note(f"Takes seat {seat_number}", explorer_id=explorer.id)


def switch_explorer(game: Game, explorer: Explorer) -> None:
    """Make `explorer` the current user's active character, and bring them aboard if they are in reserve."""
    if explorer.user_id != game.user_id:
        raise UserError(f"{explorer.name} is not one of your characters.")
    if not explorer.aboard:
        board_explorer(game, explorer)
    elif explorer is not game.current_explorer:
        activate_explorer(game, explorer)
        game.log_note("Is now their player's active character", explorer_id=explorer.id)


def assign_npc_officer(game: Game, explorer: Explorer, user_id: int) -> None:
    """Make the NPC officer `explorer` the active character of `user_id`. Requires the GM role."""
    game.require_role(Role.GM)
    if not explorer.is_npc:
        raise UserError(f"{explorer.name} is not an NPC officer, so cannot be given to a player.")
    require_character_capacity(game, user_id)
    explorer.user_id, explorer.is_npc = user_id, False
    if explorer.aboard:
        activate_explorer(game, explorer)
        remove_ban(game.campaign, user_id)
    else:
        board_explorer(game, explorer)
    game.log_note("Is now a player's character", explorer_id=explorer.id)
    review_pending_decisions(game)


def remove_crew_member(game: Game, explorer: Explorer) -> None:
    """Remove `explorer` from the crew, their seat and their stations, and keep their sheet.

    If another user removes them, only a GM can bring them back. If they were their user's last character aboard, that
    applies to all the user's characters.
    """
    unseat_explorers(game, [explorer])
    if explorer.user_id is not None and explorer.user_id != game.user_id:
        is_still_aboard = game.find_active_explorer(explorer.user_id)
        for barred_explorer in [explorer] if is_still_aboard else list_user_explorers(game, explorer.user_id):
            barred_explorer.barred = True


def unseat_explorers(game: Game, explorers: list[Explorer]) -> None:
    """Take `explorers` out of the crew without barring anyone, and pass on their pending decisions."""
    campaign, explorer_ids = game.campaign, {explorer.id for explorer in explorers}
    campaign.seating = [explorer_id for explorer_id in campaign.seating if explorer_id not in explorer_ids]
    campaign.stations = {key: stations for key, stations in campaign.stations.items() if key not in explorer_ids}
    if was_captain := campaign.captain in explorer_ids:
        campaign.captain = ""
    for explorer in explorers:
        explorer.aboard = False
        game.log_note("Leaves the crew", explorer_id=explorer.id)
    review_pending_decisions(game, has_captain_changed=was_captain)


def erase_user(game: Game, user_id: int, new_ban_key: str) -> None:
    """Erase `user_id` and the sheets of all their characters. Each explorer stays, since the journal refers to it.

    A removal by a GM is kept as a keyed hash; `new_ban_key` becomes the key if the campaign has none.
    """
    game.campaign.gms = [gm for gm in game.campaign.gms if gm != user_id]
    explorers = list_user_explorers(game, user_id)
    erase_import_data(game, user_id, [explorer.id for explorer in explorers])
    if explorers and is_user_barred(game, user_id):
        add_ban(game.campaign, user_id, new_ban_key)
    if explorers_aboard := [explorer for explorer in explorers if explorer.aboard]:
        unseat_explorers(game, explorers_aboard)
    for explorer in explorers:
        explorer.user_id, explorer.name = None, "A forgotten explorer"
        for field_name, value in Explorer(user_id=None, name=explorer.name):
            if field_name not in _FIELDS_KEPT_ON_ERASURE:
                setattr(explorer, field_name, value)


def start_session(game: Game) -> None:
    """Increment the session number and reset each explorer's Fate Points to `fate_max`.

    Once-per-session abilities are keyed by the session number, so they become available again.
    """
    game.calendar.session = game.log_change("Session", game.calendar.session, game.calendar.session + 1)
    for explorer in game.crew:
        explorer.fate = game.log_change("Fate Points", explorer.fate, explorer.fate_max, explorer_id=explorer.id)
    grant_session_lucky_fate_points(game)
