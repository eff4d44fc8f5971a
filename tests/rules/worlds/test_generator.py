from statistics import mean

import pytest

from rules.dice import Dice
from rules.worlds import elements, features, generator, planets, tables, territories
from rules.worlds.models import ROCKY_KINDS, Place, Star, StarSystem, SystemFeature, Territory
from rules.worlds.planets import OrbitContext
from tests.support.dice import ScriptedDice

INNER, PRIMARY, OUTER = tables.ZONES
BODY_ORDER = ["low-mass", "small", "small-dense", "large", "large-dense", "vast"]


@pytest.fixture(scope="module")
def systems():
    dice = Dice("properties")
    return [generator.generate_system(dice) for _ in range(2500)]


@pytest.fixture(scope="module")
def worlds(systems):
    return [(system, place) for system in systems for place in system.list_all_places() if place.kind in ROCKY_KINDS]


def get_base_abundance(deposit):
    return deposit.abundance - sum(deposit.shifts.values())


def test_the_same_seed_gives_the_same_system_under_any_name():
    first = generator.generate_system(Dice("Maw"))
    second = generator.generate_system(Dice("Maw"))
    named = generator.generate_system(Dice("Maw"), "X")
    assert first == second != generator.generate_system(Dice("maw"))
    assert [place.deposits for place in named.list_all_places()] == [
        place.deposits for place in first.list_all_places()
    ]


def test_generated_systems_survive_serialization_round_trip(systems):
    for system in systems[:300]:
        assert StarSystem.deserialize(system.model_dump_json(), 1) == system
        place_names = [
            place.name
            for place in system.list_all_places()
            if not tables.load_system_tables().kinds[place.kind].zone_wide
        ]
        assert len(set(place_names)) == len(place_names)
        assert [place.zone for place in system.places] == sorted(
            (p.zone for p in system.places), key=tables.ZONES.index
        )


def test_starfarer_systems_have_four_planets_and_home_world(systems):
    starfarer_systems = [system for system in systems if system.has_feature("starfarers")]
    assert len(starfarer_systems) > 300
    for system in starfarer_systems:
        assert sum(place.kind == "planet" for place in system.places) >= 4
        settled_places = [
            p for p in system.list_all_places() if p.inhabitants and p.inhabitants.added_by == "starfarers"
        ]
        assert 4 <= sum(place.inhabitants.settlements for place in settled_places) <= 8
        assert len({(place.inhabitants.species, place.inhabitants.name) for place in settled_places}) == 1
        assert {place.inhabitants.development for place in settled_places} <= {
            "voidfarers",
            "colony",
            "orbital-habitation",
        }
        assert any(place.kind == "planet" and place.inhabitants.development == "voidfarers" for place in settled_places)


def test_moons_and_added_planets_have_the_climate_of_their_zone(worlds):
    allowed = {INNER: {"burning", "hot", "temperate"}, OUTER: {"temperate", "cold", "ice"}}
    for system, world in worlds:
        parent = system.find_parent(world)
        zone = tables.ZONES[tables.ZONES.index(world.zone) - bool(parent and parent.titan)]
        assert world.zone == (parent or world).zone
        if zone == PRIMARY:
            assert (world.climate in ("burning", "ice")) == (world.atmosphere == "none")
        elif world.atmosphere == "none":
            assert world.climate == ("burning" if zone == INNER else "ice")
        else:
            assert world.climate in allowed[zone]


def test_moons_and_added_planets_get_the_haven_and_bountiful_modifiers(worlds):
    candidates = [
        (system.get_effect_ids(), world) for system, world in worlds if world.kind == "moon" or world.added_by
    ]
    haven_worlds = [w for effects, w in candidates if "sweet-air" in effects and w.zone == PRIMARY and w.composition]
    assert len(haven_worlds) > 10
    assert not {world.composition for world in haven_worlds} & {"deadly", "corrosive"}  # 1d10+2 is at least 3
    bountiful_worlds = [world for effects, world in candidates if "rich-planets" in effects]
    assert len(bountiful_worlds) > 100
    assert all(any(deposit.added_by == "bountiful" for deposit in world.deposits) for world in bountiful_worlds)


