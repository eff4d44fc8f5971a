"""Tests of the star map image."""

from itertools import combinations
from math import dist

import numpy as np
import pytest

from bot.imaging import geometry
from cogs.sector.images import DOT_SPACING, MIN_STAR_CLEARANCE, draw_map
from rules.dice import Dice
from rules.sector import map_editor, ownership
from rules.sector.generator import generate_subsector
from rules.sector.layout import MAX_SYSTEMS_SHOWN
from rules.sector.models import MAX_FACTIONS
from rules.sector.projections import crop_to_focus, project_star_map
from tests.support.factories import create_game
from tests.support.sectors import create_controlled_world, create_system


def get_overlap_size(a, b):
    return min(a[2], b[2]) - max(a[0], b[0]), min(a[3], b[3]) - max(a[1], b[1])


@pytest.mark.parametrize("system_count", [5, 20, 60])
@pytest.mark.parametrize("seed", range(3))
def test_generated_map_labels_do_not_overlap(monkeypatch, seed, system_count):
    game, boxes, original_method = create_game(Dice(seed)), [], geometry.OccupancyGrid.reserve_best_box
    generate_subsector(game, system_count)
    monkeypatch.setattr(
        geometry.OccupancyGrid,
        "reserve_best_box",
        lambda *args, **kwargs: boxes.append(original_method(*args, **kwargs)) or boxes[-1],
    )
    image = draw_map(project_star_map(game, gm=True))
    assert len(boxes) >= 2 * system_count
    assert all(box[0] >= 0 and box[2] <= image.width for box in boxes)
    # A box has 4 pixels of padding on each side.
    assert [pair for pair in combinations(boxes, 2) if min(get_overlap_size(*pair)) > 8] == []


def test_link_path_curves_around_intervening_star_symmetrically():
    a, between, b = (100.0, 300.0), (300.0, 300.0), (500.0, 300.0)
    stars = np.array([a, between, b])
    path = geometry.route_path(a, b, stars, MIN_STAR_CLEARANCE)
    assert (path[0], path[-1]) == (a, b)
    assert min(dist(dot, between) for dot in geometry.list_dot_positions(path, DOT_SPACING, 0)) >= MIN_STAR_CLEARANCE
    assert geometry.route_path(b, a, stars, MIN_STAR_CLEARANCE) == path[::-1]
    assert geometry.route_path(a, between, stars, MIN_STAR_CLEARANCE) == [a, between]


def test_largest_map_background_covers_whole_image():
    game = create_game()
    template = create_system(game, "W" * 60)
    systems = [game.entities.add(template.model_copy(update={"id": ""})) for _ in range(MAX_SYSTEMS_SHOWN)]
    for index, system in enumerate(systems[-MAX_FACTIONS:]):
        create_controlled_world(game, ownership.create_faction(game, f"{index}{'W' * 39}"), "garrison", system=system)
    map_editor.link_systems(game, systems[-1], systems[-2])
    image = draw_map(project_star_map(game, gm=True))
    assert image.getpixel((image.width - 1, image.height - 1)) != (0, 0, 0)


def test_cropped_map_has_every_link_of_focus_and_is_smaller():
    game = create_game(Dice(1))
    projection = project_star_map(game, generate_subsector(game, 60)[0].id, gm=True)
    cropped_map = crop_to_focus(projection)
    assert {link.to for link in projection.stars[projection.focus].links} < cropped_map.stars.keys()
    assert draw_map(cropped_map).width < draw_map(projection).width
