"""The slots that territories occupy on a world's surface map. `rules.surface.geography` gives each a position."""

from itertools import chain, count
from random import Random

from rules.worlds.models import Place

BASE_SLOT_COUNT = 8  # slots that are regions of every map, with or without a territory


def compute_map_slots(place: Place) -> dict[str, int]:
    """Return the 1-based slot of each territory of `place`, by id. A saved slot is kept unless it is a duplicate.

    Free slots are chosen at random, revealed territories first, so that a slot does not reveal hidden territories.
    """
    slots: dict[str, int] = {}
    for territory in sorted(place.territories, key=lambda territory: (not territory.map_slot, not territory.revealed)):
        if territory.map_slot > 0 and territory.map_slot not in slots.values():
            slots[territory.id] = territory.map_slot
            continue
        base_slots = Random(territory.id).sample(range(1, BASE_SLOT_COUNT + 1), BASE_SLOT_COUNT)
        candidates = chain(base_slots, count(BASE_SLOT_COUNT + 1))
        slots[territory.id] = next(slot for slot in candidates if slot not in slots.values())
    return slots


def assign_map_slots(place: Place) -> None:
    """Save the slot of each territory of `place`, so that later edits to other territories do not move it."""
    slots = compute_map_slots(place)
    for territory in place.territories:
        territory.map_slot = slots[territory.id]
