from random import Random

import pytest

from rules.dice import Dice
from rules.errors import UserError
from rules.worlds import deposits, editor, generator, repository, tables, visibility
from rules.worlds.attributes import list_attributes
from rules.worlds.inhabitants import update_rakgol_depletion
from rules.worlds.models import Deposit, Inhabitants, Place, Star, StarSystem, SystemFeature, Territory
from rules.worlds.name_index import NameIndex
from rules.worlds.projections import project_system
from rules.worlds.tree import SolarZone, find_node, get_root_node
from tests.support.dice import ScriptedDice
from tests.support.factories import create_game


def create_generated_system(seed, name="Hesper"):
    game = create_game(Dice(seed))
    return game, repository.save_world_entity(game, generator.generate_system(Dice(seed), name))


def create_verdant_planet(seed=1):
    game = create_game(Dice(seed))
    return game, get_root_node(
        repository.save_world_entity(
            game, generator.generate_planet(Dice(seed), "primary-biosphere", "verdant", "Eden")
        )
    )


def set_attribute(game, node, attribute_id, value):
    next(attribute for attribute in list_attributes(game.dice, node) if attribute.id == attribute_id).set_value(value)


@pytest.mark.parametrize("seed", range(25))
def test_random_edits_keep_system_serializable_and_projectable(seed):
    game, system = create_generated_system(seed)
    rng = Random(seed)
    for _ in range(40):
        node, operation = rng.choice(list(get_root_node(system).iter_subtree())), rng.randrange(5)
        if operation == 0:
            editor.reroll_part(game, node)
        elif operation == 1 and (options := list(editor.get_addition_options(node))):
            editor.add_part(game, node, rng.choice(options))
        elif operation == 2 and node.parent:
            editor.remove_part(game, node)
        elif attributes := list_attributes(game.dice, node):
            attribute = rng.choice(attributes)
            value = rng.choice(list(attribute.options))
            if attribute.reroll and operation == 3:
                attribute.reroll()
            else:
                attribute.set_value([value] if isinstance(attribute.value, list) else value)
            editor.finalize_edit(game, system, "")
        ids = [part.id for part in system.iter_parts()]
        assert all(ids)
        assert len(set(ids)) == len(ids)
    assert StarSystem.deserialize(system.model_dump_json(), 1) == system
    assert all(
        descendant.build_projection(gm=True).id == descendant.id for descendant in get_root_node(system).iter_subtree()
    )
    assert not project_system(system, gm=False).places


def test_rerolling_inhabitants_replaces_their_depletion():
    for seed in range(15):
        game, node = create_verdant_planet(seed)
        if node.part.inhabitants:
            editor.remove_part(game, find_node(node.entity, node.part.inhabitants.id))
        before = [deposit.abundance for deposit in node.part.deposits], len(node.part.territories)
        inhabitants = editor.add_part(game, node, "inhabitants")
        for _ in range(12):
            inhabitants = editor.reroll_part(game, inhabitants)
        editor.remove_part(game, inhabitants)
        assert ([deposit.abundance for deposit in node.part.deposits], len(node.part.territories)) == before


def test_rerolling_feature_reverts_its_additions():
    game, system = create_generated_system(3)
    for feature in list(system.features):
        editor.remove_part(game, find_node(system, feature.id))
    before = [(place.id, [d.abundance for d in place.deposits]) for place in system.list_all_places()]
    for kind in ("bountiful", "haven", "gravity-tides", "ruined-empire", "pirate-den"):
        node = editor.add_part(game, get_root_node(system), kind)
        for _ in range(6):
            for attribute in list_attributes(game.dice, node):
                attribute.reroll()
        editor.remove_part(game, node)
    assert [(place.id, [d.abundance for d in place.deposits]) for place in system.list_all_places()] == before
    assert system.pirates is None


