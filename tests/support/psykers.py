"""A psyker with Willpower 45 and Psy Rating 5, and the use of a power with scripted dice."""

from rules.campaign.engine import run_scene
from rules.characters.profile import Profile
from rules.dice import Dice
from rules.psychic.area import Area, CharacterReference
from rules.psychic.focus import FocusPower, PowerUse, require_usable
from rules.worlds.generator import generate_system
from rules.worlds.models import SystemFeature
from rules.worlds.surroundings import set_ship_location
from rules.worlds.tables import OUTER
from tests.support.dice import ScriptedDice
from tests.support.factories import create_game


def make_psyker(game):
    """Give every explorer 30 Wounds and 30 in each characteristic, and return the first as the psyker."""
    for explorer in game.crew:
        scores = dict.fromkeys(("WS", "BS", "S", "T", "Ag", "Int", "Per", "WP", "Fel"), 30)
        explorer.profile = Profile(characteristics=scores, wounds=30)
    psyker = game.crew[0]
    psyker.profile.characteristics["WP"], psyker.profile.psy_rating = 45, 5
    return psyker


def create_psyker(explorer_count=2):
    game = create_game(explorer_count=explorer_count)
    return game, make_psyker(game)


def use_power(game, *faces, **options):
    """Make the first explorer use a power, and require that exactly `faces` are rolled. Returns the scene."""
    game.dice, psyker = ScriptedDice(*faces), game.crew[0]
    game.events.clear()
    use = PowerUse(psyker=CharacterReference(explorer=psyker.id), **options)
    require_usable(Area(game), psyker, use)
    scene = run_scene(game, "Psychic power", FocusPower(use=use))
    assert not game.dice.faces
    return scene


def list_table_rolls(game):
    """Return the total and row name of each roll on Phenomena or Perils."""
    rolls = (event for event in game.events if event.fact == "rolled")
    return [(event.roll.total, event.result) for event in rolls if event.what.startswith(("Psychic", "Perils"))]


def get_first_test(game):
    return next(event.result for event in game.events if event.fact == "tested")


def enter_system(game, feature_id, *effect_ids):
    system = game.entities.add(generate_system(Dice(1)))
    system.features = [SystemFeature(type=feature_id, effects=list(effect_ids))]
    set_ship_location(game, system, OUTER)
