"""Editable attributes of world parts: the rolled values that the GM can set or re-roll."""

from functools import partial

from rules.books import DEFAULT_BOOKS, BookSet
from rules.dice import Dice
from rules.worlds import tables
from rules.worlds.editable_attribute import EditableAttribute, get_row_names
from rules.worlds.models import (
    Creature,
    Deposit,
    Inhabitants,
    PirateFleet,
    Place,
    StarSystem,
    SystemFeature,
    Territory,
)
from rules.worlds.place_attributes import (
    iter_deposit_attributes,
    iter_place_attributes,
    iter_territory_attributes,
    iter_world_attributes,
)
from rules.worlds.species_attributes import iter_creature_attributes, iter_inhabitant_attributes
from rules.worlds.system_attributes import iter_feature_attributes, iter_pirate_attributes, iter_system_attributes
from rules.worlds.tree import SolarZone, WorldNode


def list_attributes(dice: Dice, node: WorldNode, books: BookSet = DEFAULT_BOOKS) -> list[EditableAttribute]:
    """Return the editable attributes of the part at `node`. Their callbacks roll with `dice`."""
    match part := node.part:
        case StarSystem():
            return list(iter_system_attributes(dice, part))
        case SolarZone(zone) if system := node.system:
            sizes = get_row_names(tables.load_system_tables().sizes)
            return [
                EditableAttribute("size", "Size", system.zones[zone], sizes, partial(system.zones.__setitem__, zone))
            ]
        case SystemFeature() if node.system:
            return list(iter_feature_attributes(dice, node.system, part))
        case Place():
            return [*iter_world_attributes(dice, node, part), *iter_place_attributes(dice, node, part)]
        case Territory():
            return list(iter_territory_attributes(dice, node.get_place(), part))
        case Deposit():
            return list(iter_deposit_attributes(dice, node, part))
        case Creature():
            return list(iter_creature_attributes(dice, node, part, books))
        case Inhabitants():
            return list(iter_inhabitant_attributes(dice, node.get_place(), part))
        case PirateFleet():
            return list(iter_pirate_attributes(part))
    return []
