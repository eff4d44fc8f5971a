"""Tests of the Bestiary's generators. Expected values are calculated by hand from its tables."""

import signal
from collections import Counter
from copy import deepcopy

import pytest

from bot.cli.generate import run_generate
from cogs.explore.creature_pages import list_unapplied_entries
from rules.armour import parse_armour_text
from rules.books import DEFAULT_BOOKS, Book
from rules.characters.profile import split_entry, split_skill_entry
from rules.characters.tables import find_skill_row
from rules.characters.weapons import parse_weapon_line
from rules.dice import Dice
from rules.errors import UserError
from rules.worlds import generator, species
from rules.worlds.bestiary.generator import PRIMITIVE, roll_design, roll_trait
from rules.worlds.bestiary.models import BestiaryDesign
from rules.worlds.bestiary.profiles import roll_profile
from rules.worlds.creatures import roll_creature, roll_pending_creature
from rules.worlds.inhabitants import set_inhabitants
from rules.worlds.models import Inhabitants, Place, Territory
from tests.support.dice import ScriptedDice

BOOKS = frozenset({Book.KORONUS_BESTIARY})
UNAPPLIED_NAMES = {
    "Aquatic", "Blind", "Burrower", "Deterrent", "Diffuse", "Foul Aura", "Frictionless", "Lethal Defences",
    "Overwhelming", "Razor Sharp", "Sticky", "Sustained Life", "Swarm Creature", "Valuable", "Warped",
}  # fmt: skip


def build_profile(base, *traits, faces=(), **fields):
    """Return the profile of a design. Dice after `faces` show 1."""
    return roll_profile(ScriptedDice(*faces, *[1] * 30), BestiaryDesign(base=base, traits=list(traits), **fields))


def create_world(climate, **fields):
    return Place(kind="planet", zone="primary-biosphere", climate=climate, habitability="verdant", **fields)


@pytest.fixture(scope="module")
def designs():
    dice = Dice(1)
    return [roll_design(dice, PRIMITIVE if index % 5 == 0 else "") for index in range(4000)]


def test_every_profile_parses_and_is_in_bounds(designs):
    dice, unapplied_keys = Dice(2), set()
    for design in designs:
        profile = roll_profile(dice, design)
        assert all(1 <= score <= 99 for score in profile.characteristics.values())
        assert profile.wounds >= 3
        assert profile.movement == "None" or int(profile.movement.split("/")[0]) >= 1
        assert bool(profile.weapons) != (design.flora_type == "passive-trap")
        for line in profile.weapons:
            assert set(parse_weapon_line(line)[1].qualities) <= {
                "Primitive", "Tearing", "Toxic", "Shocking", "Snare", "Flexible", "Razor Sharp",
            }  # fmt: skip
        assert bool(parse_armour_text(profile.armour).points) == (profile.armour != "None")
        assert all(find_skill_row(split_skill_entry(entry)[0]) for entry in profile.skills)
        unapplied_keys |= {split_entry(entry)[0] for entry in list_unapplied_entries(profile)}
    assert unapplied_keys == {split_entry(name)[0] for name in UNAPPLIED_NAMES}


def test_table_odds(designs):
    wildlife = [design for design in designs if not design.is_primitive]
    flora = [design for design in wildlife if design.is_flora]
    assert {design.world_type for design in flora} == {"death", "jungle", "ocean", "temperate"}
    assert len(flora) / len(wildlife) == pytest.approx(4 / 7 * 0.4, abs=0.03)
    assert sum("valuable" in design.traits for design in wildlife) / len(wildlife) == pytest.approx(0.25, abs=0.03)


def test_scripted_predator():
    # Fauna, Predator, Hulking, Quadruped only, then Apex, Deadly and a Death World's Mighty
    design = roll_design(ScriptedDice(6, 6, 7, 21, 20, 26, 1, 3, 7), world_type="death")
    assert design.traits == ["quadruped", "apex", "deadly", "mighty"]
    profile = roll_profile(ScriptedDice(1, 1), design)
    assert profile.characteristics == {"WS": 68, "S": 70, "T": 55, "Ag": 45, "Int": 16, "Per": 50, "WP": 45}
    assert (profile.wounds, profile.movement) == (20, "10/20/30/60")
    assert profile.talents == ["Lightning Attack", "Swift Attack"]
    assert profile.weapons == ["Claws (Melee; 1d10+9 R; Pen 0)"]


@pytest.mark.parametrize(
    ("base", "traits", "expected_entry"),
    [
        ("avian-beast", ["swift"], "Flyer (10)"),
        ("scavenger", ["tunneller", "tunneller", "mighty", "mighty"], "Burrower (10)"),
        ("scavenger", ["resilient", "resilient", "silicate"], "Unnatural Toughness (x3)"),
        ("scavenger", ["swift"] * 3, "Unnatural Speed (x3)"),
        ("scavenger", ["armoured"] * 5, "Natural Armour (8)"),
        ("scavenger", ["amorphous"], "Fear (2)"),
        ("scavenger", ["unkillable"] * 2, "Regeneration (2)"),
        ("verminous-swarm", ["disturbing"] * 4, "Fear (4)"),
    ],
)
def test_traits_stack(base, traits, expected_entry):
    assert expected_entry in build_profile(base, *traits).traits


