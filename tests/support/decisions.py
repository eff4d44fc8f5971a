"""Helpers that resolve a flow's pending decisions in rules tests."""

from rules.campaign import resolution
from rules.decisions import Choice


def choose_option(game, flow, label):
    """Resolve the first pending choice with the option `label`, ignoring any " → odds" suffix."""
    choice = flow.waiting[0]
    resolution.resolve_choice(
        game, flow, choice, [option.label.partition(" → ")[0] for option in choice.options].index(label)
    )


def roll_crew_check(game, flow, roll, skill=None):
    """Resolve the first pending check as the ship's crew, with the d100 result `roll`."""
    check = flow.waiting[0]
    resolution.roll_check(game, flow, check, skill or check.skills[0], None, roll=roll)


def resolve_all_randomly(game, flow):
    """Resolve pending decisions at random until `flow` has none."""
    while flow.waiting:
        decision = flow.waiting[0]
        if isinstance(decision, Choice):
            resolution.resolve_choice(game, flow, decision, game.dice.roll_die(len(decision.options)) - 1)
        else:
            resolution.roll_check(game, flow, decision, game.dice.pick_one(decision.skills), None, base_target=40)
