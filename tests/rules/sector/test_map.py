"""Links, layout, generated sub-sectors and routes."""

from dataclasses import replace
from itertools import batched

import pytest

from rules.campaign.engine import run_effects
from rules.dice import Dice
from rules.errors import UserError
from rules.sector import map_editor
from rules.sector.generator import generate_subsector
from rules.sector.layout import MAX_SYSTEMS_SHOWN
from rules.sector.projections import project_star_map
from rules.sector.routes import HIDDEN_DESTINATION_NAME, find_route, plot_course
from rules.sector.waypoints import MAX_LINKS, Waypoint
from rules.ships.models import get_flagship
from rules.warp import services
from rules.worlds.models import StarSystem
from rules.worlds.repository import delete_world_entity
from tests.support.dice import ScriptedDice
from tests.support.factories import create_game
from tests.support.sectors import create_system, link_in_sequence
from tests.support.voyages import CLEAR_SAILING_ROLL, get_event_rolls


def get_cells_by_name(game, *, gm):
    return {entry.name: entry.cell for entry in project_star_map(game, gm=gm).stars.values()}


def run_voyage(game, destination, days=None):
    voyage, effects = services.begin_voyage(game, plot_course(game, destination, days))
    run_effects(game, voyage, *effects, first_event_index=0)
    return voyage


def format_public_events(game):
    return repr([event for event in game.events if not event.secret])


@pytest.mark.parametrize(("seed", "counts"), [(0, [3]), (1, [4]), (2, [12, 12]), (3, [60]), (4, [50, 40]), (5, [7, 3])])
def test_a_generated_subsector_is_connected_and_each_system_has_two_links(seed, counts):
    game = create_game(Dice(seed))
    first = create_system(game, "Older")
    for count in counts:
        generate_subsector(game, count)
    systems = game.entities.get_names(StarSystem)
    assert len(set(systems.values())) == sum(counts) + 1
    for key in systems:
        links = game.entities.require(Waypoint, key).links
        assert 2 <= len(links) <= MAX_LINKS
        assert all(game.entities.require(Waypoint, other).links[key] == link for other, link in links.items())
    for key in list(systems)[:-1:9]:
        assert find_route(game, first.id, key, gm=True)


def test_existing_cells_are_stable_when_systems_are_added_and_linked():
    game = create_game()
    systems = link_in_sequence(game, *(create_system(game, f"Star {number}") for number in range(8)))
    for number in range(30):
        before = get_cells_by_name(game, gm=True)
        added = create_system(game, f"New {number}")
        if number % 2:
            map_editor.link_systems(game, systems[number % 8], added)
        assert before.items() <= get_cells_by_name(game, gm=True).items()
    generate_subsector(game, 20)
    after = get_cells_by_name(game, gm=True)
    assert before.items() <= after.items()
    assert len(set(after.values())) == 8 + 30 + 20


def test_player_map_is_independent_of_hidden_systems():
    def build_player_map(*, secrets):
        game = create_game()
        revealed_systems = []
        for number in range(25):
            hidden = create_system(game, f"Hidden {number}", revealed=False)
            revealed_systems.append(create_system(game, f"Known {number}"))
            if secrets:
                map_editor.link_systems(game, revealed_systems[-1], hidden)
            else:
                delete_world_entity(game, hidden)
            if number % 3 == 1:
                map_editor.link_systems(game, revealed_systems[-2], revealed_systems[-1])
        if secrets:
            map_editor.link_systems(game, revealed_systems[0], revealed_systems[23], secret=True)
            assert "Hidden" not in format_public_events(game)
        return project_star_map(game, gm=False)

    assert build_player_map(secrets=True) == build_player_map(secrets=False)


def test_a_hidden_subsector_changes_nothing_for_players():
    game = create_game()
    for number in range(20):
        create_system(game, f"Known {number}")
    before = project_star_map(game, gm=False)
    generate_subsector(game, 30)
    assert (project_star_map(game, gm=False), format_public_events(game)) == (before, "[]")