@pytest.mark.parametrize(
    ("effects", "habitability"), [(set(), "liquid-water"), ({"fertile-worlds"}, "limited-ecosystem")]
)
def test_fertile_haven_adds_two_to_moon_habitability_roll(effects, habitability):
    giant = Place(kind="gas-giant", zone=PRIMARY, body="gas-giant")
    moon = elements.roll_system_element(
        ScriptedDice(5, 5, 5, 8, 5, 4, fallback_seed=0), "moon", OrbitContext(PRIMARY, effects, giant)
    )
    assert moon.habitability == habitability


def test_mineral_abundance_is_capped_on_low_mass_and_raised_on_dense_worlds(worlds):
    def list_mineral_abundances(*bodies):
        return [
            get_base_abundance(d) for _, w in worlds if w.body in bodies for d in w.deposits if d.category == "mineral"
        ]

    dense, plain = list_mineral_abundances("small-dense", "large-dense"), list_mineral_abundances("large")
    assert max(list_mineral_abundances("low-mass")) == 40
    assert (min(dense), max(dense), min(plain), max(plain)) == (11, 110, 1, 100)
    assert mean(dense) == pytest.approx(60.5, abs=1.5)


def test_repeated_flares_and_bursts_are_counted():
    places = elements.roll_zone(ScriptedDice(5, 90, 80, 95, 100, 85), INNER, "normal", set())
    assert [(place.kind, place.count) for place in places] == [("solar-flares", 3), ("radiation-bursts", 2)]


@pytest.mark.parametrize(("size", "face", "number"), [("weak", 1, 1), ("weak", 5, 3), ("dominant", 5, 7)])
def test_a_zones_size_sets_how_many_elements_it_has(size, face, number):
    assert len(elements.roll_zone(ScriptedDice(face, *[30] * number), INNER, size, set())) == number


def test_mixed_binary_zone_sizes_use_star_with_lower_roll():
    dice = ScriptedDice(10, 8, 8, 1, 1, 1)
    stars = generator.roll_stars(dice)
    assert [star.type for star in stars] == ["mighty", "dull"]
    assert generator.roll_zone_sizes(dice, stars[0]) == {INNER: "dominant", PRIMARY: "weak", OUTER: "normal"}


def test_titan_has_titanic_gravity_and_shifts_moon_zone_inwards():
    giant = planets.roll_gas_giant(ScriptedDice(9, 8, fallback_seed=1), OrbitContext(OUTER))
    assert (giant.titan, giant.gravity, OrbitContext(OUTER, parent=giant).effective_zone) == (True, "titanic", PRIMARY)
    assert not planets.roll_gas_giant(ScriptedDice(9, 8, fallback_seed=1), OrbitContext(INNER)).titan


def test_generated_worlds_satisfy_rulebook_constraints(worlds):
    for system, world in worlds:
        parent, inhabitants = system.find_parent(world), world.inhabitants
        if parent:
            assert not world.satellites
            assert parent.kind == "gas-giant" or BODY_ORDER.index(world.body) <= BODY_ORDER.index(parent.body)
        if world.composition not in ("tainted", "pure"):
            assert world.habitability == "inhospitable"
        if world.climate in ("burning", "ice"):
            assert world.habitability in ("inhospitable", "trapped-water")
        if world.habitability == "verdant":
            assert world.list_all_species()
        if not world.has_ecosystem:
            assert {territory.terrain for territory in world.territories} <= {"rad-zone"}
            assert not world.list_all_species()
            assert "organic" not in {deposit.category for deposit in world.list_all_deposits()}
            assert not inhabitants or inhabitants.species not in ("kroot", "orks")
            assert not inhabitants or inhabitants.development in (
                "advanced-industry",
                "colony",
                "orbital-habitation",
                "voidfarers",
            )


