"""The input and output of `apply_damage`. Neither is saved."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from rules.armour import Location
from rules.characters.character import Character
from rules.characters.weapons import DamageType
from rules.damage.rolls import DamageRoll


@dataclass(frozen=True, slots=True, kw_only=True)
class Hit:
    """One hit, after any Dodge or Parry."""

    damage: int | DamageRoll  # a `DamageRoll` also shows its dice in the log
    extra_damage: int = 0  # added to `damage`, such as from Righteous Fury
    damage_type: DamageType = "I"
    penetration: int = 0
    # Read here: Flame, Force, Primitive, Sanctified, Shocking, Snare, Toxic and Warp Weapon
    qualities: Sequence[str] = ()
    location: Location | None = None  # if None, it is rolled when it matters
    cover: int = 0  # Armour Points of the cover
    covered_locations: Sequence[Location] = ("body", "left_leg", "right_leg")
    attacker: Character | None = None  # for Crack Shot, Crippling Strike and the Toxic and Warp Weapon traits
    is_melee: bool = False
    is_natural_weapon: bool = False  # carries the attacker's Toxic and Warp Weapon traits
    ignores_armour: bool = False  # also cover and force fields
    ignores_fields: bool = False
    armour_factor: float = 1  # multiplies the Armour Points, rounding down
    is_fire: bool = False  # Machine armour counts even if `ignores_armour`
    ignores_toughness: bool = False
    ignores_daemonic: bool = False  # a psychic or holy attack
    doubles_armour: bool = False  # Scatter at Long Range, or a Knock-Down
    is_indirect_blast: bool = False  # flak armour has 5 Armour Points against it
    is_first_attack: bool = True  # the round's first against the victim, for Good armour
    is_minor_foe: bool = False  # the victim dies on any Critical Damage
    in_fight: bool = True  # enables Duty Unto Death
    source: str = ""  # the reason shown in the log, such as the weapon's name


@dataclass(frozen=True, slots=True)
class Explosion:
    """Damage to everyone within `radius` metres of the victim, which the caller applies."""

    radius: int
    damage: str
    damage_type: DamageType
    detonates_grenades: bool = False


@dataclass(slots=True)
class DamageResult:
    """What a hit did. The caller applies the fields from `cover_damaged` on; the others are already applied."""

    location: Location | None = None
    wounds: int = 0  # the total added to the victim, including poison and Critical Damage
    armour_points: int = 0  # nominal, at the location
    critical_damage: int = 0  # the part of `wounds` past the victim's Wounds
    critical_ids: list[str] = field(default_factory=list)  # rows of the critical table
    is_lethal: bool = False  # the victim is now dead, or dying if an explorer
    stopped_by_field: bool = False
    has_penetrated: bool = False  # the damage exceeded the armour and cover
    was_exposed_to_poison: bool = False  # whether or not the test against it passed
    cover_damaged: bool = False  # the cover loses 1 Armour Point
    drops_held_item: bool = False
    destroys_held_item: bool = False
    push_metres: int = 0  # away from the attacker
    explosions: list[Explosion] = field(default_factory=list)
    grants_free_attack: bool = False  # the attacker may attack the next target
