"""Same for the rest, the recommended option, and skipped decisions."""

import pytest

from rules.campaign import repetition, resolution
from rules.campaign.engine import run_scene
from rules.decisions import Choice, ChoiceOption, SkillCheck
from rules.dice import Dice
from rules.effects import ChangeFatePoints, ChangeProfitFactor
from rules.errors import UserError
from rules.ships.component_effects import IgniteComponent, list_burning_components
from rules.ships.gauge_effects import ChangeMorale, FightMutiny
from rules.ships.models import get_flagship
from rules.ships.repairs import RunExtendedRepairWeek
from rules.ships.risk import get_recommended_index
from tests.support.colonies import advance_days, create_harvesting_colony
from tests.support.dice import ScriptedDice
from tests.support.factories import create_game
from tests.support.voyages import create_voyage_with_event


def choose_option(game, flow, index=0):
    resolution.resolve_choice(game, flow, flow.waiting[0], index)


def roll_for_crew(game, flow):
    resolution.roll_check(game, flow, flow.waiting[0], flow.waiting[0].skills[0], None)


def repeat_answers(game, flow):
    repetition.repeat_answers(game, flow, flow.waiting[0])


def run_repeated_choice(game, *effects, count=20):
    choice = Choice(prompt="Again?", options=[ChoiceOption(label="Yes", then=list(effects))])
    scene = run_scene(game, "Trouble", *[choice] * count)
    choose_option(game, scene)
    return scene


def test_geller_fluctuations_repeat_the_choice_and_its_test():
    game = create_game(ScriptedDice(5))
    voyage = create_voyage_with_event(game, "geller_fluctuations")
    assert repetition.list_repeatable_answers(game, voyage, voyage.waiting[0]) == []
    game.dice = ScriptedDice(1, 1, 1, 1, 1)
    choose_option(game, voyage)
    roll_for_crew(game, voyage)
    repeat_answers(game, voyage)
    assert (voyage.waiting, voyage.answers, list(game.dice.faces)) == ([], [], [])


def test_mutiny_repeats_until_it_is_won():
    game = create_game(ScriptedDice(99, 99, 99, 99, 99, 99, 1, 99, 2, 3))
    scene = run_scene(game, "Mutiny", FightMutiny())
    roll_for_crew(game, scene)
    repeat_answers(game, scene)
    assert (scene.waiting, list(game.dice.faces)) == ([], [])


def test_overdue_harvests_repeat():
    game = create_game(ScriptedDice(), explorer_count=1)
    colony, _ = create_harvesting_colony(game)
    advance_days(game, 360, 5, 2)
    game.dice = ScriptedDice(*[1, 5, 2] * 3, 1)
    choose_option(game, colony)
    repeat_answers(game, colony)
    assert (colony.cycles, colony.waiting) == (4, [])


@pytest.mark.parametrize(("initial_morale", "expected_morale"), [(100, 84), (39, 27)])
def test_repetition_stops_after_a_loss_of_ten_or_at_a_low_gauge(initial_morale, expected_morale):
    game = create_game()
    get_flagship(game).morale = initial_morale
    scene = run_repeated_choice(game, ChangeMorale(lose=4, exact=True))
    repeat_answers(game, scene)
    assert get_flagship(game).morale == expected_morale
    assert scene.recent[-1].text.startswith("Stopped repeating, because Morale")


@pytest.mark.parametrize("cost", [ChangeProfitFactor(lose=1), ChangeFatePoints(who="*", lose=1)])
def test_answer_that_spends_is_not_repeated(cost):
    game = create_game(explorer_count=1)
    game.crew[0].fate = 3
    scene = run_repeated_choice(game, cost)
    with pytest.raises(UserError, match="no longer be repeated"):
        repeat_answers(game, scene)


def test_repetition_stops_at_a_failure_that_fate_can_reroll():
    game = create_game(ScriptedDice(1, 1, 99), explorer_count=1)
    explorer = game.crew[0]
    explorer.fate = 2
    scene = run_scene(game, "Trouble", *[SkillCheck(prompt="Solve it", skills=["Logic"])] * 5)
    resolution.roll_check(game, scene, scene.waiting[0], "Logic", explorer, base_target=40)
    repeat_answers(game, scene)
    assert (scene.waiting[0].setback.roll, explorer.fate, len(scene.agenda)) == (99, 2, 2)


def test_explorer_cannot_repeat_the_choice_of_the_captain():
    game = create_game(explorer_count=1)
    scene = run_repeated_choice(game)
    game.user_id = game.crew[0].user_id
    with pytest.raises(UserError, match="Only the Captain"):
        repeat_answers(game, scene)


@pytest.mark.parametrize("seed", range(40))
def test_repeated_firefighting_never_empties_a_gauge(seed):
    game = create_game(Dice(seed))
    ship = get_flagship(game)
    ship.morale = ship.population = 100
    scene = run_scene(game, "Fire", IgniteComponent(penalty=-60))
    ship.morale = ship.population = 39
    choose_option(game, scene)
    roll_for_crew(game, scene)
    while scene.waiting and repetition.list_repeatable_answers(game, scene, scene.waiting[0]):
        repeat_answers(game, scene)
    assert min(ship.morale, ship.population, ship.hull_integrity) > 0


@pytest.mark.parametrize(
    ("command", "morale", "expected_label"),
    [(59, 100, "Vent it to the void"), (60, 100, "Fight the fire"), (30, 25, "Fight the fire")],
)
def test_fire_recommends_venting_at_worse_than_even_odds(command, morale, expected_label):
    game = create_game(explorer_count=1)
    game.crew[0].skills["Command"], get_flagship(game).morale = command, morale
    [choice] = run_scene(game, "Fire", IgniteComponent()).waiting
    assert choice.options[get_recommended_index(game, choice)].label == expected_label


@pytest.mark.parametrize(("morale", "expected_label"), [(100, "Cut the crew's heat and light"), (30, "Make do")])
def test_recommended_option_does_not_drain_a_low_gauge(morale, expected_label):
    game = create_game()
    get_flagship(game).morale = morale
    [choice] = create_voyage_with_event(game, "geller_fluctuations").waiting
    assert choice.options[get_recommended_index(game, choice)].label == expected_label


@pytest.mark.parametrize("is_check_skipped", [False, True])
def test_skipping_a_fire_extinguishes_it(is_check_skipped):
    game = create_game()
    scene = run_scene(game, "Fire", IgniteComponent())
    if is_check_skipped:
        choose_option(game, scene)
    resolution.skip_decision(game, scene, scene.waiting[0])
    assert (scene.waiting, list_burning_components(get_flagship(game))) == ([], [])


def test_skipping_a_repair_week_continues_the_repairs():
    game = create_game()
    scene = run_scene(game, "Repairs", RunExtendedRepairWeek(weeks=2))
    resolution.skip_decision(game, scene, scene.waiting[0])
    assert scene.waiting[0].prompt == "Extended repairs, week 2 of 2 (+0 degrees so far)"


def test_skipping_the_persuasion_test_keeps_the_harvest():
    game = create_game(ScriptedDice(), explorer_count=1)
    colony, _ = create_harvesting_colony(game)
    advance_days(game, 90, 5, 2)
    game.dice, initial_wealth = Dice(0), game.dynasty.wealth
    choose_option(game, colony, [option.label for option in colony.waiting[0].options].index("Take it in person"))
    amount = colony.waiting[0].then[0].amount
    resolution.skip_decision(game, colony, colony.waiting[0])
    assert game.dynasty.wealth == initial_wealth + amount > initial_wealth
