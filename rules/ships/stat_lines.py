"""Parsing of hull and component stat lines, in the layouts that the books print."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from rules.dice import normalize_text
from rules.errors import UserError
from rules.skills import list_skill_names

_LABEL_ALIASES = {
    "sp": "ship points", "hull": "hull integrity", "hi": "hull integrity", "armor": "armour", "crew": "crew population",
    "maneuverability": "manoeuvrability", "manoeuverability": "manoeuvrability", "man": "manoeuvrability",
    "det": "detection", "turret rating": "turrets", "turret": "turrets", "void shields": "shields",
    "crit rating": "crit", "critical rating": "crit", "str": "strength", "dam": "damage", "dmg": "damage",
    "bs": "ballistic skill", "population": "crew population",
}  # fmt: skip
_VALUE_PATTERN = r"(?:[+-] ?)?(?:[0-9]*d[0-9]+(?: ?[+-] ?[0-9]*d?[0-9]+)*|[0-9]+)|-"
_IGNORED_PATTERN = r"[\s:=()%×•†*.]|(?:vus?|void units?|generated|to|tests?|and|x)(?![a-z])"
_WEAPON_CAPACITY_PATTERN = re.compile(r"weapons?\s+(?:capacity|slots)\s*:?", re.IGNORECASE)


class _Token(NamedTuple):
    kind: Literal["name", "value", "separator"]
    text: str


def split_weapon_capacity(text: str) -> tuple[str, str]:
    """Split a hull's stat block into the text before its Weapon Capacity label, and the text after it or ""."""
    stats_text, *capacity_texts = _WEAPON_CAPACITY_PATTERN.split(text, maxsplit=1)
    return stats_text, "".join(capacity_texts).strip()


def parse_named_values(text: str, names: Iterable[str]) -> dict[str, str]:
    """Parse `text` into values keyed by their spelling in `names`. A lone dash is the value 0.

    Accepts "Speed 8, armor: 18", "1 Prow / 1 Dorsal", and a row of names followed by a row of values. Raises UserError
    if a name is unknown or repeated, or if the names and values do not pair up in exactly one way.
    """
    valid_names = list(names)
    tokens = list(_iter_tokens(text, valid_names))
    segments: list[list[_Token]] = [[]]
    for token in tokens:
        if token.kind == "separator":
            segments.append([])
        else:
            segments[-1].append(token)
    segment_pairs = [_pair_tokens(segment) for segment in segments if segment]
    pairs = (
        [pair for pairs in segment_pairs for pair in pairs]
        if all(segment_pairs)
        else _pair_tokens([token for segment in segments for token in segment])
    )
    if segment_pairs and not pairs:
        raise UserError(
            f"Which number goes with which name in “{normalize_text(text)}”? "
            f"Write one number beside each name, such as {valid_names[0]} 2, {valid_names[1]} 1."
        )
    values: dict[str, str] = {}
    for name, value in pairs:
        if name in values:
            raise UserError(f"{name} is given twice. Keep the one that is right.")
        values[name] = value
    return values


def _iter_tokens(text: str, valid_names: list[str]) -> Iterator[_Token]:
    names_by_label = {name.lower(): name for name in valid_names}
    names_by_label |= {alias: names_by_label[name] for alias, name in _LABEL_ALIASES.items() if name in names_by_label}
    # A PDF may wrap a line inside a label.
    labels = (re.escape(label).replace(r"\ ", r"\s") for label in sorted(names_by_label, key=len, reverse=True))
    pattern = (
        rf"(?P<name>{'|'.join(labels)})(?![a-z])|(?P<value>{_VALUE_PATTERN})|(?P<separator>[,;/|·\n])"
        rf"|{_IGNORED_PATTERN}|(?P<unknown>[^\W\d]+|.)"
    )
    for match in re.finditer(pattern, "\n".join(map(normalize_text, text.lower().splitlines()))):
        if match["name"]:
            yield _Token("name", names_by_label[normalize_text(match["name"])])
        elif match["value"]:
            yield _Token("value", "0" if match["value"] == "-" else match["value"].replace(" ", ""))
        elif match["separator"]:
            yield _Token("separator", match["separator"])
        elif match["unknown"]:
            listed_names = ", ".join(
                name for name in valid_names if name not in list_skill_names() or name == "Strength"
            )
            raise UserError(
                f"“{match['unknown']}” is not a number or a name that this field takes. "
                f"Use {listed_names}{', or a skill' * ('Command' in valid_names)}."
            )


def _pair_tokens(tokens: list[_Token]) -> list[tuple[str, str]]:
    """Return (name, value) pairs if `tokens` alternate or are a table's header and row; otherwise an empty list."""
    kinds = [token.kind for token in tokens]
    names, values = ([token.text for token in tokens if token.kind == kind] for kind in ("name", "value"))
    pair_count = len(names)
    layouts = (
        ["name", "value"] * pair_count,
        ["value", "name"] * pair_count,
        ["name"] * pair_count + ["value"] * pair_count,
    )
    return list(zip(names, values, strict=True)) if kinds in layouts else []
