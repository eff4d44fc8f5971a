"""Parsing of a pasted list into a ship: hull, components, crew and current gauges."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import cast

from rules.books import BookSet
from rules.dice import normalize_text
from rules.errors import UserError
from rules.game import Game
from rules.ships import installation, tables
from rules.ships.components import Component
from rules.ships.craftsmanship import CRAFTSMANSHIP_BOOK, CraftsmanshipGrade
from rules.ships.models import GAUGES, Ship, ShipGauge, create_empty_ship
from rules.ships.shipyard_state import Shipyard
from rules.ships.stats import ShipStat
from rules.ships.tables import ComponentType, HullType, WeaponSlot
from rules.tables import CatalogueRow
from rules.text import validate_name

MAX_LIST_LENGTH, MAX_ENTRY_COUNT = 4000, 120
_IGNORED_TOKENS = frozenset({"pattern", "class", "the", "a", "weapon", "array", "and", "hull", "crew"})
_GAUGES_BY_LABEL: dict[str, ShipGauge] = {
    "hull integrity": "hull_integrity",
    "hull": "hull_integrity",
    "hi": "hull_integrity",
    "crew population": "population",
    "population": "population",
    "morale": "morale",
}
_NUMBER_PATTERN = re.compile(
    rf"(?:current )?({'|'.join(_GAUGES_BY_LABEL)}|crew rating)\W*(\d{{1,3}})%?(?: ?(?:/|of) ?(\d{{1,3}})%?)?"
)
_STATS_BY_LABEL = {
    "speed": ShipStat.SPEED, "manoeuvrability": ShipStat.MANOEUVRABILITY, "maneuverability": ShipStat.MANOEUVRABILITY,
    "man": ShipStat.MANOEUVRABILITY, "detection": ShipStat.DETECTION, "det": ShipStat.DETECTION,
    "armour": ShipStat.ARMOUR, "armor": ShipStat.ARMOUR, "turrets": ShipStat.TURRETS,
    "turret rating": ShipStat.TURRETS, "shields": ShipStat.SHIELDS, "void shields": ShipStat.SHIELDS,
}  # fmt: skip
_SIGNED_STATS = (ShipStat.MANOEUVRABILITY, ShipStat.DETECTION)
_STAT_PATTERN = re.compile(rf"({'|'.join(_STATS_BY_LABEL)})[ :=]*([-+]?) ?([0-9]{{1,3}})(?: ?vus?)?(?: ?\(.*\))?")
# A single number could be the cost of the preceding component, so both the used and the total amount are required.
_BUDGET_PATTERN = re.compile(r"(power|space)[ :=]*([0-9]{1,3}) ?(?:/|of) ?([0-9]{1,3})")
_GRADE_PATTERN = re.compile(r"\b(poor|common|good|best)\b(?:[ -](?:craftsmanship|quality))?")
_CHANGE_PATTERN = re.compile(r"\b(power|space|str|dam|range|crit)")
_SLOT_PATTERN = re.compile(rf"\b(?<!armoured )(?<!armored )(?<!reinforced )({'|'.join(WeaponSlot)})\b")
_COUNT_PATTERN = re.compile(r"^([1-9]) ?[x×]? |[x×] ?([1-9])\b")


@dataclass
class ParsedShip:
    """`ship` is None until a hull is identified. `ambiguous_entries` maps an entry's index to its text and rows."""

    ship: Ship | None = None
    ambiguous_entries: dict[int, tuple[str, list[CatalogueRow]]] = field(default_factory=dict)
    unread_entries: list[str] = field(default_factory=list)


def _split_tokens(text: str) -> frozenset[str]:
    text = text.lower().replace("gellar", "geller").replace("auger", "augur").replace("armor", "armour")
    words = re.findall(r"[^\W\d]+|\d+", re.sub("['’]", "", text).replace("ised", "ized"))
    return frozenset(word.removesuffix("s") or word for word in words if word not in _IGNORED_TOKENS)


def _find_rows(text: str, index: Iterable[tuple[frozenset[str], CatalogueRow]]) -> list[CatalogueRow]:
    """Return the rows whose name has exactly the words of `text`, or else those whose name contains them."""
    words = _split_tokens(text)
    matches = [(name_words, row) for name_words, row in index if words and words <= name_words]
    return [row for name_words, row in matches if name_words == words] or [row for _, row in matches]


def _split_entries(text: str) -> list[str]:
    text = re.sub(
        r"(?im)^\W*((?:ship )?name|hull integrity|(?:crew )?population|morale|crew rating)[ \"]*[,;\t|]", r"\1:", text
    )
    entries = (
        re.sub(r"^\d+[.)] ", "", entry.strip(' \r-*•#_"')) for entry in re.split(r"[\n;|\t]|,(?![^()\n]*\))", text)
    )
    return [
        " ".join(entry.replace("*", "").split())
        for entry in entries
        if re.search(r"\w", entry) and not entry.endswith(":")
    ]


