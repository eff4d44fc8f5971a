"""Base stats of an item, from a table or entered by a player."""

from dataclasses import fields, replace
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, ConfigDict

from rules.armour import LOCATIONS, Location
from rules.characters.weapons import DamageType, PersonalWeaponProfile
from rules.entity import SavedModel

type ItemType = Literal["melee", "ranged", "armour", "gear", "component"]
type CraftsmanshipGrade = Literal["poor", "common", "good", "best"]


WEAPON_ITEM_TYPES: tuple[ItemType, ...] = ("melee", "ranged")
LOCATIONS_BY_AREA: dict[str, tuple[Location, ...]] = {
    "all": LOCATIONS,
    "arms": ("left_arm", "right_arm"),
    "legs": ("left_leg", "right_leg"),
}


def expand_armour_areas(points: dict[str, Any]) -> dict[Any, Any]:
    """Expand area keys of `points`, such as "arms", into their individual hit locations."""
    return {location: value for area, value in points.items() for location in LOCATIONS_BY_AREA.get(area, (area,))}


ArmourPoints = Annotated[dict[Location, int], BeforeValidator(expand_armour_areas)]


class ItemBaseStats(SavedModel):
    model_config = ConfigDict(frozen=True)

    kg: float | None = None
    weapon: PersonalWeaponProfile | None = None
    armour: ArmourPoints = {}


class ProfileOverrides(SavedModel):
    """Final values that a user entered for an item. A field that is None keeps the calculated value."""

    kg: float | None = None
    armour: dict[Location, int] | None = None
    armour_qualities: tuple[str, ...] = ()
    wielded: str | None = None
    damage: str | None = None
    damage_type: DamageType | None = None
    penetration: int | None = None
    range: int | None = None
    rate: str | None = None
    clip: int | None = None
    reload: str | None = None
    qualities: tuple[str, ...] | None = None
    field_rating: int | None = None

    def get_weapon_values(self) -> dict[str, Any]:
        """Return the entered values that are fields of PersonalWeaponProfile."""
        names = (field.name for field in fields(PersonalWeaponProfile))
        return {name: value for name in names if (value := getattr(self, name)) is not None}

    @property
    def is_ranged(self) -> bool:
        if self.wielded:
            return self.wielded != "Melee"
        return bool(self.rate or self.clip or self.reload or self.range)

    def apply_to_weapon(
        self, weapon: PersonalWeaponProfile | None, item_type: ItemType
    ) -> PersonalWeaponProfile | None:
        """Return `weapon` with the entered values. If it is None, an entered `damage` creates a profile."""
        if weapon is None and self.damage:
            is_ranged = item_type == "ranged" or (item_type != "melee" and self.is_ranged)
            weapon = PersonalWeaponProfile("Ranged" if is_ranged else "Melee", self.damage, "I")
        return weapon and replace(weapon, **self.get_weapon_values())
