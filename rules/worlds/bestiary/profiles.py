"""Building the stat block of a Bestiary design."""

from collections import Counter
from dataclasses import dataclass, field

from rules.characters.character import Character
from rules.characters.characteristics import CHARACTERISTIC_NAMES
from rules.characters.movement import compute_movement
from rules.characters.profile import Profile
from rules.dice import Dice, add_constant
from rules.worlds.bestiary.generator import roll_chance
from rules.worlds.bestiary.models import BestiaryDesign
from rules.worlds.bestiary.tables import ProfileEffect, WeaponSpec, load_creature_tables, load_trait_table

ROOTED_MOVEMENT = "None"
MIN_SCORE, MAX_SCORE, MIN_BASE_WOUNDS = 1, 99, 3
MAX_FEAR, MAX_NATURAL_ARMOUR, MAX_TRAINING = 4, 8, 30
MIN_PROJECTILE_BS = 30
_MIN_ARMOUR_WITHOUT_HIDES = 2
_PROJECTILE_NAMES = {"I": "Hurled shards", "R": "Spine volley", "E": "Burning spray"}


@dataclass(slots=True)
class _ProfileDraft:
    """The running totals of the `ProfileEffect`s applied to one creature."""

    scores: dict[str, int]
    wounds: int
    is_rooted: bool
    skills: dict[str, int] = field(default_factory=dict)
    talents: Counter[str] = field(default_factory=Counter)
    traits: set[str] = field(default_factory=set)
    ratings: Counter[str] = field(default_factory=Counter)
    unnatural_counts: Counter[str] = field(default_factory=Counter)
    qualities: set[str] = field(default_factory=set)
    melee_qualities: set[str] = field(default_factory=set)
    armour: int = 0
    improvement_count: int = 0  # grants of Improved Natural Weapons
    projectile_rank: int = 0
    flyer_multiplier: int = 0
    leg_pairs: int = 1

    def raise_scores(self, increases: dict[str, int]) -> None:
        for characteristic in increases.keys() & self.scores.keys():
            self.scores[characteristic] += increases[characteristic]

    def apply_effect(self, dice: Dice, effect: ProfileEffect, repeat_count: int = 0) -> None:
        if effect.chance < 100 and not roll_chance(dice, effect.chance + effect.chance_per_repeat * repeat_count):
            return
        if effect.projectile:
            self.projectile_rank += 1
            self.scores["BS"] = max(self.scores.get("BS", 0), MIN_PROJECTILE_BS)
        self.raise_scores(effect.raises)
        self.wounds += effect.wounds
        for skill in effect.skill_steps:
            self.skills[skill] = min(self.skills.get(skill, -10) + 10, MAX_TRAINING)
        for skill, training in effect.skills.items():
            self.skills[skill] = max(self.skills.get(skill, 0), training)
        self.talents.update(effect.talents)
        self.traits.update(effect.traits)
        self.ratings.update(effect.ratings)
        if fear := max(self.ratings["Fear"], effect.min_fear):
            self.ratings["Fear"] = min(fear, MAX_FEAR)
        self.unnatural_counts.update(key for key in effect.unnatural if key in self.scores or key == "Speed")
        self.armour = max(self.armour, dice.roll_total(effect.min_armour))
        self.armour = min(self.armour + effect.armour_bonus, MAX_NATURAL_ARMOUR)
        self.qualities.update(effect.qualities)
        self.melee_qualities.update(effect.melee_qualities)
        self.improvement_count += effect.improves_weapons
        self.flyer_multiplier = max(self.flyer_multiplier, effect.flyer_multiplier)
        self.leg_pairs += effect.leg_pairs
        self.is_rooted &= not effect.uproots
        if effect.alternatives:
            self.apply_effect(dice, dice.pick_one(effect.alternatives))
        for extra in effect.extras:
            self.apply_effect(dice, extra, repeat_count)

    @property
    def strength_bonus(self) -> int:
        return self.scores.get("S", 0) // 10 * (1 + self.unnatural_counts["S"])


