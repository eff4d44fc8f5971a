import contextlib
import json
from random import Random

import pytest

from rules.errors import UserError
from rules.worlds import tables
from rules.worlds.models import MAX_NOTES_LENGTH, StarSystem
from rules.worlds.rtw.nodes import MAX_WORKSPACE_BYTES
from rules.worlds.rtw.vocabulary import load_vocabulary
from rules.worlds.rtw.workspace import parse_workspace
from tests.support.workspaces import (
    build_node,
    build_orbital_features_node,
    build_planet_node,
    build_system_node,
    build_xenos_node,
    serialize_workspace,
)


def import_single_system(root):
    workspace = parse_workspace(serialize_workspace(root))
    assert workspace.omissions == []
    return workspace.systems[0]


def import_single_place(place_node):
    return import_single_system(build_system_node(outer=[place_node])).places[0]


def summarize_deposits(deposits):
    return [(deposit.resource, deposit.abundance) for deposit in deposits]


def test_planet_keeps_its_values_and_takes_parent_node_zone():
    minerals = [{"type": "Exotic Materials", "abundance": 130}]
    imported = import_single_system(
        build_system_node(
            outer=[
                build_planet_node(
                    "Rime",
                    build_orbital_features_node(build_planet_node("Rime-I")),
                    body="Low-Mass",
                    mineralResources=minerals,
                )
            ]
        )
    )
    world = imported.places[0]
    assert imported.zones == {"inner-cauldron": "weak", "primary-biosphere": "normal", "outer-reaches": "dominant"}
    assert (world.name, world.body, world.gravity, world.climate) == ("Rime", "low-mass", "low", "cold")
    assert (world.atmosphere, world.composition, world.habitability) == ("thin", "tainted", "limited-ecosystem")
    # Exceeds the rulebook's cap, but is preserved
    assert summarize_deposits(world.deposits) == [("exotic-material", 130)]
    assert [(part.kind, part.zone) for part in imported.list_all_places()] == [
        ("planet", "outer-reaches"),
        ("moon", "outer-reaches"),
    ]


@pytest.mark.parametrize(
    ("star", "colour", "expected"),
    [
        ("Dull", "Dark orange-red", [("dull", "red")]),
        ("Anomalous", "Ghostly white", [("anomalous", "ashen")]),
        ("Mighty", "", [("mighty", "blue")]),
        ("Binary - Both stars are Mighty", "Brilliant blue-white", [("mighty", "blue-white")] * 2),
        ("Binary - Dull and Vigorous", "Crimson and Pure white", [("vigorous", "white"), ("dull", "red")]),
    ],
)
def test_star_types_and_colours_are_parsed(star, colour, expected):
    assert [
        (imported_star.type, imported_star.colour)
        for imported_star in import_single_system(build_system_node(star=star, starColor=colour)).stars
    ] == expected


def test_features_have_the_effects_that_the_file_sets():
    imported = import_single_system(
        build_system_node(
            systemFeatures=["Ill-Omened", "Haven"],
            illOmenedDoubledInsanity=True,
            illOmenedFickleFatePoints=False,
            systemCreationRules={"havenBetterHabitability": True, "bountifulAsteroids": True},
        )
    )
    assert imported.get_effect_ids() == {"dread-arrival", "low-spirits", "creeping-fear", "maddening", "fertile-worlds"}


def test_every_optional_effect_has_a_field():
    optional = {
        effect.id for row in tables.load_system_tables().features.rows for effect in row.effects if not effect.always
    }
    assert set(load_vocabulary().effects) == optional


def test_duplicated_territories_species_and_compounds_are_imported_once():
    swamp = {
        "baseTerrain": "Swamp", "exoticPrefix": "Tar", "stagnant": 2, "notableSpecies": 1, "landmarkCaveNetwork": 2,
        "notableSpeciesXenos": [build_xenos_node(id=7)],
        "uniqueCompoundOrganics": [{"type": "Toxins", "abundance": 20}],
    }  # fmt: skip
    plain = {"baseTerrain": "Plains"}
    world = import_single_place(
        build_planet_node(
            "Mire",
            build_node("notable-species", "Notable Species", build_xenos_node("Bog Ox", id=7, notes="Sacred")),
            build_node("native-species", "Native Species", build_xenos_node("Midge", id=8)),
            numContinents=2,
            organicCompounds=[{"type": "Toxins", "abundance": 55}, {"type": "Curative Compounds", "abundance": 9}],
            environment={
                "territories": [swamp, plain, plain],
                "landmasses": [{"territories": [plain]}, {"territories": [swamp, plain]}],
            },
        )
    )
    assert [(territory.name, territory.landmass) for territory in world.territories] == [
        ("Tar Swamp", 2),
        ("Plains", 1),
        ("Plains 2", 2),
    ]
    marsh = world.territories[0]
    assert sorted(marsh.traits) == ["notable-species", "stagnant", "stagnant"]
    assert marsh.landmarks == ["cave-network"] * 2
    assert [(part.name, part.notes) for part in world.list_all_species()] == [("Midge", ""), ("Bog Ox", "Sacred")]
    assert (summarize_deposits(world.deposits), summarize_deposits(marsh.compounds)) == (
        [("curative", 9)],
        [("toxin", 55)],
    )


