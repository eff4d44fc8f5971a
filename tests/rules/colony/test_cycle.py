from contextlib import suppress

import icepool
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.db import journal
from bot.db.records import LoadedCampaign, WriteBatch
from rules.campaign import resolution
from rules.campaign.engine import run_effects
from rules.colony import changes, construction, events, fortunes, harvest, investment, leaders, ownership, projections
from rules.colony.models import Colony
from rules.colony.profile import compute_profile
from rules.decisions import Choice
from rules.dice import Dice
from rules.errors import UserError
from rules.game import Game
from rules.treasure.models import TreasureItem
from tests.support.colonies import (
    advance_days,
    create_colony,
    create_harvesting_colony,
    get_trait_totals,
    select_option,
)
from tests.support.dice import ScriptedDice
from tests.support.factories import GM_USER_ID, create_game


@pytest.fixture
def game():
    return create_game(ScriptedDice(), explorer_count=1)


def test_colony_is_not_loaded_before_day_90(game):
    colony = create_colony(game, size=5, default_total=4)
    journal.record_action(WriteBatch(), LoadedCampaign("c", 0, game.entities.snapshot), game, "Set-up")
    reloaded_game = Game(game.entities.snapshot, ScriptedDice(), GM_USER_ID)
    advance_days(reloaded_game, 89)
    assert "colony" not in {entity.kind for entity in reloaded_game.entities.list_loaded()}
    assert "colony_almanac" not in {key[0] for key, _, _ in reloaded_game.entities.iter_changes()}
    advance_days(game, 90, 8, 2)
    assert (colony.size, get_trait_totals(colony), colony.infrastructure[0].type) == (6, (3, 4, 4, 4), "power")
    assert game.dynasty.profit_factor == 48


@pytest.mark.parametrize(("face", "order"), [(1, 3), (4, 3), (5, 2)])
def test_size_decrease_reduces_a_characteristic(game, face, order):
    colony = create_colony(game, size=5, default_total=4)
    advance_days(game, 90, 2, 2, face)
    assert (colony.size, get_trait_totals(colony)) == (4, (4, order, 4, 4))


def test_agricultural_colony_can_prevent_size_decrease(game):
    colony = create_colony(game, "agricultural", 5, 4)
    assert projections.compute_size_change_percent(colony, -1) == 100 * icepool.d10.probability(
        "<=", 2
    ) * icepool.d10.probability("<", 8)
    advance_days(game, 180, 1, 8, 1, 7, 1, 1)
    assert [entry.size for entry in colony.history] == [5, 5, 4]


@pytest.mark.parametrize("points", range(1, 8))
def test_investment_modifies_only_the_next_growth_roll(game, points):
    colony = create_colony(game, size=5, default_total=4)
    investment.invest_in_growth(game, colony, points)
    assert game.dynasty.wealth == 40 - points
    assert projections.compute_size_change_percent(colony, 1) == 100 * (icepool.d10 + points).probability(">=", 8)
    advance_days(game, 180, 8 - points, 1, 7)
    assert colony.size == 6


def test_anarchy_reduces_colony_to_ghost_town_and_resettling_restarts_cycles(game):
    colony = create_colony(game, size=2, default_total=9, order=0)
    advance_days(game, 3650)
    game.dice = ScriptedDice(1, 2, 3, 1, 1, 1)
    for expected_size in (2, 1):
        assert colony.size == expected_size
        select_option(game, colony, "Let it ride")
    assert (colony.size, colony.cycles, game.dynasty.profit_factor) == (0, 2, 40)
    events.adjust_totals(game, colony, {"size": 1})
    assert colony.due == 3740


@pytest.mark.parametrize(("size", "faces", "left", "profit"), [(4, [7], 47, 1), (5, [10, 10, 10], 41, 2)])
def test_profit_policy_adds_wealth_and_reduces_complacency(game, size, faces, left, profit):
    colony, deposit = create_harvesting_colony(game, size=size, policy="profit")
    advance_days(game, 90, 5, *faces, 3)
    assert (deposit.abundance, game.dynasty.wealth, get_trait_totals(colony)[0]) == (left, 40 + profit, 5)


def test_suited_deposit_gives_bonus_until_exhausted(game):
    colony, deposit = create_harvesting_colony(game, "mining", 4, 2, "reinvest", abundance=3)
    assert (get_trait_totals(colony)[2], game.dynasty.profit_factor) == (4, 46)
    advance_days(game, 90, 5, 10, 4)
    assert (deposit.abundance, colony.harvest, colony.growth_bonus, game.dynasty.profit_factor) == (0, None, 4, 44)


def test_conservative_harvest_reduces_value_and_depletion(game):
    colony, deposit = create_harvesting_colony(
        game, default_total=3, policy="reinvest", conservative=True, category="organic", resource="toxin"
    )
    assert compute_profile(colony).value == 1
    advance_days(game, 180, 3, 10, 7, 1, 3, 1, 10, 1)
    assert deposit.abundance == 48  # 12 - 7 is 5 for a year, and 3 - 10 is nothing


def test_only_organics_can_be_conserved(game):
    with pytest.raises(UserError, match="Organic"):
        create_harvesting_colony(game, conservative=True)


def test_ill_omened_ruins_cause_anarchy_without_revealing_their_type(game):
    colony, _ = create_harvesting_colony(
        game, size=4, default_total=2, policy="reinvest", category="ruins", resource="yuvath"
    )
    advance_days(game, 90, 3, 1, 1)
    assert get_trait_totals(colony) == (1, 1, 2, 2)
    assert not projections.project_colony(game, colony).details.harvest_status.ill_omened
    advance_days(game, 90, 3, 1, 1, 1)
    assert (get_trait_totals(colony)[:2], colony.harvest, "anarchy" in colony.crises) == ((0, 0), None, True)
    assert "Vath" not in repr(game.events) + repr(projections.project_colony(game, colony))


