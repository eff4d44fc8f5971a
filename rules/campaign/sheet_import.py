"""Previewing and saving the import of a character sheet."""

from rules.campaign.creation import create_explorer
from rules.campaign.roles import set_captain
from rules.crew import Explorer, Role
from rules.errors import UserError
from rules.game import Game
from rules.search import make_comparison_key
from rules.sheets import items, merging
from rules.sheets.entities import MAX_DRAFTS_PER_USER, NEW_CHARACTER, NEW_OFFICER, SheetBaseline, SheetDraft
from rules.sheets.models import Ambiguity, ParsedSheet, SheetValues
from rules.stations import Station, find_career_station, find_officer, list_explorer_stations, post_officer


def create_draft(game: Game, sheets: list[ParsedSheet], destination: str = "") -> SheetDraft:
    """Add a draft of `sheets` for the current user.

    `destination` is NEW_OFFICER, "@" and a user's id, an explorer's id, or "" to go by the sheet's name. Raises
    UserError if a player names anything but their own character.
    """
    draft = SheetDraft(author_id=game.user_id, is_secret=game.is_gm, sheets=sheets)
    draft.owner_id = None if game.is_gm else game.user_id
    if destination == NEW_OFFICER or destination.startswith("@"):
        game.require_role(Role.GM)
        draft.prefers_officer = destination == NEW_OFFICER
        draft.owner_id = None if draft.prefers_officer else int(destination[1:])
        destination = ""
    set_target(game, draft, destination or _find_default_target(game, draft))
    earlier_drafts = [other for other in game.entities.find_all(SheetDraft) if other.author_id == game.user_id]
    for other in earlier_drafts[: 1 - MAX_DRAFTS_PER_USER]:
        game.entities.remove(other)
    return game.entities.add(draft)


def list_updatable_explorers(game: Game, draft: SheetDraft) -> list[Explorer]:
    """Return the explorers aboard that the current user may update from `draft`."""
    owner_id = draft.owner_id if game.is_gm else game.user_id
    return [explorer for explorer in game.crew if owner_id is None or explorer.user_id == owner_id]


def _find_default_target(game: Game, draft: SheetDraft) -> str:
    explorers = [other for other in list_updatable_explorers(game, draft) if other.is_npc or not draft.prefers_officer]
    key = make_comparison_key(draft.sheets[0].name)
    if namesakes := [explorer for explorer in explorers if make_comparison_key(explorer.name) == key]:
        return namesakes[0].id if len(namesakes) == 1 else ""
    if draft.owner_id is None:
        return NEW_OFFICER if draft.prefers_officer else ""
    if not explorers:
        return NEW_CHARACTER
    is_placeholder = len(explorers) == 1 and not explorers[0].profile.skills and not find_baseline(game, explorers[0])
    return explorers[0].id if is_placeholder else ""


def set_target(game: Game, draft: SheetDraft, target: str) -> None:
    """Set what `draft` is saved as. Raises UserError if the current user may not save to `target`."""
    if target == NEW_OFFICER:
        game.require_role(Role.GM)
    elif target not in ("", NEW_CHARACTER, *(explorer.id for explorer in list_updatable_explorers(game, draft))):
        raise UserError("You can import only over your own character who is aboard. A GM can import for others.")
    draft.target, draft.resolved_conflicts = target, {}


def find_target_explorer(game: Game, draft: SheetDraft) -> Explorer | None:
    """Return the explorer that saving `draft` updates, or None."""
    return next((explorer for explorer in list_updatable_explorers(game, draft) if explorer.id == draft.target), None)


def has_target(game: Game, draft: SheetDraft) -> bool:
    """Return whether it is settled what `draft` is saved as."""
    return draft.target in (NEW_CHARACTER, NEW_OFFICER) or find_target_explorer(game, draft) is not None


def find_baseline(game: Game, explorer: Explorer) -> SheetValues | None:
    """Return the values of the last import of `explorer`, or None if there was none."""
    baseline = game.entities.get(SheetBaseline, explorer.id)
    return baseline.values if baseline else None


