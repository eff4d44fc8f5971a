"""Charts, new routes and arriving off course."""

import pytest

from rules.errors import UserError
from rules.sector import map_editor
from rules.sector.routes import plot_course
from rules.sector.waypoints import Waypoint
from rules.validation import validate_campaign
from rules.warp.navigation import list_passage_modifiers
from rules.warp.projections import project_voyage
from tests.support.passages import (
    choose_with_dice,
    create_navigator_game,
    play_until_exit,
    roll_navigator_check,
    start_passage,
)
from tests.support.sectors import create_system, link_in_sequence


@pytest.fixture
def game():
    return create_navigator_game()


@pytest.fixture
def systems(game):
    return link_in_sequence(game, *(create_system(game, name) for name in ("Alpha", "Beta", "Gamma", "Delta")))


def get_link(game, origin, destination):
    return game.entities.require(Waypoint, origin.id).links.get(destination.id)


def sail_to(game, destination, steering_roll=1, **options):
    voyage = start_passage(game, None, destination, **options)
    play_until_exit(game, voyage, steering_roll)
    roll_navigator_check(game, voyage, 1)
    return voyage


def sum_passage_modifiers(voyage):
    return sum(term.value for term in list_passage_modifiers(voyage))


def test_a_sailed_link_gets_a_basic_chart_and_then_a_detailed_one(game, systems):
    alpha, beta, gamma, _ = systems
    voyages = [sail_to(game, destination) for destination in (beta, alpha, beta, alpha, gamma)]
    # The last route includes a link with no chart.
    assert [sum_passage_modifiers(voyage) for voyage in voyages] == [20, 30, 40, 40, 20]
    map_editor.link_systems(game, beta, gamma, 7)
    assert (get_link(game, beta, alpha).chart, get_link(game, gamma, beta).chart) == ("detailed", "basic")
    assert validate_campaign(game) == []


def test_failed_steering_does_not_improve_a_chart(game, systems):
    sail_to(game, systems[1])
    sail_to(game, systems[0], steering_roll=81)
    assert get_link(game, *systems[:2]).chart == "basic"


@pytest.mark.parametrize(("roll", "expected_chart"), [(30, "detailed"), (31, "basic"), (50, "basic"), (51, None)])
def test_a_direct_course_is_an_unknown_route_that_can_be_charted(game, systems, roll, expected_chart):
    voyage = sail_to(game, systems[3], is_direct=True)
    assert sum_passage_modifiers(voyage) == -10
    assert voyage.passage.estimate != voyage.passage.base_days
    roll_navigator_check(game, voyage, roll)
    link = get_link(game, systems[0], systems[3])
    assert (link and (link.chart, link.days)) == (expected_chart and (expected_chart, voyage.course.days))


def test_a_secret_link_changes_nothing_for_the_captain_until_it_is_charted(game, systems):
    island = create_system(game, "Island")
    game.campaign.captain, gm_user_id = game.crew[0].id, game.user_id

    def plot_as_captain():
        game.user_id = game.crew[0].user_id
        course = plot_course(game, island, None, has_navigator=True)
        game.user_id = gm_user_id
        return course.days, course.route, course.plan.is_unknown_route

    unlinked_course = plot_as_captain()
    map_editor.link_systems(game, systems[0], island, 99, "maw", secret=True)
    assert plot_as_captain() == unlinked_course
    roll_navigator_check(game, sail_to(game, island, is_direct=True), 50)
    link = get_link(game, systems[0], island)
    assert (link.secret, link.days, link.chart) == (False, 99, "basic")


def test_a_direct_course_needs_a_posted_navigator(game, systems):
    with pytest.raises(UserError, match="needs a posted Navigator"):
        plot_course(game, systems[2], None, is_direct=True)


@pytest.mark.parametrize(("label", "expected_index"), [("Beta", 1), ("Delta", 3), ("On course after all", 2)])
def test_off_course_the_gm_picks_a_system_linked_to_the_destination(game, systems, label, expected_index):
    voyage = sail_to(game, systems[2], steering_roll=79)
    assert voyage.waiting[0].secret
    assert [option.label for option in voyage.waiting[0].options] == ["Delta", "Beta", "On course after all"]
    choose_with_dice(game, voyage, label)
    projection, is_off_course = project_voyage(game, voyage), expected_index != 2
    assert (game.surroundings.system, projection.destination) == (
        systems[expected_index].id,
        systems[expected_index].name,
    )
    assert (projection.passage.is_off_course, get_link(game, *systems[:2]).chart) == (
        is_off_course,
        "basic" * (not is_off_course),
    )


def test_off_course_with_no_other_system_costs_another_jump(game):
    _, beta = link_in_sequence(game, create_system(game, "Alpha"), create_system(game, "Beta"))
    voyage = sail_to(game, beta, steering_roll=79)
    assert (voyage.sailed, game.surroundings.system) == (30, beta.id)


def test_a_hidden_warp_stasis_doubles_the_duration_but_not_the_estimate(game):
    _, beta = link_in_sequence(
        game, create_system(game, "Alpha"), create_system(game, "Beta", "warp-stasis", features_known=False)
    )
    voyage = sail_to(game, beta, steering_roll=70)
    assert (voyage.passage.estimate, voyage.sailed) == (10, 20)


def test_warp_turbulence_counts_on_steering_only(game):
    _, beta = link_in_sequence(game, create_system(game, "Alpha"), create_system(game, "Beta", "warp-turbulence"))
    voyage = sail_to(game, beta)
    assert (sum_passage_modifiers(voyage), project_voyage(game, voyage).modifiers) == (10, ())
