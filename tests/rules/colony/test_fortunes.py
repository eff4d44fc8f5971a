"""The second-hand fortune, calamity and outsourcing rules."""

import pytest

from rules.campaign import resolution
from rules.campaign.engine import run_effects
from rules.colony import construction, creation, fortunes, leaders, outsourcing
from rules.endeavours import services
from rules.endeavours.models import Objective
from tests.support.colonies import (
    advance_days,
    create_colony,
    create_world_with_deposit,
    get_trait_totals,
    select_option,
)
from tests.support.dice import ScriptedDice
from tests.support.factories import create_game


@pytest.fixture
def game():
    return create_game(ScriptedDice(), explorer_count=1)


def run_event(game, colony, table_id, *faces):
    """Roll an event with `faces`. A fortune's test is passed, and a calamity's is failed."""
    game.dice = ScriptedDice(*faces)
    run_effects(game, colony, *fortunes.roll_fortune_table(game, colony, table_id))
    if colony.waiting:
        resolution.force_check_result(game, colony, colony.waiting[0], passed=table_id == "fortune")
    assert not game.dice.faces


@pytest.mark.parametrize(
    ("table_id", "faces", "size", "totals"),
    [
        ("fortune", [1], 9, (6, 6, 8, 6)),
        ("fortune", [3], 9, (6, 6, 6, 8)),
        ("fortune", [4], 9, (6, 7, 6, 6)),
        ("fortune", [5, 1], 10, (5, 6, 6, 6)),
        ("fortune", [7], 9, (6, 6, 8, 6)),
        ("calamity", [1, 3], 9, (6, 4, 6, 6)),
        ("calamity", [2], 9, (6, 6, 4, 6)),
        ("calamity", [4], 8, (6, 6, 6, 6)),
        ("calamity", [5], 9, (6, 6, 6, 5)),
        ("calamity", [6, 1, 2, 3, 4], 9, (5, 4, 3, 2)),
        ("calamity", [7, 5, 1, 2], 9, (6, 5, 6, 4)),
        ("calamity", [8, 5, 1, 2], 9, (4, 3, 6, 6)),
        ("calamity", [9, 1, 2, 3, 4], 9, (5, 4, 3, 2)),
    ],
)
def test_event_changes_totals(game, table_id, faces, size, totals):
    colony = create_colony(game, size=9, default_total=6)
    run_event(game, colony, table_id, *faces)
    assert (colony.size, get_trait_totals(colony)) == (size, totals)


def test_events_add_and_deplete_deposits(game):
    location, deposit = create_world_with_deposit(game)
    colony = create_colony(game, location=location)
    run_event(game, colony, "calamity", 3, 1, 4, 5)
    run_event(game, colony, "fortune", 2, 3, 1)
    assert (deposit.abundance, location.place.deposits[-1].abundance) == (50 - 19, 13)


def test_owned_upgrade_is_rerolled_and_clerical_error_grants_any(game):
    colony = create_colony(game)
    construction.build_upgrade(game, colony, "navy", immediately=True)
    run_event(game, colony, "fortune", 4, 8)
    select_option(game, colony, "Trappings")
    assert [upgrade.type for upgrade in colony.upgrades] == ["navy", "trappings"]


def test_solar_flares_expire_and_agents_of_chaos_recur(game):
    colony = create_colony(game, size=9, default_total=6)
    run_event(game, colony, "calamity", 1, 4)
    run_event(game, colony, "calamity", 5)
    advance_days(game, 180, 5, 5)
    assert [(entry.order, entry.piety) for entry in colony.history[1:]] == [(4, 4), (6, 3)]


def test_colony_taken_by_orks_pays_nothing_and_can_be_seized(game):
    colony = create_colony(game, size=9, default_total=5)
    run_event(game, colony, "calamity", 9, 1, 1, 5, 1)
    select_option(game, colony, "They take it")
    assert (colony.stage, game.dynasty.profit_factor) == ("rival", 40)
    assert creation.start_seizure(game, colony).open


@pytest.mark.parametrize(
    ("theme", "roll", "faces", "points"),
    [
        ("creed", 50, [6, 60], 600 + 150 + 100),
        ("trade", 30, [4, 60], 600 + 150),  # two degrees of success
        ("trade", 70, [7, 49, 60], 600 - 150),  # two degrees of failure
        ("trade", 50, [5, 66, 60], 600 - 450),
    ],
)
def test_representative_outsourcing_changes_points(game, theme, roll, faces, points):
    colony = create_colony(game)
    leaders.appoint_representative(game, colony, "cardinal", personalities=["zealous"])
    objective = Objective(name="Preach", points=300, themes=[theme])
    endeavour = services.begin_endeavour(game, services.build_endeavour("Mission", objectives=[objective]))
    endeavour.points, plan = 600, outsourcing.OutsourcingPlan(colony=colony)
    run_effects(game, endeavour, outsourcing.start_outsourcing(game, endeavour, objective, plan))
    game.dice, base_target = ScriptedDice(*faces), 40 if theme == "creed" else 50
    resolution.roll_check(game, endeavour, endeavour.waiting[0], "Command", None, base_target=base_target, roll=roll)
    assert endeavour.points == points
