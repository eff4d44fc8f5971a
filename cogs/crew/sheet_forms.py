"""The modals that edit a sheet: the fields of each, and how its submission is saved."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import StrEnum

from bot.ui import TextField
from bot.ui.markdown import get_utf16_length
from bot.ui.modals import MAX_FIELD_LENGTH, ModalFields
from cogs.crew import sheet_edits
from cogs.crew.sheet_parsing import parse_characteristics, parse_skills, split_entries
from rules.campaign import experience
from rules.characters.careers import ADVANCE_NAMES, MAX_XP, find_career
from rules.characters.characteristics import CHARACTERISTIC_NAMES
from rules.crew import MAX_ENTRY_LENGTH, MAX_SHEET_ENTRIES, MAX_TARGET_NUMBER, Explorer
from rules.entity import MAX_NAME_LENGTH
from rules.errors import UserError
from rules.game import Game
from rules.text import sanitize_line, validate_name

_NUMBER_LIMITS = {
    "wounds_max": 999, "fate_max": 20, "armour": 30, "fate": 20, "wounds": 999, "fatigue": 999, "corruption": 999,
    "insanity": 999,
}  # fmt: skip
_MAX_PSY_RATING = 20
_MOVEMENT_PATTERN = re.compile(r"[\d.]{1,4}(/[\d.]{1,4}){3}")


class SheetFormName(StrEnum):
    """Identifies a `SheetForm` in custom ids."""

    SCORES = "scores"
    ABILITIES = "abilities"
    CAREER = "career"
    GEAR = "gear"
    HARM = "harm"
    ADVANCES = "advances"
    NOTE = "note"


@dataclass(frozen=True, slots=True)
class SheetForm:
    """A modal's title, the builder of its prefilled fields, and the function that saves its submission."""

    title: str
    description: str
    build_fields: Callable[[Explorer], list[TextField]]
    save: Callable[[Game, Explorer, ModalFields], None]


def _build_number_field(explorer: Explorer, field_name: str) -> TextField:
    label = sheet_edits.SHEET_FIELD_LABELS[field_name]
    return TextField(field_name, label, str(getattr(explorer, field_name)), required=False, max_length=8)


def _read_changed_numbers(explorer: Explorer, fields: ModalFields) -> dict[str, int]:
    return {
        name: fields.get_int(name, sheet_edits.SHEET_FIELD_LABELS[name], 0, maximum, 0)
        for name, maximum in _NUMBER_LIMITS.items()
        if name in fields and fields.get_text(name) != str(getattr(explorer, name))
    }


def _build_text_field(field_id: str, label: str, value: str, hint: str, max_length: int) -> TextField:
    return TextField(field_id, label, value[:max_length], hint, required=False, max_length=max_length)


def _count_editable_entries(entries: list[str]) -> int:
    """Return how many of the first `entries` fit in one text input."""
    length = -1
    for index, entry in enumerate(entries):
        if (length := length + get_utf16_length(entry) + 1) > MAX_FIELD_LENGTH:
            return index
    return len(entries)


def _build_list_field(field_id: str, label: str, entries: list[str], hint: str) -> TextField:
    count = _count_editable_entries(entries)
    hint = hint if count == len(entries) else f"These are the first {count} of {len(entries)}. The rest are kept."
    text = "\n".join(entries[:count])
    return TextField(field_id, label, text, hint, required=False, max_length=MAX_FIELD_LENGTH, multiline=True)


def _read_list_field(fields: ModalFields, field_id: str, entries: list[str]) -> list[str]:
    """Return the entries typed in the field `field_id`, followed by those of `entries` that it could not show."""
    count, text = _count_editable_entries(entries), fields.get_text(field_id)
    if text == "\n".join(entries[:count]):
        return entries
    updated_entries = [*split_entries(text), *entries[count:]]
    if len(updated_entries) > max(MAX_SHEET_ENTRIES, len(entries)):
        raise UserError(f"That makes {len(updated_entries)} {field_id}. A sheet holds {MAX_SHEET_ENTRIES}.")
    return updated_entries


