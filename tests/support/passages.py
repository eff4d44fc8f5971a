"""Factories for voyages that a posted Navigator steers."""

from rules.campaign import resolution
from rules.campaign.engine import run_effects
from rules.sector.routes import plot_course
from rules.stations import Station, post_officer
from rules.warp import services
from tests.support.decisions import choose_option
from tests.support.dice import ScriptedDice
from tests.support.factories import create_game

# With these targets, a roll of 50 is a bare success of stage 2, and 70 of stages 1 and 4 in the open warp.
NAVIGATOR_TARGETS = {"Navigation (Warp)": 50, "Awareness": 40, "Perception": 40}


def post_navigator(game, explorer=None):
    """Give `explorer`, by default the last of the crew, `NAVIGATOR_TARGETS` and the Navigator's station."""
    explorer = explorer or game.crew[-1]
    for skill, target in NAVIGATOR_TARGETS.items():
        explorer.set_target(skill, target)
    post_officer(game, Station.NAVIGATOR, explorer)
    return explorer


def create_navigator_game():
    game = create_game(explorer_count=2)
    post_navigator(game)
    return game


class ClearSailingDice(ScriptedDice):
    """Dice that return `faces`, and then the highest face of each die, which is Clear Sailing on a d10."""

    def roll_die(self, sides):
        return super().roll_die(sides) if self.faces else sides


def start_passage(game, days=None, destination=None, **options):
    course = plot_course(game, destination, days, has_navigator=True, **options)
    voyage, effects = services.begin_voyage(game, course)
    run_effects(game, voyage, *effects, first_event_index=0)
    return voyage


def roll_navigator_check(game, voyage, roll, *later_faces):
    """Roll the pending check as its assignee with the d100 `roll`."""
    game.dice, check = ClearSailingDice(roll, *later_faces), voyage.waiting[0]
    taker = next(explorer for explorer in game.crew if explorer.id in check.only)
    resolution.roll_check(game, voyage, check, check.skills[0], taker)


def choose_with_dice(game, voyage, label, *faces):
    game.dice = ClearSailingDice(*faces)
    choose_option(game, voyage, label)


def play_preparation(game, voyage, *, beacon_roll=50, course_roll=100):
    """Play stages 1 to 3. Stage 1 passes."""
    choose_with_dice(game, voyage, "Estimate the passage", 1)
    roll_navigator_check(game, voyage, beacon_roll)
    choose_with_dice(game, voyage, "Chart the course", course_roll)


def play_until_exit(game, voyage, steering_roll, *leg_faces):
    play_preparation(game, voyage)
    choose_with_dice(game, voyage, "Steer the ship", steering_roll, *leg_faces)
