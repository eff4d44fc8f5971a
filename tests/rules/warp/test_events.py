"""Each named event, with scripted dice. The ship starts at 35 Hull Integrity, 100 Crew and 100 Morale."""

import pytest

from rules.campaign import resolution
from rules.campaign.engine import run_effects
from rules.discovery.models import DiscoverySite
from rules.ships.component_effects import list_burning_components
from rules.ships.models import get_flagship
from rules.ships.tables import ComponentKind
from rules.treasure.models import TreasureItem
from rules.warp import projections, services
from rules.warp.models import Voyage
from tests.support.decisions import choose_option, roll_crew_check
from tests.support.dice import ScriptedDice
from tests.support.factories import create_game
from tests.support.ships import configure_flagship, get_gauge_values
from tests.support.voyages import create_voyage_with_event, get_event_rolls, run_voyage

PASSING_ROLL, FAILING_ROLL = 1, 100


def run_event(event, faces, responses, *, explorer_count=0, fallback_seed=None, set_up=None):
    """Run `event` with the scripted `faces`. Each of `responses` is an option label or the crew's d100."""
    game = create_game(ScriptedDice(*faces, fallback_seed=fallback_seed), explorer_count)
    if set_up:
        set_up(game)
    voyage = create_voyage_with_event(game, event)
    for response in responses:
        roll_crew_check(game, voyage, response) if isinstance(response, int) else choose_option(game, voyage, response)
    assert not game.dice.faces
    return game, voyage


@pytest.mark.parametrize(
    ("event", "faces", "moves", "after", "days"),
    [
        ("lost_the_course", (), [PASSING_ROLL], (35, 100, 100), 1),
        ("lost_the_course", (5,), [FAILING_ROLL], (35, 100, 100), 6),
        ("daemonic_incursion", (5, 10), ["They banish it"], (35, 95, 90), 0),
        # Willpower 70: it passes at 60 on the first day, and fails at 51 on the second.
        ("daemonic_incursion", (1, 1, 4, 60, 3, 51), ["It rampages for a day"] * 2, (35, 88, 88), 2),
        ("daemonic_invasion", (1, 5), [], (30, 90, 90), 0),
        ("daemonic_invasion", (2, 5), ["Stopped in time"], (35, 100, 100), 0),
        ("daemonic_invasion", (2, 5, 4, 5, 6), ["Plague", FAILING_ROLL], (35, 91, 94), 0),
        ("daemonic_invasion", (3, 10, 9), [], (35, 100, 81), 0),
        ("daemonic_invasion", (4, 10, 5), ["They stem it"], (35, 92, 100), 0),
        ("daemonic_invasion", (4, 10, 5, 7), ["It runs its course"], (35, 85, 93), 0),
        # Two shots: a miss, then 3 hits of which a shield stops 1, for 26 against Armour 18.
        ("daemonship_attack", (1, 51, 30, 10, 8), [], (27, 92, 92), 0),
        ("daemonhost", (4,), ["Put down swiftly"], (35, 100, 96), 0),
        ("daemonic_assault", (1,), [], (34, 98, 98), 0),
        ("daemonic_assault", (2, 10, 3), ["Plague", PASSING_ROLL], (35, 97, 100), 0),
        ("daemonic_assault", (3, 10), [], (35, 100, 90), 0),
        ("daemonic_assault", (4, 9), ["They stem it"], (35, 95, 100), 0),
        ("daemonic_assault", (4, 10, 5), ["It runs its course"], (35, 89, 95), 0),
        ("daemonic_assault", (5, 4), [], (35, 100, 96), 0),
        ("warp_storm_ahead", (10, 9, 2), ["Wait in realspace"], (35, 100, 100), 29),
        # The crew's 30 gains nothing from Manoeuvrability.
        ("reality_shoals", (2, 5), [31, 30, 31], (28, 93, 93), 0),
        ("temporal_sinkhole", (), ["Steer clear", 40], (35, 100, 100), 0),
        ("temporal_sinkhole", (1, 1, 1), ["Steer clear", 41], (35, 100, 100), 3),
        ("temporal_sinkhole", (), ["Ride it out", 10], (35, 100, 100), 0),
        ("temporal_sinkhole", (10, 10, 5), ["Ride it out", 11], (35, 100, 98), 25),
        ("geller_fluctuations", (2, 4), ["Make do", 20, "Cut the crew's heat and light", 50], (35, 100, 96), 1),
        (
            "geller_fluctuations",
            (2, 1, 1),
            ["Make do", 21, "Daemonic Assault", "Make do", PASSING_ROLL],
            (34, 98, 98),
            1,
        ),
        ("course_irregularities", (4, 3), ["Drop out and recalculate"], (35, 100, 100), 4),
        ("course_irregularities", (1, 1, 1, 2), ["Drop out and recalculate", "Ride it out", 31], (33, 98, 98), 1),
        ("realspace_hazard", (2, 7, 3), ["Ride it out", 21], (35, 93, 97), 0),
        ("realspace_hazard", (4,), ["Steer clear", 20], (35, 100, 100), 0),
        ("realspace_hazard", (4, 6, 2), ["Steer clear", 21], (29, 94, 94), 2),
        ("poltergeists", (), [PASSING_ROLL], (35, 100, 100), 0),
        ("poltergeists", (5,), [FAILING_ROLL], (35, 96, 100), 0),
        ("stray_thoughts", (8,), [], (35, 100, 92), 0),
        ("whispers_of_sedition", (3,), [20, 21, PASSING_ROLL, 20], (35, 100, 100), 2),
        ("balefire", (1, 2, 3), ["Fight the fire", 10], (35, 98, 97), 0),
        ("mutation_plague", (2, 3), ["Purge them"], (35, 98, 97), 0),
        ("distress_call", (), ["Hold the course"], (35, 100, 100), 0),
        ("false_distress_call", (5, 2), ["Answer the call", "The ship is mauled"], (33, 98, 98), 6),
        ("derelict", (1, 4), ["Send a boarding party", "A bomb"], (31, 96, 96), 0),
    ],
)
def test_event_changes_gauges_and_days(event, faces, moves, after, days):
    game, voyage = run_event(event, faces, moves)
    assert get_gauge_values(get_flagship(game)) == after
    assert (game.calendar.day, voyage.waiting, voyage.playing) == (1 + days, [], [])


