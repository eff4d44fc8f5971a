"""First aid for injuries, and the cure of a Genestealer's infection."""

import pytest

from rules.campaign import resolution
from rules.campaign.engine import run_scene
from rules.damage.conditions import add_condition
from rules.effects import AdvanceDays
from rules.errors import UserError
from rules.health import fear, infection, medicae
from tests.support.dice import ScriptedDice
from tests.support.factories import create_game


def create_patient(*condition_ids):
    """Return a game, a medic with Medicae 50 and a patient with `condition_ids`."""
    game = create_game(explorer_count=2)
    medic, patient = game.crew
    medic.skills, medic.fate = {"Medicae": 50}, 0
    for condition_id in condition_ids:
        add_condition(game, patient, condition_id)
    return game, medic, patient


def roll_treatment(game, medic, check, *faces):
    scene, game.dice = run_scene(game, "Treatment", check), ScriptedDice(*faces)
    resolution.roll_check(game, scene, scene.waiting[0], "Medicae", medic)
    assert not game.dice.faces


def get_conditions_after(game, patient, days):
    run_scene(game, "Days", AdvanceDays(days=days))
    return [condition.id for condition in patient.conditions]


@pytest.mark.parametrize(("roll", "is_bleeding"), [(40, False), (41, True)])
def test_first_aid_for_blood_loss_is_at_minus_10(roll, is_bleeding):
    game, medic, patient = create_patient("blood_loss")
    roll_treatment(game, medic, medicae.build_first_aid_check(game, medic, patient), roll)
    assert bool(patient.find_condition("blood_loss")) == is_bleeding


def test_first_aid_ends_untimed_injuries_and_sets_fractures():
    game, medic, patient = create_patient("slowed", "useless_arm", "broken_leg", "lost_eye")
    roll_treatment(game, medic, medicae.build_first_aid_check(game, medic, patient), 50, 1)
    assert not medicae.can_receive_first_aid(game, patient)
    assert get_conditions_after(game, patient, 13) == ["broken_leg", "lost_eye"]
    assert get_conditions_after(game, patient, 1) == ["lost_eye"]


@pytest.mark.parametrize(("roll", "expected_ids"), [(20, []), (21, ["genestealer_host"])])
def test_infection_cure_takes_medicae_minus_30_and_one_week(roll, expected_ids):
    game, medic, patient = create_patient("genestealer_host")
    roll_treatment(game, medic, infection.build_cure_check(game, medic, patient), roll)
    assert get_conditions_after(game, patient, 6) == ["genestealer_host", "in_quarantine"]
    with pytest.raises(UserError, match="already in quarantine"):
        infection.build_cure_check(game, medic, patient)
    assert get_conditions_after(game, patient, 1) == expected_ids


def test_delusion_of_invincibility_causes_frenzy():
    game, _, patient = create_patient()
    game.dice = ScriptedDice(8, 3)
    fear.roll_hallucination(game, patient)
    assert patient.find_condition("frenzied").rounds == 3