def list_open_ambiguities(game: Game, draft: SheetDraft) -> list[Ambiguity]:
    """Return the ambiguities of the first sheet of `draft`, except those about damage that saving would not use."""
    explorer = find_target_explorer(game, draft)
    keeps_damage = explorer and (explorer.wounds or find_baseline(game, explorer))
    ambiguities = draft.sheets[0].ambiguities
    return [other for other in ambiguities if not (keeps_damage and other.options[0].numbers.keys() == {"damage"})]


def list_open_conflicts(game: Game, draft: SheetDraft) -> list[merging.Conflict]:
    """Return the conflicts between `draft` and its target explorer that have no answer yet."""
    if not (explorer := find_target_explorer(game, draft)):
        return []
    conflicts = merging.list_conflicts(explorer, draft.sheets[0], find_baseline(game, explorer))
    return [other for other in conflicts if draft.resolved_conflicts.get(other.field) not in other.labels_by_value]


def build_merged_explorer(game: Game, draft: SheetDraft) -> Explorer:
    """Return the explorer as saving `draft` would leave it, without changing the campaign."""
    explorer = find_target_explorer(game, draft)
    merged = explorer.model_copy(deep=True) if explorer else Explorer(user_id=None, name="")
    baseline = find_baseline(game, explorer) if explorer else None
    merging.merge_sheet(merged, draft.sheets[0], baseline, draft.resolved_conflicts)
    return merged


def is_ready_to_save(game: Game, draft: SheetDraft) -> bool:
    """Return whether `draft` has a target, a name and no open question."""
    has_name = bool(draft.sheets[0].name or find_target_explorer(game, draft))
    has_question = bool(list_open_ambiguities(game, draft) or list_open_conflicts(game, draft))
    return has_name and has_target(game, draft) and not has_question


def save_first_sheet(game: Game, draft: SheetDraft) -> tuple[Explorer, int]:
    """Create or update the explorer of the first sheet of `draft`. Returns it and the number of items added.

    The caller checks `is_ready_to_save`. Raises UserError if the character cannot join the crew.
    """
    sheet = draft.sheets[0]
    owner_id = draft.owner_id if game.is_gm and draft.owner_id else game.user_id
    explorer = find_target_explorer(game, draft) or create_explorer(
        game, None if draft.target == NEW_OFFICER else owner_id, sheet.name
    )
    old_values = find_baseline(game, explorer)
    merging.merge_sheet(explorer, sheet, old_values, draft.resolved_conflicts)
    baseline = game.entities.get(SheetBaseline, explorer.id) or game.entities.add(SheetBaseline(id=explorer.id))
    item_count = items.add_new_items(game, explorer, sheet, baseline)
    baseline.values.numbers |= sheet.numbers
    baseline.values.entries |= {key: sheet.entries[key] for key in merging.ABILITY_FIELDS if sheet.entries.get(key)}
    game.log_note("Sheet imported again" if old_values else "Sheet imported", explorer_id=explorer.id)
    return explorer, item_count


def fill_vacant_posts(game: Game, explorer: Explorer) -> list[str]:
    """Post `explorer` to their career's station if it is vacant, and make a player's Rogue Trader Captain if none is.

    Only a GM's import appoints anyone, and never an explorer who has a station. Returns a phrase for each appointment.
    """
    station, phrases = find_career_station(explorer), []
    if not (game.is_gm and station) or list_explorer_stations(game, explorer):
        return []
    if station is Station.COMMAND and not (game.captain or explorer.is_npc):
        set_captain(game, explorer)
        phrases.append("is now the Captain")
    if not find_officer(game, station):
        post_officer(game, station, explorer)
        phrases.append(f"takes the {station.label} station")
    return phrases


def advance_draft(game: Game, draft: SheetDraft) -> bool:
    """Drop the first sheet of `draft`, or remove `draft` if that was its last. Returns whether any sheet remains."""
    if len(draft.sheets) == 1:
        game.entities.remove(draft)
        return False
    del draft.sheets[0]
    set_target(game, draft, _find_default_target(game, draft))
    return True


def correct_first_sheet(game: Game, draft: SheetDraft, name: str, corrections: ParsedSheet) -> None:
    """Rename the first sheet of `draft` to `name`, and apply `corrections`, which outrank what was read."""
    sheet = draft.sheets[0]
    sheet.apply_corrections(corrections)
    sheet.set_text("name", name)
    set_target(game, draft, draft.target if has_target(game, draft) else _find_default_target(game, draft))
