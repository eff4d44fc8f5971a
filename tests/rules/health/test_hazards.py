import pytest

from rules import teams
from rules.health.recovery import rest_explorer
from rules.validation import validate_campaign
from tests.rules.health.test_health import advance_days, create_patient
from tests.support.dice import ScriptedDice
from tests.support.expeditions import create_posted_expedition, resolve_decision, trigger_hazard


def trigger_patient_hazard(hazard, *faces, **fields):
    """Return a game, its explorer and an expedition on which `hazard` was triggered and any test was failed."""
    game, explorer = create_patient(**fields)
    game.dice = ScriptedDice(fallback_seed=0)
    expedition = create_posted_expedition(game)
    encounter = trigger_hazard(game, expedition, hazard, dice=ScriptedDice(*faces))
    if encounter.waiting:
        resolve_decision(game, encounter, roll=99, base=None)
    return game, explorer, expedition


@pytest.mark.parametrize(
    ("hazard", "faces", "expected_harm"),
    [
        ("chemical-rivers-and-lakes", (7,), (0, {"Ag": 7})),
        ("toxic-spores", (7,), (0, {"T": 12})),
        ("oppressive-mind", (7,), (0, {"Int": 12, "Per": 12})),
        ("irradiated", (), (1, {})),
    ],
)
def test_a_hazards_harm_heals_only_after_leaving(hazard, faces, expected_harm):
    game, explorer, _ = trigger_patient_hazard(hazard, *faces)
    advance_days(game, 3)
    assert (explorer.fatigue, explorer.characteristic_damage) == expected_harm
    teams.recall_teams(game)
    advance_days(game, 1)
    assert (explorer.fatigue, explorer.characteristic_damage, explorer.conditions) == (0, {}, [])


def test_a_collapse_from_radiation_is_lethal():
    _, explorer, _ = trigger_patient_hazard("irradiated", fatigue=4)
    assert explorer.find_condition("dying")


def test_an_enduring_day_halves_rest():
    game, explorer, _ = trigger_patient_hazard("enduring-day", fatigue=4)
    rest_explorer(game, explorer, 4)
    assert explorer.fatigue == 2


def test_a_breached_suit_causes_damage_only_after_toughness_bonus_rounds():
    _, explorer, _ = trigger_patient_hazard("atmosphere-none", 5, 6)
    assert explorer.wounds == 6 + 3 - 4


def test_the_next_danger_ends_conditions_that_last_rounds():
    game, explorer, expedition = trigger_patient_hazard("broken-ground")
    assert explorer.find_condition("prone")
    trigger_hazard(game, expedition, "enduring-day")
    assert explorer.conditions == []


def test_validation_rejects_damage_to_an_unknown_characteristic():
    game, explorer = create_patient()
    assert not validate_campaign(game)
    explorer.characteristic_damage = {"Luck": 1}
    assert validate_campaign(game)
