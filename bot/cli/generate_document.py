"""`voidfarer generate --format`: generated entities as a document, by way of a campaign that exists only in memory."""

from dataclasses import replace
from pathlib import Path
from typing import cast

from bot.cli import files
from bot.export.entity_index import EntityIndex
from bot.export.gazetteer import build_gazetteer, extract_handout
from bot.export.rendering import RenderOptions, make_file_stem
from rules.books import BookSet
from rules.campaign.creation import create_campaign
from rules.dice import Dice
from rules.entity import Entity
from rules.game import Game
from rules.ships.records import generate_random_ship
from rules.snapshot import Snapshot
from rules.treasure.generator import TreasureRequest, roll_design
from rules.treasure.models import HOLD_ID, TreasureItem
from rules.worlds import generator
from rules.worlds.models import LoneCreature, StarSystem, WorldEntity
from rules.worlds.repository import save_world_entity
from rules.worlds.species import roll_lone_species
from rules.worlds.tables import Zone

_TITLES = {
    "system": "Star systems",
    "planet": "Planets",
    "treasure": "Treasure",
    "ship": "Ships",
    "creature": "Creatures",
}


def run_generate_document(
    record_type: str,
    seed: str | None,
    count: int,
    zone: str | None,
    books: BookSet,
    *,
    format_name: str,
    options: RenderOptions,
    output_directory: Path,
) -> None:
    """Write the GM's document of the entities whose records `run_generate` prints for the same arguments."""
    files.prepare_directory(output_directory)
    game, dice = Game(Snapshot(is_complete=True), Dice()), Dice(seed)
    create_campaign(game, can_manage_server=True)
    progress, entity_ids = files.ProgressReporter("Generated", count), set[str]()
    for _ in range(count):
        entity_ids.add(_add_generated_entity(game, dice, record_type, zone, books).id)
        progress.advance()
    index = EntityIndex.from_game(game)
    steps = build_gazetteer(
        files.load_registry(), index, include_secrets=True, selected_ids=entity_ids, limits_images=False
    )
    document = files.run_to_completion(steps)
    if count == 1:
        document = extract_handout(document, next(iter(document.outline)))
    title = document.title if count == 1 else _TITLES[record_type]
    document = replace(document, title=title, subtitle=f"Seed: {seed}" if seed else "")
    options = replace(options, file_stem=make_file_stem(title, record_type))
    files.write_document(document, format_name, options, output_directory)


def _add_generated_entity(game: Game, dice: Dice, record_type: str, zone: str | None, books: BookSet) -> Entity:
    match record_type:
        case "system":
            return _save_revealed(game, generator.generate_system(dice, books=books))
        case "planet":
            return _save_revealed(game, generator.generate_planet(dice, cast("Zone | None", zone), books=books))
        case "creature":
            return _save_revealed(game, LoneCreature(creature=roll_lone_species(dice, books)))
        case "ship":
            return game.entities.add(generate_random_ship(dice, books)[0])
    design = roll_design(dice, TreasureRequest(), books=books)
    return game.entities.add(TreasureItem(design=design, holder=HOLD_ID, shows_curses=True))


def _save_revealed(game: Game, entity: WorldEntity) -> Entity:
    """Save `entity` with every part revealed. There are no players, so a lock on each line would only be noise."""
    for part in entity.iter_parts():
        part.revealed = True
    if isinstance(entity, StarSystem):
        entity.revealed = True
    return save_world_entity(game, entity)
