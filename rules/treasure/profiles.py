"""Calculation of an item's profile: its base, modified by marks, craftsmanship and then quirks."""

from dataclasses import dataclass, field

from rules.armour import Location
from rules.characters.weapons import PersonalWeaponProfile
from rules.dice import add_constant
from rules.ships.components import Component
from rules.ships.tables import HullClass
from rules.treasure import components, tables
from rules.treasure.components import ComponentStats
from rules.treasure.generator import ItemDesign
from rules.treasure.stats import CraftsmanshipGrade, ItemBaseStats, ItemType, ProfileOverrides
from rules.treasure.tables import (
    CombatModifierId,
    ItemSkillModifier,
    ProfileChange,
    ProfileModifierEntry,
    SessionPowerId,
    SituationalSkillModifier,
)

HEAVY_ARMOUR_MIN_POINTS = 7
_FIELD_OVERLOAD_BY_GRADE = {"poor": 20, "common": 10, "good": 5, "best": 1}


@dataclass(frozen=True, slots=True)
class ItemSpecialRule:
    """The `text` of a non-numeric rule, and the `name` of its source."""

    name: str
    text: str


@dataclass(slots=True)
class ItemProfile:
    type: ItemType
    base_name: str
    craftsmanship: CraftsmanshipGrade
    summary: str = ""
    kg: float | None = None
    weight_factor: float = 1  # weight multiplier; shown when the base has no weight
    weapon: PersonalWeaponProfile | None = None
    armour: dict[Location, int] = field(default_factory=dict)
    strength: int = 0
    armour_qualities: tuple[str, ...] = ()
    bonus: int = 0  # modifier to tests made with it, in addition to the base's rules
    uses: tuple[str, ...] = ()  # the skills that `bonus` applies to, if they are known
    fitting: ComponentStats | None = None
    tags: frozenset[str] = frozenset()
    rules: list[ItemSpecialRule] = field(default_factory=list)
    aids: list[tuple[str, ItemSkillModifier]] = field(default_factory=list)  # (source name, modifier)
    situational_aids: list[tuple[str, SituationalSkillModifier]] = field(default_factory=list)
    combat: dict[CombatModifierId, int] = field(default_factory=dict)
    grants: tuple[str, ...] = ()  # talents and traits of the user
    session_powers: tuple[SessionPowerId, ...] = ()
    success_degrees: int = 0  # added to a passed test made with it
    failure_degrees: int = 0
    search_modifier: int = 0  # to Search tests to find it
    secondary_weapon: PersonalWeaponProfile | None = None
    added_armour: dict[Location, int] = field(default_factory=dict)  # stacks with worn armour
    field_rating: int = 0  # the Protection Rating of a force field
    unconfirmed: bool = False  # no source confirms the numbers, and no user has entered them
    applied: list[tuple[str, ProfileChange]] = field(default_factory=list, compare=False)  # (source name, change)

    @property
    def field_overload(self) -> int:
        """The highest d100 result on which a force field overloads."""
        return _FIELD_OVERLOAD_BY_GRADE[self.craftsmanship]

    def get_traits(self) -> set[str]:
        """Return every trait that the `has` and `lacks` conditions of a ProfileChange can match."""
        traits = {self.craftsmanship, *self.tags, *self.armour}
        if weapon := self.weapon:
            traits.update(weapon.qualities, [weapon.damage_type, weapon.wielded], ["clip"] if weapon.clip else [])
        if self.armour and max(self.armour.values()) >= HEAVY_ARMOUR_MIN_POINTS:
            traits.add("heavy")
        return traits


def build_profile(
    design: ItemDesign,
    hull: HullClass | None = None,
    custom: ItemBaseStats | Component | None = None,
    armour_lost: dict[Location, int] | None = None,
    *,
    fouled: bool = False,
    overrides: ProfileOverrides | None = None,
) -> ItemProfile:
    """Return the final profile of `design`. A component's size depends on `hull`.

    `custom` supplies the base values of an item that is not in the tables. `overrides` replaces calculated values,
    before fouling and lost armour apply.
    """
    generator_tables, result = tables.load_generator_tables(), _build_base_profile(design, hull, custom)
    for upgrade in design.upgrades:
        _apply_modifier(tables.load_upgrade_table()[upgrade], result)
    for mark in design.marks:
        _apply_modifier(tables.get_marks_by_id()[mark], result)
    if custom is None:  # manually entered values already include craftsmanship
        _apply_modifier(generator_tables.craftsmanship[result.craftsmanship], result)
    else:
        _apply_craftsmanship_rules(result)
    for quirk in design.quirks:
        _apply_modifier(tables.load_quirk_table()[quirk], result)
    if overrides:
        result.kg = result.kg if overrides.kg is None else overrides.kg
        result.armour = overrides.armour or result.armour
        result.armour_qualities = overrides.armour_qualities or result.armour_qualities
        if overrides.field_rating is not None:
            result.field_rating, result.unconfirmed = overrides.field_rating, False
        result.weapon = overrides.apply_to_weapon(result.weapon, result.type)
    if fouled:
        _apply_modifier(generator_tables.fouling, result)
    if result.armour:
        for rule in generator_tables.general:
            _apply_modifier(rule, result)
        if armour_lost:
            result.armour = {
                location: max(0, points - armour_lost.get(location, 0)) for location, points in result.armour.items()
            }
    return result


