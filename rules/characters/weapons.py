"""Personal weapon profiles, and the parser of a stat block's weapon lines."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple

from rules.characters.profile import split_entry
from rules.dice import normalize_text, parse_formula
from rules.errors import UserError
from rules.search import make_comparison_key

type DamageType = Literal["E", "I", "R", "X"]

DAMAGE_TYPE_NAMES: dict[DamageType, str] = {"E": "Energy", "I": "Impact", "R": "Rending", "X": "Explosive"}
WEAPON_CLASSES = ("Melee", "Thrown", "Pistol", "Basic", "Heavy")

_DAMAGE_TYPES_BY_KEY = {
    text.lower(): damage_type for damage_type, name in DAMAGE_TYPE_NAMES.items() for text in (damage_type, name)
}
_NUMBER_PATTERN = re.compile(r"\d{1,6}")
_SEPARATOR_PATTERN = re.compile(r"[;,](?![^()\[\]]*[)\]])")  # outside brackets
_DAMAGE_PATTERN = re.compile(
    r"(?:dam(?:age)?:? ?)?(\d{0,3}d\d{1,3}(?: ?[+-] ?\d{1,4}(?:d\d{1,3})?)*|\d{1,3}(?= ?[eirx]\b))(?: ?\+ ?sb)?[†*]*"
    r" ?[(\[]?(energy|impact|rending|explosive|[eirx])?\b[)\]]?[†*]* ?",
    re.IGNORECASE,
)
_FIELD_PATTERNS = {
    name: re.compile(rf"(?:{pattern})(?:$| )", re.IGNORECASE)
    for name, pattern in {
        "wielded": rf"(?:class:? )?({'|'.join(WEAPON_CLASSES)})(?:/\w+| or \w+)?(?=$| \d)",
        "rate": r"(?:rof:? ?)?([s1-] ?/ ?(?:\d{1,3}|-) ?/ ?(?:\d{1,3}|-))",
        "range": r"(?:range:? ?)?(\d{1,5}) ?m(?:et(?:re|er)s)?",
        "penetration": r"pen(?:etration)?[.:]? ?(\d{1,3})",
        "clip": r"clip:? ?(\d{1,4}|-)",
        "reload": r"(?:reload|rld)[.:]? ?((?:\d{1,2} ?)?full|half|free|\d{1,2}|-|n/a)",
    }.items()
}
_COMMENTS = {"", "our figure", "none", "-"}


class RateOfFire(NamedTuple):
    """A weapon's fire modes. `semi_auto` and `full_auto` are shots per burst, or 0 if it lacks the mode."""

    single: bool
    semi_auto: int
    full_auto: int


def has_quality(qualities: Iterable[str], name: str) -> bool:
    """Return whether `qualities` has one called `name`, with or without a rating."""
    key = make_comparison_key(name)
    return any(split_entry(quality)[0] == key for quality in qualities)


@dataclass(frozen=True, slots=True)
class PersonalWeaponProfile:
    """A weapon's numbers. Melee `damage` includes Strength Bonus in a stat block, and excludes it on an item."""

    wielded: str  # weapon class: one of `WEAPON_CLASSES`, or "Ranged" for a gun whose class is unknown
    damage: str
    damage_type: DamageType
    penetration: int = 0
    range: int | None = None  # in metres
    rate: str = ""
    clip: int | None = None
    reload: str = ""
    qualities: tuple[str, ...] = ()

    @property
    def is_melee(self) -> bool:
        return self.wielded == "Melee"

    def has_quality(self, name: str) -> bool:
        """Return whether the weapon has the quality `name`, with or without a rating."""
        return has_quality(self.qualities, name)

    def get_quality_rating(self, name: str, default: int = 1) -> int:
        """Return the rating of the quality `name`: 4 for "Blast (4)", `default` if unrated, 0 if absent."""
        key = make_comparison_key(name)
        arguments = (argument for found, argument in map(split_entry, self.qualities) if found == key)
        return max((int(match[0]) if match else default for match in map(_NUMBER_PATTERN.search, arguments)), default=0)

    @property
    def rate_of_fire(self) -> RateOfFire:
        """The parsed `rate`. A weapon with no usable `rate` makes single attacks."""
        single, *bursts = (*self.rate.split("/"), "", "")[:3]
        semi_auto, full_auto = (int(match[0]) if match else 0 for match in map(_NUMBER_PATTERN.search, bursts))
        return RateOfFire(single.strip().upper() in {"S", "1"} or not (semi_auto or full_auto), semi_auto, full_auto)

    @property
    def reload_half_actions(self) -> int:
        """The printed reload time in Half Actions: 1 for "Half", 4 for "2 Full", 0 if there is none."""
        text = self.reload.lower()
        if "half" in text:
            return 1
        match = _NUMBER_PATTERN.search(text)
        return 2 * (int(match[0]) if match else "full" in text)