@pytest.mark.parametrize(
    ("climate", "faces", "expected_type"),
    [
        ("burning", [], "volcanic"),
        ("ice", [], "ice"),
        ("temperate", [], "temperate"),
        ("hot", [6], "desert"),
        ("hot", [7], "temperate"),
        ("cold", [6], "ice"),
        ("cold", [7], "temperate"),
    ],
)
def test_world_type_follows_climate_and_is_rolled_once(climate, faces, expected_type):
    dice, world = ScriptedDice(*faces), create_world(climate)
    assert [species.resolve_world_type(dice, world) for _ in range(2)] == [expected_type] * 2


def test_each_notable_species_takes_the_type_of_its_own_territory():
    dice, expected_types = Dice(1), {"forest": "jungle", "wasteland": "desert", "plains": "temperate"}
    territories = [
        Territory(
            terrain=terrain, traits=["extreme-temperature"], species=[roll_pending_creature(dice) for _ in range(9)]
        )
        for terrain in expected_types
    ]
    species.resolve_pending_species(dice, BOOKS, [create_world("hot", territories=territories)])
    for territory in territories:
        world_types = {creature.bestiary.world_type for creature in territory.species if creature.bestiary}
        assert world_types == {expected_types[territory.terrain]}


@pytest.mark.parametrize(
    ("trait", "expected_entries"),
    [
        ("stealthy", ["Concealment +20", "Shadowing +20", "Silent Move +20"]),
        ("disturbing", ["Fear (1)"]),
        ("darkling", ["Blind", "Sonar Sense", "Awareness +10", "Silent Move", "Climb", "Swim"]),
        ("unkillable", ["Regeneration (1)"]),
        ("deathdweller", ["Resistance (Radiation)"]),
        ("crawler", ["Climb"]),
        ("deadly", ["Improved Natural Weapons"]),
    ],
)
def test_primitives_get_every_trait_effect(trait, expected_entries):
    profile = build_profile(PRIMITIVE, trait)
    assert set(expected_entries) <= {*profile.skills, *profile.talents, *profile.traits}


def test_primitive_projectile_raises_ballistic_skill():
    assert build_profile(PRIMITIVE, "projectile-attack").characteristics["BS"] == 30


def test_primitives_get_no_extras():
    profile = build_profile(PRIMITIVE, "swift", "deathdweller")
    assert (profile.characteristics["T"], profile.wounds, profile.movement) == (35, 13, "4/8/12/24")
    assert profile.traits == []
    assert profile.weapons == [
        "Hunting spear (Melee; 1d10+3 R; Pen 0; Primitive)",
        "Thrown spear (Thrown; 10m; 1d10+3 R; Pen 0; Primitive)",
        "Heavy club (Melee; 1d10+4 I; Pen 0; Primitive)",
    ]
    assert build_profile(PRIMITIVE, size="hulking").wounds == 10
    armour_texts = [build_profile(PRIMITIVE, "armoured", faces=[face]).armour for face in (1, 2)]
    assert armour_texts == ["Hides (Body 2, Arms 1, Legs 1)", "All 2"]


def test_characteristics_have_a_floor():
    swarm = build_profile("verminous-swarm", "gestalt", size="miniscule")
    assert [swarm.characteristics[key] for key in ("S", "T", "Int")] == [1, 11, 1]
    assert swarm.weapons == ["Fangs (Melee; 1d10 R; Pen 1; Primitive, Tearing)"]
    trap = build_profile("large-flora", "silicate", flora_type="passive-trap", size="enormous")
    assert trap.characteristics == {"T": 50}


@pytest.mark.parametrize(
    ("flora_type", "world_type", "faces", "expected_trait"),
    [
        ("passive-trap", "temperate", [2, 8, 1], "armoured"),
        ("passive-trap", "jungle", [3, 9, 10, 1], "deterrent"),
        ("passive-trap", "ocean", [5, 7, 3], "disturbing"),
        ("active-trap", "death", [10, 3], "deadly"),
    ],
)
def test_traps_reroll_unusable_traits(flora_type, world_type, faces, expected_trait):
    design = BestiaryDesign(base="small-flora", flora_type=flora_type)
    assert roll_trait(ScriptedDice(*faces), design, f"flora-{world_type}") == expected_trait


def test_massive_flora_are_not_diffuse():
    profile = build_profile("massive-flora", flora_type="combatant", size="massive")
    assert "Diffuse" not in profile.traits
    assert (profile.movement, profile.weapons) == ("None", ["Thorns (Melee; 1d10+9 I; Pen 1; Tearing)"])


