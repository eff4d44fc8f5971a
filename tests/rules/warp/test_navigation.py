"""The five stages of a posted Navigator's passage."""

from collections import Counter

import pytest

from rules.campaign import resolution
from rules.campaign.creation import create_explorer
from rules.campaign.reassignment import review_pending_decisions
from rules.decisions import Choice
from rules.dice import Dice
from rules.errors import UserError
from rules.log_events import SkillTestEvent
from rules.ships.models import get_flagship
from rules.stations import Station, post_officer
from rules.treasure.generator import ItemDesign
from rules.treasure.models import TreasureItem
from rules.validation import validate_campaign
from rules.warp import overrides, services
from rules.warp.passage import get_passage_leg_day
from rules.warp.projections import project_voyage
from tests.support.factories import create_game
from tests.support.passages import (
    ClearSailingDice,
    choose_with_dice,
    create_navigator_game,
    play_preparation,
    play_until_exit,
    post_navigator,
    roll_navigator_check,
    start_passage,
)
from tests.support.ships import configure_flagship


@pytest.fixture
def game():
    return create_navigator_game()


def get_latest_result(game, skill="Navigation (Warp)"):
    events = [event for event in game.events if isinstance(event, SkillTestEvent) and event.result.skill == skill]
    return events[-1].result


def test_the_durations_of_all_100_steering_rolls_match_the_exact_odds():
    day_counts, off_course_rolls = Counter(), []
    for roll in range(1, 101):
        game = create_navigator_game()
        voyage = start_passage(game, 12)
        play_until_exit(game, voyage, roll)
        day_counts[voyage.planned] += 1
        off_course_rolls += [roll] * (voyage.length != voyage.planned)
    # Against 70: 1-40 is 3 or more degrees, then 10 rolls for each degree, and 71-79 is a bare failure.
    assert day_counts == {3: 40, 6: 10, 9: 10, 12: 10, 24: 9, 36: 10, 48: 11}
    assert off_course_rolls == [79, 89, *range(90, 100)]


@pytest.mark.parametrize(("base_days", "roll", "expected_days"), [(1, 1, 1), (5, 1, 2), (5, 60, 4), (1000, 100, 3650)])
def test_a_duration_rounds_up_and_is_at_most_ten_years(game, base_days, roll, expected_days):
    voyage = start_passage(game, base_days)
    play_until_exit(game, voyage, roll)
    assert voyage.planned == expected_days


@pytest.mark.parametrize(
    ("faces", "expected_days"), [((70,), 12), ((71, 2), 15), ((71, 1), 9), ((80, 2), 18), ((100, 1), 6)]
)
def test_a_failed_estimate_is_wrong_by_its_degrees(game, faces, expected_days):
    voyage = start_passage(game, 12)
    choose_with_dice(game, voyage, "Estimate the passage", *faces)
    assert project_voyage(game, voyage).length == expected_days


@pytest.mark.parametrize(
    ("roll", "expected_modifier"), [(20, 30), (40, 10), (50, 0), (51, 0), (60, -10), (79, -20), (80, -60), (100, -60)]
)
def test_the_astronomican_modifies_steering(game, roll, expected_modifier):
    voyage = start_passage(game, 12)
    play_preparation(game, voyage, beacon_roll=roll)
    choose_with_dice(game, voyage, "Steer the ship", 1)
    assert get_latest_result(game).target == 70 + expected_modifier


@pytest.mark.parametrize(("course_roll", "expected_event"), [(50, "clear_sailing"), (51, "lost_time")])
def test_a_passed_stage_3_adds_2_to_table_1_1(game, course_roll, expected_event):
    voyage = start_passage(game, 12)
    play_preparation(game, voyage, course_roll=course_roll)
    choose_with_dice(game, voyage, "Steer the ship", 1, 5, *[90, 1] * (course_roll > 50))
    assert voyage.chronicle[0].event == expected_event


@pytest.mark.parametrize(("route", "expected_target"), [("well_mapped", 80), ("ordinary", 70), ("maw", 40)])
def test_the_route_modifies_steering(game, route, expected_target):
    voyage = start_passage(game, 4, quality=route)
    play_until_exit(game, voyage, 1)
    assert get_latest_result(game).target == expected_target


def test_a_navis_prima_makes_the_route_30(game):
    game.entities.add(TreasureItem(design=ItemDesign("gear", "navis-prima"), holder=game.crew[-1].id))
    play_until_exit(game, start_passage(game, 4), 1)
    assert get_latest_result(game).target == 80


def test_a_runecaster_counts_on_steering_and_not_on_table_1_1(game):
    ship = configure_flagship(game, "runecaster")
    voyage = start_passage(game, 12)
    play_until_exit(game, voyage, 90)
    assert (get_latest_result(game).target, voyage.planned) == (90, 6)
    assert voyage.list_leg_modifiers(ship) == []
    assert voyage.chronicle[0].throws[0].roll.total == 10


