import pytest

from rules.campaign.engine import run_effects
from rules.expeditions import encounters, tables
from tests.support.dice import ScriptedDice
from tests.support.expeditions import create_posted_expedition, resolve_decision, trigger_hazard
from tests.support.factories import create_game


def create_game_with_hazard(hazard, *faces, explorers=1):
    game = create_game(explorer_count=explorers)
    return game, trigger_hazard(game, create_posted_expedition(game), hazard, dice=ScriptedDice(*faces))


@pytest.mark.parametrize(("roll", "faces", "insanity"), [(69, (), 0), (70, (4,), 4)])
def test_non_combat_fear_adds_insanity_only_at_three_degrees(roll, faces, insanity):
    game, encounter = create_game_with_hazard("lingering-curses", *faces)
    resolve_decision(game, encounter, roll=roll, base=40)
    assert game.crew[0].insanity == insanity
    assert "Unnerved" in encounter.recent[-1].text


@pytest.mark.parametrize(
    ("roll", "faces", "insanity"),
    [
        (31, (40,), 0),
        (40, (31,), 1),
        (50, (81, 2, 5), 5),
        (100, (100, 2, 9), 9),
        (100, (71, 2, 5), 6),
    ],
)
def test_genestealer_shock_roll_adds_ten_per_degree(roll, faces, insanity):
    game, encounter = create_game_with_hazard("devouring-infection", *faces)
    resolve_decision(game, encounter, roll=roll, base=40)
    assert (game.crew[0].insanity, list(game.dice.faces)) == (insanity, [])


def test_the_worst_shock_costs_willpower_and_the_globe_adds_its_own_insanity():
    game, encounter = create_game_with_hazard("nightmare-globe", 91, 1, 1, 6, 7, 8, 2)
    resolve_decision(game, encounter, roll=100, base=40)
    explorer = game.crew[0]
    assert (explorer.insanity, explorer.get_characteristic("WP")) == (6 + 7 + 2, 40 - 8)
    assert [(item.id, item.rounds) for item in explorer.conditions] == [("overcome", 2), ("shock_severe", None)]


def test_exotic_nature_requires_unmodified_fear_test():
    _, encounter = create_game_with_hazard("trait-exotic-nature")
    assert encounter.waiting[0].difficulty == 0


def test_high_insanity_grants_fear_immunity():
    game = create_game(explorer_count=2)
    game.crew[0].insanity, game.crew[1].insanity = 20, 19
    assert [check.only for check in trigger_hazard(game, create_posted_expedition(game), "rakgol-scouts").waiting] == [
        [game.crew[1].id]
    ]


def test_enemy_triggers_fear_test_only_on_first_reveal():
    game = create_game(explorer_count=1)
    encounter = encounters.prepare_encounter(
        game, create_posted_expedition(game), tables.get_hazards_by_id()["rakgol-scouts"]
    )
    assert encounters.toggle_enemy_visibility(game, encounter, 0) == []
    encounters.trigger_encounter(game, encounter)
    run_effects(game, encounter)
    pending_counts = [len(encounter.waiting)]
    for _ in range(3):
        run_effects(game, encounter, *encounters.toggle_enemy_visibility(game, encounter, 0))
        pending_counts.append(len(encounter.waiting))
    assert pending_counts == [0, 1, 1, 1]


def test_spores_roll_delusion_and_duration():
    game, encounter = create_game_with_hazard("hallucinogenic-spores", 8, 6)
    resolve_decision(game, encounter, roll=99)
    assert encounter.recent[-3].text == "Is Frenzied for 6 (1d10) rounds"
    assert game.crew[0].find_condition("hallucinating").rounds == 6
    assert game.crew[0].find_condition("frenzied").rounds == 6