def test_paused_colony_blocks_no_other_and_runs_overdue_cycles_on_resume(game):
    colony, deposit = create_harvesting_colony(game)
    other = create_colony(game, size=5, default_total=4)
    scene = advance_days(game, 300, 5, 2, 5, 5, 5)
    assert (scene.waiting, colony.cycles, other.cycles) == ([], 1, 3)
    advance_days(game, 60, 5)
    game.dice = ScriptedDice(1, 5, 2)
    resolution.resolve_choice(game, colony, colony.waiting[0], 0)
    game.dice = ScriptedDice(5, 2)
    resolution.skip_decision(game, colony, colony.waiting[0])
    game.dice = ScriptedDice(1, 5, 2, 1)
    resolution.resolve_choice(game, colony, colony.waiting[0], 3)
    assert ([entry.day for entry in colony.history], deposit.abundance) == ([0, 90, 180, 270, 360], 46)
    advance_days(game, 90, 5, 5, 2, 1)
    assert (colony.cycles, colony.waiting) == (5, [])


@pytest.mark.parametrize(("roll", "faces", "complacency"), [(50, [], 8), (51, [2], 6)])
def test_passed_persuasion_test_prevents_complacency_loss(game, roll, faces, complacency):
    colony, _ = create_harvesting_colony(game)
    advance_days(game, 90, 5, 2)
    game.dice = ScriptedDice(*faces)
    resolution.resolve_choice(game, colony, colony.waiting[0], 2)
    resolution.roll_check(game, colony, colony.waiting[0], "Charm", game.crew[0], base_target=50, roll=roll)
    assert (game.dynasty.wealth, get_trait_totals(colony)[0], colony.paused) == (41, complacency, False)


def test_mechanicum_treasures_accumulate_until_collected(game):
    colony = create_colony(game, size=5, default_total=4)
    construction.build_upgrade(game, colony, "mechanicum", immediately=True)
    advance_days(game, 180, 5, 7, 5, 8, 2)
    game.dice = Dice(1)
    run_effects(game, colony, construction.collect_treasures(game, colony))
    assert (len(game.entities.find_all(TreasureItem)), colony.finds) == (4, 0)


def test_many_cycles_are_summarized_as_one_line_per_colony():
    game = create_game(Dice(3))
    for _ in range(20):
        create_harvesting_colony(game, default_total=40, policy="reinvest", abundance=900)
    game.events.clear()
    advance_days(game, 3650)
    assert len(game.events) == 23
    assert all(colony.cycles == 40 or not colony.size for colony in game.entities.find_all(Colony))


def resolve_decision(game, colony, number):
    decision = colony.waiting[0]
    if isinstance(decision, Choice):
        resolution.resolve_choice(game, colony, decision, number % len(decision.options))
    else:
        resolution.force_check_result(game, colony, decision, passed=bool(number % 2))


COLONY_OPERATIONS = [
    lambda game, colony, n: advance_days(game, n * 31),
    lambda game, colony, n: advance_days(game, n),
    lambda game, colony, n: colony.waiting and resolve_decision(game, colony, n),
    lambda game, colony, n: events.roll_event(game, colony),
    lambda game, colony, n: run_effects(
        game, colony, *fortunes.roll_fortune_table(game, colony, "calamity" if n % 2 else "fortune")
    ),
    lambda game, colony, n: investment.invest_in_growth(game, colony, n),
    lambda game, colony, n: ownership.sell_stake(game, colony, n),
    lambda game, colony, n: leaders.appoint_representative(game, colony, "kin", bonus=n),
    lambda game, colony, n: construction.build_upgrade(game, colony, "industry", immediately=True),
    lambda game, colony, n: harvest.set_harvest(game, colony, ""),
    lambda game, colony, n: (
        events.adjust_totals(game, colony, {"order": n - 5}),
        changes.finalize_change(game, colony),
    ),
]


@given(
    st.integers(0, 999),
    st.lists(st.tuples(st.sampled_from(COLONY_OPERATIONS), st.integers(0, 2), st.integers(1, 9)), max_size=25),
)
def test_totals_stay_consistent_and_each_cycle_runs_exactly_once(seed, moves):
    game = create_game(Dice(seed))
    colonies = [
        create_harvesting_colony(game)[0],
        create_harvesting_colony(game, "mining", policy="profit")[0],
        create_colony(game, default_total=5, backer="X"),
    ]
    for operation, colony_index, number in moves:
        with suppress(UserError):
            operation(game, colonies[colony_index], number)
        run_effects(game, colonies[colony_index])
        active = [colony for colony in colonies if colony.stage == "active"]
        assert game.dynasty.profit_factor == game.dynasty.wealth + sum(map(ownership.get_current_income, active))
        for colony in active:
            current_profile = compute_profile(colony)
            assert current_profile.value == sum(amount for _, amount in current_profile.value_terms)
            assert all(
                current_profile.totals[trait] == sum(n for _, n in terms) >= 0
                for trait, terms in current_profile.terms.items()
            )
            assert [entry.day for entry in colony.history[1:]] == list(range(90, colony.due, 90))[-80:]
            assert colony.waiting or not colony.size or colony.cycles == game.calendar.day // 90
            assert Colony.model_validate_json(colony.model_dump_json()) == colony