@pytest.mark.parametrize(
    ("roll", "faces", "expected_days", "has_hazard"),
    [(20, (), 0, False), (21, (4,), 4, False), (30, (4,), 4, False), (40, (4, 2), 6, False), (50, (1, 2, 3), 6, True)],
)
def test_a_failed_exit_costs_days_and_from_3_degrees_a_hazard(game, roll, faces, expected_days, has_hazard):
    voyage = start_passage(game, 12)
    play_until_exit(game, voyage, 70)
    roll_navigator_check(game, voyage, roll, *faces)
    assert (voyage.in_realspace, game.calendar.day - voyage.start_day) == (expected_days, 12 + expected_days)
    assert (voyage.chronicle[-1].event == "realspace_hazard", voyage.ending) == (
        has_hazard,
        "arrived" * (not has_hazard),
    )


@pytest.mark.parametrize(
    ("label", "faces", "expected_days"),
    [("Fate for +10", (75,), 12), ("Fate for a re-roll", (99, 50), 6), ("Fate for a re-roll", (60,), 9)],
)
def test_a_fate_point_is_spent_whatever_the_steering_roll(game, label, faces, expected_days):
    game.crew[-1].fate = 2
    voyage = start_passage(game, 12)
    play_preparation(game, voyage)
    choose_with_dice(game, voyage, label, *faces)
    assert (voyage.length, game.crew[-1].fate) == (expected_days, 1)


def test_the_ratio_moves_the_calendar_but_not_the_stores(game):
    ship, first_day = get_flagship(game), game.calendar.day
    voyage, initial_stores = start_passage(game, 12), ship.stores_days
    overrides.set_passage_terms(game, voyage, base_days=8, route_modifier=-10, warp_day_ratio=12)
    play_until_exit(game, voyage, 40)
    roll_navigator_check(game, voyage, 1)
    assert (game.calendar.day - first_day, initial_stores - ship.stores_days, voyage.elapsed) == (96, 8, 8)


def test_results_that_the_gm_sets_in_advance_replace_the_rolls(game):
    voyage = start_passage(game, 12)
    overrides.overrule_stages(
        game,
        voyage,
        estimate=30,
        beacon_modifier=-20,
        is_course_charted=True,
        steering="success_2",
        is_off_course=False,
    )
    assert project_voyage(game, voyage).passage.estimate is None
    for label in "Estimate the passage", "Chart the course", "Steer the ship":
        choose_with_dice(game, voyage, label)
    assert (voyage.sailed, project_voyage(game, voyage).length) == (6, 30)
    assert not any(isinstance(event, SkillTestEvent) for event in game.events)
    with pytest.raises(UserError, match="already leaving the warp"):
        overrides.overrule_stages(game, voyage, steering="failure_0")


def test_skipping_every_stage_takes_the_base_duration(game):
    voyage = start_passage(game, 4)
    for _ in range(5):
        game.dice = ClearSailingDice()
        resolution.skip_decision(game, voyage, voyage.waiting[0])
    assert (voyage.ending, voyage.elapsed) == ("arrived", 4)


def test_a_pending_stage_follows_the_station(game):
    voyage = start_passage(game, 12)
    post_officer(game, Station.NAVIGATOR, game.crew[0])
    review_pending_decisions(game)
    assert voyage.waiting[0].only == [game.crew[0].id]
    choose_with_dice(game, voyage, "Estimate the passage", 1)
    assert get_latest_result(game).target == get_flagship(game).crew_rating + 20


def test_an_npc_officer_can_steer():
    game = create_game()
    officer = post_navigator(game, create_explorer(game, None, "Novator Iss"))
    voyage = start_passage(game, 12)
    play_until_exit(game, voyage, 50)
    assert (voyage.sailed, get_latest_result(game).who) == (6, officer.id)


def test_the_leg_days_grow_after_day_121():
    assert [get_passage_leg_day(index, 5, whole_legs=False) for index in (0, 1, 24, 25, 26)] == [1, 6, 121, 181, 271]
    assert [get_passage_leg_day(index, 7, whole_legs=True) for index in range(3)] == [1, 14, 21]


def test_an_aborted_passage_keeps_its_duration_secret(game):
    voyage = start_passage(game, 12)
    play_until_exit(game, voyage, 100, 2, 30, 1)
    for effect in services.abort_voyage(game, voyage):
        list(effect.apply(game, voyage))
    projection = project_voyage(game, voyage)
    assert (voyage.length, projection.ending, projection.length, projection.passage.steering) == (
        48,
        "abandoned",
        12,
        None,
    )


@pytest.mark.parametrize("seed", range(5))
def test_a_ten_year_passage_ends_within_100_decisions(game, seed):
    game.dice = Dice(seed)
    voyage = start_passage(game, 3650)
    overrides.overrule_stages(game, voyage, steering="success_0")
    while voyage.waiting:
        if isinstance(decision := voyage.waiting[0], Choice):
            resolution.resolve_choice(game, voyage, decision, 0)
        else:
            resolution.roll_check(game, voyage, decision, decision.skills[0], None, base_target=50)
    assert (voyage.ending, voyage.sailed >= 3650) == ("arrived", True)
    assert voyage.decisions_asked < 100
    assert validate_campaign(game) == []