@pytest.mark.parametrize("count", [2, 2.0, "2"])
def test_count_accepts_int_float_and_string(count):
    world = import_single_place(
        build_planet_node(environment={"territories": [{"baseTerrain": "Swamp", "virulent": count}]})
    )
    assert world.territories[0].traits == ["virulent"] * 2


def test_gas_giant_rings_and_small_moons_are_imported():
    giant = import_single_place(
        build_node(
            "gas-giant",
            "Bellows",
            build_orbital_features_node(
                build_node("planetary-ring", "Rings", ringType="Debris", count=2, notes="Mined"),
                build_node("planetary-ring", "Rings", ringType="Dust", count=1),
                build_node("asteroid", "Pebble"),
                build_node(
                    "lesser-moon", "Tor", resourceRadioactive=12, inhabitants="Other", inhabitantDevelopment="Colony"
                ),
            ),
            body="Massive Gas Giant (as large as a star)",
            gravity="Titanic",
        )
    )
    pebble, tor = giant.satellites
    assert (giant.body, giant.titan, giant.debris_rings, giant.dust_rings) == ("massive-gas-giant", True, 2, 1)
    assert (giant.notes, pebble.kind, summarize_deposits(tor.deposits)) == (
        "Rings: Mined",
        "large-asteroid",
        [("radioactive", 12)],
    )
    assert (tor.inhabitants.species, tor.inhabitants.development) == ("xenos", "colony")


def test_belts_stations_graveyards_and_hazards_are_imported():
    hulk = {"race": "Rak'Gol", "shipName": "Mauler", "integrity": "Fit for boarding"}
    wrecks = {"hulks": [hulk], "_resourceXenosTotal": 90}
    ruins = [{"type": "Yu'Vath Structures", "abundance": 31}]
    belt, station, graveyard, flares = import_single_system(
        build_system_node(
            inner=[
                build_node("asteroid-belt", "Belt", mineralResources=[],
                           resourceIndustrialMetal=70, resourceOrnamental=0),
                build_node("derelict-station", "Maze", stationOrigin="Egarian Void-maze",
                           hullIntegrity=22, xenosRuins=ruins),
                build_node("starship-graveyard", "Yard", fleetComposition="Routed Invasion", **wrecks),
                *[build_node("solar-flares", "Solar Flares", numSolarFlaresInThisZone=2)] * 2,
            ]
        )
    ).places  # fmt: skip
    assert summarize_deposits(belt.deposits) == [("industrial-metal", 70)]
    assert (station.origin, station.hull_integrity) == ("egarian-void-maze", 22)
    assert summarize_deposits(station.deposits + graveyard.deposits) == [("yuvath", 31), ("undiscovered", 90)]
    assert (graveyard.origin, graveyard.hulks[0].fleet, graveyard.hulks[0].state) == (
        "crushed-fleet",
        "rakgol",
        "boardable",
    )
    assert flares.count == 2


def test_pirates_and_maiden_worlds_are_imported():
    ships = build_node("ship", "Ork Ravager", notes="Leaks"), build_node("ship", "Ork Onslaught")
    den = build_node("pirate-ships", "Pirate Den", *ships, pirateSpecies="Ork", containsWayfarerStation=True)
    maiden_world = build_planet_node(
        inhabitants="Eldar", inhabitantDevelopment="Primitive Clans (Exodites)", maidenWorld=True
    )
    imported = import_single_system(build_system_node(extras=[den], primary=[maiden_world]))
    assert (imported.pirates.fleet, imported.pirates.station, imported.pirates.notes) == (
        "ork",
        True,
        "Ork Ravager: Leaks",
    )
    assert imported.pirates.vessels == ["Ork Ravager", "Ork Onslaught"]
    assert (imported.places[0].is_maiden_world, imported.places[0].inhabitants.development) == (True, "exodites")


def test_a_creature_keeps_its_stat_block():
    html = "<p><b>Bestial Archetype:</b> Ptera-Beast</p><p><b>Bestial Nature:</b> Wyrdwing</p><p><b>Wounds:</b> 14</p>"
    flyer, tribe = parse_workspace(
        serialize_workspace(
            build_xenos_node(description=html), build_xenos_node(description="<p>Social Structure: Nomads</p>")
        )
    ).creatures
    assert (flyer.creature.archetype, flyer.creature.nature, flyer.creature.notes) == ("ptera-beast", "wyrdwing", "")
    assert flyer.creature.profile.characteristics == {"WS": 24, "T": 45, "WP": 12}
    assert (flyer.creature.profile.wounds, flyer.creature.profile.traits) == (14, ["Bestial", "Sturdy"])
    assert (tribe.creature.archetype, tribe.creature.notes) == ("", "Social Structure: Nomads")


