"""Checks invariants in seeded NPC battles, and measures a 12-ship turn including its map.

uv run python -m tests.benchmarks.battles [--battles 2000] [--ordnance]
"""

import argparse
import asyncio
import time
from collections import Counter
from statistics import median, quantiles

from bot.core.screens import build_live_screen
from bot.ui import renderer
from rules.battle.generator import FoeSpec
from rules.battle.tactics import PlayAutomaticTurn
from rules.campaign.engine import run_effects
from rules.dice import Dice
from rules.validation import validate_campaign
from tests.support.battles import (
    DuelFixture,
    assert_battle_invariants,
    simulate_ordnance_battle,
    simulate_random_battle,
)
from tests.support.decisions import resolve_all_randomly
from tests.support.factories import create_game
from tests.support.features import load_registry


async def measure_turn_times():
    """Return each turn's CPU time in ms, including serialization, message rendering and map encoding."""
    durations_ms = []
    for seed in range(10):
        duel = DuelFixture(foes=[FoeSpec(count=11)], game=create_game(Dice(seed), explorer_count=4))
        while not duel.battle.outcome and duel.battle.round < 4:
            start = time.process_time()
            run_effects(duel.game, duel.battle, PlayAutomaticTurn())
            list(duel.game.entities.iter_changes())
            await renderer.render_screen(
                build_live_screen(duel.game, duel.battle),
                lambda target: f"{target.control_name}|{target.argument}",
                asyncio.Lock(),
            )
            durations_ms.append(1000 * (time.process_time() - start))
            resolve_all_randomly(duel.game, duel.battle)
    return durations_ms[1:]


def play_validated_battle(simulate, seed):
    game, battle = simulate(seed, assert_battle_invariants)
    assert validate_campaign(game) == [], f"seed {seed}"
    return battle


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--battles", type=int, default=2000)
    parser.add_argument("--ordnance", action="store_true", help="use launchers, and xenos and Chaos ships")
    arguments = parser.parse_args()
    battle_count, simulate = (
        arguments.battles,
        simulate_ordnance_battle if arguments.ordnance else simulate_random_battle,
    )
    with load_registry().set_active():
        durations_ms = asyncio.run(measure_turn_times())
    p99_ms = quantiles(durations_ms, n=100)[-1]
    print(f"12 ships, {len(durations_ms)} turns: median {median(durations_ms):.0f} ms, 99th percentile {p99_ms:.0f} ms")
    if battles := [play_validated_battle(simulate, seed) for seed in range(battle_count)]:
        rounds = [battle.round for battle in battles]
        print(f"{battle_count} battles ended within bounds: median {median(rounds):.0f} rounds, longest {max(rounds)}")
        print(dict(Counter(battle.outcome for battle in battles)))


if __name__ == "__main__":
    main()
