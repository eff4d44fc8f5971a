"""The grammar of single effects, such as "Morale -1d5". A pattern must match a whole clause."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, get_args

from rules.characters.characteristics import CHARACTERISTIC_NAMES, find_characteristic
from rules.characters.tables import get_conditions_by_id
from rules.colony.tables import COLONY_CHARACTERISTICS
from rules.custom_tables.effects import MAX_FOE_COUNT, ChangeAnyColony, StartRolledFight
from rules.custom_tables.ranges import get_formula_bounds
from rules.dice import parse_formula
from rules.effects import (
    AddCondition,
    AdvanceDays,
    ChangeFatePoints,
    ChangeHarmTrack,
    ChangeProfitFactor,
    DamageCharacteristics,
    DamageExplorer,
)
from rules.errors import UserError
from rules.fight.models import FoeGroup
from rules.flows import Effect
from rules.search import make_comparison_key
from rules.ships.gauge_effects import ChangeCrewPopulation, ChangeHullIntegrity, ChangeMorale, ChangeStores
from rules.treasure.effects import GainTreasure
from rules.treasure.stats import ItemType
from rules.warp.voyage_effects import DelayVoyage

MAX_AMOUNT, MAX_DAYS, MAX_TREASURE_COUNT = 1_000, 365, 10
AMOUNT = r"(?P<amount>[0-9]{0,3}d[0-9]{1,4}(?:[+-][0-9]{1,4})?|[0-9]{1,9})"

_NUMERIC_EFFECTS: dict[str, tuple[str, Callable[..., Effect]]] = {
    "morale": ("Morale", ChangeMorale),
    "crew|crew population|population": ("Crew Population", ChangeCrewPopulation),
    "hull|hull integrity": ("Hull Integrity", ChangeHullIntegrity),
    "stores": ("Stores", ChangeStores),
    "pf|profit factor": ("Profit Factor", ChangeProfitFactor),
    "fate|fate points?": ("Fate Points", ChangeFatePoints),
    "fatigue": ("Fatigue", lambda **change: ChangeHarmTrack(track="fatigue", **change)),
    "insanity(?: points?)?": ("Insanity", lambda **change: ChangeHarmTrack(track="insanity", **change)),
    "corruption(?: points?)?": ("Corruption", lambda **change: ChangeHarmTrack(track="corruption", **change)),
    # The track counts the Wounds taken, so a loss of Wounds raises it.
    "wounds?": ("Wounds", lambda lose=0, gain=0: ChangeHarmTrack(track="wounds", lose=gain, gain=lose)),
}
_SUBJECT = r"(?P<subject>[a-z][a-z ]{0,30})"
_CHANGE_PATTERNS = (
    rf"{_SUBJECT}:? (?P<sign>[+-]){AMOUNT}",
    rf"(?P<sign>[+-]|lose |gain ){AMOUNT} {_SUBJECT}",
)
_DAMAGE_TYPES = {"e": "Energy", "i": "Impact", "r": "Rending", "x": "Explosive"}


@dataclass(frozen=True, slots=True)
class ParsedEffect:
    effect: Effect
    description: str  # the canonical wording, which the preview shows


@dataclass(frozen=True, slots=True)
class ClauseContext:
    find_foe: Callable[[str], FoeGroup | None]
    is_voyage: bool = False
    is_colony: bool = False


def parse_amount(text: str, maximum: int = MAX_AMOUNT) -> int | str:
    """Return the `DiceAmount` for `text`. Raises UserError unless every total is from 0 to `maximum`."""
    min_total, max_total = get_formula_bounds(text)
    if min_total < 0 or not 0 < max_total <= maximum:
        raise UserError(f"the amount must stay from 0 to {maximum:,}")
    return int(text) if text.isdigit() else str(parse_formula(text))


def parse_clause(clause: str, context: ClauseContext) -> ParsedEffect | None:
    """Return the effect that the normalized `clause` states, or None if it is prose.

    Raises UserError if it has the form of an effect, but names something unknown or exceeds a limit.
    """
    text = clause.lower()
    for pattern in _CHANGE_PATTERNS:
        match = re.fullmatch(pattern, text)
        if match and (parsed := _parse_change(match["subject"], match["amount"], match["sign"], context)):
            return parsed
    if match := re.fullmatch(rf"{AMOUNT} days? pass(?:es)?", text):
        return _build_days(match["amount"], context)
    if match := re.fullmatch(rf"(?:gain|find) (?:{AMOUNT} )?(?:(?P<type>\w+) )?treasures?", text):
        return _build_treasure(match["amount"] or "1", match["type"] or "")
    return _parse_damage(text) or _parse_condition(text) or _parse_fight(text, context)


def _parse_change(subject: str, amount_text: str, verb: str, context: ClauseContext) -> ParsedEffect | None:
    is_loss = verb in ("-", "lose ")
    sign, direction = ("-", "lose") if is_loss else ("+", "gain")
    for pattern, (label, build_effect) in _NUMERIC_EFFECTS.items():
        if re.fullmatch(pattern, subject):
            amount = parse_amount(amount_text)
            action = "heal" if label == "Wounds" and not is_loss else direction
            return ParsedEffect(build_effect(**{direction: amount}), f"{action} {amount} {label}")
    if subject in ("day", "days") and verb in ("+", "lose "):
        return _build_days(amount_text, context)
    if subject == "treasure" and not is_loss:
        return _build_treasure(amount_text, "")
    name = subject.removeprefix("colony ")
    if characteristic := next((entry for entry in COLONY_CHARACTERISTICS if entry == name), None):
        if name == subject and not context.is_colony:
            raise UserError(f"write “colony {name.title()}” to change a colony")
        amount = parse_amount(amount_text, 10 if name == "size" else 100)
        formula = parse_formula(str(amount))
        signed = "".join(f"{sign}{count}d{sides}" for count, sides in formula.groups)
        signed += f"{-formula.constant if is_loss else formula.constant:+}"
        return ParsedEffect(
            ChangeAnyColony(changes={characteristic: signed}), f"a colony {direction}s {amount} {name.title()}"
        )
    return None


def _build_characteristic_damage(key: Any, amount_text: str) -> ParsedEffect:
    amount = parse_amount(amount_text, 100)
    effect = DamageCharacteristics(characteristics=[key], amount=amount)
    return ParsedEffect(effect, f"take {amount} {CHARACTERISTIC_NAMES[key]} damage")


def _build_days(amount_text: str, context: ClauseContext) -> ParsedEffect:
    days = parse_amount(amount_text, MAX_DAYS)
    if context.is_voyage:
        return ParsedEffect(DelayVoyage(days=days), f"voyage days +{days}")
    return ParsedEffect(AdvanceDays(days=days), f"calendar days +{days}")


def _build_treasure(amount_text: str, type_text: str) -> ParsedEffect | None:
    types = [item_type for item_type in get_args(ItemType.__value__) if item_type == type_text]
    if type_text and not types:
        return None
    count = parse_amount(amount_text, MAX_TREASURE_COUNT)
    return ParsedEffect(GainTreasure(count=count, types=types), " ".join([f"gain {count}", *types, "treasure"]))


def _parse_damage(text: str) -> ParsedEffect | None:
    """Only "take" makes damage an effect, because a loot table gives a weapon's damage in the same words."""
    match = re.fullmatch(
        rf"(?:take|suffer) {AMOUNT} (?:(?P<type>[a-z][a-z ]{{0,20}}) )?damage(?: pen (?P<pen>[0-9]{{1,2}}))?"
        r"(?P<direct> ignoring armou?r)?",
        text,
    )
    if not match:
        return None
    type_text = match["type"] or "i"
    letter = next((key for key, name in _DAMAGE_TYPES.items() if type_text in (key, name.lower())), None)
    if letter is None:
        key = find_characteristic(type_text)
        return _build_characteristic_damage(key, match["amount"]) if key else None
    amount, penetration = parse_amount(match["amount"]), int(match["pen"] or 0)
    effect = DamageExplorer.model_validate(
        {
            "amount": amount,
            "damage_type": letter.upper(),
            "penetration": penetration,
            "ignores_armour": bool(match["direct"]),
        }
    )
    details = f" Pen {penetration}" * bool(penetration) + " ignoring armour" * bool(match["direct"])
    return ParsedEffect(effect, f"take {amount} {_DAMAGE_TYPES[letter]} damage{details}")


