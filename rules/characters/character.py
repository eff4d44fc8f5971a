"""A character in play: a profile with its harm and conditions."""

from typing import Annotated

from pydantic import Field

from rules.characters.characteristics import CHARACTERISTIC_NAMES, find_characteristic
from rules.characters.profile import Profile, split_skill_entry
from rules.characters.tables import (
    AbilityRow,
    ConditionRow,
    find_ability_row,
    find_skill_row,
    get_conditions_by_id,
    get_skill_characteristic,
)
from rules.entity import SavedModel
from rules.tables import make_row_id_validator


class Condition(SavedModel):
    """A condition in force. With neither `rounds` nor `until_day`, it lasts until a rule or a GM removes it."""

    id: Annotated[str, make_row_id_validator(get_conditions_by_id)]
    rounds: int | None = None  # the number of combat rounds left
    until_day: int | None = None  # the calendar day on which it ends
    detail: str = ""  # such as a hit location

    @property
    def row(self) -> ConditionRow:
        """The condition's catalogue row."""
        return get_conditions_by_id()[self.id]


class Character(SavedModel):
    """Base class of anyone who takes tests and damage: an explorer, or a foe in a fight."""

    name: str
    profile: Profile = Field(default_factory=Profile)
    skills: dict[str, int] = {}  # typed target numbers by skill; each outranks the derived one
    wounds: int = 0  # damage taken; what exceeds `profile.wounds` is Critical Damage
    fatigue: int = 0
    characteristic_damage: dict[str, int] = {}  # temporary losses, by abbreviation
    conditions: list[Condition] = []
    armour_lost: dict[str, int] = {}  # points subtracted from the sheet's armour, by location

    def get_characteristic(self, characteristic: str) -> int | None:
        """Return the score of `characteristic`, an abbreviation, after damage; None if it is unknown."""
        score = self.profile.characteristics.get(characteristic, self.skills.get(CHARACTERISTIC_NAMES[characteristic]))
        return None if score is None else max(0, score - self.characteristic_damage.get(characteristic, 0))

    def get_bonus(self, characteristic: str) -> int:
        """Return the bonus of `characteristic` with its Unnatural multiplier; 0 if the score is unknown."""
        return (self.get_characteristic(characteristic) or 0) // 10 * self.profile.get_multiplier(characteristic)

    def list_abilities(self) -> list[tuple[str, AbilityRow]]:
        """Return each talent or trait entry that the catalogues know, with its row."""
        entries = self.profile.list_ability_entries()
        return [(entry, row) for entry in entries if (row := find_ability_row(entry))]

    def list_recorded_skills(self) -> list[str]:
        """Return the names of the skills with training or a typed target."""
        return list(dict.fromkeys([*(split_skill_entry(entry)[0] for entry in self.profile.skills), *self.skills]))

    def get_training(self, skill: str) -> int | None:
        """Return the training bonus in `skill`, or in a group's best speciality; None if it is untrained."""
        entries = map(split_skill_entry, self.profile.skills)
        bonuses = [bonus for name, bonus in entries if name.startswith(f"{skill} (")]
        return max(bonuses) if bonuses else self.profile.get_training(skill)

    def is_trained(self, skill: str) -> bool:
        """Return whether the sheet records training or a typed target in `skill`."""
        return skill in self.skills or self.get_training(skill) is not None

    def is_basic_skill(self, skill: str) -> bool:
        """Return whether `skill` is Basic, or a talent makes it count as Basic."""
        row = find_skill_row(skill)
        return bool(row and (row.basic or any(row.name in other.basic_skills for _, other in self.list_abilities())))

    def is_untrained_advanced(self, skill: str) -> bool:
        """Return whether `skill` is an Advanced skill that the sheet's skill list lacks, so it cannot be tested."""
        is_advanced = bool(find_skill_row(skill)) and not self.is_basic_skill(skill)
        return bool(self.profile.skills) and is_advanced and not self.is_trained(skill)

    def get_sheet_target(self, skill: str) -> int | None:
        """Return the target number of `skill` before damage and modifiers, or None if it is unknown."""
        return self._compute_target(skill, 0)

    def get_base_target(self, skill: str) -> int | None:
        """Return the target number of `skill` after characteristic damage; None if it is unknown."""
        return self._compute_target(skill, self.characteristic_damage.get(get_skill_characteristic(skill) or "", 0))

    def has_known_target(self, skill: str) -> bool:
        """Return whether `skill` has a target number that does not assume the training of a sheet with no skills."""
        is_recorded = bool(self.profile.skills or skill in self.skills or find_characteristic(skill))
        return is_recorded and self.get_sheet_target(skill) is not None

    def set_target(self, skill: str, number: int) -> None:
        """Record `number` as the undamaged target of `skill`, a normalized name. 0 removes the record.

        A characteristic is stored in the profile. A number that the sheet already derives is not stored, so that it
        follows later advances.
        """
        self.skills.pop(skill, None)
        if characteristic := find_characteristic(skill):
            self.profile.characteristics.pop(characteristic, None)
            if number:
                self.profile.characteristics[characteristic] = number
        elif number and not (self.has_known_target(skill) and self.get_sheet_target(skill) == number):
            self.skills[skill] = number

    def _compute_target(self, skill: str, damage: int) -> int | None:
        if skill in self.skills:
            return max(0, self.skills[skill] - damage)
        if not (characteristic := get_skill_characteristic(skill)):
            return None
        score = self.profile.characteristics.get(characteristic, self.skills.get(CHARACTERISTIC_NAMES[characteristic]))
        if score is None:
            return None
        score = max(0, score - damage)
        if find_characteristic(skill):
            return score
        if (training := self.get_training(skill)) is not None:
            return score + training
        return score // 2 if self.is_basic_skill(skill) else None

    def find_condition(self, condition_id: str) -> Condition | None:
        """Return the first condition whose id is `condition_id`, or None."""
        return next((condition for condition in self.conditions if condition.id == condition_id), None)

    @property
    def critical_damage(self) -> int:
        """The damage past the character's Wounds; 0 if Wounds are unknown."""
        return max(0, self.wounds - self.profile.wounds) if self.profile.wounds else 0

    @property
    def can_act(self) -> bool:
        """Whether no condition incapacitates the character."""
        return not any(condition.row.incapacitates for condition in self.conditions)