def _format_characteristic_lines(values: Mapping[str, int | None]) -> str:
    return "\n".join(f"{name} {'' if values.get(name) is None else values[name]}" for name in CHARACTERISTIC_NAMES)


def _build_score_fields(explorer: Explorer) -> list[TextField]:
    text = _format_characteristic_lines(sheet_edits.get_undamaged_scores(explorer))
    hint = "A number after each name, or nine numbers in this order. Unnatural goes under traits."
    return [
        TextField("characteristics", "Characteristics", text, hint, required=False, max_length=300, multiline=True),
        *(_build_number_field(explorer, name) for name in ("wounds_max", "fate_max", "armour")),
        TextField("psy_rating", "Psy Rating", str(explorer.profile.psy_rating), required=False, max_length=8),
    ]


def _save_scores(game: Game, explorer: Explorer, fields: ModalFields) -> None:
    scores = parse_characteristics(fields.get_text("characteristics"), MAX_TARGET_NUMBER)
    for characteristic in CHARACTERISTIC_NAMES:
        sheet_edits.set_characteristic(game, explorer, characteristic, scores.get(characteristic, 0))
    sheet_edits.set_sheet_fields(game, explorer, _read_changed_numbers(explorer, fields))
    psy_rating, profile = fields.get_int("psy_rating", "Psy Rating", 0, _MAX_PSY_RATING, 0), explorer.profile
    profile.psy_rating = game.log_change("Psy Rating", profile.psy_rating, psy_rating, explorer_id=explorer.id)


def _list_skill_entries(explorer: Explorer) -> list[str]:
    typed_entries = (
        f"{skill} = {target}" for skill, target in explorer.skills.items() if skill not in CHARACTERISTIC_NAMES.values()
    )
    return [*explorer.profile.skills, *typed_entries]


def _build_ability_fields(explorer: Explorer) -> list[TextField]:
    skill_hint = "One on each line: Dodge, Pilot (Flyers) +10, or a fixed target such as Medicae = 45"
    return [
        _build_list_field("skills", "Skills", _list_skill_entries(explorer), skill_hint),
        _build_list_field("talents", "Talents", explorer.profile.talents, "One on each line: Resistance (Fear)"),
        _build_list_field("traits", "Traits", explorer.profile.traits, "One on each line: Unnatural Toughness (x2)"),
    ]


def _save_abilities(game: Game, explorer: Explorer, fields: ModalFields) -> None:
    profile, previous_entries = explorer.profile, _list_skill_entries(explorer)
    if (entries := _read_list_field(fields, "skills", previous_entries)) != previous_entries:
        profile.skills, targets = parse_skills(entries, known_entries=previous_entries)
        scores = {name: score for name, score in explorer.skills.items() if name in CHARACTERISTIC_NAMES.values()}
        explorer.skills = scores | targets
    profile.talents = _read_list_field(fields, "talents", profile.talents)
    profile.traits = _read_list_field(fields, "traits", profile.traits)


def _build_career_fields(explorer: Explorer) -> list[TextField]:
    return [
        TextField("name", "Name", explorer.name, max_length=MAX_NAME_LENGTH),
        _build_text_field("career", "Career", explorer.career, "Such as Void-master", MAX_NAME_LENGTH),
        _build_text_field("home_world", "Home world", explorer.home_world, "Such as Hive World", MAX_NAME_LENGTH),
        _build_text_field(
            "xp_total", "Total XP", str(explorer.xp_total), "The rulebook starts an explorer at 5,000.", 8
        ),
        _build_text_field("xp_spent", "XP spent", str(explorer.xp_spent), "A new explorer has spent 4,500.", 8),
    ]