def test_rerolls_do_not_accumulate_parts():
    game, node = create_verdant_planet()
    territory_count, territory_node = len(node.part.territories), find_node(node.entity, node.part.territories[0].id)
    for _ in range(30):
        territory_node = editor.reroll_part(game, territory_node)
        assert len(territory_node.part.species) == territory_node.part.traits.count("notable-species")
    assert len(node.part.territories) == territory_count
    for _ in range(30):
        node = editor.reroll_part(game, node)
        assert (node.name, len(node.part.satellites) <= 4, len(node.part.deposits) <= 14) == ("Eden", True, True)


def test_starfarers_persist_after_zone_and_planet_rerolls():
    game, system = create_generated_system(2)
    if not system.has_feature("starfarers"):
        editor.add_part(game, get_root_node(system), "starfarers")
    for seed in range(30):
        nodes = [
            node
            for node in get_root_node(system).iter_subtree()
            if isinstance(node.part, SolarZone | Place | Inhabitants)
        ]
        editor.reroll_part(game, Random(seed).choice(nodes))
        planets = [place for place in system.places if place.kind == "planet"]
        assert len(planets) >= 4
        assert any(place.inhabitants and place.inhabitants.added_by == "starfarers" for place in planets)


def test_removing_atmosphere_removes_ecosystem():
    game, node = create_verdant_planet()
    set_attribute(game, node, "atmosphere", "none")
    world = node.part
    assert (world.composition, world.habitability, world.territories, world.species) == ("", "inhospitable", [], [])
    assert world.climate in ("burning", "ice")


def test_gm_override_persists_after_other_attribute_changes():
    game, node = create_verdant_planet()
    set_attribute(game, node, "composition", "toxic")
    set_attribute(game, node, "habitability", "verdant")
    set_attribute(game, node, "gravity", "normal")
    assert (node.part.composition, node.part.habitability, bool(node.part.species)) == ("toxic", "verdant", True)


def test_a_change_of_body_changes_the_minerals():
    game, node = create_verdant_planet()
    set_attribute(game, node, "body", "large")
    node.part.deposits = [Deposit(category="mineral", resource="ornamental", abundance=70)]
    set_attribute(game, node, "body", "large-dense")
    assert node.part.deposits[0].abundance == 80
    set_attribute(game, node, "body", "low-mass")
    assert node.part.deposits[0].abundance == 40


def test_rename_propagates_to_worlds_and_moons():
    game, system = create_generated_system(0)
    moon = Place(kind="moon", zone="outer-reaches", name="Hesper I-a")
    system.places = [
        Place(kind="gas-giant", zone="outer-reaches", name="Hesper I", satellites=[moon]),
        Place(kind="gas-giant", zone="outer-reaches", name="Hesperine"),
    ]
    editor.update_part_text(game, get_root_node(repository.save_world_entity(game, system)), "Vesper")
    editor.update_part_text(game, find_node(system, system.places[0].id), "Jove")
    assert [place.name for place in system.list_all_places()] == ["Jove", "Jove-a", "Hesperine"]
    assert repository.require_world(game, " jove-A ").place is moon
    assert list(repository.suggest_worlds(game, "hespreine").values()) == ["Hesperine · Gas Giant in Vesper"]


def test_player_search_finds_only_revealed_places_and_delete_removes_indexes():
    game, node = create_verdant_planet()
    game.user_id = 999
    assert (repository.suggest_worlds(game, "eden"), repository.find_world(game, node.ref)) == ({}, None)
    visibility.set_visibility(game, node, "known")
    assert list(repository.suggest_worlds(game, "eden")) == [node.ref]
    editor.remove_part(game, node)
    assert (game.entities.find_all(NameIndex), repository.resolve_ref(game, node.ref)) == ([], None)


def test_adding_parts_beyond_limit_raises_user_error():
    game, node = create_verdant_planet()
    for addition_id in ("mineral", "forest", "creature", "large-asteroid"):
        with pytest.raises(UserError, match="no room"):
            [editor.add_part(game, node, addition_id) for _ in range(26)]


def test_depletion_clamps_at_zero_and_is_secret_for_unrevealed_deposit():
    game, node = create_verdant_planet()
    location = repository.resolve_ref(game, node.ref)
    deposit = deposits.add_deposit(game, location, "ruins", "yuvath", 20)
    game.dice = ScriptedDice(4, 4, 4, 10, 10, 10)
    assert [
        deposits.decrease_abundance(game, location, deposit, deposits.get_depletion_amount("greater")) for _ in range(2)
    ] == [17, 3]
    assert all(event.secret and "Yu'Vath" not in event.what for event in game.events[-3:])


