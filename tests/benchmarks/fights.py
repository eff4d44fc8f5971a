"""Plays seeded fights to the end, and times turns with 30 combatants.

Usage: `python -m tests.benchmarks.fights [FIGHT_COUNT]`
"""

import statistics
import sys
from collections import Counter
from time import process_time

from cogs.fight import images
from cogs.fight.views import build_fight_screen
from rules.campaign.engine import run_effects
from rules.dice import Dice
from rules.fight import setup
from rules.fight.context import FightContext
from rules.fight.projections import project_combatants
from rules.fight.turns import ContinueFight
from rules.validation import validate_campaign
from tests.support.factories import create_game
from tests.support.features import load_registry
from tests.support.fights import LOADOUTS, create_group, equip_explorer, play_seeded_fight


def time_turns(seed, samples):
    game = create_game(Dice(seed), explorer_count=5)
    for explorer, loadout in zip(game.crew, LOADOUTS, strict=False):
        equip_explorer(game, explorer, loadout, wounds=40)
    groups = [create_group("stranded-ork", 10), create_group("gretchin", 10), create_group("squig", 5)]
    fight = setup.create_fight(game, "Benchmark", game.crew, groups)
    for state in fight.combatants:
        state.reaction_order = "auto"
    run_effects(game, fight)
    while not fight.outcome and fight.round <= 4:
        is_npc = FightContext(game, fight).actor.is_npc
        fight.last_input_round, fight.turn.is_automatic = fight.round, True
        fight.automatic_round = fight.round if is_npc and seed % 2 else 0
        label = "consecutive foes' turns" if fight.automatic_round else "one turn"
        start_time = process_time()
        run_effects(game, fight, ContinueFight())
        build_fight_screen(game, fight)
        fight.model_dump_json()
        screen_time = process_time()
        images.draw_fight(project_combatants(FightContext(game, fight)), "Round 1")
        samples.setdefault(label, []).append(screen_time - start_time)
        samples.setdefault("image", []).append(process_time() - screen_time)


def main(fight_count):
    samples = {}
    with load_registry().set_active():
        time_turns(0, {})
        for seed in range(4):
            time_turns(seed, samples)
    for label, seconds in samples.items():
        print(
            f"{label}: median {statistics.median(seconds) * 1000:.1f} ms, maximum {max(seconds) * 1000:.1f} ms of CPU"
        )
    outcomes = Counter()
    for seed in range(fight_count):
        game, fight = play_seeded_fight(seed)
        assert validate_campaign(game) == [], seed
        outcomes[fight.outcome] += 1
    print(dict(outcomes))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 2000)