@cache
def _get_condition_ids_by_key() -> dict[str, str]:
    """Conditions that remove an explorer from play are omitted, because only the health rules may give them."""
    rows = reversed(get_conditions_by_id().values())
    return {make_comparison_key(row.name): row.id for row in rows if not row.out_of_play and row.id != "dying"}


def _parse_condition(text: str) -> ParsedEffect | None:
    match = re.fullmatch(rf"(?:condition|become) (?P<name>.{{1,40}}?)(?: for {AMOUNT} (?P<unit>round|day)s?)?", text)
    if not match:
        return None
    if not (condition_id := _get_condition_ids_by_key().get(make_comparison_key(match["name"]))):
        if text.startswith("condition"):
            raise UserError("a table can give no condition of that name")
        return None
    duration = {f"{match['unit']}s": parse_amount(match["amount"], MAX_DAYS)} if match["unit"] else {}
    effect = AddCondition.model_validate({"condition": condition_id} | duration)
    duration_text = "".join(f" for {amount} {unit}" for unit, amount in duration.items())
    return ParsedEffect(effect, f"become {get_conditions_by_id()[condition_id].name}{duration_text}")


def _parse_fight(text: str, context: ClauseContext) -> ParsedEffect | None:
    if not (match := re.fullmatch(rf"fight (?:{AMOUNT} (?:[x×] )?|an? )?(?P<name>.{{1,70}})", text)):
        return None
    if not (group := context.find_foe(match["name"])):
        raise UserError("no foe, or NPC with a stat block, has that name")
    count = parse_amount(match["amount"] or "1", MAX_FOE_COUNT)
    return ParsedEffect(StartRolledFight(group=group, count=count), f"fight {count} × {group.name}")
