"""Editable attributes of a star system, its features and its pirate fleet."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from rules.books import ALL_BOOKS
from rules.dice import Dice
from rules.ships.enemies import list_enemy_ships
from rules.worlds import features, generator, tables
from rules.worlds.editable_attribute import (
    EditableAttribute,
    build_boolean_attribute,
    build_field_attribute,
    get_row_names,
)
from rules.worlds.editor import add_feature
from rules.worlds.models import (
    PirateFleet,
    Star,
    StarSystem,
    SystemFeature,
)
from rules.worlds.pirates import get_raider_name, set_pirate_captain


def iter_system_attributes(dice: Dice, system: StarSystem) -> Iterator[EditableAttribute]:
    table = tables.load_system_tables().stars

    def set_stars(stars: list[Star]) -> None:
        system.stars = sorted(stars, key=lambda star: table[star.type].roll)
        system.zones = generator.roll_zone_sizes(dice, system.stars[0])

    def reroll_stars(star_type: str = "") -> None:
        set_stars(generator.roll_stars(dice, star_type))

    def replace_binary_star(other_star: Star, star_type: str) -> None:
        set_stars([other_star, *generator.roll_stars(dice, star_type)])

    is_binary = len(system.stars) > 1
    yield EditableAttribute(
        "star",
        "Star",
        "binary" if is_binary else system.stars[0].type,
        get_row_names(table),
        reroll_stars,
        reroll_stars,
    )
    for index, star in enumerate(system.stars):
        star_label = ("First star", "Second star")[index] if is_binary else "Star"
        if is_binary:
            yield EditableAttribute(
                f"star{index}",
                star_label,
                star.type,
                get_row_names(map(table.get_row, range(1, generator.BINARY_STAR_DIE + 1))),
                partial(replace_binary_star, system.stars[1 - index]),
            )
        yield replace(
            build_field_attribute(
                star, "colour", f"{star_label}'s colour", get_row_names(tables.load_system_tables().colours)
            ),
            id=f"hue{index}",
        )


def iter_feature_attributes(dice: Dice, system: StarSystem, feature: SystemFeature) -> Iterator[EditableAttribute]:
    row = tables.load_system_tables().features[feature.type]
    options = get_row_names(effect for effect in row.effects if not effect.always)

    def set_effects(selected_ids: list[str]) -> None:
        features.remove_feature(dice, system, feature)
        feature.effects = [effect.id for effect in row.effects if effect.always or effect.id in selected_ids]
        add_feature(dice, system, feature)

    def reroll_effects() -> None:
        set_effects(features.roll_feature(dice, row.id).effects)

    selected_ids = [effect for effect in feature.effects if effect in options]
    if row.choose == "one":
        yield EditableAttribute(
            "effects",
            "Effect",
            "".join(selected_ids[:1]),
            options,
            lambda effect: set_effects([effect]),
            reroll_effects,
        )
    elif options:
        yield EditableAttribute("effects", "Effects", selected_ids, options, set_effects, reroll_effects)


def iter_pirate_attributes(pirates: PirateFleet) -> Iterator[EditableAttribute]:
    yield build_field_attribute(pirates, "fleet", "Who they are", get_row_names(tables.load_system_tables().fleets))
    captain_options = {"none": "Nobody famous"} | get_row_names(tables.load_system_tables().captains)
    yield EditableAttribute(
        "captain",
        "Captain",
        pirates.captain or "none",
        captain_options,
        lambda captain: set_pirate_captain(pirates, "" if captain == "none" else captain),
    )
    yield build_field_attribute(pirates, "raiders", f"{get_raider_name(pirates.captain)}s", range(21))
    if pirates.vessels:
        vessel_count = len(pirates.vessels)

        def truncate_vessels(count: int) -> None:
            del pirates.vessels[count:]

        yield EditableAttribute("vessels", "Listed ships", vessel_count, range(vessel_count + 1), truncate_vessels)
    if pirates.flagship_class:
        class_names = {entry.id: entry.full_name for entry in list_enemy_ships(ALL_BOOKS, pirates.fleet)}
        yield build_field_attribute(pirates, "flagship_class", "Flagship", class_names)
    else:
        yield build_field_attribute(
            pirates, "flagship", "Flagship", get_row_names(tables.load_system_tables().flagships)
        )
    yield build_boolean_attribute("station", "Station", pirates.station, partial(setattr, pirates, "station"))
    yield build_field_attribute(pirates, "crew_rating", "Crew rating", range(10, 71))