def test_primitive_extra_traits_are_equally_likely():
    design = BestiaryDesign(base=PRIMITIVE)
    assert len({roll_trait(ScriptedDice(face), design, "primitive-extra") for face in range(1, 10)}) == 9


def test_projectile_gets_every_weapon_trait():
    profile = build_profile("avian-beast", "deadly", "deadly", "flexible", "paralytic", *["projectile-attack"] * 2)
    weapon = parse_weapon_line(profile.weapons[1])[1]
    assert (weapon.wielded, weapon.range, weapon.damage, weapon.penetration) == ("Ranged", 25, "1d10+4", 1)
    assert weapon.qualities == ("Flexible", "Razor Sharp", "Shocking", "Toxic")
    assert profile.characteristics["BS"] == 40


def test_paralytic_differs_from_venomous_and_aquatic_swims():
    assert "Shocking" in build_profile("scavenger", "paralytic").weapons[0]
    assert "Shocking" not in build_profile("scavenger", "venomous").weapons[0]
    assert "Swim +20" in build_profile("scavenger", "aquatic").skills


@pytest.mark.parametrize(
    ("size", "traits", "expected_movement"),
    [
        ("hulking", [], "6/12/18/36"),  # (2 + 1) x 2
        ("miniscule", [], "2/4/6/12"),  # at least 1, x 2
        ("hulking", ["quadruped"], "9/18/27/54"),  # six legs
        ("hulking", ["crawler"], "4/8/12/24"),  # half of 3, rounded up, x 2
        ("average", ["swift"] * 2, "12/24/36/72"),
    ],
)
def test_movement_follows_the_core_rulebook(size, traits, expected_movement):
    assert build_profile("herd-beast", *traits, size=size).movement == expected_movement


def test_default_books_roll_no_extra_dice():
    assert species.roll_lone_species(Dice(3), DEFAULT_BOOKS) == roll_creature(Dice(3))
    dice, world = Dice(3), create_world("hot", species=[roll_pending_creature(Dice(1))])
    species.resolve_pending_species(dice, DEFAULT_BOOKS, [world])
    assert (world.species, dice.generate_seed()) == ([roll_creature(Dice(1))], Dice(3).generate_seed())


def test_bestiary_changes_only_the_species_of_a_system():
    counts = Counter()
    for seed in range(150):
        default_system, system = (
            generator.generate_system(Dice(seed), books=books) for books in (DEFAULT_BOOKS, BOOKS)
        )
        assert not any(getattr(part, "bestiary", None) for part in default_system.iter_parts())
        assert [place.name for place in system.list_all_places()] == [
            place.name for place in default_system.list_all_places()
        ]
        for place in system.list_all_places():
            counts.update(
                bool(creature.bestiary) for creature in place.list_all_species() if creature.type_id != PRIMITIVE
            )
    assert counts[True] / counts.total() == pytest.approx(0.7, abs=0.06)


@pytest.mark.parametrize(
    ("inhabitant_species", "development", "expected_count"),
    [
        ("xenos", "primitive-clans", 1),
        ("xenos", "pre-industrial", 1),
        ("xenos", "colony", 0),
        ("humans", "primitive-clans", 0),
    ],
)
def test_primitive_species_belongs_to_its_inhabitants(inhabitant_species, development, expected_count):
    dice, world = Dice(1), create_world("temperate")
    set_inhabitants(dice, world, Inhabitants(species=inhabitant_species, development=development))
    species.resolve_pending_species(dice, BOOKS, [world])
    resolved_world = deepcopy(world)
    species.resolve_pending_species(dice, BOOKS, [world])
    assert world == resolved_world
    assert [creature.type_id for creature in world.species] == [PRIMITIVE] * expected_count
    set_inhabitants(dice, world, Inhabitants(species="xenos", development="voidfarers", added_by="starfarers"))
    assert world.species == []


@pytest.mark.parametrize(
    ("books", "archetype", "world_type"),
    [(DEFAULT_BOOKS, "flora", ""), (DEFAULT_BOOKS, "", "ice"), (BOOKS, "flora", "ice"), (BOOKS, "behemoth", "ice")],
)
def test_conflicting_arguments_are_rejected(books, archetype, world_type):
    with pytest.raises(UserError):
        species.roll_lone_species(Dice(1), books, archetype, world_type)


@pytest.mark.parametrize("record_type", ["creature", "planet", "system"])
def test_command_line_follows_the_books(record_type, capsys, monkeypatch):
    monkeypatch.delattr(signal, "SIGPIPE", raising=False)  # so that the test process keeps its own handler
    for books in (DEFAULT_BOOKS, BOOKS):
        run_generate(record_type, "1", 60, None, books)
        assert ('"bestiary":' in capsys.readouterr().out) == bool(books)