def _save_career(game: Game, explorer: Explorer, fields: ModalFields) -> None:
    explorer.name = validate_name(fields.get_text("name"))
    career_text = sanitize_line(fields.get_text("career"))
    explorer.career = career.name if (career := find_career(career_text)) else career_text
    explorer.home_world = sanitize_line(fields.get_text("home_world"))
    xp_spent = fields.get_int("xp_spent", "XP spent", 0, MAX_XP, 0)
    experience.set_xp(game, explorer, fields.get_int("xp_total", "Total XP", 0, MAX_XP, xp_spent), xp_spent)


def _build_gear_fields(explorer: Explorer) -> list[TextField]:
    profile = explorer.profile
    return [
        _build_list_field("weapons", "Weapons", profile.weapons, "One on each line: Knife (Melee; 1d5 R; Pen 0)"),
        _build_text_field(
            "worn", "Armour worn", profile.armour, "Such as Flak Coat (Arms 3, Body 3)", MAX_ENTRY_LENGTH
        ),
        _build_list_field("gear", "Gear", profile.gear, "One on each line"),
        _build_text_field("movement", "Movement", profile.movement, "Such as 3/6/9/18. Blank: from Agility.", 40),
    ]


def _save_gear(game: Game, explorer: Explorer, fields: ModalFields) -> None:
    profile, movement = explorer.profile, sanitize_line(fields.get_text("movement"))
    if movement and movement != profile.movement and not _MOVEMENT_PATTERN.fullmatch(movement):
        raise UserError(f"Movement must be four numbers, such as 3/6/9/18, not “{movement}”.")
    profile.movement, profile.armour = movement, sanitize_line(fields.get_text("worn")) or "None"
    profile.weapons = _read_list_field(fields, "weapons", profile.weapons)
    profile.gear = _read_list_field(fields, "gear", profile.gear)


def _build_harm_fields(explorer: Explorer) -> list[TextField]:
    return [_build_number_field(explorer, name) for name in ("wounds", "fatigue", "fate", "corruption", "insanity")]


def _save_harm(game: Game, explorer: Explorer, fields: ModalFields) -> None:
    sheet_edits.set_sheet_fields(game, explorer, _read_changed_numbers(explorer, fields))


def _build_advance_fields(explorer: Explorer) -> list[TextField]:
    text = _format_characteristic_lines(dict.fromkeys(CHARACTERISTIC_NAMES, 0) | explorer.advance_counts)
    hint = "From 0 to 4 each. They set the cost of the next advance, and change no score."
    return [TextField("advances", "Advances bought", text, hint, required=False, max_length=300, multiline=True)]


def _save_advances(game: Game, explorer: Explorer, fields: ModalFields) -> None:
    counts = parse_characteristics(fields.get_text("advances"), len(ADVANCE_NAMES))
    explorer.advance_counts = {name: count for name, count in counts.items() if count}


def _build_note_fields(explorer: Explorer) -> list[TextField]:
    return [TextField("note", "Note", max_length=sheet_edits.MAX_NOTE_LENGTH)]


def _save_note(game: Game, explorer: Explorer, fields: ModalFields) -> None:
    sheet_edits.add_note(game, explorer, fields.get_text("note"))


SHEET_FORMS = {
    SheetFormName.SCORES: SheetForm(
        "Edit characteristics", "With Wounds, Fate Points, armour and Psy Rating", _build_score_fields, _save_scores
    ),
    SheetFormName.ABILITIES: SheetForm(
        "Edit skills and talents", "With traits", _build_ability_fields, _save_abilities
    ),
    SheetFormName.CAREER: SheetForm(
        "Edit name and career", "With home world and XP", _build_career_fields, _save_career
    ),
    SheetFormName.GEAR: SheetForm("Edit weapons and gear", "With armour and movement", _build_gear_fields, _save_gear),
    SheetFormName.HARM: SheetForm(
        "Edit harm", "Wounds taken, Fatigue, Fate Points left, Corruption, Insanity", _build_harm_fields, _save_harm
    ),
    SheetFormName.ADVANCES: SheetForm(
        "Edit earlier advances", "Characteristic advances already bought", _build_advance_fields, _save_advances
    ),
    SheetFormName.NOTE: SheetForm("Add a note", "", _build_note_fields, _save_note),
}
