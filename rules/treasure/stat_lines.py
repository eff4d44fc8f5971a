"""Parsing of personal weapon and armour stat lines, in the layouts that the books print."""

import re
from typing import NamedTuple, cast

from rules.armour import LOCATIONS, Location, format_location
from rules.characters.weapons import DamageType
from rules.dice import normalize_text, parse_formula
from rules.errors import UserError
from rules.text import sanitize_line, validate_name
from rules.treasure.stats import LOCATIONS_BY_AREA, ProfileOverrides

MAX_ARMOUR_POINTS, MAX_WEAPON_QUALITIES, MAX_QUALITY_LENGTH, MAX_STAT_LINE_LENGTH = 50, 10, 30, 200
MAX_PENETRATION, MAX_RANGE, MAX_CLIP, MAX_WEIGHT = 100, 100_000, 10_000, 100_000

_EMPTY_CELL_PATTERN = re.compile(r"[-/ ]*|n/?a|none")
_DAMAGE_TYPE = r"(?:explosive|energy|impact|rending|[eirx])(?![a-z])"
_DAMAGE_TERM = r"(?:[0-9]*d(?:[0-9]+|%)|[0-9]+)"
_TYPE_SUFFIX = rf"(?: ?\(?(?P<type>{_DAMAGE_TYPE})(?P<alternative> ?(?:or|/) ?{_DAMAGE_TYPE})?\)?)?"
_DICE_DAMAGE_PATTERN = re.compile(
    rf"(?:damage:? ?)?(?P<dice>(?<![a-z0-9])(?:[0-9]+ ?\+ ?)?[0-9]*d(?:[0-9]+|%)"
    rf"(?:(?: ?\+ ?|-| - (?=[0-9]+ ?(?:$|[;,]|\(?{_DAMAGE_TYPE}))){_DAMAGE_TERM})*){_TYPE_SUFFIX}"
)
_FIXED_DAMAGE_PATTERN = re.compile(rf"(?P<dice>[0-9]+){_TYPE_SUFFIX}")
_RELOAD = r"(?:[0-9]+ ?)?(?:full|half)\b"
# The unlabelled Pen, Clip and Reload columns that follow Damage in a weapon table.
_TABLE_COLUMNS_PATTERN = re.compile(
    rf" (?P<pen>[0-9]+)(?: (?P<clip>[0-9]+|-) (?P<reload>{_RELOAD}|-))?(?= |$)(?! ?(?:kg|m|full|half)\b)"
)
_AVAILABILITY_PATTERN = re.compile(
    r"(?<=kg) (?:ubiquitous|abundant|plentiful|common|average|scarce"
    r"|(?:very |extremely |ext\. )?rare|(?:near )?unique)$"
)
_NAME_COLUMN_PATTERN = re.compile(r"^[^;,0-9]+ (?=;)")
_DAMAGE_TYPE_QUESTION = "Which damage type is it? Put one of E, I, R or X after the dice, such as 1d10+4 R."
_WEAPON_FIELD_PATTERNS = {
    "wielded": r"(?:class:? )?\b(melee|thrown|pistol|basic|heavy)(?= ?(?:[-;,/·|0-9]|s ?/|range|$))",
    "rate": r"(?:(?:rof|rate of fire):? ?)?(?<![a-z])([s-] ?/ ?(?:[0-9]+|-) ?/ ?(?:[0-9]+|-))",
    "penetration": r"\bpen(?:etration)?[:.]? ?([0-9]+|-)",
    "clip": r"\bclip:? ?([0-9]+|-)",
    "kg": r"(?:(?:weight|wt):? ?)?([0-9]+(?:\.[0-9]+)?) ?kg\b",
    "range": r"(?:range:? ?)?([0-9]+) ?m\b",
    "reload": rf"(?:\b(?:reload|rld):? ?|(?={_RELOAD}))({_RELOAD}|-|[0-9]+)",
}
_MAXIMUMS_BY_FIELD = {"penetration": MAX_PENETRATION, "clip": MAX_CLIP, "range": MAX_RANGE, "kg": MAX_WEIGHT}
_ARMOUR_TOKEN_PATTERN = re.compile(
    r"(?P<points>[0-9]+)|(?P<area>(?:left|right) (?:arm|leg)|all|arms|legs|head|body)(?![a-z])"
    r"|(?:aps?|armou?r|points?|locations?|covered|and|on|the|primitive)(?![a-z])|[ ,;:=/()&|·]|\.$|(?P<unknown>.)"
)
_ARMOUR_SYNONYMS = {
    r"\b(?:chest|torso)\b": "body",
    r"\ball (?:except|but) (?:the )?head\b": "arms body legs",
    r"\b(?:(?:all )?others?|rest|elsewhere)\b": "all",
}
_ARMOUR_EXAMPLE = "Write one number for all locations, or name each: Head 2, Body 5, Arms and Legs 3."


