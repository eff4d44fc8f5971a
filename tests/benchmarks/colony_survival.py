"""Survival of 1,000 new colonies under each owner policy: `uv run python -m tests.benchmarks.colony_survival`."""

import statistics

from rules.campaign import resolution
from rules.colony import tables
from rules.decisions import Choice
from rules.dice import Dice
from tests.support.colonies import advance_days, create_colony
from tests.support.factories import create_game

COLONY_COUNT, COMMAND_TARGET = 1_000, 40
CHECKPOINT_YEARS = (2, 10)
# Policy name: (index of the selected option, spendable Profit Factor)
POLICIES = {"main button": (0, 40), "main button, nothing to spend": (0, 0), "let it ride": (-1, 40)}


def simulate_colony(seed, option_index, wealth):
    """Return (Size, Profit Factor spent, choices made) at each of `CHECKPOINT_YEARS`."""
    game, type_rows = create_game(Dice(seed)), tables.load_colony_tables().types.rows
    game.dynasty.wealth = wealth
    colony, choice_count, samples = create_colony(game, type_rows[seed % len(type_rows)].id), 0, []
    for years in CHECKPOINT_YEARS:
        advance_days(game, 365 * years - game.calendar.day)
        while colony.waiting:
            decision = colony.waiting[0]
            if isinstance(decision, Choice):
                choice_count += 1
                resolution.resolve_choice(game, colony, decision, option_index)
            else:
                resolution.roll_check(game, colony, decision, "Command", None, base_target=COMMAND_TARGET)
        samples.append((colony.size, wealth - game.dynasty.wealth, choice_count))
    return samples


if __name__ == "__main__":
    for policy_name, policy in POLICIES.items():
        runs = [simulate_colony(seed, *policy) for seed in range(COLONY_COUNT)]
        for years, samples in zip(CHECKPOINT_YEARS, zip(*runs, strict=True), strict=True):
            sizes, costs, choice_counts = zip(*samples, strict=True)
            print(
                f"{policy_name}, {years} years: {sum(map(bool, sizes))} of {COLONY_COUNT} survive; "
                f"mean Size {statistics.mean(sizes):.1f}, {statistics.mean(costs):.1f} Profit Factor spent, "
                f"{statistics.mean(choice_counts):.1f} choices"
            )
