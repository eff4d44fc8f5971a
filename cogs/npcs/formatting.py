"""Text formatting for NPCs."""

from bot.shared.stat_block import format_stat_block
from bot.ui import LOCK_EMOJI, ScreenPart, join_with_dots, mark_if_hidden
from rules.endeavours.standing import count_favours
from rules.game import Game
from rules.npcs.models import NPC_TYPE_LABELS, Npc
from rules.npcs.services import format_standings, get_location_name


def format_location(game: Game, npc: Npc, *, include_secrets: bool) -> str:
    """Return the name of the location of `npc`, or "". A hidden one needs `include_secrets`, and has a lock."""
    public_name = get_location_name(game, npc, include_hidden=False)
    name = get_location_name(game, npc, include_hidden=include_secrets)
    return mark_if_hidden(name, name != public_name)


def format_summary(game: Game, npc: Npc, *, include_secrets: bool) -> str:
    location = format_location(game, npc, include_secrets=include_secrets)
    return join_with_dots(NPC_TYPE_LABELS[npc.type], format_standings(npc), location)


def format_details(game: Game, npc: Npc, *, include_secrets: bool) -> ScreenPart:
    """Return the heading and text of `npc`. The GM's notes and the stat block need `include_secrets`."""
    return [
        t"### {mark_if_hidden(npc.name, not npc.revealed)}",
        format_description(game, npc, include_secrets=include_secrets),
        [t"{LOCK_EMOJI} **Stat block**", format_stat_block(npc.profile)] if include_secrets and npc.profile else None,
    ]


def format_description(game: Game, npc: Npc, *, include_secrets: bool) -> ScreenPart:
    """Return the text of `npc` between its heading and its stat block."""
    location, favour_count = format_location(game, npc, include_secrets=include_secrets), count_favours(game, npc.name)
    return [
        t"{NPC_TYPE_LABELS[npc.type]} · **Standing** {format_standings(npc)}",
        t"**Location** {location}" if location else None,
        t"**Favours owed to the dynasty** {favour_count}" if favour_count else None,
        npc.description,
        t"{LOCK_EMOJI} **GM's notes** {npc.gm_notes}" if include_secrets and npc.gm_notes else None,
    ]
