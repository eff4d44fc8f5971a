"""The explorers' chapter of the gazetteer."""

from collections.abc import Iterator
from functools import partial

from bot.export.document import Block, BulletList, DocumentSection, Heading, Span
from bot.export.gazetteer import document_chapter
from bot.export.screen_blocks import convert_to_blocks
from bot.shared import sheet, stat_block
from bot.shared.stat_block_document import build_character_block
from rules.armour import compute_armour_points
from rules.characters.characteristics import CHARACTERISTIC_NAMES
from rules.characters.records import serialize_profile
from rules.characters.tables import find_ability_row
from rules.crew import HARM_TRACK_LABELS, Explorer
from rules.game import Game
from rules.treasure.inventory import format_name_and_quantity
from rules.treasure.models import TreasureItem


@document_chapter(Explorer, "The explorers", 10)
def _build_explorer_sections(game: Game, explorer: Explorer, _include_secrets: bool) -> Iterator[DocumentSection]:
    if explorer.aboard:
        yield DocumentSection(
            explorer.id,
            "explorer",
            f"{explorer.name}{', Captain' * (explorer is game.captain)}{', NPC officer' * explorer.is_npc}",
            _iter_sheet_blocks(game, explorer),
            properties={"career": explorer.career, "rank": explorer.rank, "home_world": explorer.home_world},
            build_record=partial(_serialize_explorer, explorer),
        )


def _iter_sheet_blocks(game: Game, explorer: Explorer) -> Iterator[Block]:
    yield from convert_to_blocks(sheet.format_identity(game, explorer))
    if any(explorer.get_characteristic(name) is not None for name in CHARACTERISTIC_NAMES):
        yield build_character_block(explorer, sheet.format_status(game, explorer))
    else:
        yield from convert_to_blocks(sheet.format_scores(explorer), sheet.format_status(game, explorer))
    armour_points = compute_armour_points(game, explorer)
    if set(armour_points.values()) != {explorer.armour}:
        locations = [
            f"{location.replace('_', ' ').capitalize()} {points}" for location, points in armour_points.items()
        ]
        yield from convert_to_blocks(sheet.format_list("Armour in play", locations))
    profile = explorer.profile
    yield from convert_to_blocks(sheet.format_abilities(explorer), sheet.format_list("Psychic powers", profile.powers))
    if items := game.entities.find_all(TreasureItem, parent=explorer.id):
        yield Heading("Carries")
        yield BulletList([(Span(format_name_and_quantity(item), target_id=item.id),) for item in reversed(items)])
    ability_rows = ((entry, find_ability_row(entry)) for entry in (*profile.talents, *profile.traits))
    if summaries := [t"- **{entry}**: {row.summary}" for entry, row in ability_rows if row and row.summary]:
        yield from convert_to_blocks(t"### Talents and traits in brief", summaries)
    if explorer.notes:
        yield from convert_to_blocks(t"### Notes", explorer.notes)


def _serialize_explorer(explorer: Explorer) -> dict[str, object]:
    return {
        "name": explorer.name,
        "type": "NPC officer" if explorer.is_npc else "Explorer",
        "career": explorer.career or None,
        "rank": explorer.rank,
        "home_world": explorer.home_world or None,
        **serialize_profile(explorer.profile),
        "skill_targets": {skill: explorer.get_base_target(skill) for skill in stat_block.list_known_skills(explorer)},
        "xp": {"total": explorer.xp_total, "spent": explorer.xp_spent},
        "fate": {"current": explorer.fate, "max": explorer.fate_max},
        "harm": {track: getattr(explorer, track) for track in HARM_TRACK_LABELS},
        "conditions": [condition.row.name for condition in explorer.conditions],
        "notes": explorer.notes,
    }
