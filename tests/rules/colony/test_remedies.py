import pytest

from rules.campaign import resolution
from rules.campaign.engine import run_effects
from rules.colony import changes, construction, events
from tests.support.colonies import (
    advance_days,
    create_colony,
    create_harvesting_colony,
    get_trait_totals,
    select_option,
)
from tests.support.dice import ScriptedDice
from tests.support.factories import create_game


@pytest.fixture
def game():
    return create_game(ScriptedDice(), explorer_count=1)


def list_labels(colony):
    return [option.label for option in colony.waiting[0].options]


def resolve_rally(game, colony, *, passed):
    select_option(game, colony, "Rally")
    resolution.force_check_result(game, colony, colony.waiting[0], passed=passed)


def test_colony_saved_in_crisis_pauses_before_its_next_cycle(game):
    colony = create_colony(game, order=0)
    construction.build_upgrade(game, colony, "trappings", immediately=True)
    advance_days(game, 730)
    assert (colony.size, colony.cycles) == (1, 0)
    assert list_labels(colony) == ["Rally the colonists", "Send aid (2 Profit Factor)", "Let it ride"]


def test_profit_policy_pauses_at_new_crisis(game):
    colony, _ = create_harvesting_colony(game, default_total=3, policy="profit")
    advance_days(game, 730, 5, 1, 3, 1, 1)
    assert (colony.cycles, colony.crises, colony.paused, game.dynasty.wealth) == (1, ["riots"], True, 41)


def test_falling_to_size_one_pauses_and_remedy_prevents_next_decrease(game):
    colony = create_colony(game, size=2, default_total=5)
    advance_days(game, 180, 1, 1, 1)
    assert (colony.size, colony.cycles) == (1, 1)
    game.dice = ScriptedDice(1)
    resolve_rally(game, colony, passed=True)
    assert (colony.size, colony.history[-1].growth, colony.waiting) == (1, 3, [])


@pytest.mark.parametrize(("label", "size", "wealth"), [("Send aid", 1, 38), ("Let it ride", 0, 40)])
def test_loss_of_last_size_awaits_a_choice(game, label, size, wealth):
    colony = create_colony(game)
    advance_days(game, 90, 2)
    assert colony.size == 1
    select_option(game, colony, label)
    assert (colony.size, game.dynasty.wealth, colony.waiting) == (size, wealth, [])


def test_passed_rally_ends_every_crisis(game):
    colony = create_colony(game, size=3, complacency=0, order=0, productivity=0, piety=0)
    advance_days(game, 90)
    game.dice = ScriptedDice(5)
    resolve_rally(game, colony, passed=True)
    assert (get_trait_totals(colony), colony.crises, colony.cycles) == ((1, 1, 1, 1), [], 1)


def test_rally_gains_five_for_each_listed_upgrade(game):
    colony = create_colony(game, size=5, default_total=3, productivity=0)
    for upgrade_id in "arbites", "mission", "garrison", "trappings":
        construction.build_upgrade(game, colony, upgrade_id, immediately=True)
    advance_days(game, 90)
    select_option(game, colony, "Rally")
    assert sum(modifier.value for modifier in colony.waiting[0].modifiers) == 15


def test_failed_rally_leaves_the_other_remedies(game):
    colony = create_colony(game, size=2, order=0)
    advance_days(game, 90)
    resolve_rally(game, colony, passed=False)
    assert list_labels(colony) == ["Send aid (3 Profit Factor)", "Build Arbites Precinct", "Let it ride"]


def test_failed_rally_without_other_remedy_is_offered_again_after_one_cycle(game):
    colony = create_colony(game, default_total=5, productivity=0)
    construction.build_upgrade(game, colony, "contacts")
    game.dynasty.wealth = 0
    advance_days(game, 730)
    game.dice = ScriptedDice(5)
    resolve_rally(game, colony, passed=False)
    assert (colony.cycles, list_labels(colony)) == (1, ["Rally the colonists", "Let it ride"])


def test_accepted_crisis_does_not_pause_again(game):
    colony = create_colony(game, size=5, default_total=4, productivity=0)
    advance_days(game, 270)
    game.dice = ScriptedDice(5, 5, 5)
    select_option(game, colony, "Let it ride")
    assert (colony.cycles, colony.waiting) == (3, [])


def test_choice_is_withdrawn_when_crisis_ends_otherwise(game):
    colony = create_colony(game, size=5, default_total=4, order=0)
    advance_days(game, 90)
    game.dice = ScriptedDice(5)
    events.adjust_totals(game, colony, {"order": 2})
    changes.finalize_change(game, colony)
    run_effects(game, colony)
    assert (colony.cycles, colony.waiting, colony.paused) == (1, [], False)


def test_free_upgrade_can_be_claimed_when_slots_are_full(game):
    colony = create_colony(game, "mining")
    construction.build_upgrade(game, colony, "trappings", immediately=True)
    construction.build_upgrade(game, colony, "industry")
    assert get_trait_totals(colony) == (2, 1, 4, 1)


def test_skipped_choice_resumes_colony_without_losing_it(game):
    colony = create_colony(game)
    advance_days(game, 90, 2)
    resolution.skip_decision(game, colony, colony.waiting[0])
    assert (colony.size, colony.waiting, colony.paused) == (1, [], False)
