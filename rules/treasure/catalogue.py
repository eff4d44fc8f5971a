"""The catalogue of every personal item that has a profile, and its lookup by the names that players write."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import cast

from rapidfuzz import fuzz, process

from rules.search import make_comparison_key
from rules.treasure import profiles, tables
from rules.treasure.generator import ItemDesign
from rules.treasure.stats import CraftsmanshipGrade, ItemType

TREASURE_TABLE_NAME = "treasure"
_MIN_TYPO_SIMILARITY = 85  # fuzzy match score, from 0 to 100
_MAX_LOOKUP_LENGTH = 200
_SPELLING_VARIANTS = {"armor": "armour", "knives": "knife", "staves": "staff"}
_KNOWN_PATTERNS = "ceres|hadd|hecate|locke|lucius|mars|mezoa|mordian|orthlack|retobi|ryza|solar|sollex|ursid|voss"
_FORGE_PATTERN_REGEXES = (
    re.compile(rf"(?P<name>.+?) ?\((?P<pattern>{_KNOWN_PATTERNS}|[^()]+?(?=[ -]pattern))(?:[ -]pattern)?\)"),
    re.compile(rf"(?P<pattern>{_KNOWN_PATTERNS}|\S+?(?=[ -]pattern))(?:[ -]pattern)? (?P<name>.+)"),
)
_GRADE_REGEX = re.compile(
    r"(?:^|(?<=[ (,;]))(poor|common|good|best)(?:[ -](?:craftsmanship|quality|crafted)\b|(?= ?[),;]|$))"
    r"|^(poor|common|good|best)\b|\b(?:craftsmanship|quality): ?(poor|common|good|best)\b",
    re.IGNORECASE,
)
_UPGRADE_SEPARATOR_REGEX = re.compile(r"[(),;+&]|\bw/|\b(?:with|and)\b(?: an?\b)?")
_UPGRADE_PREFIX_REGEX = re.compile(r"(mono|compact)[ -]?(.+)")


@dataclass(frozen=True, slots=True)
class ArmouryEntry:
    id: str
    name: str
    type: ItemType
    availability: str  # empty for an item that exists only as treasure
    table_name: str  # one of `tables.ARMOURY_TABLE_NAMES`, or TREASURE_TABLE_NAME
    citation: str

    @property
    def design(self) -> ItemDesign:
        return ItemDesign(self.type, self.id)

    def build_profile(self, grade: CraftsmanshipGrade = "common") -> profiles.ItemProfile:
        return profiles.build_profile(ItemDesign(self.type, self.id, grade))


@cache
def get_armoury_entries() -> dict[str, ArmouryEntry]:
    """Return every entry by id. Treasure bases come first, so a core item of the same name replaces one in lookups."""
    entries = [
        ArmouryEntry(
            row.id,
            row.name,
            cast("ItemType", item_type),
            row.availability,
            TREASURE_TABLE_NAME,
            table.format_citation(),
        )
        for item_type, table in tables.load_base_item_tables().items()
        for row in table.rows
    ]
    for table_name in tables.ARMOURY_TABLE_NAMES:
        catalogue = tables.load_armoury_table(table_name)
        entries += [
            ArmouryEntry(row.id, row.name, row.type, row.availability, table_name, catalogue.format_citation(row))
            for row in catalogue.rows
        ]
    return {entry.id: entry for entry in entries}


def find_armoury_entry(name: str) -> ArmouryEntry | None:
    """Return the entry called `name`, or None. A misspelling never matches.

    Case, spacing, plurals, aliases and a forge pattern, as in "Boltgun (Locke)", are accepted.
    """
    name = " ".join(name[:_MAX_LOOKUP_LENGTH].casefold().split())
    if entry := _find_entry_by_key(name):
        return entry
    for regex in _FORGE_PATTERN_REGEXES:
        if match := regex.fullmatch(name):
            if entry := _find_entry_by_key(f"{match['name']} {match['pattern']}"):
                return entry
            # An entry whose name has a pattern has other numbers in each pattern.
            if (entry := _find_entry_by_key(match["name"])) and "(" not in entry.name:
                return entry
    return None


def find_armoury_design(text: str) -> ItemDesign | None:
    """Return the design of `text`, an entry's name with optional craftsmanship and upgrades, or None.

    For example "Best Craftsmanship mono-sword" or "lasgun with red-dot laser sight".
    """
    if entry := find_armoury_entry(text):
        return entry.design
    grade, text = split_craftsmanship(text[:_MAX_LOOKUP_LENGTH])
    for name, upgrade_names in _iter_upgrade_splits(text.casefold()):
        entry, upgrades = find_armoury_entry(name), [find_armoury_entry(upgrade) for upgrade in upgrade_names]
        if not entry:
            continue
        design = ItemDesign(entry.type, entry.id, grade or "common")
        for upgrade in upgrades:
            if not (upgrade and upgrade.id in list_fitting_upgrade_ids(design, profiles.build_profile(design))):
                return None
            design = replace(design, upgrades=(*design.upgrades, upgrade.id))
        return design
    return None


def find_treasure_base_design(name: str) -> ItemDesign | None:
    """Return the design of the row of Tables 2-25 to 2-28 called `name`, or None."""
    key = make_comparison_key(name)
    entries = (entry for entry in get_armoury_entries().values() if entry.table_name == TREASURE_TABLE_NAME)
    return next((entry.design for entry in entries if make_comparison_key(entry.name) == key), None)


def find_similar_armoury_name(name: str) -> str:
    """Return the name of the entry of which `name` is probably a misspelling, or "". For suggestions only."""
    entries = _get_entries_by_key()
    match = process.extractOne(
        _make_lookup_key(name), list(entries), scorer=fuzz.ratio, score_cutoff=_MIN_TYPO_SIMILARITY
    )
    return entries[match[0]].name if match else ""


def list_fitting_upgrade_ids(design: ItemDesign, profile: profiles.ItemProfile) -> list[str]:
    """Return the ids of the upgrades that can be added to `design`, whose current profile is `profile`."""
    if not profile.weapon or profile.weapon.wielded == "Thrown" or "missile" in profile.tags:
        return []
    traits = profile.get_traits()
    return [
        row.id
        for row in tables.load_upgrade_table().rows
        if row.id not in design.upgrades
        and any(
            (not change.has or change.has & traits) and not change.lacks & traits
            for change in row.changes_by_item_type[design.type]
        )
    ]


def split_craftsmanship(text: str) -> tuple[CraftsmanshipGrade | None, str]:
    """Return the craftsmanship that `text` states, or None, and `text` without it."""
    match = _GRADE_REGEX.search(text)
    if not match:
        return None, text
    remainder = re.sub(r"\( ?\)|(?<=\()[,; ]+|[,; ]+(?=\))", "", text[: match.start()] + text[match.end() :])
    return cast("CraftsmanshipGrade", match[match.lastindex or 0].lower()), " ".join(remainder.split()).strip(" ,;-")


def _iter_upgrade_splits(text: str) -> Iterator[tuple[str, list[str]]]:
    """Yield each reading of `text` as an item name and upgrade names, longest item name first."""
    separator_offsets = [match.start() for match in _UPGRADE_SEPARATOR_REGEX.finditer(text)]
    for offset in len(text), *reversed(separator_offsets):
        name = text[:offset].strip()
        upgrade_names = [part.strip() for part in _UPGRADE_SEPARATOR_REGEX.split(text[offset:]) if part.strip()]
        yield name, upgrade_names
        if match := _UPGRADE_PREFIX_REGEX.fullmatch(name):
            yield match[2], [match[1], *upgrade_names]


def _find_entry_by_key(name: str) -> ArmouryEntry | None:
    entries, key = _get_entries_by_key(), _make_lookup_key(name)
    has_es_plural = name.endswith(("ches", "sses", "xes"))
    return entries.get(key) or (entries.get(_make_lookup_key(name[:-2])) if has_es_plural else None)


def _make_lookup_key(name: str) -> str:
    key = make_comparison_key(name)
    for variant, spelling in _SPELLING_VARIANTS.items():
        key = key.replace(variant, spelling)
    return key.removesuffix("s")


@cache
def _get_entries_by_key() -> dict[str, ArmouryEntry]:
    return {
        _make_lookup_key(name): entry
        for entry in get_armoury_entries().values()
        for name in (entry.id, entry.name, *tables.get_base_item(entry.id).aliases)
    }