def test_truncated_map_includes_focused_system():
    game = create_game()
    template = create_system(game, "Oldest")
    for number in range(150):
        game.entities.add(template.model_copy(update={"id": "", "name": f"Star {number}"}))
    projection = project_star_map(game, template.id, gm=True)
    assert (projection.is_truncated, projection.focus) == (True, template.id)
    assert len({entry.cell for entry in projection.stars.values()}) == MAX_SYSTEMS_SHOWN


def test_invalid_links_are_rejected_and_deleted_system_frees_link_slot():
    game = create_game()
    hub, *others = (create_system(game, f"Star {number}") for number in range(MAX_LINKS + 2))
    with pytest.raises(UserError, match="itself"):
        map_editor.link_systems(game, hub, hub)
    with pytest.raises(UserError, match="not linked"):
        map_editor.unlink_systems(game, hub, others[0])
    for other in others[:-1]:
        map_editor.link_systems(game, hub, other)
    with pytest.raises(UserError, match="12 links"):
        map_editor.link_systems(game, hub, others[-1])
    delete_world_entity(game, others[0])
    map_editor.link_systems(game, hub, others[-1])
    assert len(project_star_map(game, gm=True).stars[hub.id].links) == MAX_LINKS


def test_course_uses_fastest_revealed_route_and_worst_link_quality():
    game = create_game(explorer_count=1)
    a, b, c = link_in_sequence(
        game, create_system(game, "A"), create_system(game, "B"), create_system(game, "C"), days=4
    )
    hidden = create_system(game, "Hidden", revealed=False)
    map_editor.link_systems(game, a, c, 9, "well_mapped")
    map_editor.link_systems(game, b, c, quality="maw")
    link_in_sequence(game, a, hidden, c, days=1)
    course = plot_course(game, c, None)
    assert (course.days, course.route, course.path) == (8, "maw", [a.id, b.id, c.id])
    assert find_route(game, a.id, c.id, gm=True).days == 2


def test_route_through_hidden_system_requires_gm():
    game = create_game(explorer_count=1)
    _, hidden, end = link_in_sequence(
        game, create_system(game, "A"), create_system(game, "Hidden", revealed=False), create_system(game, "C")
    )
    assert plot_course(game, end, None).days == 20
    assert plot_course(game, hidden, None).destination == HIDDEN_DESTINATION_NAME
    assert "Hidden" not in format_public_events(game)
    game.user_id = 101
    with pytest.raises(UserError, match="No known route reaches C"):
        plot_course(game, end, None)
    with pytest.raises(UserError, match="only a GM"):
        plot_course(game, end, 1)


def test_warp_stasis_at_both_ends_doubles_duration_once():
    game = create_game(ScriptedDice(*[CLEAR_SAILING_ROLL] * 4))
    _, end = link_in_sequence(game, create_system(game, "A", "warp-stasis"), create_system(game, "B", "warp-stasis"))
    assert (run_voyage(game, end).elapsed, game.calendar.day, game.surroundings.system) == (20, 20, end.id)


def test_hidden_warp_stasis_extends_voyage_without_being_named():
    game = create_game(ScriptedDice(*[CLEAR_SAILING_ROLL] * 4))
    _, end = link_in_sequence(
        game, create_system(game, "A"), create_system(game, "B", "warp-stasis", features_known=False)
    )
    voyage = run_voyage(game, end)
    assert (voyage.planned, voyage.elapsed, voyage.legs) == (10, 20, 4)
    assert "Stasis" not in format_public_events(game)