def test_player_projection_is_independent_of_hidden_data():
    for seed in range(40):
        game, system = create_generated_system(seed)
        visibility.set_visibility(game, get_root_node(system), "surveyed")
        before = project_system(system, gm=False)
        system.seed = system.notes = "secret"
        system.features, system.pirates = [SystemFeature(type="haven")], None
        system.places = [place for place in system.places if place.revealed]
        for place in system.list_all_places():
            place.satellites = [moon for moon in place.satellites if moon.revealed]
            place.deposits, place.species, place.territories = [], [], [Territory(terrain="swamp")]
            place.body, place.habitability, place.notes = "vast", "verdant", "secret"
        assert project_system(system, gm=False) == before


def create_system_with_places(*places):
    game = create_game(ScriptedDice())
    return game, repository.save_world_entity(
        game, StarSystem(name="Hesper", stars=[Star(type="dull", colour="red")], places=places)
    )


@pytest.mark.parametrize(
    ("kind", "parent", "faces", "abundance"),
    [
        ("starship-graveyard", "", (3, 4), 25 + 7),
        ("lesser-moon", "gas-giant", (1, 2, 3, 4, 5), 15 + 5),
        ("lesser-moon", "planet", (60,), 60 - 5),
        ("asteroid-belt", "", (60,), 60),
    ],
)
def test_abundance_reroll_uses_place_specific_dice_and_keeps_modifiers(kind, parent, faces, abundance):
    deposit = Deposit(category="mineral", resource="ornamental", abundance=90, shifts={"ruined-empire": 8})
    place = Place(kind=kind, zone="outer-reaches", deposits=[deposit])
    _, system = create_system_with_places(Place(kind=parent, zone=place.zone, satellites=[place]) if parent else place)
    list_attributes(ScriptedDice(*faces), find_node(system, deposit.id))[1].reroll()
    assert deposit.abundance == abundance + 8


def test_graveyard_hulk_count_and_fleets_are_editable():
    game, system = create_system_with_places(
        graveyard := Place(kind="starship-graveyard", zone="outer-reaches", origin="skirmish")
    )
    game.dice, node = Dice(0), find_node(system, graveyard.id)
    set_attribute(game, node, "hulks", 4)
    set_attribute(game, node, "fleets", ["ork", "eldar"])
    assert [hulk.fleet for hulk in graveyard.hulks] == ["ork", "ork", "eldar", "eldar"]
    with pytest.raises(UserError, match="from 1 to 4"):
        set_attribute(game, node, "fleets", [])


def test_terrain_change_renames_unrevealed_territory():
    game, world = create_verdant_planet()
    territory_node = next(node for node in world.list_children() if isinstance(node.part, Territory))
    set_attribute(game, territory_node, "terrain", "rad-zone")
    assert territory_node.part.name.split()[-1] in tables.load_name_tables().nouns["rad-zone"]
    territory_node.part.name = "Home"
    set_attribute(game, territory_node, "terrain", "swamp")
    assert territory_node.part.name == "Home"


def test_rakgol_cap_ruin_abundance_until_removed():
    ruins = Deposit(category="ruins", resource="eldar", abundance=80)
    ore = Deposit(category="mineral", resource="ornamental", abundance=80)
    inhabitants = Inhabitants(species="rakgol", development="colony")
    places = [
        Place(kind="planet", zone="outer-reaches", **fields)
        for fields in ({"deposits": [ruins, ore]}, {"inhabitants": inhabitants})
    ]
    update_rakgol_depletion(ScriptedDice(4), places)
    assert (ruins.abundance, ore.abundance) == (4 + 5, 80)
    game, system = create_system_with_places(*places)
    game.dice = Dice(0)
    editor.remove_part(game, find_node(system, inhabitants.id))
    assert ruins.abundance == 80