def format_item_name(design: ItemDesign) -> str:
    """Return the base name with the affixes of its marks or, if it has none, the name of its first quirk."""
    base = (
        components.get_component_name(design.true_base or design.base)
        if design.type == "component"
        else tables.get_base_item(design.base).name
    )
    if "mono" in design.upgrades:
        base = f"Mono {base}"
    marks = [tables.get_marks_by_id()[mark] for mark in design.marks]
    if not marks:
        return f"{tables.load_quirk_table()[design.quirks[0]].name} {base}" if design.quirks else base
    title = " ".join([*(mark.prefix for mark in marks if mark.prefix), base])
    suffix = " and ".join([mark.suffix for mark in marks if mark.suffix])
    return f"{title} of {suffix}" if suffix else title


def _build_base_profile(
    design: ItemDesign, hull: HullClass | None, custom: ItemBaseStats | Component | None
) -> ItemProfile:
    item_type, grade = design.type, design.craftsmanship
    if isinstance(custom, ItemBaseStats):
        return ItemProfile(item_type, "", grade, kg=custom.kg, weapon=custom.weapon, armour=custom.armour)
    if item_type == "component":
        base_component = (
            components.build_base_component(custom, hull)
            if custom
            else components.get_catalogue_base(design.true_base or design.base, hull)
        )
        return ItemProfile(
            item_type,
            base_component.name,
            grade,
            base_component.summary,
            fitting=base_component.fitting,
            tags=base_component.tags,
        )
    base = tables.get_base_item(design.base)
    result = ItemProfile(item_type, base.name, grade, base.summary, base.kg, 1, base.weapon, base.armour, base.strength)
    result.tags, result.uses = base.tags, base.uses
    result.armour_qualities, result.added_armour = base.armour_qualities, base.added_armour
    result.field_rating, result.unconfirmed = base.field_rating, base.unconfirmed
    _apply_modifier(base, result, name="")
    return result


def _apply_craftsmanship_rules(target: ItemProfile) -> None:
    """Apply the parts of craftsmanship that a manually entered stat line cannot contain, such as the bonus to hit."""
    grade = tables.load_generator_tables().craftsmanship[target.craftsmanship]
    changes = tuple(
        change.model_copy(update={"damage": 0}) for change in grade.changes if change.rule and not change.has
    )
    _apply_modifier(ProfileModifierEntry(id=grade.id, name=grade.name, changes=changes), target)


def _apply_modifier(modifier: ProfileModifierEntry, target: ItemProfile, name: str | None = None) -> None:
    changes = modifier.changes_by_item_type[target.type]
    # Evaluate all conditions first, so that one change of a modifier cannot trigger another.
    if any([change.has or change.lacks for change in changes]):  # noqa: C419 - a list is quicker at this length
        traits = target.get_traits()
        changes = [
            candidate
            for candidate in changes
            if (not candidate.has or not candidate.has.isdisjoint(traits)) and candidate.lacks.isdisjoint(traits)
        ]
    for change in changes:
        if change.rule:
            target.rules.append(ItemSpecialRule(modifier.name if name is None else name, change.rule))
        if change.aids:
            target.aids += [(modifier.name, aid) for aid in change.aids]
        if change.situational_aids:
            target.situational_aids += [(modifier.name, aid) for aid in change.situational_aids]
        if not change.is_text_only:
            _apply_change(change, target)
            target.applied.append((modifier.name if name is None else name, change))


def _apply_change(change: ProfileChange, target: ItemProfile) -> None:
    target.tags = (target.tags | change.tag) - change.untag
    target.bonus += change.bonus
    target.craftsmanship = change.craftsmanship or target.craftsmanship
    target.weight_factor *= change.weight
    if target.kg is not None:
        target.kg = target.kg * change.weight + change.added_kg
    for modifier_id, value in change.combat.items():
        target.combat[modifier_id] = target.combat.get(modifier_id, 0) + value
    target.search_modifier += change.search
    target.grants += change.grants
    if change.session_power:
        target.session_powers += (change.session_power,)
    target.success_degrees += change.success_degrees
    target.failure_degrees += change.failure_degrees
    target.secondary_weapon = change.secondary_weapon or target.secondary_weapon
    if change.armour:
        target.armour = {location: points + change.armour for location, points in target.armour.items()}
    if change.strength is not None:
        target.strength = change.strength
    if target.weapon:
        target.weapon = _apply_weapon_change(change, target.weapon)
    if target.fitting:
        target.fitting = _apply_component_change(change, target.fitting)


def _apply_weapon_change(change: ProfileChange, weapon: PersonalWeaponProfile) -> PersonalWeaponProfile:
    return PersonalWeaponProfile(
        weapon.wielded,
        add_constant(weapon.damage, change.damage),
        change.damage_type or weapon.damage_type,
        max(0, weapon.penetration + change.penetration),
        weapon.range and max(1, round(weapon.range * change.range)),
        weapon.rate,
        None if change.endless else weapon.clip and max(1, int(weapon.clip * change.clip)),
        "" if change.endless or change.no_reload else weapon.reload,
        tuple(sorted(change.gain.union(weapon.qualities) - change.lose)),
    )


def _apply_component_change(change: ProfileChange, stats: ComponentStats) -> ComponentStats:
    return ComponentStats(
        0 if change.self_powered else max(0, stats.power + change.power),
        stats.output + change.output,
        max(min(stats.space, change.least_space), stats.space + change.space),
        stats.strength,
        stats.damage and add_constant(stats.damage, change.damage),
        stats.crit,
        stats.range,
        stats.morale + change.morale,
        stats.bonuses + change.bonuses,
        stats.traits + change.traits,
    )
