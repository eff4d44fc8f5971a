"""Creatures and inhabitants, with expected values from pages 35-49."""

import pytest

from rules.dice import Dice
from rules.worlds import tables
from rules.worlds.creatures import roll_creature
from rules.worlds.inhabitants import remove_inhabitants, set_inhabitants
from rules.worlds.models import Deposit, Inhabitants, Place, Territory
from tests.support.dice import ScriptedDice


def roll_profile(archetype, nature, seed=0):
    return roll_creature(Dice(seed), archetype, nature).profile


@pytest.mark.parametrize(
    ("archetype", "nature", "movement", "wounds", "armour", "bonus", "weapon"),
    [
        ("apex-predator", "cunning-stalker", "4/8/12/24", 15, "All 2", 4, "1d10+4"),
        ("behemoth", "unstoppable", "4/8/12/24", 55, "All 6", 6, "1d10+7"),
        ("ptera-beast", "doom-diver", "3/6/9/18", 10, "None", 3, "1d10+4; Pen 0; Primitive"),
        ("shadowed-stalker", "vanisher", "4/8/12/24", 12, "None", 3, "1d10+4; Pen 0; Primitive"),
        ("venomous-terror", "potent-toxins", "2/4/6/12", 6, "None", 2, "1d10+3; Pen 6; Primitive, Toxic"),
        ("apex-predator", "living-arsenal", "4/8/12/24", 15, "All 8", 4, "Pen 2)"),
        ("behemoth", "impossible-grace", "6/12/18/36", 55, "All 6", 6, "1d10+7"),
        ("behemoth", "titanborn", "5/10/15/30", 55, "All 6", 12, "1d10+7"),
        ("venomous-terror", "hidden-death", "1/2/3/6", 3, "None", 1, "1d10+1"),
        ("venomous-terror", "toxic-hunter", "4/8/12/24", 15, "None", 4, "1d10+4; Pen 6"),
        ("venomous-terror", "poisonous-presence", "2/4/6/12", 6, "None", 2, "Pen 6; Primitive)"),
    ],
)
def test_a_profile_has_its_nature_applied(archetype, nature, movement, wounds, armour, bonus, weapon):
    profile = roll_profile(archetype, nature)
    assert (profile.movement, profile.wounds, profile.armour, profile.toughness_bonus) == (
        movement,
        wounds,
        armour,
        bonus,
    )
    assert weapon in profile.weapons[0]


def test_discretionary_creature_values_are_within_rulebook_ranges():
    for seed in range(60):
        brute = roll_profile("apex-predator", "brute", seed)
        flyer = roll_profile("ptera-beast", "aerial-impossibility", seed)
        assert 18 <= brute.wounds <= 21
        assert 48 < brute.characteristics["S"] <= 58
        assert 18 <= flyer.wounds <= 24
        assert 55 <= flyer.characteristics["S"] <= 65
        adapted = roll_profile("apex-predator", "adapted", seed)
        assert len(adapted.talents) + len(adapted.traits) > 3 + 4


def test_every_nature_can_be_rolled_without_mutating_archetype():
    for archetype, table in tables.load_species_tables().natures.items():
        before = dict(tables.load_species_tables().archetypes[archetype].characteristics)
        assert all(roll_profile(archetype, row.id).weapons for row in table.rows)
        assert tables.load_species_tables().archetypes[archetype].characteristics == before


def build_world(*abundances, territory_count=0, habitability="verdant", category="mineral", resource="ornamental"):
    return Place(
        kind="planet",
        zone="primary-biosphere",
        body="large",
        habitability=habitability,
        deposits=[Deposit(category=category, resource=resource, abundance=abundance) for abundance in abundances],
        territories=[Territory(terrain="plains") for _ in range(territory_count)],
    )


def add_inhabitants(place, species, development, dice, **options):
    set_inhabitants(dice, place, Inhabitants(species=species, development=development), **options)
    return place


@pytest.mark.parametrize(
    ("development", "depleted_count", "min_loss", "max_loss"),
    [
        ("advanced-industry", 3, 8, 35),
        ("basic-industry", 5, 7, 25),
        ("colony", 7, 1, 5),
        ("orbital-habitation", 0, 0, 0),
        ("primitive-clans", 1, 3, 12),
        ("voidfarers", 5, 9, 45),
    ],
)
def test_development_depletes_deposits_and_removing_inhabitants_restores_them(
    development, depleted_count, min_loss, max_loss
):
    for seed in range(20):
        place = add_inhabitants(build_world(*[100] * 7), "humans", development, Dice(seed))
        losses = [100 - deposit.abundance for deposit in place.deposits if deposit.abundance < 100]
        assert len(losses) == depleted_count
        assert all(min_loss <= loss <= max_loss for loss in losses)
        remove_inhabitants(Dice(0), place)
        assert {deposit.abundance for deposit in place.deposits} == {100}


def test_ork_industry_depletes_five_levels_then_2d10_plus_5():
    dice = ScriptedDice(2, 1, 1, 1, 1, 1, 2, 3)  # not entrenched; five steps; 2d10
    assert add_inhabitants(build_world(100), "orks", "advanced-industry", dice).deposits[0].abundance == 15 - 10


@pytest.mark.parametrize(("face", "wasted"), [(5, 0), (6, 1), (9, 3)])
def test_ork_colony_converts_nearest_territories_to_wasteland(face, wasted):
    place = add_inhabitants(build_world(territory_count=4), "orks", "colony", ScriptedDice(face, fallback_seed=0))
    assert [territory.former for territory in place.territories] == ["plains"] * wasted + [""] * (4 - wasted)
    remove_inhabitants(Dice(0), place)
    assert {territory.terrain for territory in place.territories} == {"plains"}


def test_ork_voidfarers_leave_ruined_wastelands_on_four_or_more():
    first, second = add_inhabitants(
        build_world(territory_count=2), "orks", "voidfarers", ScriptedDice(3, 4, fallback_seed=0)
    ).territories
    assert (first.terrain, second.terrain, "ruined" in second.traits) == ("plains", "wasteland", True)


@pytest.mark.parametrize(
    ("development", "faces", "zones", "spared"),
    [
        ("colony", [7], 1, 0),
        ("colony", [8], 2, 0),
        ("orbital-habitation", [4], 4, 0),
        ("voidfarers", [2, 5], 7, 0),
        ("voidfarers", [3, 3], 1, 6),
    ],
)
def test_rakgol_add_rad_zones_to_world_without_ecosystem(development, faces, zones, spared):
    place = add_inhabitants(
        build_world(habitability="inhospitable"), "rakgol", development, ScriptedDice(*faces, fallback_seed=0)
    )
    assert [territory.traits for territory in place.territories] == [["desolate", "virulent"]] * zones
    assert place.inhabitants.scoured == spared


def test_maiden_world_is_verdant_with_richer_compounds_until_eldar_removed():
    place = build_world(50, habitability="limited-ecosystem", category="organic", resource="toxin")
    add_inhabitants(place, "eldar", "orbital-habitation", Dice(0), maiden=True)
    assert (place.habitability, len(place.territories)) == ("verdant", 2)
    assert 52 <= place.deposits[0].abundance <= 70
    remove_inhabitants(Dice(0), place)
    assert (place.habitability, place.territories, place.deposits[0].abundance) == ("limited-ecosystem", [], 50)
