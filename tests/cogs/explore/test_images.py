from dataclasses import replace
from itertools import combinations, product
from random import Random

import numpy as np
import pytest

from bot.imaging import labels
from bot.imaging.typefaces import load_font
from cogs.explore.images import build_place_image, build_system_image
from cogs.explore.images.layout import (
    FOOTER_HEIGHT,
    HEADER_HEIGHT,
    MAX_CHART_PLACES,
    NAME_FONT_SIZE,
    WIDTH,
    compute_chart_layout,
    get_orbit_x,
)
from rules.dice import Dice
from rules.worlds import generator, tables
from rules.worlds.models import Inhabitants, Place, Star, StarSystem
from rules.worlds.projections import project_place, project_system
from rules.worlds.tables import ZONES


def generate_seeded_system(seed):
    system = generator.generate_system(Dice(seed))
    for look, part in enumerate([system, *system.list_all_places()]):
        part.look = seed * 1000 + look
    return system


def build_world(**fields):
    defaults = {
        "kind": "planet", "zone": "primary-biosphere", "name": "Tessaly", "look": 5, "body": "large", "landmasses": 3,
        "atmosphere": "thin", "composition": "pure", "climate": "temperate", "habitability": "inhospitable",
        "revealed": True, "surveyed": True,
    }  # fmt: skip
    return Place(**defaults | fields)


def render_alt_and_pixels(image):
    return image.alt_text, image.draw().tobytes()


def render_colour_planes(place):
    """Return the red, green and blue planes of the centre of the place's image."""
    return np.asarray(build_place_image(project_place(place, gm=False)).draw(), int)[88:464, 292:668].transpose(2, 0, 1)


def do_boxes_overlap(a, b):
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]


def assert_layout_legible(layout):
    boxes = []
    for marker in layout.markers:
        left, top, right, bottom = marker.label_box
        lines = [*marker.name_lines, *filter(None, [marker.kind_label])]
        assert bottom - top >= len(lines) * NAME_FONT_SIZE
        for row, line in enumerate(lines):
            mark_width = labels.HIDDEN_ICON_WIDTH * (marker.place.hidden and row == 0)
            assert (
                load_font(NAME_FONT_SIZE if row < len(marker.name_lines) else labels.LABEL_FONT_SIZE).getlength(line)
                + mark_width
                <= right - left
            )
        icon_box = (
            marker.x - marker.radius,
            marker.y - marker.radius,
            marker.x + marker.radius,
            marker.y + marker.radius,
        )
        boxes += [marker.label_box, icon_box]
        start, end = layout.zones[marker.place.zone]
        assert start < marker.orbit < end
        assert marker.x == pytest.approx(get_orbit_x(marker.orbit, marker.y, layout.height))
    assert not any(do_boxes_overlap(a, b) for a, b in combinations(boxes, 2))
    assert all(
        0 <= box[0] < box[2] <= WIDTH and HEADER_HEIGHT <= box[1] < box[3] <= layout.height - FOOTER_HEIGHT
        for box in boxes
    )
    orbits = [marker.orbit for marker in layout.markers]
    assert orbits == sorted(set(orbits))


def test_generated_system_layout_includes_every_place_without_overlap():
    for seed in range(150):
        projection = project_system(generate_seeded_system(seed), gm=True)
        layout = compute_chart_layout(projection)
        assert_layout_legible(layout)
        assert [marker.place for marker in layout.markers] == list(projection.places)


@pytest.mark.parametrize("seed", range(12))
def test_labels_do_not_overlap_with_long_names_and_many_places(seed):
    rng, kinds = Random(seed), [kind.id for kind in tables.load_system_tables().kinds.rows if not kind.satellite]
    names = ("I", "W" * 60, "Wm " * 20, "Tessaly " + "M" * 50, "Ångström's Fall", "星" * 30)
    places = [
        Place(kind=rng.choice(kinds), zone=zone, name=rng.choice(names).strip(), dust_rings=rng.randrange(2))
        for zone in ZONES
        for _ in range(rng.choice((0, 3, 20)))
    ]
    projection = project_system(
        StarSystem(name="Tessaly", stars=[Star(type="dull", colour="red")], places=places), gm=True
    )
    layout = compute_chart_layout(projection)
    assert_layout_legible(layout)
    assert len(layout.markers) + layout.omitted_count == len(places)
    assert len(layout.markers) <= MAX_CHART_PLACES
    assert build_system_image(projection).draw().size == (WIDTH, layout.height)
    assert len(build_system_image(projection).alt_text) <= 1024


@pytest.mark.parametrize("seed", range(6))
def test_player_chart_is_independent_of_hidden_parts(seed):
    system, rng = generate_seeded_system(seed), Random(seed)
    system.revealed = system.scanned = True
    for place in system.list_all_places():
        place.revealed = rng.random() < 0.6
    before = render_alt_and_pixels(build_system_image(project_system(system, gm=False)))

    def strip_hidden_data(place):
        moons = [strip_hidden_data(moon) for moon in place.satellites if moon.revealed]
        visible_fields = {
            key: getattr(place, key) for key in ("kind", "zone", "name", "look", "count", "warp_storm", "revealed")
        }
        return Place(**visible_fields, satellites=moons)

    system.places = [strip_hidden_data(place) for place in system.places if place.revealed]
    system.features, system.pirates = [], None
    assert render_alt_and_pixels(build_system_image(project_system(system, gm=False))) == before


