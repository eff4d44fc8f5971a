"""The result of parsing a stat block or character sheet."""

from pydantic import Field

from rules.characters.characteristics import CHARACTERISTIC_NAMES
from rules.characters.profile import Profile, split_skill_entry
from rules.entity import MAX_NAME_LENGTH, SavedModel
from rules.errors import UserError
from rules.search import make_comparison_key
from rules.sheets.weapon_lines import shift_melee_damage
from rules.text import sanitize_line

MAX_ENTRY_LENGTH, MAX_ENTRY_COUNT, MAX_UNREAD_COUNT, MAX_AMBIGUITY_COUNT, MAX_OPTION_COUNT = 200, 100, 200, 30, 25
MAX_SHEET_COUNT = 20  # in one spreadsheet
ENTRY_FIELDS = ("skills", "talents", "traits", "weapons", "gear", "powers")
NUMBER_FIELDS = {abbreviation: (name, 150) for abbreviation, name in CHARACTERISTIC_NAMES.items()} | {
    "wounds": ("Wounds", 999), "damage": ("Damage taken", 999), "fatigue": ("Fatigue", 99),
    "fate_max": ("Fate Points", 20), "fate": ("Fate Points left", 20), "psy_rating": ("Psy Rating", 20),
    "insanity": ("Insanity", 100), "corruption": ("Corruption", 100), "rank": ("Rank", 20),
    "xp_total": ("Total XP", 999_999), "xp_spent": ("Spent XP", 999_999), "xp_available": ("Unspent XP", 999_999),
    "melee_excludes_bonus": ("Melee damage without SB", 1),
}  # fmt: skip
"""The label and maximum of each key of `SheetValues.numbers`."""


class SheetValues(SavedModel):
    """Values by field. A field that the source does not state is absent."""

    numbers: dict[str, int] = {}  # keys of NUMBER_FIELDS
    texts: dict[str, str] = {}  # name, career, home_world, movement and armour
    entries: dict[str, list[str]] = {}  # keys of ENTRY_FIELDS, in the notation of `Profile`

    def add_entry(self, field: str, entry: str) -> None:
        """Add `entry` to the list `field` unless it is there. Of two entries for a skill, the higher is kept."""
        if not (entry := sanitize_line(entry[:MAX_ENTRY_LENGTH])):
            return
        entries = self.entries.setdefault(field, [])
        if field == "skills":
            name, bonus = split_skill_entry(entry)
            for index, (other_name, other_bonus) in enumerate(map(split_skill_entry, entries)):
                if other_name.casefold() == name.casefold():
                    entries[index] = entry if bonus > other_bonus else entries[index]
                    return
        if entry.casefold() not in map(str.casefold, entries):
            entries.append(entry)
        if len(entries) > MAX_ENTRY_COUNT:
            raise UserError(f"That sheet has more than {MAX_ENTRY_COUNT} entries under {field}. Shorten the list.")

    def merge_values(self, other: SheetValues) -> None:
        """Overwrite numbers and texts with those of `other`, and add its entries."""
        self.numbers |= other.numbers
        self.texts |= other.texts
        for field, entries in other.entries.items():
            for entry in entries:
                self.add_entry(field, entry)

    @property
    def name(self) -> str:
        """The character's name; "" if none was found."""
        return self.texts.get("name", "")

    @property
    def profile(self) -> Profile:
        """A new profile of these values. Its melee damage includes the Strength Bonus."""
        profile = Profile(
            characteristics={key: self.numbers[key] for key in CHARACTERISTIC_NAMES if key in self.numbers},
            wounds=self.numbers.get("wounds", 0),
            psy_rating=self.numbers.get("psy_rating", 0),
            movement=self.texts.get("movement", ""),
            armour=self.texts.get("armour", "None"),
        )
        for field in ENTRY_FIELDS:
            setattr(profile, field, list(self.entries.get(field, ())))
        if self.numbers.get("melee_excludes_bonus"):
            profile.weapons = [shift_melee_damage(line, get_strength_bonus(profile)) for line in profile.weapons]
        return profile


class AmbiguityOption(SheetValues):
    """One reading of an ambiguous passage, with the values that it adds to the sheet."""

    label: str
    ambiguities: list[Ambiguity] = []  # to be settled if this option is chosen


class Ambiguity(SavedModel):
    """A passage with several readings. The sheet holds none of them until `ParsedSheet.resolve_ambiguity` is called."""

    question: str
    options: list[AmbiguityOption] = Field(min_length=1, max_length=MAX_OPTION_COUNT)


