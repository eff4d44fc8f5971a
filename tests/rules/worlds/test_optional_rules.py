"""Tests of the World Generator's rules that the GM applies to an existing world."""

import pytest

from rules.campaign.engine import run_scene
from rules.dice import Dice
from rules.errors import UserError
from rules.expeditions.environment import ExpeditionEnvironment
from rules.expeditions.models import ExpeditionSetting
from rules.expeditions.tables import get_hazards_by_id
from rules.worlds import compounds, editor
from rules.worlds.attributes import list_attributes
from rules.worlds.creatures import roll_creature
from rules.worlds.models import Deposit, Inhabitants, Territory
from rules.worlds.tables import load_species_tables
from rules.worlds.tree import find_node
from tests.support.colonies import create_world_with_deposit
from tests.support.dice import ScriptedDice
from tests.support.expeditions import create_posted_expedition, create_world, resolve_decision, trigger_hazard
from tests.support.factories import create_game


def find_attribute(dice, location, part, attribute_id):
    attributes = list_attributes(dice, find_node(location.entity, part.id))
    return next(attribute for attribute in attributes if attribute.id == attribute_id)


def test_natures_combine_across_archetypes():
    profile = roll_creature(Dice(1), "apex-predator", "living-arsenal", ["cunning-stalker", "swift-flyer"]).profile
    assert (profile.armour, profile.characteristics["Ag"], profile.movement) == ("All 8", 58, "5/10/15/30")
    assert "Shadowing" in profile.skills
    assert "Flyer (12)" in profile.traits
    assert "Pen 2" in profile.weapons[0]


@pytest.mark.parametrize("archetype", load_species_tables().archetypes.rows_by_id)
def test_all_natures_together_give_valid_profile(archetype):
    profile = roll_creature(Dice(2), archetype, "", list(load_species_tables().get_natures_by_id())).profile
    assert all(0 < score <= 100 for score in profile.characteristics.values())
    assert "Size (Massive)" in profile.traits


def test_extra_nature_roll_skips_existing_nature():
    creature = roll_creature(Dice(1), "apex-predator", "living-arsenal", ["lure"])
    location = create_world(create_game(), species=[creature])
    find_attribute(ScriptedDice(8, 5, fallback_seed=1), location, creature, "natures").reroll()
    assert creature.extra_natures == ["lure", "cunning-stalker"]
    assert "Mimic" in creature.profile.talents


def test_regional_variant_exchanges_habitat_skills():
    game, source = create_game(), roll_creature(Dice(1), "shadowed-stalker", "lure")
    swamp = Territory(name="Sump", terrain="swamp")
    location = create_world(game, territories=[Territory(name="Wood", terrain="forest", species=[source]), swamp])
    game.dice = ScriptedDice(2, 7, fallback_seed=1)
    variant = editor.add_part(game, find_node(location.entity, swamp.id), f"variant-{source.id}").part
    assert (variant.name, swamp.species) == (f"Swamp {source.name}", [variant])
    assert set(variant.profile.skills) ^ set(source.profile.skills) == {"Swim", "Concealment"}
    assert (source.profile.characteristics["T"], variant.profile.characteristics["T"]) == (37, 44)


@pytest.mark.parametrize(("abundance", "expected"), [(0, 0), (15, 16), (20, 41), (90, 99), (120, 120)])
def test_exotic_material_gains_one_band_reversibly(abundance, expected):
    location, deposit = create_world_with_deposit(create_game(), resource="exotic-material", abundance=abundance)
    for _ in range(2):
        find_attribute(Dice(1), location, deposit, "exotic").set_value("yes")
    assert deposit.abundance == expected
    find_attribute(Dice(1), location, deposit, "resource").set_value("ornamental")
    assert deposit.abundance == abundance


def test_gas_giant_storm_is_expedition_condition():
    game = create_game()
    location, _ = create_world_with_deposit(game)
    location.place.kind = "gas-giant"
    find_attribute(ScriptedDice(3), location, location.place, "perpetual_storms").reroll()
    environment = ExpeditionEnvironment.from_setting(game, ExpeditionSetting(site="jungle", world=location.ref))
    assert location.place.perpetual_storms == 3
    assert [condition.hazard.id for condition in environment.list_conditions()] == ["landmark-perpetual-storm"]


def test_orks_deplete_and_ravage_each_year():
    orks = Inhabitants(species="orks", development="advanced-industry")
    deposit = Deposit(category="mineral", resource="ornamental", abundance=80)
    location = create_world(create_game(), inhabitants=orks, deposits=[deposit])
    # Each year: a d10 for the home territory, which falls on 5 or more, then 2d10+5 for the deposit.
    find_attribute(ScriptedDice(4, 3, 4, 4, 10, 10), location, orks, "years").set_value(2)
    assert (deposit.abundance, location.place.territories[0].terrain) == (80 - 12 - 25, "swamp")
    find_attribute(ScriptedDice(5, fallback_seed=1), location, orks, "years").set_value(3)
    assert location.place.territories[0].terrain == "wasteland"
    assert find_attribute(Dice(1), location, orks, "years").options[0] == 3


@pytest.mark.parametrize(
    ("stage", "expected_foe"), [("no", "kroot-mercenary"), ("feral", "kroot-feral"), ("bestial", "kroot-bestial")]
)
def test_devolved_kroot_replace_mercenaries(stage, expected_foe):
    game, kroot = create_game(explorer_count=2), Inhabitants(species="kroot", development="primitive-clans")
    location = create_world(game, inhabitants=kroot)
    find_attribute(Dice(1), location, kroot, "devolution").set_value(stage)
    hazard_id = next(key for key, hazard in get_hazards_by_id().items() if hazard.find_variant("kroot"))
    encounter = trigger_hazard(game, create_posted_expedition(game, location=location), hazard_id, "kroot")
    assert [group.foe for group in encounter.forces] == [expected_foe]


@pytest.mark.parametrize(
    ("damage", "roll", "faces", "expected_damage", "expected_insanity"),
    [(6, 20, (4, 2), 2, 0), (6, 21, (), 6, 0), (12, 20, (1, 2), 11, 1)],
)
def test_raw_curative_heals_at_minus_40(damage, roll, faces, expected_damage, expected_insanity):
    game = create_game(explorer_count=1)
    location, deposit = create_world_with_deposit(game, "organic", "curative")
    patient = game.crew[0]
    patient.profile.wounds, patient.wounds = 10, damage
    scene = run_scene(game, "Curative", compounds.build_curative_check(game, location, deposit, patient))
    game.dice = ScriptedDice(*faces)
    resolve_decision(game, scene, roll, base=60)
    assert (patient.wounds, patient.insanity) == (expected_damage, expected_insanity)
    with pytest.raises(UserError, match="first aid today"):
        compounds.build_curative_check(game, location, deposit, patient)


def test_raw_toxin_ignores_armour_and_toughness():
    game = create_game(explorer_count=2)
    _, deposit = create_world_with_deposit(game, "organic", "toxin")
    for explorer in game.crew:
        explorer.profile.wounds, explorer.armour, explorer.stated_toughness_bonus = 12, 5, 4
    scene = run_scene(game, "Toxin", compounds.build_toxin_checks(deposit, game.crew))
    game.dice = ScriptedDice(7)
    resolve_decision(game, scene, 40)
    resolve_decision(game, scene, 41)
    assert [explorer.wounds for explorer in game.crew] == [0, 7]