def get_total_leg_modifier(game, voyage):
    return sum(modifier.value for modifier in voyage.list_leg_modifiers(get_flagship(game)))


def set_fate_points(game):
    for explorer, fate in zip(game.crew, (1, 3, 0), strict=True):
        explorer.fate = fate


def test_lost_course_penalizes_leg_rolls_even_if_test_passes():
    assert get_total_leg_modifier(*run_event("lost_the_course", (), [PASSING_ROLL])) == -1


def test_tzeentch_invasion_penalizes_leg_rolls_and_drains_each_explorers_fate():
    game, voyage = run_event("daemonic_invasion", (5,), [], explorer_count=3, set_up=set_fate_points)
    assert (get_total_leg_modifier(game, voyage), [explorer.fate for explorer in game.crew]) == (-1, [0, 2, 0])


def test_tzeentch_assault_drains_explorer_with_most_fate():
    game, _ = run_event("daemonic_assault", (5, 1, 1), [], explorer_count=3, set_up=set_fate_points)
    assert [explorer.fate for explorer in game.crew] == [1, 2, 0]


def test_spoiled_stores_starve_the_crew_for_the_rest_of_the_way():
    game = create_game(ScriptedDice(*get_event_rolls("daemonic_assault"), 2, 1))
    choose_option(game, run_voyage(game, 5), "Stores spoiled")
    assert (get_flagship(game).stores_days, get_gauge_values(get_flagship(game))) == (0, (35, 96, 92))


def test_a_warpsbane_hull_stops_three_of_a_daemonships_hits():
    game, _ = run_event("daemonship_attack", (1, 30, 30), [], set_up=lambda game: configure_flagship(game, "warpsbane"))
    assert get_gauge_values(get_flagship(game)) == (35, 100, 100)


def test_a_daemonhosts_havoc_damages_the_bridge():
    game, _ = run_event("daemonhost", (2, 3), ["Put down after havoc"])
    assert not get_flagship(game).has_working_component(ComponentKind.BRIDGE)


def test_braving_storm_starts_a_warp_storm():
    _, voyage = run_event("warp_storm_ahead", (3, 4), ["Brave the storm"])
    assert (voyage.length, voyage.storms) == (37, [(1, 8)])


def test_days_becalmed_or_in_realspace_add_no_legs_and_a_detour_does():
    assert run_event("temporal_sinkhole", (9, 9, 9), ["Ride it out", FAILING_ROLL])[1].total_leg_count == 6
    assert run_event("warp_storm_ahead", (9, 9, 2), ["Wait in realspace"])[1].total_leg_count == 6
    assert run_event("distress_call", (1, 1), ["Answer the call"])[1].total_leg_count == 7


def test_press_on_option_triggers_at_least_one_event():
    _, voyage = run_event("course_irregularities", (2, 2, 2, 2, 4), ["Press on"])
    assert voyage.watched


def test_daily_effects_stop_when_course_ends():
    game = create_game(ScriptedDice(*get_event_rolls("whispers_of_sedition"), 5))
    voyage = run_voyage(game, 2)
    roll_crew_check(game, voyage, PASSING_ROLL)
    roll_crew_check(game, voyage, PASSING_ROLL)
    assert (voyage.ending, game.calendar.day) == ("arrived", 2)