class ArmourLine(NamedTuple):
    points: dict[Location, int]
    qualities: tuple[str, ...]


def _is_empty_cell(text: str) -> bool:
    return bool(_EMPTY_CELL_PATTERN.fullmatch(normalize_text(text).lower()))


def parse_rate(text: str) -> str:
    """Return a rate of fire as the tables print it, such as "S/3/–", or "" for an empty cell."""
    if _is_empty_cell(text):
        return ""
    return re.sub(r" ?/ ?", "/", normalize_text(sanitize_line(text))).upper().replace("-", "–")


def parse_reload(text: str) -> str:
    """Return a reload time as the tables print it, such as "2 Full", or "" for an empty cell."""
    return "" if _is_empty_cell(text) else re.sub(r"(?<=[0-9])(?=[A-Z])", " ", sanitize_line(text).title())


def parse_qualities(text: str) -> tuple[str, ...]:
    """Parse comma- or semicolon-separated weapon qualities into sorted, distinct names."""
    names = {
        validate_name(name, MAX_QUALITY_LENGTH).title() for name in re.split(r"[,;]", text) if not _is_empty_cell(name)
    }
    if len(names) > MAX_WEAPON_QUALITIES:
        raise UserError(f"A weapon has at most {MAX_WEAPON_QUALITIES} qualities.")
    return tuple(sorted(names))


def parse_weapon_overrides(raw_text: str) -> ProfileOverrides:
    """Parse damage such as "1d10+4 (R)", a profile such as "Melee; 1d10+2 R; Pen 2; Tearing", or a table row.

    Fields that `raw_text` omits are None. Raises UserError if any part is unrecognised or ambiguous.
    """
    text = _AVAILABILITY_PATTERN.sub("", re.sub(r"[†‡*]|\.$", "", normalize_text(raw_text).lower()))
    if enclosed := re.fullmatch(r"[^(0-9]*\((?:base profile: )?(.*d[0-9].*)\)", text):
        text = enclosed[1]
    damage = _DICE_DAMAGE_PATTERN.search(text) or _FIXED_DAMAGE_PATTERN.fullmatch(text)
    if damage is None:
        raise UserError("Write damage as dice and a type (E, I, R or X), such as 1d10+4 R.")
    if damage["alternative"]:
        raise UserError(_DAMAGE_TYPE_QUESTION)
    prefix, suffix = text[: damage.start()], text[damage.end() :]
    if prefix and (columns := _TABLE_COLUMNS_PATTERN.match(suffix)):
        labelled_columns = (f"{label} {value};" for label, value in columns.groupdict().items() if value)
        suffix = "".join(labelled_columns) + suffix[columns.end() :]
    overrides = ProfileOverrides(damage=str(parse_formula(damage["dice"])))
    if damage["type"]:
        overrides.damage_type = cast("DamageType", "X" if damage["type"] == "explosive" else damage["type"][0].upper())
    remainder = f"{prefix};{suffix}"
    for name, pattern in _WEAPON_FIELD_PATTERNS.items():
        if match := re.search(pattern, remainder):
            setattr(overrides, name, _parse_weapon_field(name, match[1]))
            remainder = f"{remainder[: match.start()]};{remainder[match.end() :]}"
    overrides.qualities = _parse_remaining_qualities(_NAME_COLUMN_PATTERN.sub("", remainder)) or None
    if overrides.qualities and not overrides.damage_type:
        raise UserError(_DAMAGE_TYPE_QUESTION)
    return overrides


