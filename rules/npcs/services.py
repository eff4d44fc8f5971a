"""Creates, edits, reveals and removes NPCs."""

from collections.abc import Collection

from rules.errors import UserError
from rules.game import Game
from rules.npcs.models import MAX_NPC_COUNT, STANDING_LABELS, Npc, NpcStanding, StandingType
from rules.search import list_equal_names
from rules.sheets.parser import parse_stat_block
from rules.text import sanitize_line, validate_name
from rules.worlds.named_locations import find_location, match_location


def format_standings(npc: Npc) -> str:
    return ", ".join(STANDING_LABELS[standing.type] for standing in npc.standings) or "Neutral"


def get_location_name(game: Game, npc: Npc, *, include_hidden: bool) -> str:
    """Return the name of the location of `npc`, or "" if it has none or it is hidden without `include_hidden`."""
    location = find_location(game, npc.location, include_hidden=include_hidden)
    return location.name if location else npc.location_text


def validate_unique_name(game: Game, text: str, npc_id: str = "") -> str:
    """Return `text` as a name. Raises UserError if an NPC other than `npc_id` has it."""
    name = validate_name(text)
    if set(list_equal_names(name, game.entities.get_names(Npc))) - {npc_id}:
        raise UserError(f"An NPC is already called “{name}”. Edit that one, or choose another name.")
    return name


def add_npc(game: Game, npc: Npc) -> None:
    """Add `npc` to the campaign. Raises UserError at MAX_NPC_COUNT."""
    if game.entities.get_page(Npc, 0, 1).item_count >= MAX_NPC_COUNT:
        raise UserError(f"The campaign has {MAX_NPC_COUNT:,} NPCs, which is the most. Remove one first.")
    game.entities.add(npc)
    game.log_note(f"NPC prepared: {npc.name}", secret=True)


def set_location(game: Game, npc: Npc, text: str) -> None:
    """Put `npc` at the system or place that `text` identifies exactly, or else keep `text` as free text."""
    text = sanitize_line(text)
    location = match_location(game, text) if text else None
    npc.location, npc.location_text = (location.ref, "") if location else ("", text)


def set_standings(game: Game, npc: Npc, standing_types: Collection[StandingType]) -> None:
    """Replace the standings of `npc` with `standing_types`. One that it already has keeps its id."""
    existing = {standing.type: standing for standing in npc.standings}
    npc.standings = [
        existing.get(standing_type) or NpcStanding(id=game.entities.generate_id(), type=standing_type)
        for standing_type in STANDING_LABELS
        if standing_type in standing_types
    ]


def set_stat_block(npc: Npc, text: str) -> list[str]:
    """Parse `text` into the profile of `npc`, and return the fragments that were not read. Blank `text` clears it.

    Raises UserError if `text` is not a stat block, is ambiguous or lacks Wounds.
    """
    if not text.strip():
        npc.profile, npc.stat_block_text = None, ""
        return []
    sheet = parse_stat_block(text)
    if sheet.ambiguities:
        raise UserError(f"{sheet.ambiguities[0].question} Edit the text so that it has one reading.")
    if not sheet.profile.wounds:
        raise UserError("The stat block has no Wounds. Add a line such as Wounds: 12.")
    npc.profile, npc.stat_block_text = sheet.profile, text
    return sheet.unread


def set_revealed(game: Game, npc: Npc, *, revealed: bool) -> None:
    if npc.revealed != revealed:
        npc.revealed = revealed
        game.log_note(f"{'Met or heard of' if revealed else 'NPC hidden'}: {npc.name}", secret=not revealed)


def remove_npc(game: Game, npc: Npc) -> None:
    game.entities.remove(npc)
    game.log_note(f"NPC removed: {npc.name}", secret=True)
