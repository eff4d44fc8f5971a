"""Conversion of a workspace to entities. Values are never re-rolled or corrected, since they may be in play."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import cast

from rules.game import Game
from rules.ships.models import Ship
from rules.ships.tables import HullClass
from rules.treasure.inventory import require_item_capacity
from rules.treasure.models import TreasureItem
from rules.worlds import tables
from rules.worlds.models import MAX_PLACES, LoneCreature, PirateFleet, Place, Star, StarSystem, SystemFeature
from rules.worlds.repository import save_world_entity
from rules.worlds.rtw import contents
from rules.worlds.rtw.import_report import ImportOmission, ImportReport, collect_node_notes
from rules.worlds.rtw.nodes import RtwNode, parse_root_nodes
from rules.worlds.rtw.places import convert_places
from rules.worlds.rtw.ships import convert_ship
from rules.worlds.rtw.treasures import convert_treasure
from rules.worlds.rtw.vocabulary import UnknownValueError, find_id_by_keyword, load_vocabulary, require_row_id
from rules.worlds.tables import ZONES, Zone


@dataclass(frozen=True, slots=True)
class ImportedWorkspace:
    systems: list[StarSystem]
    creatures: list[LoneCreature]
    omissions: list[ImportOmission]
    ships: list[Ship] = field(default_factory=list)
    treasures: list[TreasureItem] = field(default_factory=list)


def parse_workspace(content: bytes, filename: str = "", hull_class: HullClass | None = None) -> ImportedWorkspace:
    """Convert the workspace file `content` to unrevealed entities, without adding them to a campaign.

    A treasure that is a ship component is chosen to fit `hull_class`.
    """
    report = ImportReport()
    workspace = ImportedWorkspace([], [], report.omissions)
    for root in parse_root_nodes(content, filename):
        with report.skip_on_unknown_value(root):
            if root.type == "system":
                workspace.systems.append(_convert_system(root, report))
            elif root.type == "xenos":
                workspace.creatures.append(LoneCreature(creature=contents.convert_creature(root, report)))
            elif root.type == "ship":
                workspace.ships.append(convert_ship(root, report))
            elif root.type == "treasure":
                workspace.treasures.append(convert_treasure(root, report, hull_class))
            else:
                raise UnknownValueError("it is not a system, creature, ship or treasure")
    return workspace


def import_workspace(game: Game, workspace: ImportedWorkspace) -> ImportedWorkspace:
    """Save the entities that the campaign lacks, and return them with the omissions.

    Existing ones are skipped, so an extended workspace can be imported again.
    """
    existing_system_names = {name.casefold() for name in game.entities.get_names(StarSystem).values()}
    creature_names = {entry.creature.name for entry in workspace.creatures}
    same_name_ids = [
        entity_id for entity_id, name in game.entities.get_names(LoneCreature).items() if name in creature_names
    ]
    game.entities.prefetch_keys([(LoneCreature.kind, entity_id) for entity_id in same_name_ids])
    # The tool names creatures by type, so duplicates are detected by both name and profile.
    existing_creatures = [
        (entry.name, entry.profile)
        for entry in (game.entities.require(LoneCreature, entity_id).creature for entity_id in same_name_ids)
    ]
    imported = ImportedWorkspace([], [], list(workspace.omissions))
    for system in workspace.systems:
        if system.name.casefold() in existing_system_names:
            imported.omissions.append(ImportOmission(system.name, "a system of that name is on the charts already"))
        else:
            imported.systems.append(save_world_entity(game, system.model_copy()))
    for entry in workspace.creatures:
        if (entry.creature.name, entry.creature.profile) in existing_creatures:
            imported.omissions.append(ImportOmission(entry.creature.name, "it is on the charts already"))
        else:
            imported.creatures.append(save_world_entity(game, entry.model_copy()))
    _import_ships(game, workspace.ships, imported)
    _import_treasures(game, workspace.treasures, imported)
    return imported


def _import_ships(game: Game, ships: list[Ship], imported: ImportedWorkspace) -> None:
    """Add `ships`. The tool names ships by class, so each saved ship of a name accounts for only one of them."""
    name_counts = Counter(game.entities.get_names(Ship).values()) if ships else Counter()
    for ship in ships:
        if name_counts[ship.name]:
            name_counts[ship.name] -= 1
            imported.omissions.append(ImportOmission(ship.name, "the campaign has a ship of that name already"))
        else:
            imported.ships.append(game.entities.add(ship.model_copy(deep=True)))


def _import_treasures(game: Game, items: list[TreasureItem], imported: ImportedWorkspace) -> None:
    """Add `items`. Each saved item with the same name and design accounts for one of them."""
    if not items:
        return
    item_names = {item.name for item in items}
    same_name_ids = [item_id for item_id, name in game.entities.get_names(TreasureItem).items() if name in item_names]
    game.entities.prefetch_keys([(TreasureItem.kind, item_id) for item_id in same_name_ids])
    saved_items = (game.entities.require(TreasureItem, item_id) for item_id in same_name_ids)
    saved_counts, new_items = Counter((item.name, item.design) for item in saved_items), []
    for item in items:
        if saved_counts[item.name, item.design]:
            saved_counts[item.name, item.design] -= 1
            imported.omissions.append(ImportOmission(item.name, "the campaign has it already"))
        else:
            new_items.append(item)
    require_item_capacity(game, len(new_items))
    imported.treasures.extend(game.entities.add(item.model_copy(deep=True)) for item in new_items)


def _convert_system(node: RtwNode, report: ImportReport) -> StarSystem:
    system_tables, stars, name = tables.load_system_tables(), _convert_stars(node, report), report.convert_name(node)
    sizes: dict[Zone, str] = dict.fromkeys(ZONES, "normal")
    elements: dict[Zone, list[RtwNode]] = {zone: [] for zone in ZONES}
    pirates, container_nodes = None, []
    for child in node.children:
        with report.skip_on_unknown_value(child, name):
            if child.type == "zone":
                # A planet node's `zone` is always Primary Biosphere, so use the zone node's value.
                zone = cast("Zone", require_row_id(system_tables.zones, child.zone, "zone"))
                sizes[zone] = require_row_id(system_tables.sizes, child.zone_size, "size")
                elements[zone] += child.children
                container_nodes.append(child)
            elif child.type == "pirate-ships" and not pirates:
                pirates = _convert_pirates(child, name, report)
            else:
                report.skip_misplaced_node(child, name)
    imported_places: list[Place] = []
    remaining_capacity = MAX_PLACES
    for place in (place for zone in ZONES for place in convert_places(elements[zone], zone, name, report)):
        if (remaining_capacity := remaining_capacity - 1 - len(place.satellites)) >= 0:
            imported_places.append(place)
        else:
            report.add_omission(
                f"{place.name} in {name}", f"the most in one system is {MAX_PLACES} places", place.notes
            )
    notes = report.convert_notes(node, collect_node_notes(container_nodes))
    features = _convert_features(node, name, report)
    return StarSystem(
        name=name, notes=notes, stars=stars, zones=sizes, features=features, pirates=pirates, places=imported_places
    )


def _convert_stars(node: RtwNode, report: ImportReport) -> list[Star]:
    """Parse `node.star`, such as "Dull", "Binary - Both stars are Dull" or "Binary - Dull and Mighty"."""
    table, star_text = tables.load_system_tables().stars, node.star.casefold()
    star_types = re.findall("|".join(row.id for row in table.rows if row.colours), star_text)[:2]
    if not star_types:
        raise UnknownValueError("its star is not in the book" if star_text.strip() else "it has no star")
    if "binary" in star_text:
        star_types = [star_types[0], star_types[-1]]
    colour_names = node.star_color.split(" and ")
    colours = [
        find_id_by_keyword(load_vocabulary().colours, colour_name)
        for colour_name in (colour_names[0], colour_names[-1])
    ][: len(star_types)]
    if node.star_color and not all(colours):
        report.add_omission(
            f"The colour of the star of {report.convert_name(node)}", "it takes its type's usual colour"
        )
    stars = [
        Star(type=star_type, colour=colour or table[star_type].colours[0])
        for star_type, colour in zip(star_types, colours, strict=True)
    ]
    return sorted(stars, key=lambda star: table[star.type].roll)


def _convert_features(node: RtwNode, system_name: str, report: ImportReport) -> list[SystemFeature]:
    table, flags_by_effect = tables.load_system_tables().features, load_vocabulary().effects
    flag_sources = [node, node.system_creation_rules or node]
    features: dict[str, SystemFeature] = {}
    for feature_name in report.truncate_list(node.system_features, f"System Features of {system_name}"):
        with report.skip_on_unknown_value(f"A System Feature of {system_name}"):
            row = table[require_row_id(table, feature_name, "name")]
            effects = [
                effect.id
                for effect in row.effects
                if effect.always
                or any(source.get_count(flag) for source in flag_sources for flag in flags_by_effect.get(effect.id, ()))
            ]
            features[row.id] = SystemFeature(type=row.id, effects=effects)
    return list(features.values())


def _convert_pirates(node: RtwNode, system_name: str, report: ImportReport) -> PirateFleet:
    fleet = require_row_id(tables.load_system_tables().fleets, node.pirate_species, "species")
    ships = report.truncate_list(node.children, f"pirate ships of {system_name}")
    return PirateFleet(
        fleet=fleet,
        station=node.contains_wayfarer_station,
        vessels=[report.convert_name(ship) for ship in ships],
        notes=report.convert_notes(node, collect_node_notes(ships)),
    )
