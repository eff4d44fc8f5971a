"""Compares generated frequencies with exact probabilities derived from the rulebook, not from the TOML tables."""

from collections import Counter

import pytest
from icepool import Die, d5, d10

from rules.dice import Dice
from rules.worlds import records

BODIES = ["Low-Mass", *["Small"] * 2, "Small and Dense", *["Large"] * 3, "Large and Dense", *["Vast"] * 2]
GRAVITY_MODIFIERS = {"Low-Mass": -7, "Small": -5, "Large and Dense": 5, "Vast": 4}


def get_row_name(result, **upper_bounds):
    return next(name for name, upper_bound in upper_bounds.items() if result <= upper_bound).replace("_", " ")


def compute_exact_distributions(zone):
    body = Die(BODIES)
    gravity = (body.map(lambda name: GRAVITY_MODIFIERS.get(name, 0)) + d10).map(
        lambda roll: get_row_name(roll, Low_Gravity=2, Normal_Gravity=8, High_Gravity=99)
    )
    atmosphere = (gravity.map(lambda name: {"Low Gravity": -2, "High Gravity": 1}.get(name, 0)) + d10).map(
        lambda roll: get_row_name(roll, **{"None": 1}, Thin=4, Moderate=9, Heavy=99)
    )
    climate_modifier, airless_climates = {
        "inner-cauldron": (-6, ["Burning World"]),
        "primary-biosphere": (0, ["Burning World", "Ice World"]),
        "outer-reaches": (6, ["Ice World"]),
    }[zone]
    climate_with_atmosphere = (d10 + climate_modifier).map(
        lambda roll: get_row_name(roll, Burning_World=0, Hot_World=3, Temperate_World=7, Cold_World=10, Ice_World=99)
    )

    def compute_habitability_distribution(climate):
        roll = (d10 - 7).clip(None, 3) if climate[:3] in ("Bur", "Ice") else d10 - 2 * (climate != "Temperate World")
        return roll.map(
            lambda r: get_row_name(r, Inhospitable=1, Trapped_Water=3, Liquid_Water=5, Limited_Ecosystem=7, Verdant=99)
        )

    habitability_with_atmosphere = d10.map(
        lambda composition: (
            climate_with_atmosphere.map(compute_habitability_distribution) if composition >= 6 else "Inhospitable"
        )
    )
    return {
        "body": body,
        "gravity": gravity,
        "atmosphere": atmosphere,
        "climate": atmosphere.map(lambda name: Die(airless_climates) if name == "None" else climate_with_atmosphere),
        "habitability": atmosphere.map(lambda name: "Inhospitable" if name == "None" else habitability_with_atmosphere),
    }


def assert_matches_distribution(samples, distribution):
    """Assert that every outcome's count is within 4 standard deviations, and that no impossible outcome occurs."""
    counts, total = Counter(samples), len(samples)
    assert set(counts) <= set(distribution.outcomes())
    for outcome in distribution.outcomes():
        probability = float(distribution.probability(outcome))
        assert abs(counts[outcome] - total * probability) <= 4 * (total * probability * (1 - probability)) ** 0.5 + 1, (
            outcome
        )


@pytest.mark.parametrize("zone", ["inner-cauldron", "primary-biosphere", "outer-reaches"])
def test_planet_frequencies_match_rulebook_odds(zone):
    dice = Dice(zone)
    planets = [records.generate_planet_record(dice, zone) for _ in range(8000)]
    for field, odds in compute_exact_distributions(zone).items():
        assert_matches_distribution([planet[field] for planet in planets], odds)


def test_star_and_feature_frequencies_match_rulebook_odds():
    dice = Dice(1)
    systems = [records.generate_system_record(dice) for _ in range(3000)]
    stars = ["Mighty", *["Vigorous"] * 3, *["Luminous"] * 3, "Dull", "Anomalous", "Binary"]
    assert_matches_distribution([system["star"] for system in systems], Die(stars))
    assert_matches_distribution([len(set(system["features"])) for system in systems], (d5 - 2).clip(1, None))
    feature_names = ["Bountiful", "Gravity Tides", "Haven", "Ill-Omened", "Pirate Den", "Ruined Empire", "Starfarers"]
    feature_names += ["Stellar Anomaly", "Warp Stasis", "Warp Turbulence"]
    assert_matches_distribution([system["features"][0] for system in systems], Die(feature_names))
    dens = [system["pirates"] for system in systems if "Pirate Den" in system["features"]]
    assert_matches_distribution([den["wolfpack_raiders"] for den in dens], d5 + 4)
    assert_matches_distribution([den["station"] for den in dens], d10 >= 5)
