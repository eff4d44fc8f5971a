import pytest

from rules.armour import compute_armour_points
from rules.campaign import resolution
from rules.campaign.engine import run_scene
from rules.campaign.health_review import review_critical_results
from rules.damage.hits import apply_damage
from rules.damage.models import Hit
from rules.dice import Dice
from rules.effects import DamageExplorer
from rules.flows import Scene
from rules.treasure.generator import ItemDesign
from rules.treasure.models import TreasureItem
from rules.validation.validator import validate_campaign
from tests.support.dice import ScriptedDice
from tests.support.factories import create_game

BODY_ROLL, LEFT_LEG_ROLL = 50, 90


def inflict_critical_damage(level, damage_type, *faces):
    game = create_game(explorer_count=1)
    explorer = game.crew[0]
    explorer.profile.characteristics, explorer.profile.wounds, explorer.wounds = {"T": 50, "Ag": 40}, 10, 10
    game.dice = ScriptedDice(*faces)
    run_scene(game, "Hazard", DamageExplorer(who=explorer.id, amount=level + 5, damage_type=damage_type))
    return game, explorer, game.entities.find_latest(Scene)


def list_condition_ids(explorer):
    return [condition.id for condition in explorer.conditions]


def test_stun_from_a_hazard_does_not_outlast_it():
    _, explorer, scene = inflict_critical_damage(3, "I", BODY_ROLL)
    assert (explorer.critical_damage, explorer.fatigue, explorer.conditions, scene) == (3, 2, [], None)


@pytest.mark.parametrize(("death_roll", "expected_ids"), [(11, ["blood_loss"]), (10, ["dying"])])
def test_failed_medicae_costs_a_round_of_blood_loss(death_roll, expected_ids):
    game, explorer, scene = inflict_critical_damage(3, "R", LEFT_LEG_ROLL, death_roll)
    assert (scene.waiting[0].skills, scene.waiting[0].difficulty) == (["Medicae"], -10)
    resolution.force_check_result(game, scene, scene.waiting[0], passed=False)
    assert list_condition_ids(explorer) == expected_ids
    assert bool(scene.waiting) == (death_roll > 10)


def test_fire_burns_until_the_agility_test_passes():
    game, explorer, scene = inflict_critical_damage(5, "E", BODY_ROLL, 1, 100, 5)
    resolution.force_check_result(game, scene, scene.waiting[0], passed=False)
    assert (explorer.fatigue, list_condition_ids(explorer)) == (2, ["on_fire"])
    resolution.force_check_result(game, scene, scene.waiting[0], passed=True)
    assert (explorer.conditions, scene.waiting) == ([], [])


def test_skipping_the_test_ends_the_condition():
    game, explorer, scene = inflict_critical_damage(3, "R", LEFT_LEG_ROLL)
    resolution.skip_decision(game, scene, scene.waiting[0])
    assert (explorer.conditions, scene.waiting) == ([], [])


def test_explosion_destroys_worn_body_armour():
    game = create_game(ScriptedDice(BODY_ROLL), explorer_count=1)
    explorer = game.crew[0]
    explorer.profile.wounds = explorer.wounds = 10
    game.entities.add(TreasureItem(design=ItemDesign("armour", "power-armour"), holder=explorer.id))
    run_scene(game, "Blast", DamageExplorer(who=explorer.id, amount=8 + 3, damage_type="X", ignores_toughness=True))
    points = compute_armour_points(game, explorer)
    assert (points["body"], points["head"]) == (0, 8)


@pytest.mark.parametrize("damage_type", "EIRX")
def test_random_critical_hazards_end_with_a_valid_campaign(damage_type):
    for seed in range(20):
        game = create_game(Dice(seed), explorer_count=1)
        explorer = game.crew[0]
        explorer.profile.characteristics, explorer.profile.wounds, explorer.wounds = {"T": 35}, 10, 10
        run_scene(game, "Hazard", DamageExplorer(who=explorer.id, amount="1d8+3", damage_type=damage_type))
        assert validate_campaign(game) == []
        scene = game.entities.find_latest(Scene)
        while scene and scene.waiting:
            resolution.force_check_result(game, scene, scene.waiting[0], passed=game.dice.roll_one_in(3))
        assert validate_campaign(game) == []
        assert not {"on_fire", "blood_loss", "stunned"} & set(list_condition_ids(explorer))


@pytest.mark.parametrize("in_fight", [False, True])
def test_review_asks_once_for_damage_that_no_flow_resolves(in_fight):
    game = create_game(explorer_count=1)
    explorer = game.crew[0]
    explorer.profile.wounds = explorer.wounds = 10
    apply_damage(game, explorer, Hit(damage=3, damage_type="R", location="left_leg", in_fight=in_fight))
    review_critical_results(game)
    review_critical_results(game)
    assert [scene.waiting[0].skills for scene in game.entities.find_all(Scene)] == ([] if in_fight else [["Medicae"]])


def test_review_does_not_repeat_the_test_of_a_hazard():
    game, _, scene = inflict_critical_damage(3, "R", LEFT_LEG_ROLL)
    review_critical_results(game)
    assert game.entities.find_all(Scene) == [scene]
