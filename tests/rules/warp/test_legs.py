"""The three leg tables, elapsed time, and voyage endings."""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.campaign import resolution
from rules.campaign.engine import run_effects
from rules.decisions import Choice
from rules.dice import Dice
from rules.effects import ChangeProfitFactor
from rules.errors import UserError
from rules.ships import port
from rules.ships.component_effects import list_burning_components
from rules.ships.components import ComponentCondition
from rules.ships.models import GAUGES, get_flagship
from rules.ships.tables import ComponentKind
from rules.skills import Modifier
from rules.warp import services
from rules.warp.events import load_warp_events
from rules.warp.legs import AdvanceVoyage
from rules.warp.models import Voyage, VoyageCourse
from rules.warp.tables import WarpEventCategory
from tests.support.decisions import choose_option, roll_crew_check
from tests.support.dice import ScriptedDice
from tests.support.factories import create_game
from tests.support.ships import configure_flagship, get_gauge_values
from tests.support.voyages import CLEAR_SAILING_ROLL, create_voyage_with_event, get_event_rolls, run_voyage


def roll_first_leg(game, voyage, *faces):
    game.dice, voyage.sailed, voyage.legs = ScriptedDice(*faces), 1, 0
    return next(iter(AdvanceVoyage().apply(game, voyage)))


def test_category_probabilities_match_tables():
    game = create_game()
    voyage, _ = services.begin_voyage(game, VoyageCourse(days=5))
    legs = (roll_first_leg(game, voyage, d10, d100, 1) for d10, d100 in product(range(1, 11), range(1, 101)))
    assert Counter(load_warp_events()[leg.event].category.label for leg in legs) == {
        "Clear Sailing": 400, "Ill Fortune": 180, "Threat": 135, "Lost Time": 115, "Disaster": 64, "Risk/Reward": 60,
        "Calamity": 46,
    }  # fmt: skip


def test_there_are_27_named_events():
    counts = {
        category.label: len(load_warp_events().list_by_category(category))
        for category in WarpEventCategory
        if load_warp_events().list_by_category(category)
    }
    assert counts == {"Calamity": 6, "Disaster": 4, "Threat": 5, "Ill Fortune": 5, "Risk/Reward": 7}


@pytest.mark.parametrize(
    ("d10", "d100", "category"),
    [(4, 9, "calamity"), (4, 10, "disaster"), (4, 20, "disaster"), (4, 21, "threat"), (1, 19, "calamity"),
     (1, 1, "calamity"), (1, 20, "disaster"), (1, 85, "ill_fortune"), (1, 86, "lost_time"), (6, 100, "lost_time")],
)  # fmt: skip
def test_d100_table_boundaries(d10, d100, category):
    game = create_game()
    voyage, _ = services.begin_voyage(game, VoyageCourse(days=5))
    assert load_warp_events()[roll_first_leg(game, voyage, d10, d100, 1).event].category == category


@pytest.mark.parametrize(
    ("course", "parts", "clear"),
    [
        ({"navigator": "good"}, (), Fraction(5, 10)),
        ({"navigator": "best", "route": "well_mapped"}, (), Fraction(7, 10)),
        ({"route": "maw"}, (), Fraction(2, 10)),
        ({"modifiers": [Modifier("omens", -1)], "navigation": [Modifier("turbulence", -19)]}, (), Fraction(2, 10)),
        ({}, ("runecaster",), Fraction(6, 10)),
        ({}, ("warpsbane",), 1 - Fraction(5, 10) ** 2),
    ],
)
def test_modifiers_change_clear_sailing_probability(course, parts, clear):
    game = create_game()
    configure_flagship(game, *parts)
    voyage, _ = services.begin_voyage(game, VoyageCourse(days=5, **course))
    roll_combinations = list(product(range(1, 11), repeat=1 + ("warpsbane" in parts)))
    clear_count = sum(
        roll_first_leg(game, voyage, *faces, 100, 1).event == "clear_sailing" for faces in roll_combinations
    )
    assert Fraction(clear_count, len(roll_combinations)) == clear