@pytest.mark.parametrize(("known", "reason"), [(True, "Warp Turbulence"), (False, "Unknown warp currents")])
def test_warp_turbulence_subtracts_one_from_each_leg_roll(known, reason):
    game = create_game()
    _, end = link_in_sequence(
        game, create_system(game, "A", "warp-turbulence", features_known=known), create_system(game, "B")
    )
    voyage, _ = services.begin_voyage(game, plot_course(game, end, None))
    [modifier] = voyage.list_leg_modifiers(get_flagship(game))
    assert modifier == replace(modifier, reason=reason, value=-1)
    assert ("Turbulence" in format_public_events(game)) == known


def test_stasis_and_turbulence_apply_only_at_route_endpoints():
    game = create_game()
    *_, end = link_in_sequence(
        game,
        create_system(game, "A"),
        create_system(game, "B", "warp-stasis", "warp-turbulence"),
        create_system(game, "C"),
    )
    course = plot_course(game, end, None)
    assert (course.days, course.unforeseen, course.navigation) == (20, 0, [])


@pytest.mark.parametrize(("days", "rolls"), [(3, 1), (10, 2), (11, 3)])
def test_an_anomaly_on_the_way_gives_a_roll_for_each_seven_full_days(days, rolls):
    game = create_game(ScriptedDice(*[CLEAR_SAILING_ROLL] * rolls))
    *_, end = link_in_sequence(
        game, create_system(game, "A"), create_system(game, "B", "stellar-anomaly"), create_system(game, "C"), days=days
    )
    assert run_voyage(game, end).legs == rolls


def test_doubles_near_an_anomaly_are_a_realspace_hazard():
    game = create_game(ScriptedDice(5, 44, fallback_seed=0))
    _, end = link_in_sequence(game, create_system(game, "A"), create_system(game, "B", "stellar-anomaly"))
    assert run_voyage(game, end).chronicle[0].event == "realspace_hazard"


def test_a_voyage_that_is_abandoned_leaves_the_ship_in_no_system():
    game = create_game(ScriptedDice(*get_event_rolls("derelict")))
    _, end = link_in_sequence(game, create_system(game, "A"), create_system(game, "B"))
    voyage = run_voyage(game, end)
    run_effects(game, voyage, *services.abort_voyage(game, voyage))
    assert game.surroundings.system == ""
    with pytest.raises(UserError, match="Give the days option as well"):
        plot_course(game, end, None)
    game.dice = ScriptedDice(CLEAR_SAILING_ROLL)
    run_voyage(game, end, 5)
    assert game.surroundings.system == end.id


def test_route_can_cross_sheets_but_cannot_exceed_one_year():
    game = create_game(Dice(0))
    near, far = generate_subsector(game, 5), generate_subsector(game, 5, apart=True)
    assert far[0].id not in project_star_map(game, near[0].id, gm=True).stars
    assert find_route(game, near[0].id, far[0].id, gm=True).systems[-1] == far[0].id
    a, b, c = link_in_sequence(
        game, create_system(game, "A"), create_system(game, "B"), create_system(game, "C"), days=183
    )
    assert (find_route(game, a.id, b.id, gm=True).days, find_route(game, a.id, c.id, gm=True)) == (183, None)


@pytest.mark.parametrize("seed", range(5))
def test_generator_adds_no_shortcut_to_gm_defined_route(seed):
    game = create_game(Dice(seed))
    a, _, c = link_in_sequence(game, create_system(game, "A"), create_system(game, "B"), create_system(game, "C"))
    generate_subsector(game, 20, revealed=True)
    assert c.id not in game.entities.require(Waypoint, a.id).links


def test_adding_few_systems_to_large_map_keeps_link_counts_within_limits():
    game = create_game(Dice(0))
    template = create_system(game, "Old")
    old = [template, *(game.entities.add(template.model_copy(update={"id": ""})) for _ in range(39))]
    for a, b in batched(old, 2, strict=True):
        map_editor.link_systems(game, a, b)
    generate_subsector(game, 3)
    assert all(2 <= len(entry.links) <= MAX_LINKS for entry in game.entities.find_all(Waypoint))
