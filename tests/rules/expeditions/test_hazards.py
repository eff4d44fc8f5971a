import pytest

from rules.armour import get_sheet_armour_layer
from rules.campaign import resolution
from rules.campaign.engine import run_scene
from rules.crew import Role
from rules.dice import Dice
from rules.expeditions import encounters, projections, services, tables
from rules.expeditions.models import Encounter
from rules.ships import checks
from rules.ships.models import get_flagship
from rules.skills import sum_modifiers
from rules.treasure import manual_entry
from rules.treasure.generator import ItemDesign
from rules.treasure.models import TreasureItem
from rules.worlds.creatures import roll_creature
from rules.worlds.models import Territory
from tests.support.dice import ScriptedDice
from tests.support.expeditions import create_posted_expedition, create_world, resolve_decision, trigger_hazard
from tests.support.factories import create_game

HAZARD_VARIANT_CASES = [
    (hazard.id, variant)
    for hazard in tables.get_hazards_by_id().values()
    if hazard.effects or not hazard.always
    for variant in [hazard_variant.id for hazard_variant in hazard.variants] or [""]
]


def create_game_with_expedition(explorer_count=1, **world_fields):
    game = create_game(explorer_count=explorer_count)
    for explorer in game.crew:
        explorer.skills["Toughness"], explorer.armour = 30, 2
    return game, create_posted_expedition(game, location=create_world(game, **world_fields) if world_fields else None)


def get_pending_test_modifier(game, encounter, skill_index=0):
    check = encounter.waiting[0]
    return sum_modifiers(checks.list_check_modifiers(game, check, check.skills[skill_index]))


@pytest.mark.parametrize("size", [0, 3])
def test_every_hazard_has_an_effect_survives_serialization_and_terminates(size):
    for hazard, variant in HAZARD_VARIANT_CASES:
        game = create_game(Dice(hazard), explorer_count=size)
        posted_expedition = create_posted_expedition(game)
        crew = [explorer.model_dump(exclude={"skills"}) for explorer in game.crew]
        encounter = trigger_hazard(game, posted_expedition, hazard, variant)
        for turn in range(200):
            if not encounter.waiting:
                break
            assert all(decision.by is Role.EXPLORER for decision in encounter.waiting), hazard
            encounter = game.entities.add(Encounter.deserialize(encounter.model_dump_json(), 1))
            resolve_decision(game, encounter, roll=100 if turn < 3 * size else 1, base=90 if turn >= 3 * size else 30)
        assert not encounter.waiting, hazard
        assert not encounter.agenda, hazard
        harmed = crew != [explorer.model_dump(exclude={"skills"}) for explorer in game.crew]
        logged_events = [event for event in encounter.recent if event.fact in ("noted", "rolled", "changed")]
        assert not size or harmed or logged_events or encounter.forces or posted_expedition.setting.in_force, hazard


@pytest.mark.parametrize(
    ("hazard", "variant", "expected"),
    [
        ("insane-machines", "", {"battle-servitor": 10}),
        ("vicious-residents", "mutants", {"mutant-outcast": 10, "mutant-abomination": 1}),
        ("dwellers-within", "", {"mutant-outcast": 12, "mutant-abomination": 3}),
        ("xenos-tribes", "", {"bloodskinner": 40}),
        ("daemonic-incursions", "", {"ebon-geist": 2}),
        ("rakgol-scouts", "", {"rakgol-carver": 3}),
        ("native-predators", "", {"native": 4}),
        ("scoundrels", "", {"pirate-captain": 1, "oathsworn-bodyguard": 2, "renegade": 5}),
        ("devouring-infection", "", {"genestealer": 5}),
        ("hunter-and-prey", "", {}),
    ],
)
def test_visible_enemy_counts_for_team_of_five(hazard, variant, expected):
    game, posted_expedition = create_game_with_expedition(7)
    posted_expedition.team = [explorer.id for explorer in game.crew[:5]]
    encounter = trigger_hazard(game, posted_expedition, hazard, variant)
    assert {
        enemy_group.foe: enemy_group.count for enemy_group in encounter.forces if not enemy_group.hidden
    } == expected
    assert len(projections.project_encounter(encounter).enemies) == len(expected)


def test_native_foes_use_world_predator_species():
    species = [roll_creature(Dice(1), "behemoth"), roll_creature(Dice(2), "shadowed-stalker")]
    game, posted_expedition = create_game_with_expedition(2, species=species)
    [enemy_group] = trigger_hazard(game, posted_expedition, "apex-hunters").forces
    assert (enemy_group.count, enemy_group.creature) == (4, species[1])


def test_each_explorer_tests_and_only_those_who_fail_are_hurt():
    game, posted_expedition = create_game_with_expedition(3)
    encounter = trigger_hazard(game, posted_expedition, "deadly-swarms", dice=ScriptedDice(6, 7))
    assert [check.only for check in encounter.waiting] == [[explorer.id] for explorer in game.crew]
    resolve_decision(game, encounter, roll=21, base=30, index=1)
    resolve_decision(game, encounter, roll=20, base=30)
    assert [explorer.wounds for explorer in game.crew] == [0, 13 - 3 - 2, 0]
    assert len(encounter.waiting) == 1


