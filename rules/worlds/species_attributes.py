"""Editable attributes of creatures and inhabitants."""

from collections.abc import Collection, Iterator
from functools import partial

from rules.books import ALL_BOOKS, BookSet
from rules.dice import Dice
from rules.worlds import names, tables
from rules.worlds.bestiary.generator import list_world_types, roll_design
from rules.worlds.bestiary_attributes import iter_design_attributes, set_design
from rules.worlds.creatures import CHARACTERISTICS, roll_creature
from rules.worlds.editable_attribute import (
    EditableAttribute,
    build_boolean_attribute,
    build_field_attribute,
    get_row_names,
)
from rules.worlds.inhabitants import MAX_DEPLETION_YEARS, continue_ork_depletion, roll_inhabitants, set_inhabitants
from rules.worlds.models import (
    ROCKY_KINDS,
    Creature,
    Inhabitants,
    Place,
    Territory,
)
from rules.worlds.species import get_archetype_names, roll_habitat
from rules.worlds.tree import WorldNode


def iter_creature_attributes(
    dice: Dice, node: WorldNode, creature: Creature, books: BookSet
) -> Iterator[EditableAttribute]:
    species_tables, characteristics = tables.load_species_tables(), creature.profile.characteristics

    def regenerate_creature(archetype: str = "", nature: str = "") -> None:
        new_creature = roll_creature(dice, archetype, nature, creature.extra_natures if nature else ())
        creature.archetype = new_creature.archetype
        creature.nature = new_creature.nature
        creature.extra_natures = new_creature.extra_natures
        creature.bestiary, creature.profile = None, new_creature.profile

    def set_archetype(archetype: str = "") -> None:
        """Rebuild the creature as `archetype`. If that is blank, roll one from the creature's own book."""
        if archetype in species_tables.archetypes.rows_by_id or not (archetype or creature.bestiary):
            regenerate_creature(archetype)
            return
        world_type = creature.bestiary.world_type if creature.bestiary else ""
        if not world_type and (world := node.find_nearest(Place)):
            world_type = roll_habitat(dice, books, world, node.find_nearest(Territory))
        is_usable = world_type in list_world_types(archetype)
        set_design(dice, creature, roll_design(dice, archetype, world_type if is_usable else ""))

    def set_extra_natures(option_ids: Collection[str], selected_ids: list[str]) -> None:
        creature.extra_natures = [other for other in creature.extra_natures if other not in option_ids] + selected_ids
        regenerate_creature(creature.archetype, creature.nature)

    def reroll_extra_natures(option_ids: Collection[str]) -> None:
        """Roll as many of `option_ids` on Table 1-25 as the creature has, and at least one."""
        nature_count = max(1, len(set(option_ids) & set(creature.extra_natures)))
        rolled_ids: list[str] = []
        while len(rolled_ids) < nature_count:
            nature_id = species_tables.natures[creature.archetype].roll_row(dice).id
            if nature_id in option_ids and nature_id not in rolled_ids:
                rolled_ids.append(nature_id)
        set_extra_natures(option_ids, rolled_ids)

    yield EditableAttribute(
        "archetype",
        "Archetype",
        creature.type_id,
        get_archetype_names(ALL_BOOKS if creature.bestiary else books),
        set_archetype,
        set_archetype,
    )
    if creature.bestiary:
        yield from iter_design_attributes(dice, creature, creature.bestiary)
    if creature.archetype:
        set_nature = partial(regenerate_creature, creature.archetype)
        yield EditableAttribute(
            "nature",
            "Nature",
            creature.nature,
            get_row_names(species_tables.natures[creature.archetype]),
            set_nature,
            set_nature,
        )
        own_names = get_row_names(species_tables.natures[creature.archetype])
        own_options = {key: name for key, name in own_names.items() if key != creature.nature}
        other_options = get_row_names(
            row for row in species_tables.get_natures_by_id().values() if row.id not in own_names and not row.adapted
        )
        for attribute_id, label, options, reroll in (
            ("natures", "More Natures", own_options, partial(reroll_extra_natures, own_options)),
            ("borrowed", "Other archetypes' Natures", other_options, None),
        ):
            selected_ids = [nature_id for nature_id in creature.extra_natures if nature_id in options]
            yield EditableAttribute(
                attribute_id, label, selected_ids, options, partial(set_extra_natures, options), reroll
            )
    yield build_field_attribute(creature.profile, "wounds", "Wounds", range(1, 1000))
    for characteristic in CHARACTERISTICS:
        yield EditableAttribute(
            characteristic.lower(),
            characteristic,
            characteristics.get(characteristic, 0),
            range(101),
            partial(characteristics.__setitem__, characteristic),
        )


def iter_inhabitant_attributes(dice: Dice, place: Place, inhabitants: Inhabitants) -> Iterator[EditableAttribute]:
    inhabitant_tables = tables.load_inhabitant_tables()

    def set_development(development: str = "") -> None:
        inhabitants.development = development or roll_inhabitants(dice, place, species=inhabitants.species).development
        set_inhabitants(dice, place, inhabitants, maiden=bool(inhabitants.former_habitability))

    def set_contained(is_contained: bool) -> None:
        inhabitants.is_contained = is_contained

    def set_species(species: str) -> None:
        inhabitants.species, inhabitants.name, inhabitants.added_by = species, names.roll_nation_name(dice, species), ""
        set_development(
            inhabitants.development if inhabitants.development in inhabitant_tables.ways[species].rows_by_id else ""
        )

    yield EditableAttribute(
        "species", "Species", inhabitants.species, get_row_names(inhabitant_tables.species), set_species
    )
    yield EditableAttribute(
        "development",
        "Development",
        inhabitants.development,
        get_row_names(inhabitant_tables.ways[inhabitants.species]),
        set_development,
        set_development,
    )
    yield build_field_attribute(inhabitants, "settlements", "Settlements", range(1, 100))
    development_row = inhabitant_tables.ways[inhabitants.species].rows_by_id.get(inhabitants.development)
    if development_row and development_row.lost_technology:
        technology_options = {"none": "None"} | {
            technology: technology.capitalize() for technology in tables.load_name_tables().lost_technology
        }
        yield EditableAttribute(
            "technology",
            "Lost technology",
            inhabitants.lost_technology or "none",
            technology_options,
            lambda technology: setattr(inhabitants, "lost_technology", "" if technology == "none" else technology),
        )
    if inhabitants.species == "orks" and place.kind in ROCKY_KINDS:
        yield EditableAttribute(
            "years",
            "Years left unchecked",
            inhabitants.depletion_years,
            range(inhabitants.depletion_years, MAX_DEPLETION_YEARS + 1),
            partial(continue_ork_depletion, dice, place, inhabitants),
        )
        yield build_boolean_attribute("contained", "Kept in check", inhabitants.is_contained, set_contained)
    if (inhabitants.species, inhabitants.development) == ("kroot", "primitive-clans"):
        yield EditableAttribute(
            "devolution",
            "Devolved",
            inhabitants.devolution or "no",
            {"no": "No", "feral": "Feral", "bestial": "Bestial"},
            lambda stage: setattr(inhabitants, "devolution", "" if stage == "no" else stage),
        )
    if inhabitants.species == "eldar" and place.has_ecosystem:
        yield build_boolean_attribute(
            "maiden",
            "Maiden World",
            inhabitants.former_habitability,
            lambda is_maiden: set_inhabitants(dice, place, inhabitants, maiden=is_maiden),
        )
