"""Native species generation: applies Bestial Natures to a Bestial Archetype (pages 34-39)."""

from collections.abc import Iterable, Sequence
from itertools import chain

from rules.characters.profile import Profile
from rules.dice import Dice, DiceAmount
from rules.worlds import names, tables
from rules.worlds.models import Creature
from rules.worlds.tables import BestialArchetypeRow, BestialNatureRow, NameChoices

CHARACTERISTICS = ("WS", "BS", "S", "T", "Ag", "Int", "Per", "WP", "Fel")
MAX_CHARACTERISTIC = 100
_UNNATURAL_STRENGTH, _UNNATURAL_SPEED = "Unnatural Strength (x2)", "Unnatural Speed (x2)"


def roll_creature(dice: Dice, archetype: str = "", nature: str = "", extra_natures: Sequence[str] = ()) -> Creature:
    species_tables = tables.load_species_tables()
    archetype_row = species_tables.archetypes[archetype] if archetype else species_tables.archetypes.roll_row(dice)
    nature_row = (
        species_tables.natures[archetype_row.id][nature]
        if nature
        else species_tables.natures[archetype_row.id].roll_row(dice)
    )
    extra_ids = [nature_id for nature_id in dict.fromkeys(extra_natures) if nature_id != nature_row.id]
    extra_rows = [species_tables.get_natures_by_id()[nature_id] for nature_id in extra_ids]
    profile = _roll_profile(dice, archetype_row, [nature_row, *extra_rows])
    return Creature(
        name=names.roll_creature_name(dice, archetype_row.id),
        archetype=archetype_row.id,
        nature=nature_row.id,
        extra_natures=extra_ids,
        profile=profile,
    )


def roll_pending_creature(dice: Dice) -> Creature:
    """Roll a world's species, which `rules.worlds.species.resolve_pending_species` may replace with another book's."""
    creature = roll_creature(dice)
    creature.is_pending = True
    return creature


def _roll_profile(dice: Dice, archetype: BestialArchetypeRow, natures: list[BestialNatureRow]) -> Profile:
    """Increases from `natures` add up. Of their sizes, armour values and flying speeds, the greatest applies."""
    species_tables = tables.load_species_tables()
    body_archetype = species_tables.archetypes[next((row.body_of for row in natures if row.body_of), archetype.id)]
    characteristics = _roll_characteristics(dice, body_archetype, natures)
    sizes = [dice.pick_one(nature.sizes) for nature in natures if nature.sizes]
    size = max(sizes, key=species_tables.sizes.__getitem__, default=archetype.size)
    talents = _resolve_choices(dice, chain(archetype.talents, *(nature.talents for nature in natures)))
    traits = _resolve_choices(dice, chain(archetype.traits, *(nature.traits for nature in natures)))
    nature_armour = 0
    for nature in natures:
        if nature.adapted and (
            options := _list_unchosen_options(archetype.talents + archetype.traits, talents + traits)
        ):
            for option in dice.pick_nonempty_subset(options):
                (talents if option in _list_unchosen_options(archetype.talents, talents) else traits).append(option)
        if nature.some_traits:
            traits += dice.pick_nonempty_subset(nature.some_traits)
        has_optional_armour = nature.may_armour and dice.roll_optional_rule()
        nature_armour = max(nature_armour, dice.roll_total(nature.may_armour) if has_optional_armour else nature.armour)
    if natural_armour := max(nature_armour, archetype.natural_armour):
        traits.append(f"Natural Armour ({natural_armour})")
    if flyer_rating := max(nature.flyer for nature in natures) or archetype.flyer:
        traits.append(f"Flyer ({flyer_rating})")
    if size != "Average":
        traits.append(f"Size ({size})")
    # The Behemoth's printed damage leaves out its Unnatural Strength, so only a newly gained one counts.
    strength_bonus = (
        characteristics["S"]
        // 10
        * (2 if _UNNATURAL_STRENGTH in traits and _UNNATURAL_STRENGTH not in archetype.traits else 1)
    )
    half_move = max(
        1, characteristics["Ag"] // 10 * (2 if _UNNATURAL_SPEED in traits else 1) + species_tables.sizes[size]
    )
    armour = max(nature_armour, archetype.armour)
    base_wounds = max(nature.set_wounds for nature in natures) or body_archetype.wounds
    return Profile(
        characteristics=characteristics,
        wounds=base_wounds + sum(dice.roll_total(nature.wounds) for nature in natures),
        movement=f"{half_move}/{half_move * 2}/{half_move * 3}/{half_move * 6}",
        armour=f"All {armour}" if armour else "None",
        skills=sorted(set(_resolve_choices(dice, chain(archetype.skills, *(nature.skills for nature in natures))))),
        talents=sorted({*talents, *species_tables.adaptations}),
        traits=sorted(set(traits)),
        weapons=_roll_weapons(dice, archetype, natures, strength_bonus),
    )


def _roll_characteristics(
    dice: Dice, archetype: BestialArchetypeRow, natures: list[BestialNatureRow]
) -> dict[str, int]:
    characteristics, increases = dict(archetype.characteristics), list[tuple[str, DiceAmount]]()
    for nature in natures:
        characteristics |= nature.sets
        increases += nature.raises.items()
        if nature.raises_some:
            increases += dice.pick_nonempty_subset(list(nature.raises_some.items()))
        if nature.may_raise and dice.roll_optional_rule():
            increases += nature.may_raise.items()
    for characteristic, amount in increases:
        characteristics[characteristic] += dice.roll_total(amount)
    return {name: min(score, MAX_CHARACTERISTIC) for name, score in characteristics.items()}


def _roll_weapons(
    dice: Dice, archetype: BestialArchetypeRow, natures: list[BestialNatureRow], strength_bonus: int
) -> list[str]:
    lost_qualities = {quality for nature in natures for quality in nature.loses}
    lines = []
    for weapon in archetype.weapons:
        damage = f"{weapon.dice}+{strength_bonus} {dice.pick_one(weapon.types)}".rstrip()
        qualities = ", ".join([quality for quality in weapon.qualities if quality not in lost_qualities])
        penetration = weapon.penetration + sum(nature.penetration for nature in natures)
        weapon_stats = f"{damage}; Pen {penetration}{'; ' if qualities else ''}{qualities}"
        lines.append(f"{dice.pick_one(weapon.names)} (Melee; {weapon_stats})")
    return lines


def _resolve_choices(dice: Dice, options: Iterable[str | tuple[str, ...]]) -> list[str]:
    return [option if isinstance(option, str) else dice.pick_one(option) for option in options]


def _list_unchosen_options(options: NameChoices, chosen_names: list[str]) -> list[str]:
    return [name for option in options if not isinstance(option, str) for name in option if name not in chosen_names]
