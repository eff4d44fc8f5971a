import pytest

from rules.campaign import resolution
from rules.campaign.engine import run_scene
from rules.campaign.health_review import review_health
from rules.characters.character import Character
from rules.characters.profile import Profile
from rules.characters.tables import get_conditions_by_id
from rules.crew import ExtendedCare
from rules.damage.conditions import add_condition, damage_characteristic
from rules.effects import AdvanceDays, deduct_fate_point
from rules.flows import Scene
from rules.health import fear, medicae, tables
from rules.health.exposure import expose_character
from rules.health.recovery import rest_explorer
from rules.health.thresholds import pop_due_thresholds
from rules.health.tracks import change_track
from rules.ships.critical_effects import InflictCritical
from rules.skill_tests import SkillTestRequest, build_target
from tests.support.dice import ScriptedDice
from tests.support.factories import create_game

CHARACTERISTICS = {"WS": 30, "BS": 30, "S": 30, "T": 40, "Ag": 30, "Int": 50, "Per": 30, "WP": 40, "Fel": 30}


def create_patient(*talents, explorer_count=1, **fields):
    """Return a game and its first explorer, who has Toughness Bonus 4 and 12 Wounds."""
    game = create_game(ScriptedDice(), explorer_count)
    for explorer in game.crew:
        explorer.profile = Profile(
            characteristics=dict(CHARACTERISTICS), wounds=12, talents=list(talents), skills=["Medicae"]
        )
        for name, value in fields.items():
            setattr(explorer, name, value)
    return game, game.crew[0]


def advance_days(game, days):
    run_scene(game, "", AdvanceDays(days=days, supplied=True))


def list_review_scenes(game):
    review_health(game)
    return game.entities.find_all(Scene, waiting=True)


def roll_pending_check(game, scene, *faces):
    game.dice, check = ScriptedDice(*faces), scene.waiting[0]
    resolution.roll_check(game, scene, check, check.skills[0], game.crew[0])
    assert not game.dice.faces


def select_option(game, scene, label):
    choice = scene.waiting[0]
    resolution.resolve_choice(game, scene, choice, [option.label for option in choice.options].index(label))


def get_target(game, explorer, skill):
    return build_target(game, SkillTestRequest(skill, explorer)).total


def test_every_table_row_names_existing_conditions():
    afflictions, minds = tables.load_affliction_tables(), tables.load_mental_effect_tables()
    condition_ids = {row.id for _, table in afflictions for row in table.rows}
    condition_ids |= {name for _, table in minds for row in table.rows for name in (*row.timed, *row.conditions)}
    assert condition_ids <= get_conditions_by_id().keys()


@pytest.mark.parametrize("day_step", [1, None])
@pytest.mark.parametrize(
    ("talents", "is_resting", "damage", "days", "expected_damage"),
    [
        ((), False, 8, 3, 5),
        ((), False, 9, 6, 9),
        ((), False, 10, 16, 6),  # two weeks reach 8, which is Light
        ((), True, 8, 1, 4),
        ((), True, 12, 7, 8),
        ((), True, 13, 30, 13),
        (("Hardy",), False, 13, 3, 10),
        (("Autosanguine",), False, 12, 3, 6),
    ],
)
def test_natural_healing(talents, is_resting, damage, days, expected_damage, day_step):
    game, explorer = create_patient(*talents, wounds=damage)
    if is_resting:
        add_condition(game, explorer, "bed_rest")
    for _ in range(days if day_step else 1):
        advance_days(game, day_step or days)
    assert explorer.wounds == expected_damage


def test_the_work_of_healing_does_not_grow_with_the_days():
    counts = []
    for days in 100, 3650:
        game, _ = create_patient(wounds=12, fatigue=2)
        checkpoints = []
        game.checkpoint = lambda checkpoints=checkpoints: checkpoints.append(None)
        advance_days(game, days)
        counts.append(len(checkpoints))
    assert counts[0] == counts[1]


@pytest.mark.parametrize(("faces", "expected_damage"), [((50,), 14 - 2), ((30,), 14 - 4), ((69,), 14 - 1), ((70,), 14)])
def test_a_week_of_extended_care_for_critical_damage(faces, expected_damage):
    game, explorer = create_patient(wounds=14)
    roll_pending_check(game, run_scene(game, "", medicae.build_extended_care_check(game, explorer, [explorer])), *faces)
    advance_days(game, 7)
    assert (explorer.wounds, explorer.health.care) == (expected_damage, None)