def test_follow_up_test_targets_only_explorer_who_failed():
    game, posted_expedition = create_game_with_expedition(2)
    encounter = trigger_hazard(game, posted_expedition, "dangerous-terrain", dice=ScriptedDice(5, 5))
    resolve_decision(game, encounter, roll=99)
    resolve_decision(game, encounter, roll=1)
    assert (encounter.waiting[0].skills, get_pending_test_modifier(game, encounter)) == (["Agility"], -20)
    resolve_decision(game, encounter, roll=99)
    assert [explorer.wounds for explorer in game.crew] == [5, 0]


@pytest.mark.parametrize(("roll", "wounds"), [(41, 5), (59, 5), (70, 25)])
def test_a_cave_in_deals_ten_for_each_degree_and_traps(roll, wounds):
    game, posted_expedition = create_game_with_expedition()
    encounter = trigger_hazard(game, posted_expedition, "cave-in", dice=ScriptedDice())
    resolve_decision(game, encounter, roll=roll)
    assert (game.crew[0].wounds, encounter.trapped) == (wounds, [game.crew[0].id])


def test_skipping_the_escape_frees_the_trapped_explorer():
    game, posted_expedition = create_game_with_expedition()
    encounter = trigger_hazard(game, posted_expedition, "cave-in", dice=ScriptedDice())
    resolve_decision(game, encounter, roll=60)
    assert encounter.trapped
    resolution.skip_decision(game, encounter, encounter.waiting[0])
    assert (encounter.trapped, encounter.waiting) == ([], [])


def test_severely_failed_rescue_damages_trapped_explorers():
    game, posted_expedition = create_game_with_expedition(2)
    encounter = trigger_hazard(game, posted_expedition, "urban-decay", dice=ScriptedDice(4, 9))
    resolve_decision(game, encounter, roll=50)
    resolve_decision(game, encounter, roll=1)
    resolve_decision(game, encounter)
    assert encounter.waiting[0].only == [game.crew[1].id]
    resolve_decision(game, encounter, roll=70)
    resolve_decision(game, encounter)
    resolve_decision(game, encounter, roll=1)
    assert ([explorer.wounds for explorer in game.crew], encounter.trapped, encounter.waiting) == ([5 + 10, 0], [], [])


def test_poison_is_harder_for_each_wound_and_ignores_armour():
    game, posted_expedition = create_game_with_expedition()
    encounter = trigger_hazard(game, posted_expedition, "oasis-traps", dice=ScriptedDice(4, 5, 7))
    resolve_decision(game, encounter, roll=99)
    assert get_pending_test_modifier(game, encounter) == -20
    resolve_decision(game, encounter, roll=99, base=30)
    assert game.crew[0].wounds == 4 + 7


def test_armour_counts_double_against_primitive_blades():
    game, posted_expedition = create_game_with_expedition()
    trigger_hazard(game, posted_expedition, "weapon-trap", "crude-blades", ScriptedDice(2, 10, 3))
    assert game.crew[0].wounds == 14 - 3 - 4


@pytest.mark.parametrize(("second", "lost"), [(1, False), (99, True)])
def test_a_labyrinth_leads_to_another_danger_only_if_nobody_passes(second, lost):
    game, posted_expedition = create_game_with_expedition(2)
    encounter = trigger_hazard(game, posted_expedition, "twisting-labyrinth", dice=ScriptedDice(4))
    assert (get_pending_test_modifier(game, encounter), get_pending_test_modifier(game, encounter, 1)) == (0, -20)
    resolve_decision(game, encounter, roll=99)
    resolve_decision(game, encounter, roll=second)
    assert ("bio-electric-field" in posted_expedition.setting.in_force) is lost


@pytest.mark.parametrize(
    ("climate", "extremes", "expected"), [("temperate", 1, 0), ("temperate", 2, -10), ("ice", 1, -40), ("hot", 0, -10)]
)
def test_climate_and_territory_set_temperature_test_difficulty(climate, extremes, expected):
    game, posted_expedition = create_game_with_expedition(climate=climate, traits=["extreme-temperature"] * extremes)
    assert get_pending_test_modifier(game, trigger_hazard(game, posted_expedition, "temperature-extremes")) == expected


def test_cold_fatigue_increases_with_degrees_and_thin_air_and_excess_becomes_wounds():
    game, posted_expedition = create_game_with_expedition(climate="cold", atmosphere="thin")
    game.crew[0].fatigue = 1
    trigger_hazard(game, posted_expedition, "atmosphere-thin")
    resolve_decision(game, trigger_hazard(game, posted_expedition, "climate-cold"), roll=60, base=30)
    assert (game.crew[0].fatigue, game.crew[0].wounds) == (3, 1)