def test_notes_become_plain_text():
    html = "<p>Salt &amp; <b>iron</b>&nbsp;here</p><ul><li>one</li><li>two<br>more</li></ul><script>x()</script>3 < 4"
    assert import_single_system(build_system_node(notes=html)).notes == "Salt & iron here\n• one\n• two\nmore\n3 < 4"


def test_report_lists_omitted_nodes_with_their_notes():
    long_notes = "word " * 400
    invalid_planet = build_planet_node(
        "Odd", build_orbital_features_node(build_planet_node("Odd-I", notes="The vault")), climate="Soggy"
    )
    valid_planet = build_planet_node("Kept", notes=long_notes, inhabitants="Hrud", inhabitantDevelopment="Colony")
    roots = (
        build_system_node(primary=[invalid_planet, build_node("comet", "Herald"), valid_planet]),
        build_node("ship", "Tern"),
        build_system_node("Blank", star=""),
    )
    workspace = parse_workspace(serialize_workspace(*roots))
    omissions = {omission.subject: omission for omission in workspace.omissions}
    assert list(omissions) == [
        "Odd in Tessaly", "Herald in Tessaly", "The inhabitants of Kept", "The end of the notes on Kept", "Tern",
        "Blank",
    ]  # fmt: skip
    assert "Soggy" in omissions["Odd in Tessaly"].reason
    assert omissions["Odd in Tessaly"].text == "Odd-I: The vault"
    assert omissions["The end of the notes on Kept"].text == long_notes.strip()
    (world,) = workspace.systems[0].places
    assert MAX_NOTES_LENGTH - 5 < len(world.notes) <= MAX_NOTES_LENGTH


def test_import_truncates_lists_at_their_limits():
    planet_nodes = [
        build_planet_node(f"W{n}", build_orbital_features_node(*[build_node("asteroid", "Rock")] * 22))
        for n in range(21)
    ]
    workspace = parse_workspace(serialize_workspace(build_system_node(primary=planet_nodes)))
    # A twelfth world and its 20 satellites would exceed 250
    assert len(workspace.systems[0].list_all_places()) == 11 * 21
    assert {f"W{n} in Tessaly" for n in range(11, 21)} <= {omission.subject for omission in workspace.omissions}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_bom_utf16_and_crlf_are_accepted(encoding):
    text = serialize_workspace(build_system_node("Åsgård")).decode().replace("\n", "\r\n")
    assert parse_workspace(text.encode(encoding)).systems[0].name == "Åsgård"


_XML_WITH_ENTITIES = b'<?xml version="1.0"?><!DOCTYPE a [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">]><a>&b;</a>'
_BAD_FILES = {
    "empty": lambda: b" ",
    "not a workspace": lambda: b'{"name": "x"}',
    "XML": lambda: _XML_WITH_ENTITIES,
    "not UTF-8": lambda: b"\x89PNG\r\n\x1a\n",
    "cut short at line 5": lambda: b"\n".join(serialize_workspace(build_system_node()).splitlines()[:5]),
    "version 3.1": lambda: b'{"version": "3.1", "rootNodes": []}',
    "too large": lambda: b" " * (MAX_WORKSPACE_BYTES + 1),
    "too much": lambda: b"[" * 2_000_000,
    "nested": lambda: b'{"rootNodes":[' + b'{"type":"zone","children":[' * 400 + b"]}" * 401,
    "301 entries": lambda: serialize_workspace(*[build_node("ship", "Tern")] * 301),
    "“Rime” has no readable numContinents": lambda: serialize_workspace(
        build_system_node(outer=[build_planet_node("Rime", numContinents="many")])
    ),
}


@pytest.mark.parametrize("message", _BAD_FILES)
def test_invalid_file_raises_user_error_with_cause(message):
    with pytest.raises(UserError, match=message):
        parse_workspace(_BAD_FILES[message]())


def test_version_one_file_is_detected_by_extension():
    with pytest.raises(UserError, match="version 1"):
        parse_workspace(_XML_WITH_ENTITIES, "Campaign.RTG")


def _iter_container_keys(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from _iter_container_keys(value[key])


def test_corrupted_value_is_rejected_or_gives_serializable_system():
    territory = {"baseTerrain": "Forest", "virulent": 1, "notableSpeciesXenos": [build_xenos_node()]}
    world = build_planet_node(
        "Rime",
        build_orbital_features_node(build_planet_node()),
        environment={"territories": [territory]},
        xenosRuins=[{"abundance": 4}],
    )
    valid_file = serialize_workspace(build_system_node(primary=[world], systemFeatures=["Haven"]))
    rng, imported_count = Random(4), 0
    for _ in range(400):
        document = json.loads(valid_file)
        container, key = rng.choice(list(_iter_container_keys(document)))
        container[key] = rng.choice([None, "", "x" * 900, "\0\ud800", -3, 10**30, 1.5, True, [], {}, [[]], "planet"])
        with contextlib.suppress(UserError):
            for imported_system in parse_workspace(json.dumps(document).encode()).systems:
                assert StarSystem.deserialize(imported_system.model_dump_json(), StarSystem.version) == imported_system
                imported_count += 1
    assert imported_count > 100