@pytest.mark.parametrize(("faces", "expected_damage"), [((69,), 2), ((70,), 3), ((90, 7), 9)])
def test_botched_care_causes_damage(faces, expected_damage):
    game, explorer = create_patient(wounds=2)
    roll_pending_check(game, run_scene(game, "", medicae.build_extended_care_check(game, explorer, [explorer])), *faces)
    assert explorer.wounds == expected_damage


def test_each_patient_past_the_intelligence_bonus_costs_10():
    game, medic = create_patient(explorer_count=7, wounds=1)
    game.crew[6].health.care = ExtendedCare(medic=medic.id, outcome="attended")
    check = medicae.build_extended_care_check(game, medic, medicae.list_care_candidates(game, medic))
    assert [modifier.value for modifier in check.modifiers] == [-20]


@pytest.mark.parametrize(("talents", "expected_damage"), [((), 9), (("Master Chirurgeon",), 8), (("Hardy",), 5)])
def test_first_aid_for_heavy_damage(talents, expected_damage):
    game, explorer = create_patient(*talents, wounds=10)
    add_condition(game, explorer, "open_wound")
    roll_pending_check(game, run_scene(game, "", medicae.build_first_aid_check(game, explorer, explorer)), 1)
    assert (explorer.wounds, explorer.conditions) == (expected_damage, [])


def test_willpower_0_sleeps_until_it_heals_and_costs_1_insanity():
    game, explorer = create_patient()
    damage_characteristic(game, explorer, "WP", 55)
    assert not explorer.can_act
    rest_explorer(game, explorer, 3)
    assert (explorer.get_characteristic("WP"), explorer.can_act, explorer.insanity) == (3, True, 1)


def test_perception_0_penalizes_every_test_but_toughness():
    game, explorer = create_patient(characteristic_damage={"Per": 30})
    assert [get_target(game, explorer, skill) for skill in ("Willpower", "Toughness")] == [10, 40]


def test_nightmares_leave_1_fatigue_until_their_day():
    game, explorer = create_patient(fatigue=3)
    add_condition(game, explorer, "trauma_nightmares", until_day=2)
    advance_days(game, 1)
    assert explorer.fatigue == 1
    advance_days(game, 1)
    assert (explorer.fatigue, explorer.conditions) == (0, [])


@pytest.mark.parametrize(
    ("track", "initial_points", "gain", "expected"),
    [
        ("insanity", 0, 9, []),
        ("insanity", 10, 9, []),
        ("insanity", 29, 11, [("trauma", 30), ("trauma", 40), ("disorder", 40)]),
        ("insanity", 85, 15, [("insane", 100)]),
        ("corruption", 29, 2, [("malignancy", 30), ("mutation", 31)]),
        ("corruption", 100, 1, [("damned", 100)]),
    ],
)
def test_thresholds_are_due_once(track, initial_points, gain, expected):
    game, explorer = create_patient(**{track: initial_points})
    change_track(game, explorer, track, gain)
    assert [(threshold.consequence, threshold.points) for threshold in pop_due_thresholds(explorer)] == expected
    assert pop_due_thresholds(explorer) == []


@pytest.mark.parametrize(("talents", "expected_target"), [((), 40 - 20), (("Dark Soul",), 40 - 10)])
def test_a_failed_malignancy_test_rerolls_a_repeat_and_costs_1d10(talents, expected_target):
    game, explorer = create_patient(*talents, corruption=69)
    add_condition(game, explorer, "malignancy_witch_mark")
    change_track(game, explorer, "corruption", 1)
    (scene,) = list_review_scenes(game)
    roll_pending_check(game, scene, 99, 31, 10, 6)
    assert (scene.last.target, explorer.profile.characteristics["Ag"]) == (expected_target, 30 - 6)
    assert explorer.find_condition("malignancy_palsy")


def test_the_second_mutation_test_uses_another_characteristic():
    game, explorer = create_patient(corruption=30)
    change_track(game, explorer, "corruption", 1)
    (scene,) = list_review_scenes(game)
    select_option(game, scene, "Intelligence")
    roll_pending_check(game, scene, 50)
    assert "Intelligence" not in [option.label for option in scene.waiting[0].options]
    select_option(game, scene, "Toughness")
    roll_pending_check(game, scene, 41, 5)
    assert ([explorer.get_characteristic(key) for key in ("S", "T", "Ag")], scene.waiting) == ([40, 50, 20], [])