def parse_paper_ship(game: Game, text: str, answers: Mapping[int, str]) -> ParsedShip:
    """Parse `text`. `answers` maps the index of an ambiguous entry to a row id, or to "skip"."""
    entries = _split_entries(text)
    if len(text) > MAX_LIST_LENGTH or len(entries) > MAX_ENTRY_COUNT:
        raise UserError(f"A list holds at most {MAX_LIST_LENGTH} characters and {MAX_ENTRY_COUNT} entries.")
    shipyard, books, result = game.entities.get_singleton(Shipyard), game.campaign.enabled_books, ParsedShip()
    oddities, histories = tables.load_oddity_table().rows, tables.load_history_table().rows
    rows: list[CatalogueRow] = [
        *shipyard.list_hulls(books, secrets=True),
        *shipyard.list_component_types(books, secrets=True),
        *oddities,
        *histories,
        *tables.load_crew_quality_table().rows,
    ]
    index = [(_split_tokens(row.name), row) for row in rows]
    name, numbers, matches = "Unnamed ship", {}, []
    totals: dict[ShipStat, int] = {}
    for entry_index, entry in enumerate(entries):
        game.checkpoint()
        label, _, value = entry.lower().rpartition(":")
        if label.strip() in ("name", "ship", "ship name"):
            name = validate_name(entry.rpartition(":")[2].strip(' "'))
            continue
        if number_match := _NUMBER_PATTERN.fullmatch(entry.lower()):
            numbers[number_match[1]] = int(number_match[2])
            if number_match[3] and (gauge := _GAUGES_BY_LABEL.get(number_match[1])):
                totals[GAUGES[gauge][1]] = int(number_match[3])
            continue
        if total := _parse_total(normalize_text(entry).lower()):
            totals[total[0]] = total[1]
            continue
        value = _COUNT_PATTERN.sub(" ", _SLOT_PATTERN.sub(" ", re.sub(r"\(.*?\)", " ", value)).strip())
        candidates = _find_rows(value, index) or _find_rows(_GRADE_PATTERN.sub(" ", value), index)
        if label.strip() == "hull" or "-class" in value:
            candidates = [row for row in candidates if isinstance(row, HullType)]
        if entry_index in answers:
            candidates = [row for row in candidates if row.id == answers[entry_index]]
        if len(candidates) == 1:
            matches.append((entry, candidates[0]))
        elif candidates:
            result.ambiguous_entries[entry_index] = entry, candidates
        else:
            result.unread_entries.append(entry)
    hull = next((row for _, row in matches if isinstance(row, HullType)), None)
    if not hull:
        return result
    ship = result.ship = create_empty_ship(name, hull)
    unlisted_built_ins = list(hull.built_in)
    for entry, row in matches:
        if isinstance(row, ComponentType):
            for slot in _list_entry_slots(entry):
                if row.id in unlisted_built_ins:
                    unlisted_built_ins.remove(row.id)
                    continue
                try:
                    component = shipyard.create_component(row.id, books, secrets=True)
                    installation.set_craftsmanship(
                        component, _parse_variant_index(entry, component, books, result), books
                    )
                    if replaced := installation.install_component(ship, component, slot):
                        result.unread_entries.append(f"{replaced.name}: replaced by {row.name}")
                except UserError as error:
                    result.unread_entries.append(f"{entry}: {game.render_message(error.message)}")
        elif isinstance(row, tables.CrewQualityEntry):
            ship.crew_rating = row.rating
        elif isinstance(row, tables.ComplicationRow):
            setattr(ship, "oddity" if row in oddities else "history", row.id)
        elif row is not hull:
            result.unread_entries.append(f"{entry}: a second hull")
    ship.fill_gauges()  # a gauge below a threshold would modify the stats
    for stat, stat_total in totals.items():
        if stat_total != ship.get_stat(stat):
            ship.set_stat(stat, stat_total)
    ship.fill_gauges()
    ship.crew_rating = max(1, min(100, numbers.pop("crew rating", ship.crew_rating)))
    for label, number in numbers.items():
        maximum = ship.get_gauge_maximum(_GAUGES_BY_LABEL[label])
        setattr(ship, _GAUGES_BY_LABEL[label], min(number, maximum))
        if number > maximum:
            result.unread_entries.append(f"{label} {number}: the maximum is {maximum}")
    return result


def _parse_total(entry: str) -> tuple[ShipStat, int] | None:
    """Return the stat and total in the lower-case `entry`, or None. A signed Speed or Armour is a bonus."""
    if match := _BUDGET_PATTERN.fullmatch(entry):
        return ShipStat(match[1]), max(int(match[2]), int(match[3]))
    if not (match := _STAT_PATTERN.fullmatch(entry)):
        return None
    stat, sign = _STATS_BY_LABEL[match[1]], match[2]
    return (stat, int(match[3]) * (1 if sign in ("", "+") else -1)) if not sign or stat in _SIGNED_STATS else None


def _parse_variant_index(entry: str, component: Component, books: BookSet, result: ParsedShip) -> int:
    """Return the index of the craftsmanship variant that `entry` states, as in "Sunsear (Good, Range +1)"."""
    text = entry.lower().replace(component.name.lower(), "")
    match = _GRADE_PATTERN.search(text)
    if not match or match[1] == "common":
        return 0
    if CRAFTSMANSHIP_BOOK not in books:
        result.unread_entries.append(f"{match[1].title()} craftsmanship: it needs {CRAFTSMANSHIP_BOOK.label}")
        return 0
    variants, changes = component.list_craftsmanship_variants(), _CHANGE_PATTERN.findall(text)
    default = component.get_default_craftsmanship(cast("CraftsmanshipGrade", match[1]))
    candidates = [default, *(variant for variant in variants if variant.grade == default.grade)]
    return variants.index(max(candidates, key=lambda variant: sum(change in variant.id for change in changes)))


def _list_entry_slots(entry: str) -> list[WeaponSlot | None]:
    """Return one slot, or None if unspecified, for each copy of the component in `entry`."""
    slots: list[WeaponSlot | None] = [WeaponSlot(slot) for slot in _SLOT_PATTERN.findall(entry.lower())]
    count_match = _COUNT_PATTERN.search(entry.lower().rpartition(":")[2].strip())
    count = int(count_match[1] or count_match[2]) if count_match else 1
    slots = slots or [None]
    return [slots[index % len(slots)] for index in range(max(count, len(slots)))]
