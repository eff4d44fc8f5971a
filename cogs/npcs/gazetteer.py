"""The gazetteer's chapter on NPCs."""

from collections.abc import Iterator

from bot.export.document import Block, DocumentSection, Span
from bot.export.gazetteer import document_chapter
from bot.export.screen_blocks import convert_to_blocks
from bot.shared.stat_block_document import build_profile_block
from cogs.npcs.formatting import format_description
from rules.characters.records import serialize_profile
from rules.game import Game
from rules.npcs.models import NPC_TYPE_LABELS, Npc
from rules.npcs.services import format_standings, get_location_name


@document_chapter(Npc, "People and factions", 13)
def _build_npc_sections(game: Game, npc: Npc, include_secrets: bool) -> Iterator[DocumentSection]:
    location = get_location_name(game, npc, include_hidden=include_secrets)
    profile = npc.profile if include_secrets else None
    blocks: list[Block] = [*convert_to_blocks(format_description(game, npc, include_secrets=include_secrets))]
    summary = {"type": NPC_TYPE_LABELS[npc.type], "standing": format_standings(npc)}
    record: dict[str, object] = {"name": npc.name, **summary, "location": location or None}
    record |= {"description": npc.description} | ({"gm_notes": npc.gm_notes} if include_secrets else {})
    if profile:
        blocks.append(build_profile_block(profile))
        record |= serialize_profile(profile)
    yield DocumentSection(
        npc.id,
        "npc",
        npc.name,
        blocks,
        is_secret=not npc.revealed,
        properties={**summary, "location": Span(location, target_id=npc.location) if location else ""},
        build_record=lambda: record,
    )