def test_player_portrait_omits_hidden_moons_inhabitants_and_surface():
    inhabitants = Inhabitants(species="humans", development="voidfarers")
    world_with_hidden_parts = build_world(
        satellites=[build_world(kind="moon", revealed=False)], inhabitants=inhabitants
    )
    assert render_alt_and_pixels(
        build_place_image(project_place(world_with_hidden_parts, gm=False))
    ) == render_alt_and_pixels(build_place_image(project_place(build_world(), gm=False)))
    unsurveyed = build_world(surveyed=False), build_world(surveyed=False, body="vast", climate="burning", dust_rings=2)
    assert len({render_alt_and_pixels(build_place_image(project_place(place, gm=False))) for place in unsurveyed}) == 1


def test_gm_images_mark_unrevealed_parts():
    system = StarSystem(name="Tessaly", stars=[Star(type="dull", colour="red")], places=[build_world()], revealed=True)
    before = (
        render_alt_and_pixels(build_system_image(project_system(system, gm=True))),
        render_alt_and_pixels(build_place_image(project_place(build_world(), gm=True))),
    )
    system.places[0].revealed = False
    after = (
        render_alt_and_pixels(build_system_image(project_system(system, gm=True))),
        render_alt_and_pixels(build_place_image(project_place(system.places[0], gm=True))),
    )
    for (revealed_alt, revealed_pixels), (hidden_alt, hidden) in zip(before, after, strict=True):
        assert ("unrevealed" in revealed_alt, "unrevealed" in hidden_alt) == (False, True)
        assert revealed_pixels != hidden


def test_portrait_depends_on_image_seed_and_not_on_name():
    first = render_colour_planes(build_world())
    assert (render_colour_planes(build_world(name="Renamed", notes="Secret")) == first).all()
    assert np.abs(render_colour_planes(build_world(look=6)) - first).mean() > 4


@pytest.mark.parametrize(
    ("change", "matches_colour"),
    [
        ({"habitability": "liquid-water"}, lambda r, g, b: (b > r + 50) & (r < 60)),
        ({"habitability": "verdant"}, lambda r, g, b: (g > r + 20) & (g > b + 20)),
        ({"climate": "burning"}, lambda r, g, b: (r > 220) & (b < 70)),
        ({"climate": "cold", "habitability": "trapped-water"}, lambda r, g, b: (r > 170) & (b > r + 5)),
    ],
    ids=["oceans", "vegetation", "lava", "ice caps"],
)
def test_surface_colours_reflect_climate_and_habitability(change, matches_colour):
    def get_matching_pixel_ratio(**fields):
        return np.mean(
            [matches_colour(*render_colour_planes(build_world(look=look, **fields))).mean() for look in range(3)]
        )

    assert get_matching_pixel_ratio(**change) > get_matching_pixel_ratio() + 0.015


def test_city_lights_appear_only_on_night_side():
    inhabitants = Inhabitants(species="humans", development="advanced-industry", revealed=True)
    red_increase = (render_colour_planes(build_world(inhabitants=inhabitants)) - render_colour_planes(build_world()))[0]
    assert (red_increase[:, 240:] > 60).sum() > 192
    assert not red_increase[:160, :160].any()


def test_star_is_drawn_in_its_colour():
    for colour, brightest_channel in (("red", 0), ("green", 1), ("blue", 2)):
        system = StarSystem(name="Tessaly", stars=[Star(type="anomalous", colour=colour)])
        assert (
            np.argmax(build_system_image(project_system(system, gm=True)).draw().getpixel((100, 422)))
            == brightest_channel
        )


def test_every_kind_of_place_can_be_drawn():
    system_tables, planet_tables = tables.load_system_tables(), tables.load_planet_tables()
    places = [Place(kind=kind.id, zone=ZONES[0], name="W" * 60, warp_storm=True) for kind in system_tables.kinds.rows]
    places += [Place(kind="derelict-station", zone=ZONES[1], origin=row.id) for row in system_tables.stations.rows]
    moons = [
        build_world(kind="moon", climate=climate.id, habitability=habitability.id, atmosphere=atmosphere.id)
        for climate, habitability, atmosphere in product(
            planet_tables.climates.rows, planet_tables.habitabilities.rows, planet_tables.atmospheres.rows
        )
    ]
    giant = Place(kind="gas-giant", zone=ZONES[2], body="gas-dwarf", titan=True, debris_rings=9, dust_rings=1)
    places += [replace(giant, satellites=moons[start : start + 13]) for start in range(0, len(moons), 12)]
    for place in places:
        assert build_place_image(project_place(place, gm=True)).draw().getextrema()[0][1] > 200