def test_stray_thoughts_tests_each_explorers_willpower_at_plus_ten():
    game, voyage = run_event("stray_thoughts", (), [], explorer_count=2, fallback_seed=0)
    for explorer, d100 in zip(game.crew, (40, 41), strict=True):
        resolution.roll_check(game, voyage, voyage.waiting[0], "Willpower", explorer, base_target=30, roll=d100)
    assert [log_event.who for log_event in game.events if "slips out" in getattr(log_event, "text", "")] == [
        game.crew[1].id
    ]


def test_balefire_is_fought_at_minus_twenty_and_spreads():
    game, _ = run_event("balefire", (1, 1, 1, 1, 1, 1), ["Fight the fire", 11])
    assert [component.fire_penalty for component in list_burning_components(get_flagship(game))] == [-10]


def test_putting_mutants_to_work_increases_crew_population():
    game, _ = run_event(
        "mutation_plague", (5, 10), ["Put them to work"], set_up=lambda game: configure_flagship(game, population=90)
    )
    assert get_gauge_values(get_flagship(game)) == (35, 96, 89)


@pytest.mark.parametrize(
    ("event", "moves"),
    [
        ("distress_call", ["Answer the call", "Rescued, for cargo"]),
        ("false_distress_call", ["Answer the call", "Beaten and plundered"]),
        ("derelict", ["Send a boarding party", "A full hold"]),
        ("ghost_vessel", ["Hail or board it", "A cargo of legend"]),
        ("rogue_planet", ["Send a landing party", "A vault"]),
    ],
)
def test_a_reward_goes_to_the_hold(event, moves):
    assert run_event(event, (), moves, fallback_seed=0)[0].entities.find_all(TreasureItem)


@pytest.mark.parametrize("event", ["derelict", "ghost_vessel", "rogue_planet"])
def test_the_voyage_waits_while_a_site_is_explored(event):
    game, voyage = run_event(event, (3,), ["Open a discovery site"], fallback_seed=0)
    assert [site.difficulty for site in game.entities.find_all(DiscoverySite)] == [3]
    assert [option.label for option in voyage.waiting[0].options] == ["Sail on"]


def test_a_false_distress_call_offers_a_battle():
    game, _ = run_event("false_distress_call", (), ["Answer the call", "Start the battle"], fallback_seed=0)
    assert get_flagship(game).battle


def test_ghost_vessel_inflicts_insanity_on_failed_willpower():
    game, voyage = run_event("ghost_vessel", (1,), ["Hail or board it", "The damned"], explorer_count=1)
    game.dice = ScriptedDice(7, 8)
    resolution.roll_check(game, voyage, voyage.waiting[0], "Willpower", game.crew[0], base_target=40, roll=21)
    assert game.crew[0].insanity == 15


def test_unexpected_contacts_can_pay():
    assert run_event("unexpected_contact", (1,), ["A Rogue Trader", PASSING_ROLL])[0].dynasty.profit_factor == 41
    assert get_total_leg_modifier(*run_event("unexpected_contact", (1,), ["An Explorator scout", PASSING_ROLL])) == 1


def get_player_visible_state(game, voyage):
    """Return all of `voyage`'s state that players can observe."""
    open_decisions = [decision.number if decision.secret else decision for decision in voyage.waiting]
    return (
        projections.project_voyage(game, voyage),
        [log_event for log_event in game.events if not log_event.secret],
        open_decisions,
        voyage.id,
    )


@pytest.mark.parametrize("moves", [[], ["Hold the course"]])
def test_a_false_distress_call_looks_like_a_true_one(moves):
    assert get_player_visible_state(*run_event("distress_call", (), moves)) == get_player_visible_state(
        *run_event("false_distress_call", (), moves)
    )


def test_swapping_distress_call_for_false_one_is_invisible_to_players():
    game, voyage = run_event("distress_call", (), [], fallback_seed=0)
    before = get_player_visible_state(game, voyage)
    run_effects(game, voyage, *services.swap_event(game, voyage, "false_distress_call"))
    assert get_player_visible_state(game, voyage) == before
    choose_option(game, voyage, "Answer the call")
    assert projections.project_voyage(game, voyage).active_incident.name == "False Distress Call"


def test_only_the_gm_learns_whether_a_portent_is_true():
    true, false = run_event("portents", (1,), ["It is true"]), run_event("portents", (3,), ["It is false"])
    assert get_player_visible_state(*true) == get_player_visible_state(*false)
    assert [
        projections.project_incident_for_gm(game, game.entities.find_all(Voyage)[0].chronicle[0]).truth
        for game, _ in (true, false)
    ] == ["true", "false"]