@lru_cache(maxsize=1024)
def parse_weapon_line(line: str) -> tuple[str, PersonalWeaponProfile] | None:
    """Return the name and profile in `line`, such as "Knife (Melee; 1d5+3 R; Pen 0; Primitive)".

    Fields may be in any order, separated by semicolons or commas. A leading "or" is dropped from the name. Returns None
    if no bracketed group has valid damage dice.
    """
    text = normalize_text(line).rstrip(".,; ")
    for match in re.finditer(r"\(", text):
        # An earlier group is part of the name, as in "Meltagun (Mars) (Basic; ...)".
        body = _slice_bracket_group(text, match.end())
        if (name := text[: match.start()].strip().removeprefix("or ")) and (profile := _parse_weapon_fields(body)):
            return name[0].upper() + name[1:], profile
    return None


def _slice_bracket_group(text: str, start_index: int) -> str:
    depth = 1
    for index in range(start_index, len(text)):
        depth += {"(": 1, ")": -1}.get(text[index], 0)
        if not depth:
            return text[start_index:index]
    return text[start_index:]


def _parse_weapon_fields(body: str) -> PersonalWeaponProfile | None:
    values: dict[str, str] = {}
    qualities = []
    for part in _SEPARATOR_PATTERN.split(body):
        remainder = _consume_fields(part.strip(), values)
        if remainder.lower() not in _COMMENTS:
            quality = re.sub(r" ?[(\[]?(\d+)[)\]]?$", r" (\1)", remainder.rstrip("†*"))
            qualities.append(quality[:1].upper() + quality[1:])
    try:
        damage = str(parse_formula(values.get("damage", "")))
    except UserError:
        return None
    is_gun = bool(values.keys() & {"rate", "clip", "reload"})
    reload = re.sub(r"^(\d+) ?(?:Full)?$", r"\1 Full", values.get("reload", "").title()).removeprefix("1 ")
    return PersonalWeaponProfile(
        wielded=values.get("wielded", "Ranged" if is_gun else "Thrown" if "range" in values else "Melee").title(),
        damage=damage,
        damage_type=_DAMAGE_TYPES_BY_KEY[values["damage_type"].lower()],
        penetration=int(values.get("penetration", 0)),
        range=int(values["range"]) if "range" in values else None,
        rate=values.get("rate", "").upper().replace(" ", "").replace("-", "–"),
        clip=int(values["clip"]) if values.get("clip", "").isdigit() else None,
        reload="" if reload in {"-", "N/A"} else reload,
        qualities=tuple(filter(None, qualities)),
    )


def _consume_fields(text: str, values: dict[str, str]) -> str:
    """Move the fields at the start of `text` into `values`, and return the remaining text."""
    while text:
        if "damage" not in values and (match := _DAMAGE_PATTERN.match(text)):
            values.update(damage=match[1], damage_type=match[2] or "I")
        else:
            for name, pattern in _FIELD_PATTERNS.items():
                if match := pattern.match(text):
                    values.setdefault(name, match[1])
                    break
            else:
                break
        text = text[match.end() :].strip()
    return text
