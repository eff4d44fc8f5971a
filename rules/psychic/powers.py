"""A character's own psychic powers. Each is a profile entry such as "Bolt (Willpower -10; 1d10+PR E; Pen 2)"."""

import re
from dataclasses import dataclass, replace
from typing import cast

from rules.characters.careers import find_career
from rules.characters.character import Character
from rules.characters.navigator_powers import MASTERY_BONUSES, append_mastery, normalize_navigator_entry, split_mastery
from rules.characters.weapons import DamageType
from rules.crew import MAX_ENTRY_LENGTH, Explorer
from rules.damage.conditions import remove_condition
from rules.dice import normalize_text, parse_formula
from rules.errors import UserError
from rules.game import Game
from rules.skills import MAX_TOTAL_MODIFIER, list_skill_names, normalize_skill_name
from rules.text import validate_length, validate_name

MAX_POWERS, MAX_PSY_RATING = 100, 20
MAX_EFFECTIVE_RATING = 50  # bounds the dice of a damage formula
RENEGADE_TRAIT = "Renegade Psyker"
FLAG_LABELS = {"is_opposed": "Opposed", "is_full_action": "Full Action", "is_divination": "Divination"}
_NO_TEST_LABEL = "No test"
_RATING_SEPARATOR = ", Psy Rating "
NAVIGATOR_DETAIL_SUFFIX = ", Navigator power"  # of a sustained power that has no Psy Rating
_TEST_PATTERN = re.compile(r"(.*?) ?([+-] ?[0-9]{1,3})?")
_DAMAGE_PATTERN = re.compile(
    r"(.*?)(?: ([EIRX])(?:nergy|mpact|ending)?| (Explosive))?(?:[,;]? Pen ([0-9]{1,2}))?", re.IGNORECASE
)
_RATING_PATTERN = re.compile(r"(?:([0-9]{1,2}) ?[x×*]? ?)?PR", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Power:
    name: str = "Focus Power"
    skill: str = "Willpower"  # empty for a power with no test
    modifier: int = 0
    damage: str = ""  # dice notation, in which "PR" is the Psy Rating used
    damage_type: DamageType = "E"
    penetration: int = 0
    is_opposed: bool = False
    is_full_action: bool = False
    is_divination: bool = False
    mastery: str = ""  # a key of `MASTERY_BONUSES` for a Navigator power, or empty for a psychic power

    def format_test(self) -> str:
        return f"{self.skill}{f' {self.modifier:+}' * bool(self.modifier)}" if self.skill else _NO_TEST_LABEL

    def format_damage(self) -> str:
        return self.damage and f"{self.damage} {self.damage_type}{f', Pen {self.penetration}' * bool(self.penetration)}"

    def format_details(self) -> str:
        flags = (label for flag, label in FLAG_LABELS.items() if getattr(self, flag))
        return "; ".join(filter(None, (self.format_test(), self.format_damage(), *flags)))

    def format_entry(self) -> str:
        return append_mastery(f"{self.name} ({self.format_details()})", self.mastery)

    def get_damage_formula(self, psy_rating: int) -> str:
        """Return `damage` with `psy_rating` in place of "PR"."""
        rating = min(psy_rating, MAX_EFFECTIVE_RATING)
        return _RATING_PATTERN.sub(lambda match: str(int(match[1] or 1) * rating), self.damage)


def parse_test(power: Power, text: str) -> Power:
    """Return `power` with the test in `text`, such as "WP -10". Raises UserError if `text` is not a test."""
    text = normalize_text(text)
    if text.casefold() in {"none", _NO_TEST_LABEL.casefold()}:
        return replace(power, skill="", modifier=0)
    match = _TEST_PATTERN.fullmatch(text)
    assert match
    skill, modifier = normalize_skill_name(match[1] or "Willpower"), int((match[2] or "0").replace(" ", ""))
    if skill not in list_skill_names() or abs(modifier) > MAX_TOTAL_MODIFIER:
        raise UserError(
            f"“{text}” is not a test. Write a characteristic or skill with a modifier from -60 to +60, such as "
            "Willpower -10 or Psyniscience, or write None."
        )
    return replace(power, skill=skill, modifier=modifier)


def parse_damage(power: Power, text: str) -> Power:
    """Return `power` with the damage in `text`, such as "1d10+PR E, Pen 2". Raises UserError if it is malformed."""
    if not (text := normalize_text(text)):
        return replace(power, damage="")
    match = _DAMAGE_PATTERN.fullmatch(text)
    assert match
    damage_type = cast("DamageType", "X" if match[3] else (match[2] or "E").upper())
    power = replace(power, damage=match[1], damage_type=damage_type, penetration=int(match[4] or 0))
    try:
        parse_formula(power.get_damage_formula(MAX_EFFECTIVE_RATING))
    except UserError:
        raise UserError(f"“{text}” is not damage. Write it like 1d10+2 I, 1d10+PR E or PRd10 R, Pen 4.") from None
    return power


def parse_power(entry: str) -> Power:
    """Return the power of the profile `entry`. Brackets that are not in this notation are part of its name."""
    entry, mastery = split_mastery(entry)
    flags_by_label = {label: flag for flag, label in FLAG_LABELS.items()}
    for bracket in reversed([*re.finditer(r" \(", entry)] if entry.endswith(")") else []):
        test_text, *parts = entry[bracket.end() : -1].split("; ")
        flags = {flags_by_label[part]: True for part in parts if part in flags_by_label}
        try:
            power = parse_test(Power(entry[: bracket.start()], mastery=mastery, **flags), test_text)  # type: ignore[arg-type]
            return parse_damage(power, "; ".join(part for part in parts if part not in flags_by_label))
        except UserError:
            continue
    return Power(entry, mastery=mastery)


def validate_mastery(power: Power) -> None:
    """Raise UserError if `power.mastery` is unknown, or is set while `power.damage` uses a Psy Rating."""
    if power.mastery and power.mastery not in MASTERY_BONUSES:
        raise UserError("A Navigator power's mastery must be Novice, Adept or Master.")
    if power.mastery and _RATING_PATTERN.search(power.damage):
        raise UserError(f"{power.name} is a Navigator power, so its damage cannot use PR. Write a number instead.")


def _has_navigator_career(character: Character) -> bool:
    career = find_career(character.career) if isinstance(character, Explorer) and character.career else None
    return career is not None and career.id == "navigator"


def list_power_entries(character: Character) -> list[str]:
    """Return `profile.powers`. For a Navigator with no Psy Rating, each entry is marked as a Navigator power."""
    profile = character.profile
    if profile.powers and not profile.psy_rating and _has_navigator_career(character):
        return [normalize_navigator_entry(entry) for entry in profile.powers]
    return profile.powers


def has_navigator_powers(character: Character) -> bool:
    return any(split_mastery(entry)[1] for entry in list_power_entries(character))


def is_navigator(character: Character) -> bool:
    return _has_navigator_career(character) or has_navigator_powers(character)


def can_use_powers(character: Character) -> bool:
    return bool(character.profile.psy_rating) or has_navigator_powers(character)


def list_powers(character: Character) -> list[Power]:
    return [parse_power(entry) for entry in list_power_entries(character)]


def save_power(game: Game, explorer: Explorer, power: Power, index: int | None = None) -> None:
    """Add `power` to the sheet, or replace the one at `index`. Raises UserError for a duplicate or a full list."""
    power, entries = replace(power, name=validate_name(power.name)), explorer.profile.powers
    validate_mastery(power)
    names = [other.name.casefold() for position, other in enumerate(list_powers(explorer)) if position != index]
    if power.name.casefold() in names:
        raise UserError(f"{explorer.name} already has a power called {power.name}. Edit that one, or use another name.")
    if len(names) >= MAX_POWERS:
        raise UserError(f"A sheet holds at most {MAX_POWERS} psychic powers. Remove one first.")
    entry = validate_length(MAX_ENTRY_LENGTH, "power", power.format_entry())
    if index is None:
        entries.append(entry)
    else:
        entries[index] = entry
    game.log_note(f"Psychic power {'added' if index is None else 'changed'}: {entry}", explorer_id=explorer.id)


def remove_power(game: Game, explorer: Explorer, index: int) -> None:
    name = list_powers(explorer)[index].name
    del explorer.profile.powers[index]
    stop_sustaining(game, explorer, name)
    game.log_note(f"Psychic power removed: {name}", explorer_id=explorer.id)


def is_soul_bound(character: Character) -> bool:
    return any(row.id == "soul_bound" for _, row in character.list_abilities())


def is_renegade(character: Character) -> bool:
    """Return whether `character` is unsanctioned. By default an explorer is sanctioned and a foe is not."""
    has_ability = character.profile.has_ability
    if has_ability(RENEGADE_TRAIT):
        return True
    return not (isinstance(character, Explorer) or is_soul_bound(character) or has_ability("Sanctioned Psyker"))


def set_psyker_numbers(game: Game, explorer: Explorer, willpower: int, psy_rating: int, *, renegade: bool) -> None:
    profile = explorer.profile
    game.log_change("Willpower", explorer.get_sheet_target("Willpower") or 0, willpower, explorer_id=explorer.id)
    explorer.set_target("Willpower", willpower)
    profile.psy_rating = game.log_change("Psy Rating", profile.psy_rating, psy_rating, explorer_id=explorer.id)
    if renegade != is_renegade(explorer):
        for entries in profile.talents, profile.traits:
            entries[:] = [entry for entry in entries if not entry.casefold().startswith(RENEGADE_TRAIT.casefold())]
        profile.traits += [RENEGADE_TRAIT] * renegade
        game.log_note(f"Is a {'renegade' if renegade else 'sanctioned'} psyker", explorer_id=explorer.id)


def format_sustained_detail(name: str, psy_rating: int) -> str:
    """Return the `detail` of the condition that records a sustained power."""
    return f"{name}{_RATING_SEPARATOR}{psy_rating}"


def get_sustained_ratings(character: Character) -> dict[str, int]:
    """Return the Psy Rating of each sustained power by name, before the penalty for sustaining several."""
    details = (old.detail.rpartition(_RATING_SEPARATOR) for old in character.conditions if old.id == "sustaining")
    return {name: int(rating) for name, _, rating in details if rating.isdecimal()}


def list_sustained_navigator_powers(character: Character) -> list[str]:
    details = (condition.detail for condition in character.conditions if condition.id == "sustaining")
    suffix = NAVIGATOR_DETAIL_SUFFIX
    return [detail.removesuffix(suffix) for detail in details if detail.endswith(suffix)]


def list_sustained_names(character: Character) -> list[str]:
    return [*get_sustained_ratings(character), *list_sustained_navigator_powers(character)]


def get_sustain_penalty(power_count: int) -> int:
    return power_count if power_count > 1 else 0


def stop_sustaining(game: Game, character: Character, name: str) -> None:
    if (rating := get_sustained_ratings(character).get(name)) is not None:
        remove_condition(game, character, "sustaining", detail=format_sustained_detail(name, rating))
    if name in list_sustained_navigator_powers(character):
        remove_condition(game, character, "sustaining", detail=name + NAVIGATOR_DETAIL_SUFFIX)
