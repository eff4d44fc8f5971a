"""The public log of a foe's psychic power does not reveal its Psy Rating."""

from rules.characters.character import Character
from rules.damage.conditions import add_condition, remove_condition
from rules.psychic import outcomes
from rules.psychic.powers import format_sustained_detail
from rules.skills import Modifier
from tests.support.dice import ScriptedDice
from tests.support.factories import create_game


def test_phenomena_roll_of_a_foe_is_secret():
    game = create_game(ScriptedDice(10))
    outcomes.roll_phenomena(game, Character(name="Witch"), [Modifier("renegade", 35)])
    assert game.events[-1].roll.total == 45
    assert game.events[-1].secret


def test_sustained_power_of_a_foe_is_logged_without_its_psy_rating():
    game, foe = create_game(), Character(name="Witch")
    first_event_index = len(game.events)
    add_condition(game, foe, "sustaining", detail=format_sustained_detail("Bolt", 7))
    remove_condition(game, foe, "sustaining")
    assert ["7" in event.text for event in game.events[first_event_index:]] == [False, False]