def roll_profile(dice: Dice, design: BestiaryDesign) -> Profile:
    """Return the profile of `design`. `dice` rolls what its traits leave to chance, such as Natural Armour."""
    tables = load_creature_tables()
    base, flora_type = tables.bases_by_id[design.base], tables.flora_types.rows_by_id.get(design.flora_type)
    draft, roll_counts = _create_draft(design), Counter(design.traits)
    draft.apply_effect(dice, base.effect)
    for trait in load_trait_table().rows:
        if roll_count := roll_counts[trait.id]:
            for effect in trait.iter_effects(roll_count):
                draft.apply_effect(dice, effect, roll_count - 1)
    draft.scores = {
        key: max(MIN_SCORE, min(draft.scores[key], MAX_SCORE)) for key in CHARACTERISTIC_NAMES if key in draft.scores
    }
    if is_unarmed := bool(flora_type and flora_type.is_passive):
        draft.traits.discard("Natural Weapons")
        draft.talents.pop("Swift Attack", None)
        draft.improvement_count = 0
    size_entry = f"Size ({tables.sizes[design.size].name})"
    if design.size != "average":
        draft.traits.add(size_entry)
    wears_armour = base.worn_armour and draft.armour < _MIN_ARMOUR_WITHOUT_HIDES
    profile = Profile(
        characteristics=draft.scores,
        wounds=draft.wounds,
        armour=base.worn_armour if wears_armour else f"All {draft.armour}" if draft.armour else "None",
        skills=sorted(f"{skill} +{training}" if training else skill for skill, training in draft.skills.items()),
        talents=sorted([*draft.talents, *["Lightning Attack"] * (draft.talents["Swift Attack"] > 1)]),
        traits=_list_trait_entries(draft),
        weapons=[] if is_unarmed else [_roll_weapon_line(dice, draft, weapon) for weapon in base.weapons],
    )
    if draft.projectile_rank:
        profile.weapons.append(_roll_projectile_line(dice, draft))
    movement = None if draft.is_rooted else compute_movement(Character(name="", profile=profile))
    profile.movement = "/".join(map(str, movement)) if movement else ROOTED_MOVEMENT
    if base.is_swarm:  # its rolled size counts for movement, but not for being hit
        profile.traits = sorted({*profile.traits, "Size (Swarm)"} - {size_entry})
    return profile


def _create_draft(design: BestiaryDesign) -> _ProfileDraft:
    """Return the base profile of `design`, adjusted for its flora type or size."""
    tables = load_creature_tables()
    base, size = tables.bases_by_id[design.base], tables.sizes[design.size]
    draft = _ProfileDraft(dict(base.characteristics), base.wounds, is_rooted=design.is_flora)
    if flora_type := tables.flora_types.rows_by_id.get(design.flora_type):
        draft.raise_scores(flora_type.raises)
        draft.scores = {"T": draft.scores["T"]} if flora_type.is_passive else draft.scores | flora_type.sets
        return draft
    draft.raise_scores({"S": size.physique, "T": size.physique, "Ag": size.agility})
    # The floor precedes the traits, so that a trait's increase is never lost to a negative score.
    draft.scores = {key: max(MIN_SCORE, score) for key, score in draft.scores.items()}
    if not design.is_primitive:
        draft.wounds = max(MIN_BASE_WOUNDS, draft.wounds + (size.swarm_wounds if base.is_swarm else size.wounds))
    return draft


def _list_trait_entries(draft: _ProfileDraft) -> list[str]:
    ratings, entries = dict(draft.ratings), set(draft.traits)
    if draft.flyer_multiplier:
        ratings["Flyer"] = max(1, ratings.get("Flyer", 0), draft.flyer_multiplier * (draft.scores.get("Ag", 0) // 10))
    if "Burrower" in ratings:
        ratings["Burrower"] = max(1, ratings["Burrower"] + draft.strength_bonus)
    if draft.armour:
        ratings["Natural Armour"] = draft.armour
    if draft.improvement_count:
        entries.add("Improved Natural Weapons")
    if draft.leg_pairs > 1:
        entries.add("Quadruped" if draft.leg_pairs == 2 else f"Quadruped ({2 * draft.leg_pairs} legs)")
    entries.update(f"{name} ({rating}{'m' * (name == 'Unnatural Senses')})" for name, rating in ratings.items())
    entries.update(
        f"Unnatural {CHARACTERISTIC_NAMES.get(key, key)} (x{count + 1})"
        for key, count in draft.unnatural_counts.items()
    )
    return sorted(entries)


def _get_natural_qualities(draft: _ProfileDraft) -> set[str]:
    return draft.qualities | (set() if draft.improvement_count else {"Primitive"})


def _get_improvement_damage(draft: _ProfileDraft) -> int:
    return 2 * (draft.improvement_count > 1)


def _roll_weapon_line(dice: Dice, draft: _ProfileDraft, weapon: WeaponSpec) -> str:
    qualities, bonus = {"Primitive"}, draft.strength_bonus
    if weapon.is_natural:
        qualities = _get_natural_qualities(draft) | draft.melee_qualities | set(weapon.qualities)
        bonus += _get_improvement_damage(draft)
    return _format_weapon_line(
        dice.pick_one(weapon.names),
        f"Thrown; {weapon.thrown_range}m" if weapon.thrown_range else "Melee",
        f"{add_constant(weapon.damage, bonus)} {dice.pick_one(weapon.types)}",
        dice.roll_total(weapon.penetration),
        qualities,
    )


def _roll_projectile_line(dice: Dice, draft: _ProfileDraft) -> str:
    upgrade_count, damage_type = draft.projectile_rank - 1, dice.pick_one(list(_PROJECTILE_NAMES))
    return _format_weapon_line(
        _PROJECTILE_NAMES[damage_type],
        f"{15 + 10 * upgrade_count}m; S/–/–",
        f"1d10+{3 + upgrade_count + _get_improvement_damage(draft)} {damage_type}",
        upgrade_count,
        _get_natural_qualities(draft),
    )


def _format_weapon_line(name: str, reach: str, damage: str, penetration: int, qualities: set[str]) -> str:
    fields = (reach, damage, f"Pen {penetration}", ", ".join(sorted(qualities)))
    return f"{name} ({'; '.join(filter(None, fields))})"
