"""Colony and world factories for tests."""

from rules.campaign import resolution
from rules.campaign.engine import run_effects, run_scene
from rules.colony import creation, harvest
from rules.colony.profile import compute_profile
from rules.colony.tables import COLONY_TRAITS
from rules.effects import AdvanceDays
from rules.worlds.models import Deposit, LonePlanet, Place
from rules.worlds.repository import PlaceLocation, save_world_entity
from tests.support.dice import ScriptedDice


def create_colony(game, type_id="research", size=1, default_total=None, *, location="", backer="", name="", **totals):
    """Add an established colony. `default_total` applies to each characteristic not given in `totals`."""
    totals = (dict.fromkeys(COLONY_TRAITS, default_total) if default_total else {}) | totals
    return creation.add_existing_colony(game, creation.ColonyPlan(type_id, name, location, backer), size, totals)


def create_world_with_deposit(
    game, category="mineral", resource="industrial-metal", abundance=50, *, revealed=True, **fields
):
    deposit = Deposit(category=category, resource=resource, abundance=abundance, revealed=revealed)
    place = Place(
        name="Hesper", kind="planet", zone="primary-biosphere", deposits=[deposit], revealed=revealed, **fields
    )
    return PlaceLocation(save_world_entity(game, LonePlanet(places=[place])), place), deposit


def create_harvesting_colony(
    game, type_id="agricultural", size=3, default_total=8, policy="ask", conservative=False, **world_options
):
    location, deposit = create_world_with_deposit(game, **world_options)
    colony = create_colony(game, type_id, size, default_total, location=location)
    harvest.set_harvest(game, colony, deposit.id, conservative=conservative)
    colony.policy = policy
    return colony, deposit


def get_trait_totals(colony):
    """Return `colony`'s Complacency, Order, Productivity and Piety."""
    totals = compute_profile(colony).totals
    return tuple(totals[trait] for trait in COLONY_TRAITS)


def advance_days(game, days, *faces):
    """Advance the calendar by `days`. If `faces` is given, exactly those dice must be rolled."""
    if faces:
        game.dice = ScriptedDice(*faces)
    scene = run_scene(game, "Time passes", AdvanceDays(days=days, supplied=True))
    assert not (faces and game.dice.faces), "some dice were not rolled"
    return scene


def complete_with_points(game, endeavour, points=None):
    endeavour.points = endeavour.target if points is None else points
    run_effects(game, endeavour, *creation.complete_colony_endeavour(game, endeavour))


def select_option(game, flow, label):
    """Resolve the first pending choice of `flow` with the option whose label starts with `label`."""
    choice = flow.waiting[0]
    [index] = [index for index, option in enumerate(choice.options) if option.label.startswith(label)]
    resolution.resolve_choice(game, flow, choice, index)
