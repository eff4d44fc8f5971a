"""Gravity, load, size and falls. Expected values are from the core rulebook's tables."""

import pytest

from rules.characters.movement import Mobility, compute_movement
from rules.characters.profile import Profile
from rules.damage.conditions import add_condition
from rules.discovery.models import SitePhenomenon
from rules.errors import UserError
from rules.fight import setup
from rules.fight.context import FightContext
from rules.fight.movement import get_half_move
from rules.fight.roster import get_initiative_bonus
from rules.skill_tests import SkillTestRequest, build_target
from rules.surface.models import Trek
from rules.surface.travel import get_km_per_day
from rules.treasure.armoury import add_named_item
from rules.treasure.falls import reduce_fall
from rules.worlds.mobility import compute_load, get_local_gravity
from tests.support.dice import ScriptedDice
from tests.support.expeditions import create_posted_expedition, create_world
from tests.support.factories import create_game
from tests.support.fights import SCORES, Duel, create_group, equip_explorer
from tests.support.sites import create_site_with_cards


def create_explorer(*item_names, gravity=None, **profile_fields):
    """Return a game and its explorer, who has a bonus of 3 in Strength, Toughness and Agility."""
    game = create_game(explorer_count=1)
    equip_explorer(game, game.crew[0], item_names, **profile_fields)
    if gravity:
        game.crew[0].landed_on = create_world(game, gravity=gravity).ref
    return game, game.crew[0]


@pytest.mark.parametrize(
    ("gravity", "expected_half_move", "expected_carry_kg"),
    [(None, 3, 36), ("normal", 3, 36), ("low", 5, 78), ("high", 1, 4.5)],
)
def test_world_gravity_changes_movement_initiative_and_limits(gravity, expected_half_move, expected_carry_kg):
    game, explorer = create_explorer(gravity=gravity)
    load = compute_load(game, explorer)
    assert (compute_movement(explorer, load.mobility).half, load.limits.carry) == (
        expected_half_move,
        expected_carry_kg,
    )
    ctx = FightContext(game, setup.create_fight(game, "Brawl", [explorer], [create_group("hired-gun")]))
    for combatant in ctx.combatants.values():
        assert get_half_move(combatant) == get_initiative_bonus(ctx, combatant) == expected_half_move


def test_site_gravity_applies_only_to_its_team():
    game, site = create_site_with_cards("2♠", "3♠", explorers=2, team=[0])
    site.phenomena = [SitePhenomenon(id="gravity", variant="zero")]
    assert [get_local_gravity(game, explorer.id) for explorer in game.crew] == ["zero", "normal"]


def test_expedition_gravity_replaces_world_gravity():
    game, explorer = create_explorer()
    expedition = create_posted_expedition(game, location=create_world(game, gravity="high"))
    expedition.team, expedition.setting.in_force = [explorer.id], []
    assert get_local_gravity(game, explorer.id) == "high"
    expedition.setting.in_force = ["gravity-low"]
    assert get_local_gravity(game, explorer.id) == "low"


@pytest.mark.parametrize(
    ("item_names", "expected_half_move", "expected_climb_modifier"),
    [
        (["Heavy Stubber (Ursid)", "Knife"], 3, 0),  # exactly 36 kg
        (["Heavy Bolter"], 2, -10),
        (["Heavy Bolter", "Light Power Armour"], 3, 0),  # its Strength raises the limit to 45 kg
        (["Poor Bionic Locomotion"], 2, 0),
    ],
)
def test_load_over_carrying_limit_encumbers(item_names, expected_half_move, expected_climb_modifier):
    game, explorer = create_explorer(*item_names)
    assert compute_movement(explorer, compute_load(game, explorer).mobility).half == expected_half_move
    for skill, expected_modifier in ("Climb", expected_climb_modifier), ("Dodge", 0):
        modifiers = build_target(game, SkillTestRequest(skill, explorer)).modifiers
        assert sum(modifier.value for modifier in modifiers if modifier.reason == "Encumbered") == expected_modifier


@pytest.mark.parametrize(("roll", "is_prone"), [(10, False), (11, True)])
def test_running_in_zero_gravity_is_halved_and_tests_agility(roll, is_prone):
    duel = Duel()
    duel.get_state(1).mobility = Mobility(gravity="zero")
    duel.perform("run", roll)
    assert (duel.get_state(1).position, bool(duel.explorer.find_condition("prone"))) == (12, is_prone)


@pytest.mark.parametrize(
    ("trait", "expected_half_move", "expected_concealment"),
    [("Size (Minuscule)", 1, 45), ("Size (Miniscule)", 1, 45), ("Size (Immense)", 7, -25), ("Quadruped (6)", 9, 15)],
)
def test_sheet_and_fight_agree_on_size_and_legs(trait, expected_half_move, expected_concealment):
    duel = Duel(traits=[trait])
    assert compute_movement(duel.foe).half == get_half_move(duel.ctx.combatants[2]) == expected_half_move
    assert build_target(duel.game, SkillTestRequest("Concealment", duel.foe)).total == expected_concealment


def test_misshapen_explorer_cannot_run():
    duel = Duel()
    add_condition(duel.game, duel.explorer, "mutation_misshapen")
    with pytest.raises(UserError, match="cannot Run"):
        duel.perform("run")


@pytest.mark.parametrize(("roll", "expected_metres"), [(31, 8), (30, 5), (20, 2), (10, 0)])
def test_catfall_shortens_fall_by_agility_bonus_for_each_degree(roll, expected_metres):
    game, explorer = create_explorer(talents=["Catfall"])
    game.dice = ScriptedDice(roll)
    assert reduce_fall(game, explorer, 8) == expected_metres


def test_jump_pack_needs_pilot_training_to_make_fall_safe():
    game, explorer = create_explorer()
    add_named_item(game, explorer.id, "Jump Pack")
    assert reduce_fall(game, explorer, 8) == 8
    explorer.profile = Profile(characteristics=SCORES, skills=["Pilot (Personal)"])
    assert reduce_fall(game, explorer, 8) == 0


@pytest.mark.parametrize(
    ("item_names", "traits", "expected_km"), [((), ["Unnatural Agility (x2)"], 40), (["Heavy Bolter"], [], 30)]
)
def test_march_uses_plain_agility_bonus_after_load(item_names, traits, expected_km):
    game, explorer = create_explorer(*item_names, traits=traits)
    trek = Trek.model_construct(team=[explorer.id], mode="foot", trail=[0])
    assert get_km_per_day(game, trek, "normal") == expected_km