def test_exceptional_landmarks_require_their_conditions(worlds):
    observed_landmarks = set()
    for _, world in worlds:
        landmarks = {landmark for territory in world.territories for landmark in territory.landmarks}
        observed_landmarks |= landmarks
        assert world.habitability in ("limited-ecosystem", "verdant", "liquid-water") or not landmarks & {
            "reef",
            "inland-sea",
        }
        assert "perpetual-storm" not in landmarks or world.atmosphere in ("moderate", "heavy")
        assert "whirlpool" not in landmarks or len(world.satellites) >= 2
        assert "glacier" not in landmarks or world.climate == "ice" or world.habitability != "inhospitable"
    assert len(observed_landmarks) == 10


def test_roll_again_twice_applies_both_traits():
    territory = Territory(terrain="forest")
    territories.roll_traits(ScriptedDice(1, 96, 70, 1, 55, 10), Place(kind="planet", zone=PRIMARY), territory)
    assert territory.traits == ["unique-compound", "expansive"]
    assert [(deposit.resource, deposit.abundance) for deposit in territory.compounds] == [("curative", 55)]


def test_rakgol_never_share_system_with_other_species(systems):
    species_sets = [
        {place.inhabitants.species for place in system.list_all_places() if place.inhabitants} for system in systems
    ]
    assert {frozenset(species) for species in species_sets if "rakgol" in species} == {frozenset({"rakgol"})}


def build_system_with_feature(*effects, feature, planets=0):
    places = [roll_seeded_planet(seed) for seed in range(planets)]
    system_feature = SystemFeature(type=feature, effects=list(effects))
    return StarSystem(
        name="S", stars=[Star(type="dull", colour="red")], features=[system_feature], places=places
    ), system_feature


def roll_seeded_planet(seed):
    return planets.roll_world(Dice(seed), OrbitContext(PRIMARY))


@pytest.mark.parametrize(("before", "after"), [(3, 1), (1, 0)])
def test_stellar_anomaly_removes_two_planets(before, after):
    system, feature = build_system_with_feature("fewer-planets", feature="stellar-anomaly", planets=before)
    features.apply_features(Dice(0), system, [feature])
    assert len(system.places) == after


def test_ruined_empire_adds_wrecks_for_missing_sites_and_raises_ruin_abundance():
    system, feature = build_system_with_feature("xenos-empire", feature="ruined-empire", planets=1)
    features.apply_features(ScriptedDice(8, 5, fallback_seed=0), system, [feature])
    ruins = [(p.kind, d) for p in system.places for d in p.deposits if d.added_by == "ruined-empire"]
    assert [deposit.resource for _, deposit in ruins] == ["yuvath"] * 4
    assert sum(kind in ("derelict-station", "starship-graveyard") for kind, _ in ruins) == 3
    all_ruins = [deposit for place in system.places for deposit in place.deposits if deposit.category == "ruins"]
    assert all(6 <= deposit.shifts["ruined-empire"] <= 15 for deposit in all_ruins)


def test_wreck_contents_are_within_rulebook_ranges(systems):
    places = [place for system in systems if not system.has_feature("ruined-empire") for place in system.places]
    graveyards = [place for place in places if place.kind == "starship-graveyard"]
    stations = [place for place in places if place.kind == "derelict-station"]
    assert {len(graveyard.deposits) for graveyard in graveyards} == set(range(3, 13))
    assert {deposit.abundance for graveyard in graveyards for deposit in graveyard.deposits} == set(range(27, 46))
    assert {len(station.deposits) for station in stations} == set(range(5))
    assert all(4 <= station.hull_integrity <= 40 for station in stations)


@pytest.mark.parametrize("zone", tables.ZONES)
def test_requested_habitability_produces_breathable_world(zone):
    for seed in range(30):
        world = generator.generate_planet(Dice(seed), zone, "limited-ecosystem").world
        assert (world.habitability, world.composition in ("tainted", "pure")) == ("limited-ecosystem", True)


def test_relic_abundance_in_rakgol_systems_is_at_most_1d10_plus_5(systems):
    abundances = [
        deposit.abundance
        for system in systems
        if any(place.inhabitants and place.inhabitants.species == "rakgol" for place in system.list_all_places())
        for place in system.list_all_places()
        for deposit in place.deposits
        if place.kind in ("planet", "moon") and deposit.category in ("ruins", "archeotech")
    ]
    assert len(abundances) > 10
    assert max(abundances) <= 15