def _parse_weapon_field(name: str, text: str) -> str | float | None:
    if name not in _MAXIMUMS_BY_FIELD:
        return parse_rate(text) if name == "rate" else parse_reload(text) if name == "reload" else text.title()
    if text == "-":
        return None
    if float(text) > _MAXIMUMS_BY_FIELD[name]:
        label = "weight" if name == "kg" else name
        raise UserError(f"Its {label} can be at most {_MAXIMUMS_BY_FIELD[name]:,}, not {text}.")
    return float(text) if name == "kg" else int(text)


def _parse_remaining_qualities(remainder: str) -> tuple[str, ...]:
    """Parse the text that no field matched. A number is valid only as a quality's rating, as in "Blast (3)"."""
    entries = [entry.strip(" -/") for entry in re.split(r"[,;·|]|\bspecial:", remainder)]
    for entry in filter(None, entries):
        if not re.fullmatch(r"[a-z][a-z' -]{2,}(?:[(\[][0-9d+]+[)\]])?", entry):
            raise UserError(
                f"What is “{entry}” in that profile? Label each number, such as 1d10+4 R; Pen 2; Clip 6; Tearing."
            )
    return parse_qualities(",".join(entries))


def parse_armour(raw_text: str) -> ArmourLine:
    """Parse `raw_text` such as "AP 4", "3 (Arms, Body)" or "Body 5, All 3, Primitive".

    A narrower area overrides a wider one in any order. Raises UserError if a number's location is ambiguous.
    """
    text = normalize_text(raw_text).lower()
    qualities = ("Primitive",) if "primitive" in text else ()
    if named := re.fullmatch(r"[^(0-9]+\((.*[a-z].*[0-9].*)\)", text):  # "Flak coat (Body 3)"
        text = named[1]
    for pattern, replacement in _ARMOUR_SYNONYMS.items():
        text = re.sub(pattern, replacement, text)
    points_by_location: dict[Location, int] = {}
    points_by_area = _parse_armour_areas(text)
    for area in sorted(points_by_area, key=lambda area: -len(LOCATIONS_BY_AREA.get(area, ()))):
        locations = LOCATIONS_BY_AREA.get(area, (cast("Location", area),))
        points_by_location |= dict.fromkeys(locations, points_by_area[area])
    return ArmourLine({key: points_by_location[key] for key in LOCATIONS if key in points_by_location}, qualities)


def _parse_armour_areas(text: str) -> dict[str, int]:
    matches = list(_ARMOUR_TOKEN_PATTERN.finditer(text))
    tokens = [match[0].replace(" ", "_") for match in matches if match["points"] or match["area"]]
    if any(match["unknown"] for match in matches) or not any(token.isdigit() for token in tokens):
        raise UserError(f"“{text}” is not Armour Points. {_ARMOUR_EXAMPLE}")
    if len(tokens) == 1:
        tokens.append("all")
    if not tokens[0].isdigit():
        tokens.reverse()  # so that each number precedes its areas
    points_by_area: dict[str, int] = {}
    points = 0
    for token, next_token in zip(tokens, [*tokens[1:], "0"], strict=True):
        if not tokens[0].isdigit() or (token.isdigit() and next_token.isdigit()):
            raise UserError(f"Which location has which number in “{text}”? {_ARMOUR_EXAMPLE}")
        if token.isdigit():
            points = int(token)
        elif points_by_area.setdefault(token, points) != points:
            raise UserError(f"{format_location(token)} is given two numbers. Which is right? {_ARMOUR_EXAMPLE}")
    if max(points_by_area.values()) > MAX_ARMOUR_POINTS:
        raise UserError(f"Armour has at most {MAX_ARMOUR_POINTS} points.")
    return points_by_area
