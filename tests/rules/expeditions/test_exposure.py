import pytest

from rules.expeditions import exposure
from rules.treasure.generator import ItemDesign
from rules.treasure.models import TreasureItem
from tests.support.decisions import choose_option
from tests.support.dice import ScriptedDice
from tests.support.expeditions import create_posted_expedition, create_world, resolve_decision, trigger_hazard
from tests.support.factories import create_game


def create_expedition(protection="none", explorer_count=1, **overrides):
    game = create_game(explorer_count=explorer_count)
    expedition = create_posted_expedition(game, location=create_world(game, **overrides))
    exposure.issue_protection(game, expedition.setting, protection)
    return game, expedition


@pytest.mark.parametrize(
    ("protection", "gear", "expected_bonus"),
    [
        ("none", "Unsealed orders", 0),
        ("weatherproofed", "Rope", 10),
        ("enclosed", "Weatherproofed flak coat", 20),
        ("none", "Weatherproofed flak coat", 10),
        ("weatherproofed", "Enclosed, weatherproofed carapace", 20),
    ],
)
def test_modified_armour_helps_against_the_elements(protection, gear, expected_bonus):
    game, expedition = create_expedition(protection, climate="ice")
    game.crew[0].profile.gear = [gear]
    encounter = trigger_hazard(game, expedition, "climate-ice")
    resolve_decision(game, encounter, roll=1)
    assert encounter.last.target == 40 - 30 + expected_bonus


@pytest.mark.parametrize("hazard", ["climate-ice", "composition-toxic", "composition-corrosive"])
def test_only_unsealed_explorers_are_tested(hazard):
    game, expedition = create_expedition(explorer_count=4, climate="ice")
    game.crew[0].profile.gear = ["Void suit"]
    for explorer, packed in (game.crew[1], False), (game.crew[2], True):
        design = ItemDesign(type="armour", base="power-armour")
        game.entities.add(TreasureItem(design=design, holder=explorer.id, packed=packed))
    encounter = trigger_hazard(game, expedition, hazard)
    assert [decision.only for decision in encounter.waiting] == [[explorer.id] for explorer in game.crew[2:]]


@pytest.mark.parametrize("hazard", ["climate-ice", "composition-toxic", "composition-deadly"])
def test_sealed_team_is_unharmed(hazard):
    game, expedition = create_expedition("sealed")
    encounter = trigger_hazard(game, expedition, hazard, dice=ScriptedDice())
    assert (encounter.waiting, game.crew[0].wounds) == ([], 0)


@pytest.mark.parametrize(("option", "expected_wounds"), [("Take shelter in time", 0), ("Stay outside", 3 + 1)])
def test_heavy_deadly_air_breaks_seals(option, expected_wounds):
    game, expedition = create_expedition("sealed", atmosphere="heavy", composition="deadly")
    encounter = trigger_hazard(game, expedition, "composition-deadly", dice=ScriptedDice(5, 3))
    assert "in 7 hours" in encounter.waiting[0].prompt
    choose_option(game, encounter, option)
    assert game.crew[0].wounds == expected_wounds


@pytest.mark.parametrize(
    ("traits", "expected_days"), [([], 3), (["broken-ground"], 6), (["stagnant"], 6), (["stagnant", "stagnant"], 12)]
)
def test_slow_ground_doubles_the_march(traits, expected_days):
    game, expedition = create_expedition(traits=traits)
    game.dice = ScriptedDice(3)
    assert exposure.roll_march(game, expedition).days == expected_days