def test_skipping_the_trauma_test_still_asks_for_the_disorder():
    game, explorer = create_patient(insanity=39)
    change_track(game, explorer, "insanity", 1)
    (scene,) = list_review_scenes(game)
    game.dice = ScriptedDice(1)
    resolution.skip_decision(game, scene, scene.waiting[0])
    assert "The Flesh is Weak" not in [option.label for option in scene.waiting[0].options]
    select_option(game, scene, "Phobia")
    assert [(condition.id, condition.detail) for condition in explorer.conditions] == [("disorder_phobia", "Minor")]


def test_100_points_wait_for_the_gm():
    game, explorer = create_patient(corruption=99)
    change_track(game, explorer, "corruption", 1)
    (scene,) = list_review_scenes(game)
    assert game.crew == [explorer]
    select_option(game, scene, "Out of play")
    review_health(game)
    assert (game.crew, explorer.barred) == ([], False)


def test_armour_of_contempt_and_pure_faith_reduce_corruption():
    game, explorer = create_patient("Armour of Contempt")
    change_track(game, explorer, "corruption", 3)
    add_condition(game, explorer, "pure_faith")
    change_track(game, explorer, "corruption", 3)
    assert explorer.corruption == 2


def test_ashen_taste_doubles_fatigue_and_ill_fortune_wastes_fate_on_7():
    game, explorer = create_patient(fatigue=1, fate=2)
    for condition_id in "malignancy_ashen_taste", "malignancy_ill_fortuned":
        add_condition(game, explorer, condition_id)
    game.dice = ScriptedDice(6, 7)
    assert get_target(game, explorer, "Toughness") == 40 - 20
    assert [deduct_fate_point(game, explorer) for _ in range(2)] == [True, False]


def test_the_flagships_explosion_asks_everyone_aboard_once():
    game, _ = create_patient(explorer_count=3, wounds=15)
    game.crew[2].landed_on, game.dice = "system.planet", ScriptedDice(9, fallback_seed=0)
    run_scene(game, "", InflictCritical(result=11))
    review_health(game)
    scenes = list_review_scenes(game)
    assert sorted(scene.waiting[0].only[0] for scene in scenes) == sorted(member.id for member in game.crew[:2])
    for scene in scenes:
        select_option(game, scene, "Burn a Fate Point")
    assert [(member.fate_max, member.wounds) for member in game.crew] == [(2, 12), (2, 12), (3, 15)]


def test_a_foe_suffers_shock():
    game, foe = create_game(ScriptedDice(50, 95, 3)), Character(name="Ork", profile=Profile(characteristics={"WP": 40}))
    assert not fear.resolve_fear_test(game, foe, fear.FearSource(rating=2))  # 2 degrees against 30, so 115
    assert [(item.id, item.rounds) for item in foe.conditions] == [("unconscious", 3), ("shock_shaken", None)]
    assert not any(event.fact == "rolled" and not event.secret for event in game.events)


def test_jaded_does_not_resist_the_warp_whose_insanity_brings_corruption():
    game, explorer = create_patient("Jaded")
    assert fear.resolve_fear_test(game, explorer, fear.FearSource(rating=2))
    game.dice = ScriptedDice(31, 41)
    assert not fear.resolve_fear_test(game, explorer, fear.FearSource(rating=2, is_warp=True))
    assert (explorer.insanity, explorer.corruption) == (1, 2)


@pytest.mark.parametrize(
    ("kind", "round_count", "faces", "expected_harm"),
    [
        ("vacuum", 4, (), (0, 0)),
        ("vacuum", 5, (6,), (6 + 3 - 4, 0)),
        ("space", 5, (6, 41, 7), (6 + 3 - 4 + 7 - 4, 0)),
        ("slow_leak", 10, (40, 5, 31, 9), (5 - 4 + 9 - 4, 0)),
        ("suffocation", 9, (1, 1, 1, 1, 1, 1, 1, 41, 7), (7, 1)),
    ],
)
def test_exposure_starts_after_the_safe_rounds(kind, round_count, faces, expected_harm):
    game, explorer = create_patient()
    game.dice = ScriptedDice(*faces)
    expose_character(game, explorer, kind, round_count)
    assert ((explorer.wounds, explorer.fatigue), list(game.dice.faces)) == (expected_harm, [])