class ParsedSheet(SheetValues):
    """What was read from one stat block or sheet, what was not, and what must be asked."""

    unread: list[str] = []
    ambiguities: list[Ambiguity] = []

    def add_unread(self, text: str) -> None:
        """Record that `text` was not read. Text without a letter or digit is ignored."""
        if len(self.unread) < MAX_UNREAD_COUNT and any(map(str.isalnum, text)):
            self.unread.append(sanitize_line(text[:MAX_ENTRY_LENGTH]))

    def add_ambiguity(self, question: str, options: list[AmbiguityOption]) -> None:
        """Record `question`. Raises UserError past MAX_AMBIGUITY_COUNT."""
        if len(self.ambiguities) == MAX_AMBIGUITY_COUNT:
            raise UserError(f"More than {MAX_AMBIGUITY_COUNT} parts of that sheet are ambiguous. Import a part of it.")
        self.ambiguities.append(Ambiguity(question=sanitize_line(question[:300]), options=options[:MAX_OPTION_COUNT]))

    def resolve_ambiguity(self, ambiguity_index: int, option_index: int) -> None:
        """Apply the option at `option_index` of the ambiguity at `ambiguity_index`, and remove that ambiguity."""
        option = self.ambiguities.pop(ambiguity_index).options[option_index]
        self.merge_values(option)
        self.ambiguities[ambiguity_index:ambiguity_index] = option.ambiguities

    def apply_corrections(self, corrections: ParsedSheet) -> None:
        """Merge `corrections`, which outrank the sheet's values and settle any question about the same fields."""
        profile, skills = corrections.profile, self.entries.get("skills", [])
        self.entries["skills"] = [old for old in skills if profile.get_training(split_skill_entry(old)[0]) is None]
        self.merge_values(corrections)
        fields, remaining = {*corrections.numbers, *corrections.texts}, []
        for ambiguity in self.ambiguities:
            own_fields = {field for option in ambiguity.options for field in (*option.numbers, *option.texts)}
            for option in ambiguity.options:
                option.numbers = {field: value for field, value in option.numbers.items() if field not in fields}
            if not (own_fields and own_fields <= fields):
                remaining.append(ambiguity)
        self.ambiguities = [*remaining, *corrections.ambiguities][:MAX_AMBIGUITY_COUNT]
        self.unread = [*corrections.unread, *self.unread][:MAX_UNREAD_COUNT]

    def set_number(self, field: str, *candidates: int) -> None:
        """Set `field` if `candidates` hold one distinct value within its range, or ask if they hold several."""
        label, maximum = NUMBER_FIELDS[field]
        values = []
        for value in dict.fromkeys(candidates):
            if 0 <= value <= maximum:
                values.append(value)
            else:
                self.add_unread(f"{label} {value}: it must be from 0 to {maximum:,}")
        if len(values) == 1:
            self.numbers[field] = values[0]
        elif values:
            options = [AmbiguityOption(label=f"{label} {value}", numbers={field: value}) for value in values]
            self.add_ambiguity(f"The sheet has several numbers for {label}. Which is right?", options)

    def set_text(self, field: str, text: str) -> None:
        """Set `field` to `text`, shortened to its limit, unless `text` is blank."""
        if text := sanitize_line(text[: MAX_ENTRY_LENGTH if field == "armour" else MAX_NAME_LENGTH]):
            self.texts[field] = text

    def add_unnatural_bonus(self, characteristic: str, total_bonus: int) -> None:
        """Add the Unnatural trait that makes the bonus of `characteristic` equal `total_bonus`, if any does."""
        name, bonus = CHARACTERISTIC_NAMES[characteristic], self.numbers.get(characteristic, 0) // 10
        if total_bonus == bonus:
            return
        if bonus and total_bonus > bonus and total_bonus % bonus == 0:
            self.add_unnatural_trait(characteristic, total_bonus // bonus)
        else:
            self.add_unread(f"{name} Bonus {total_bonus}: it is no multiple of {bonus}")

    def add_unnatural_trait(self, characteristic: str, multiplier: int) -> None:
        """Add the Unnatural trait of `characteristic` with `multiplier`, in place of any that the sheet has."""
        name = f"Unnatural {CHARACTERISTIC_NAMES[characteristic]}"
        if self.profile.get_multiplier(characteristic) != multiplier > 1:
            key, traits = make_comparison_key(name), self.entries.get("traits", [])
            self.entries["traits"] = [trait for trait in traits if not make_comparison_key(trait).startswith(key)]
            self.add_entry("traits", f"{name} (x{multiplier})")


def get_strength_bonus(profile: Profile) -> int:
    """Return the Strength Bonus of `profile`, with its Unnatural multiplier."""
    return profile.characteristics.get("S", 0) // 10 * profile.get_multiplier("S")
