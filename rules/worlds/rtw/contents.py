"""Import of a place's contents: deposits, territories, creatures and inhabitants."""

from collections import Counter
from collections.abc import Iterable

from pydantic.alias_generators import to_camel

from rules.characters.profile import Profile
from rules.text import sanitize_line
from rules.worlds import tables
from rules.worlds.deposits import MAX_ABUNDANCE
from rules.worlds.models import MAX_PARTS, Creature, Deposit, Inhabitants, Place, Territory
from rules.worlds.rtw.import_report import ImportReport, get_node_name
from rules.worlds.rtw.nodes import RtwEnvironment, RtwNode, RtwResource, RtwTerritory
from rules.worlds.rtw.vocabulary import (
    UnknownValueError,
    extract_text_lines,
    find_row_id,
    load_vocabulary,
    require_row_id,
)
from rules.worlds.tables import DepositCategory

_MAX_REPEAT_COUNT = 10  # of one trait or landmark in a territory
_MAX_PROFILE_LINE_LENGTH = 160
_PROFILE_LABELS = {"Movement", "Wounds", "Armour", "Total TB", "Skills", "Talents", "Traits", "Weapons"}
_NOTES_BY_FLAG = {
    "landmarkInlandSeaIsFrozen": "Its inland sea is frozen.",
    "landmarkReefIsExtinct": "Its reef is extinct.",
}


def convert_deposits(node: RtwNode, report: ImportReport) -> list[Deposit]:
    mineral_totals = {
        "industrial-metal": node.resource_industrial_metal,
        "ornamental": node.resource_ornamental,
        "radioactive": node.resource_radioactive,
        "exotic-material": node.resource_exotic_material,
    }
    # Only planets list their resources. Other places store totals, and may duplicate them in a list.
    resources_by_category: dict[DepositCategory, Iterable[RtwResource]] = {
        "mineral": node.mineral_resources or _build_resources_from_totals(mineral_totals),
        "organic": node.organic_compounds,
        "archeotech": node.archeotech_caches or _build_resources_from_totals({"": node.archeotech_total}),
        "ruins": node.xenos_ruins or _build_resources_from_totals({"undiscovered": node.xenos_total}),
    }
    pairs = [(category, resource) for category, resources in resources_by_category.items() for resource in resources]
    return _convert_resources(pairs, get_node_name(node), report)


def _build_resources_from_totals(abundances: dict[str, int]) -> list[RtwResource]:
    return [RtwResource(type=resource, abundance=amount) for resource, amount in abundances.items() if amount > 0]


def _convert_resources(
    pairs: list[tuple[DepositCategory, RtwResource]], owner_name: str, report: ImportReport
) -> list[Deposit]:
    deposits = []
    for category, resource in report.truncate_list(pairs, f"deposits of {owner_name}"):
        with report.skip_on_unknown_value(f"A deposit of {owner_name}"):
            type_name = category if category == "archeotech" else resource.type
            row_id = require_row_id(tables.load_resource_tables().types[category], type_name, "type")
            abundance = report.clamp_number(resource.abundance, MAX_ABUNDANCE, f"Abundance on {owner_name}")
            deposits.append(Deposit(category=category, resource=row_id, abundance=abundance))
    return deposits


def convert_inhabitants(node: RtwNode, place: Place) -> Inhabitants | None:
    if node.inhabitants.strip().casefold() in ("", "none"):
        return None
    inhabitant_tables = tables.load_inhabitant_tables()
    return Inhabitants(
        species=require_row_id(inhabitant_tables.species, node.inhabitants, "species"),
        development=require_row_id(inhabitant_tables.developments, node.inhabitant_development, "Development"),
        former_habitability=place.habitability if node.maiden_world else "",
        notes="This is their home world." if node.is_inhabitant_home_world else "",
    )


def convert_creature(node: RtwNode, report: ImportReport) -> Creature:
    if not node.stats:
        raise UnknownValueError("it has no stat block")
    species_tables, name = tables.load_species_tables(), report.convert_name(node)
    # The archetype, nature and similar values are stored only in the description, as "Label: value".
    split_lines = [line.partition(": ") for line in extract_text_lines(node.description)]
    values_by_label = {label: value for label, _, value in split_lines if value and label not in _PROFILE_LABELS}
    archetype = find_row_id(species_tables.archetypes, values_by_label.get("Bestial Archetype", ""))
    nature = (
        find_row_id(species_tables.natures[archetype], values_by_label.get("Bestial Nature", "")) if archetype else ""
    )
    matched_ids = {"Bestial Archetype": archetype, "Bestial Nature": nature}

    def normalize_line(text: str) -> str:
        return report.truncate_text(
            sanitize_line(text), _MAX_PROFILE_LINE_LENGTH, f"The end of a line in the profile of {name}"
        )

    def normalize_lines(texts: tuple[str, ...], label: str) -> list[str]:
        return [normalize_line(text) for text in report.truncate_list(texts, f"{label} of {name}")]

    scores = {abbreviation: node.stats.get(key) or 0 for key, abbreviation in load_vocabulary().characteristics.items()}
    profile = Profile(
        characteristics={abbreviation: score for abbreviation, score in scores.items() if score > 0},
        wounds=max(0, node.wounds),
        movement=normalize_line(node.movement),
        armour=normalize_line(node.armour),
        skills=normalize_lines(node.skills, "skills"),
        talents=normalize_lines(node.talents, "talents"),
        traits=normalize_lines(node.traits, "traits"),
        weapons=normalize_lines(node.weapons, "weapons"),
    )
    notes = report.convert_notes(
        node, [f"{label}: {value}" for label, value in values_by_label.items() if not matched_ids.get(label)]
    )
    return Creature(name=name, notes=notes, archetype=archetype, nature=nature, profile=profile)


