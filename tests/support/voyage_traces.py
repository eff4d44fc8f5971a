"""Traces of seeded voyages with an NPC Navigator.

`npc_voyages_1.1.0.json` holds this module's output at release 1.1.0, so it uses only names which that release has.
"""

import json

from rules.dice import Dice
from rules.ships.models import get_flagship
from tests.support.decisions import resolve_all_randomly
from tests.support.factories import create_game
from tests.support.ships import configure_flagship
from tests.support.voyages import run_voyage

TRACE_COUNT = 40


def trace_voyage(seed):
    """Play the voyage for `seed`, and return its saved body at the first decision and its outcome."""
    game = create_game(Dice(seed))
    configure_flagship(game, *["runecaster"] * (seed % 4 == 0))
    steady_fields = {"leg_days": 7, "whole_legs": True} if seed % 5 == 0 else {}
    route = ("ordinary", "maw", "well_mapped")[seed % 3]
    voyage = run_voyage(game, 3 + seed, route=route, unforeseen=6 * (seed % 7 == 0), **steady_fields)
    first_body = voyage.model_dump(mode="json")
    resolve_all_randomly(game, voyage)
    ship = get_flagship(game)
    return first_body, {
        "events": " ".join(f"{incident.day}:{incident.event}" for incident in voyage.chronicle),
        "days": [voyage.planned, voyage.length, voyage.elapsed, game.calendar.day],
        "gauges": [ship.hull_integrity, ship.population, ship.morale, ship.stores_days],
        "ending": voyage.ending,
        "next_roll": game.dice.roll_die(1_000_000),
    }


if __name__ == "__main__":
    traces = [trace_voyage(seed) for seed in range(TRACE_COUNT)]
    open_body = next(body for body, _ in traces if body["waiting"] and body["sailed"] < body["length"])
    print(json.dumps({"open_voyage": open_body, "outcomes": [outcome for _, outcome in traces]}))
