"""Tests of Bestiary species in fights, treks, expeditions and the editor, and of the Orks' yearly depletion."""

import pytest

from rules.books import Book
from rules.campaign.calendar import advance_calendar
from rules.campaign.engine import run_effects
from rules.damage.conditions import is_dead_or_dying
from rules.damage.hits import apply_damage
from rules.damage.models import Hit
from rules.dice import Dice
from rules.effects import AdvanceDays
from rules.expeditions.checks import get_flow_environment
from rules.fight import setup, turn_phases
from rules.fight.models import FoeGroup
from rules.fight.movement import get_half_move
from rules.models import Surroundings
from rules.surface.wildlife import MeetWildlife
from rules.worlds import editor, generator, species
from rules.worlds.attributes import list_attributes
from rules.worlds.bestiary.generator import roll_design
from rules.worlds.bestiary.tables import load_creature_tables
from rules.worlds.models import Inhabitants, LoneCreature
from rules.worlds.tree import get_root_node
from tests.support.dice import ScriptedDice
from tests.support.factories import create_game
from tests.support.fights import LOADOUTS, Duel, equip_explorer, play_fight
from tests.support.treks import build_territory, create_trek, list_prompts
from tests.support.world_rules import add_guarded_system

BASE_IDS = list(load_creature_tables().bases_by_id)


def create_bestiary_game(seed):
    game = create_game(Dice(seed), explorer_count=2)
    game.campaign.books = [Book.KORONUS_BESTIARY]
    return game


@pytest.mark.parametrize("base", BASE_IDS)
def test_fights_end(base):
    for seed in range(6):
        game = create_bestiary_game(f"{base} {seed}")
        for explorer, item_names in zip(game.crew, LOADOUTS, strict=False):
            equip_explorer(game, explorer, item_names)
        profile = species.roll_lone_species(game.dice, game.campaign.enabled_books, base).profile
        groups = [FoeGroup(name="Foe", profile=profile, count=2)]
        fight = setup.create_fight(game, "Hunt", game.crew, groups, distance=1 + 4 * seed)
        play_fight(game, fight, Dice(seed))
        assert fight.outcome


@pytest.mark.parametrize(("face", "expected_damage"), [(30, 3), (31, 5)])
def test_regeneration_needs_a_toughness_test(face, expected_damage):
    duel = Duel(traits=["Regeneration (2)"])
    duel.foe.wounds, duel.game.dice = 5, ScriptedDice(face)
    ctx = duel.ctx
    turn_phases.open_turn(ctx, ctx.combatants[2])
    assert duel.foe.wounds == expected_damage


@pytest.mark.parametrize(("damage", "is_dead"), [(32, False), (33, True)])
def test_strange_physiology_is_hit_in_the_body_and_dies_at_zero_wounds(damage, is_dead):
    duel = Duel(traits=["Strange Physiology"])
    assert apply_damage(duel.game, duel.foe, Hit(damage=damage, location="head")).location == "body"
    assert is_dead_or_dying(duel.foe) == is_dead


def test_incorporeal_and_hoverer_apply_in_a_fight():
    duel = Duel(traits=["Incorporeal", "Hoverer (4)"], movement="3/6/9/18")
    assert duel.foe.find_condition("incorporeal")
    assert get_half_move(duel.ctx.combatants[2]) == 4


@pytest.mark.parametrize("base", BASE_IDS)
def test_every_attribute_value_gives_a_saveable_creature(base):
    game = create_bestiary_game(base)
    creature = species.roll_lone_species(game.dice, game.campaign.enabled_books, base)
    design, node = creature.bestiary, editor.create_world_entity(game, LoneCreature(creature=creature), "")
    for attribute in list_attributes(game.dice, node, game.campaign.enabled_books):
        for value in attribute.options if isinstance(attribute.options, dict) else ():
            assert len(attribute.options) <= 25
            creature.bestiary, creature.archetype, creature.nature = design, "", ""
            if value not in ("heat", "cold"):
                attribute.set_value([value] if isinstance(attribute.value, list) else value)
            assert LoneCreature.model_validate_json(node.entity.model_dump_json()).creature == creature


def test_editor_follows_the_books_and_the_climate():
    game = create_bestiary_game(1)
    planet = generator.generate_planet(game.dice, "primary-biosphere", "verdant")
    planet.world.climate, old_species = "ice", list(planet.world.species)
    node = editor.create_world_entity(game, planet, "")
    added_creatures = [editor.add_part(game, node, "creature").part for _ in range(8)]
    assert planet.world.species[: len(old_species)] == old_species
    assert {creature.bestiary.world_type for creature in added_creatures if creature.bestiary} == {"ice"}
    system = editor.create_world_entity(game, generator.generate_system(Dice(1)), "").entity
    for books in ([Book.KORONUS_BESTIARY], []):
        game.campaign.books, has_bestiary_species = books, False
        for _ in range(10):
            editor.reroll_part(game, get_root_node(system))
            has_bestiary_species |= any(getattr(part, "bestiary", None) for part in system.iter_parts())
        assert has_bestiary_species == bool(books)


@pytest.mark.parametrize(("flora_type", "expected_prompt_count"), [("passive-trap", 0), ("combatant", 1)])
def test_rooted_plants_are_met_on_treks_but_never_hunt(flora_type, expected_prompt_count):
    dice = Dice(1)
    design = roll_design(dice, "large-flora", flora_type=flora_type)
    design.traits = []
    plant = species.create_bestiary_creature(dice, design)
    game, _, trek = create_trek(build_territory(1, species=[plant]))
    game.dice = dice
    run_effects(game, trek, MeetWildlife())
    assert plant.revealed
    assert len(list_prompts(trek)) == expected_prompt_count
    assert get_flow_environment(game, trek).choose_predator(dice) is None


def test_fallback_predator_can_come_from_the_bestiary():
    predator = species.roll_predator(ScriptedDice(4, fallback_seed=1), frozenset({Book.KORONUS_BESTIARY}), None, None)
    assert predator.type_id == "predator"


def test_ork_depletion_follows_the_calendar_and_catches_up():
    game = create_game(Dice(1))
    system = add_guarded_system(game)
    world = system.places[0]
    orks = world.inhabitants = Inhabitants(id="orks", species="orks", development="advanced-industry")

    def advance_days(days, system_id):
        game.entities.get_singleton(Surroundings).system = system_id
        advance_calendar(game, AdvanceDays(days=days))
        return orks.depletion_years

    assert advance_days(400, "") == 0  # the count starts with the ship's first day in the system
    assert advance_days(364, system.id) == 0
    assert advance_days(1, system.id) == 1
    assert all(25 <= deposit.abundance <= 43 for deposit in world.deposits)  # 50 - (2d10+5)
    assert advance_days(730, "") == 1
    assert advance_days(1, system.id) == 3
    orks.is_contained = True
    assert advance_days(730, system.id) == 3


def test_depletion_day_advances_in_a_system_without_orks():
    """Otherwise an edit of the system's post would show that it has hidden Orks."""
    game = create_game(Dice(1))
    system = add_guarded_system(game)
    system.places[0].inhabitants = None
    game.entities.get_singleton(Surroundings).system = system.id
    first_day = game.calendar.day
    advance_calendar(game, AdvanceDays(days=400))
    assert system.depletion_day == first_day + 365