def test_hidden_ruined_trait_adds_corruption_without_being_named():
    game, posted_expedition = create_game_with_expedition(traits=["ruined"])
    resolve_decision(game, trigger_hazard(game, posted_expedition, "corrupting-terrain"), roll=60, base=30)
    assert game.crew[0].corruption == 4
    assert not any("Ruined" in event.model_dump_json() for event in game.events)


def test_the_yuvath_add_one_to_insanity():
    game = create_game(explorer_count=1)
    encounter = trigger_hazard(
        game,
        create_posted_expedition(game, motive="dark-secrets-of-the-yuvath"),
        "nightmare-globe",
        dice=ScriptedDice(1, 3),
    )
    resolve_decision(game, encounter, roll=21)
    assert game.crew[0].insanity == 4


def test_baleful_stars_reduce_morale_once_and_restore_it_on_end():
    game, posted_expedition = create_game_with_expedition()
    initial_morale = get_flagship(game).morale
    for _ in range(2):
        trigger_hazard(game, posted_expedition, "baleful-stars")
    assert get_flagship(game).morale == initial_morale - 10
    assert get_pending_test_modifier(game, trigger_hazard(game, posted_expedition, "oppressive-mind")) == -30
    run_scene(game, "", *services.end_expedition(game, posted_expedition))
    assert (get_flagship(game).morale, posted_expedition.setting.in_force) == (initial_morale, [])


def test_a_temporal_sink_moves_the_calendar():
    game, posted_expedition = create_game_with_expedition()
    trigger_hazard(game, posted_expedition, "tomb-of-the-ancients", "temporal-sink", ScriptedDice(3))
    assert game.calendar.day == 21


def test_expedition_rolls_all_five_dangers_before_any_repeats():
    game, posted_expedition = create_game_with_expedition()
    hazard_ids = [
        trigger_hazard(game, posted_expedition, encounters.roll_danger(game, posted_expedition).id).hazard
        for _ in range(5)
    ]
    assert set(hazard_ids) == set(tables.load_site_table()["jungle"].dangers.rows_by_id)


def test_a_toughness_bonus_is_asked_for_once_and_before_the_damage():
    game = create_game(explorer_count=2)
    posted_expedition, victim = create_posted_expedition(game), game.crew[0]
    encounter = trigger_hazard(game, posted_expedition, "cave-in", dice=ScriptedDice())
    resolve_decision(game, encounter, roll=70)
    resolve_decision(game, encounter, roll=1)
    assert victim.wounds == 0
    resolution.resolve_choice(game, encounter, encounter.waiting[0], 2)
    assert (victim.wounds, encounter.trapped) == (30 - 4, [victim.id])
    resolve_decision(
        game, trigger_hazard(game, posted_expedition, "intense-weather", dice=ScriptedDice(9)), roll=99, base=50
    )
    assert victim.wounds == 26 + 9 - 5


@pytest.mark.parametrize(
    ("terrain", "landmarks", "bonus"),
    [
        ("plains", ["cave-network"], 0),
        ("plains", ["canyon", "crater"], 10),
        ("mountain", [], 10),
        ("mountain", ["mountain", "volcano"], 20),
    ],
)
def test_only_best_landmark_gives_navigation_bonus(terrain, landmarks, bonus):
    game, posted_expedition = create_game_with_expedition(
        territories=[Territory(name="", terrain=terrain, landmarks=landmarks)]
    )
    assert get_pending_test_modifier(game, trigger_hazard(game, posted_expedition, "twisting-labyrinth")) == bonus


def test_shifting_maze_variant_persists_for_later_tests():
    game, posted_expedition = create_game_with_expedition()
    assert get_pending_test_modifier(game, trigger_hazard(game, posted_expedition, "shifting-maze")) == -30
    encounter = trigger_hazard(game, posted_expedition, "shifting-maze", "wise-to-it", ScriptedDice(4))
    resolve_decision(game, encounter, roll=99)
    assert (encounter.forces[0].foe, get_pending_test_modifier(game, encounter)) == ("mutant-abomination", -10)


def test_atmospheric_rot_reduces_sheet_and_worn_armour_by_one():
    game, posted_expedition = create_game_with_expedition(2)
    wearer = game.crew[0]
    suit = game.entities.add(manual_entry.build_item("Void plate", profile_input=manual_entry.ProfileInput(armour="5")))
    suit.holder = wearer.id
    trigger_hazard(game, posted_expedition, "atmospheric-rot")
    assert [set(get_sheet_armour_layer(explorer).points.values()) for explorer in game.crew] == [{1}, {1}]
    assert set(suit.get_profile().armour.values()) == {4}


def test_atmospheric_rot_makes_carried_gun_unreliable():
    game, posted_expedition = create_game_with_expedition(1)
    gun = game.entities.add(TreasureItem(design=ItemDesign("ranged", "flamer"), holder=game.crew[0].id))
    trigger_hazard(game, posted_expedition, "atmospheric-rot")
    assert "Unreliable" in gun.get_profile().weapon.qualities