@pytest.mark.parametrize(("days", "legs"), [(1, 1), (5, 1), (6, 2), (10, 2), (12, 3), (29, 6), (30, 6)])
def test_a_clear_voyage_costs_days_stores_and_a_morale_for_each_ten(days, legs):
    game = create_game(ScriptedDice(*[CLEAR_SAILING_ROLL] * legs))
    voyage, ship = run_voyage(game, days), get_flagship(game)
    assert (voyage.ending, voyage.legs, game.calendar.day) == ("arrived", legs, days)
    assert (ship.morale, ship.stores_days) == (100 - days // 10, 180 - days)


@pytest.mark.parametrize(("faces", "days", "legs"), [((5, 81, 3), 15, 3), ((5, 81, 4), 16, 4), ((2, 76, 10), 22, 5)])
def test_lost_time_adds_days_and_the_legs_that_they_need(faces, days, legs):
    game = create_game(ScriptedDice(*faces, *[CLEAR_SAILING_ROLL] * (legs - 1)))
    voyage = run_voyage(game)
    assert (voyage.ending, voyage.legs, game.calendar.day) == ("arrived", legs, days)


@pytest.mark.parametrize(
    ("parts", "fields", "faces", "days", "legs"),
    [
        (["runecaster"], {}, [], 6, 2),
        ([], {"population": 79}, [4], 16, 4),
    ],
)
def test_the_ship_changes_the_length_of_a_trip_and_so_its_legs(parts, fields, faces, days, legs):
    game = create_game(ScriptedDice(*faces, *[CLEAR_SAILING_ROLL] * legs))
    configure_flagship(game, *parts, **fields)
    voyage = run_voyage(game, 12)
    assert (voyage.ending, voyage.legs, game.calendar.day) == ("arrived", legs, days)


def test_a_drop_to_realspace_restarts_the_count_of_days():
    game = create_game(ScriptedDice(CLEAR_SAILING_ROLL, *get_event_rolls("derelict"), CLEAR_SAILING_ROLL))
    choose_option(game, voyage := run_voyage(game, 15), "Leave it be")
    assert (voyage.ending, get_flagship(game).morale) == ("arrived", 100)


def test_storm_replaces_clear_sailing_with_convulsions_until_it_ends():
    game = create_game(
        ScriptedDice(
            *get_event_rolls("warp_storm"), 5, 5, CLEAR_SAILING_ROLL, 2, CLEAR_SAILING_ROLL, 3, CLEAR_SAILING_ROLL
        )
    )
    voyage = run_voyage(game, 10)
    assert [incident.event for incident in voyage.chronicle] == [
        "warp_storm",
        "convulsions",
        "convulsions",
        "clear_sailing",
    ]
    assert (game.calendar.day, get_gauge_values(get_flagship(game))) == (20, (30, 95, 93))


def test_watching_daemon_adds_incursion_on_roll_of_two_or_less():
    game = create_game(ScriptedDice(*get_event_rolls("daemonic_attention"), 3, 76, 1, 2, 76, 1, 1, 1))
    voyage = run_voyage(game)
    assert [incident.event for incident in voyage.chronicle[1:]] == [
        "much_lost_time",
        "much_lost_time",
        "daemonic_incursion",
    ]
    assert not voyage.watched


def test_a_daemonship_strikes_at_journeys_end():
    game = create_game(
        ScriptedDice(*get_event_rolls("daemonships_notice"), CLEAR_SAILING_ROLL, CLEAR_SAILING_ROLL, fallback_seed=0)
    )
    voyage = run_voyage(game)
    assert (voyage.ending, voyage.days_left, voyage.active_incident.event) == ("", 0, "daemonship_strikes")
    choose_option(game, voyage, "Start the battle")
    assert get_flagship(game).battle


def test_course_sets_leg_length_doubles_event_and_arrival_effects():
    game = create_game(ScriptedDice(CLEAR_SAILING_ROLL, 5, 88, 1))
    course = {
        "leg_days": 7,
        "whole_legs": True,
        "doubles": "realspace_hazard",
        "on_arrival": [ChangeProfitFactor(gain=2)],
    }
    voyage = run_voyage(game, 20, **course)
    assert (voyage.active_incident.event, voyage.sailed) == ("realspace_hazard", 8)
    choose_option(game, voyage, "Ride it out")
    assert game.dynasty.profit_factor == 40
    roll_crew_check(game, voyage, 1)
    assert (voyage.ending, voyage.legs, game.dynasty.profit_factor) == ("arrived", 2, 42)


def test_morale_falling_below_a_threshold_calls_for_a_mutiny_test():
    game = create_game(ScriptedDice(CLEAR_SAILING_ROLL, CLEAR_SAILING_ROLL))
    configure_flagship(game, morale=70)
    assert "mutiny" in run_voyage(game).waiting[0].prompt


@pytest.mark.parametrize("ruin", [{"fate": "seized"}, {"fate": "hulk"}, {"population": 0}, {"morale": 0}])
@pytest.mark.parametrize(("label", "ending"), [("Drift to journey's end", "arrived"), ("Lost in the warp", "lost")])
def test_the_gm_rules_on_a_ship_that_cannot_sail(ruin, label, ending):
    game = create_game(ScriptedDice(*get_event_rolls("derelict")))
    voyage = run_voyage(game)
    configure_flagship(game, **ruin)
    choose_option(game, voyage, "Leave it be")
    choose_option(game, voyage, label)
    assert (voyage.ending, voyage.waiting, get_flagship(game).in_warp) == (ending, [], False)


def test_departure_validates_role_days_and_components():
    game = create_game(ScriptedDice(*get_event_rolls("derelict")), explorer_count=2)
    game.campaign.captain, ship = game.crew[0].id, get_flagship(game)
    game.user_id = 102
    with pytest.raises(UserError, match="Captain"):
        run_voyage(game)
    game.user_id = 101
    with pytest.raises(UserError, match="1 to 365"):
        run_voyage(game, 366)
    field = next(component for component in ship.components if component.kind is ComponentKind.GELLER_FIELD)
    field.add_condition(ComponentCondition.DAMAGED)
    with pytest.raises(UserError, match="no working Geller Field"):
        run_voyage(game)
    field.remove_conditions(ComponentCondition.DAMAGED)
    run_voyage(game)
    with pytest.raises(UserError, match="far from any port"):
        port.order_resupply(game, ship)


def test_skipping_a_fire_puts_it_out_and_keeps_its_losses():
    game = create_game(ScriptedDice(*get_event_rolls("balefire"), 1, 2, 3))
    voyage = run_voyage(game, 5)
    run_effects(game, voyage, *services.skip_event(game, voyage))
    assert (voyage.ending, list_burning_components(get_flagship(game)), get_gauge_values(get_flagship(game))) == (
        "arrived",
        [],
        (35, 98, 97),
    )


def test_skipping_nested_event_resumes_outer_event():
    game = create_game(ScriptedDice(*get_event_rolls("course_irregularities"), 1, 1, 2, 2))
    choose_option(game, voyage := run_voyage(game), "Press on")
    run_effects(game, voyage, *services.skip_event(game, voyage))
    assert voyage.active_incident.event == "reality_shoals"


def test_reroll_repeats_the_same_leg():
    game = create_game(ScriptedDice(*get_event_rolls("derelict"), CLEAR_SAILING_ROLL))
    voyage = run_voyage(game, 5)
    run_effects(game, voyage, *services.reroll_leg(game, voyage))
    assert (voyage.ending, voyage.legs, [incident.day for incident in voyage.chronicle]) == ("arrived", 1, [1, 1])


def run_random_action(game, voyage, action_dice):
    decision = voyage.waiting[0]
    if voyage.active_incident and action_dice.roll_one_in(10):
        event_id = action_dice.pick_one([event.id for event in load_warp_events().rows if event.drawn])
        run_effects(
            game,
            voyage,
            *(
                services.skip_event(game, voyage)
                if action_dice.roll_one_in(2)
                else services.swap_event(game, voyage, event_id)
            ),
        )
    elif action_dice.roll_one_in(20):
        resolution.skip_decision(game, voyage, decision)
    elif isinstance(decision, Choice):
        non_battle_indexes = [
            index for index, option in enumerate(decision.options) if option.label != "Start the battle"
        ]
        resolution.resolve_choice(game, voyage, decision, action_dice.pick_one(non_battle_indexes))
    else:
        resolution.roll_check(game, voyage, decision, action_dice.pick_one(decision.skills), None, base_target=45)


@settings(max_examples=40)
@given(st.integers(0, 10**6), st.sampled_from([1, 12, 60, 365]), st.integers(-10, 3), st.integers(0, 2), st.booleans())
def test_every_voyage_ends_in_consistent_state(seed, days, modifier, explorers, preview):
    game, action_dice = create_game(Dice(seed), explorers), Dice(f"whim {seed}")
    game.campaign.preview_events = preview
    voyage = run_voyage(game, days, modifiers=[Modifier("test", modifier)])
    while voyage.waiting:
        run_random_action(game, voyage, action_dice)
    ship = get_flagship(game)
    assert voyage.ending
    assert game.calendar.day == voyage.elapsed
    assert voyage.legs <= -(-voyage.length // 5)
    assert all(0 <= getattr(ship, gauge) <= ship.get_gauge_maximum(gauge) for gauge in GAUGES)
    assert Voyage.deserialize(voyage.model_dump_json(), Voyage.version) == voyage


@pytest.mark.parametrize(("days_left", "expected_days_left"), [(41, 29), (7, 7)])
def test_ending_storm_removes_its_days_unless_gm_sets_days_left(days_left, expected_days_left):
    game = create_game(ScriptedDice(6, 6))
    voyage = create_voyage_with_event(game, "warp_storm")
    assert (voyage.sailed, voyage.days_left) == (1, 41)
    services.adjust_voyage(game, voyage, days_left=days_left, modifier=0, willpower=70, conditions_to_end=["storm"])
    assert (voyage.days_left, voyage.storm_end_day) == (expected_days_left, 0)