def convert_creatures(nodes: list[RtwNode], owner_name: str, report: ImportReport) -> list[Creature]:
    creatures = []
    for node in report.truncate_list(nodes, f"species of {owner_name}"):
        with report.skip_on_unknown_value(node, owner_name):
            creatures.append(convert_creature(node, report))
    return creatures


def add_territories(place: Place, environment: RtwEnvironment, natives: list[RtwNode], report: ImportReport) -> None:
    """Add the territories of `environment` to `place`.

    Species in `natives`, and compounds in `place.deposits`, move to the territory that lists them.
    """
    # Each territory is saved twice: in the world's list, and under its landmass.
    landmass_entries = [
        (rtw_territory, number)
        for number, landmass in enumerate(environment.landmasses, 1)
        for rtw_territory in landmass.territories
    ]
    rtw_territories = environment.territories or [rtw_territory for rtw_territory, _ in landmass_entries]
    del landmass_entries[MAX_PARTS * 4 :]
    name_counts: Counter[str] = Counter()
    for rtw_territory in report.truncate_list(rtw_territories, f"territories of {place.name}"):
        with report.skip_on_unknown_value(f"A territory of {place.name}"):
            territory = _convert_territory(rtw_territory, place.name, report)
            name_counts[territory.name] += 1
            territory.name += f" {name_counts[territory.name]}" if name_counts[territory.name] > 1 else ""
            if landmass_entry := next((pair for pair in landmass_entries if pair[0] == rtw_territory), None):
                landmass_entries.remove(landmass_entry)
                territory.landmass = min(landmass_entry[1], place.landmasses) if place.landmasses > 1 else 0
            notable_nodes = [
                _pop_native_node(natives, embedded_node)
                for embedded_node in rtw_territory.notable_species_xenos[: MAX_PARTS + 1]
            ]
            territory.species = convert_creatures(notable_nodes, place.name, report)
            territory.compounds = _extract_compounds(rtw_territory, place, report)
            place.territories.append(territory)


def _convert_territory(rtw_territory: RtwTerritory, owner_name: str, report: ImportReport) -> Territory:
    environments = tables.load_environment_tables()
    terrain = require_row_id(environments.terrains, rtw_territory.base_terrain, "terrain")

    def expand_counts(row_ids: Iterable[str], prefix: str = "") -> list[str]:
        counts = {row_id: rtw_territory.get_count(to_camel((prefix + row_id).replace("-", "_"))) for row_id in row_ids}
        return [
            row_id
            for row_id, count in counts.items()
            for _ in range(report.clamp_number(count, _MAX_REPEAT_COUNT, f"Repeats in a territory of {owner_name}"))
        ]

    return Territory(
        name=sanitize_line(f"{rtw_territory.exotic_prefix[:30]} {environments.terrains[terrain].name}"),
        notes=" ".join(remark for flag, remark in _NOTES_BY_FLAG.items() if rtw_territory.get_count(flag)),
        terrain=terrain,
        traits=expand_counts(environments.traits.rows_by_id),
        landmarks=expand_counts(environments.landmarks.rows_by_id, "landmark-"),
    )


def _pop_native_node(natives: list[RtwNode], embedded_node: RtwNode) -> RtwNode:
    """Remove and return the node in `natives` with the id of `embedded_node`, or else return `embedded_node`.

    A Notable Species is stored twice, and users rename and annotate the node under the planet.
    """
    index = next(
        (index for index, native in enumerate(natives) if embedded_node.id != "" and native.id == embedded_node.id),
        None,
    )
    return embedded_node if index is None else natives.pop(index)


def _extract_compounds(rtw_territory: RtwTerritory, place: Place, report: ImportReport) -> list[Deposit]:
    """Return the territory's compounds, moving each type out of `place.deposits` so that it is counted once.

    The world's list already includes the totals of its territories.
    """
    compounds: list[Deposit] = []
    for compound in _convert_resources(
        [("organic", entry) for entry in rtw_territory.unique_compound_organics], place.name, report
    ):
        if world_deposit := next((entry for entry in place.deposits if entry.resource == compound.resource), None):
            place.deposits.remove(world_deposit)
            compounds.append(world_deposit)
        elif all(entry.resource != compound.resource for entry in (*compounds, *place.list_all_deposits())):
            compounds.append(compound)
    return compounds
