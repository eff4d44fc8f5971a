"""The unfinished business that the players know of."""

from rules.discovery.models import DiscoverySite
from rules.endeavours.models import Endeavour
from rules.entity import ENTITY_TYPES
from rules.game import Game

MAX_THREADS_PER_KIND = 5
RECENT_SITE_COUNT = 25  # rumours have no index field, so only this many sites are checked for them
_SENTENCES_BY_KIND = {
    "fight": "A fight is undecided: {}.",
    "battle": "A battle is undecided: {}.",
    "voyage": "The ship is still in the warp ({}).",
    "trek": "A team is still on a trek.",
    "site": "{} is still being explored.",
    "expedition": "The expedition “{}” is still out.",
    "colony_grant": "A colony reward is unclaimed: {}.",
}


def list_open_threads(game: Game) -> list[str]:
    """Return a sentence for each of the newest open threads of each kind. Only public entities are read."""
    sentences = [
        sentence.format(name)
        for kind, sentence in _SENTENCES_BY_KIND.items()
        for name in game.entities.get_names(
            ENTITY_TYPES[kind], limit=MAX_THREADS_PER_KIND, open=True, public=True
        ).values()
    ]
    endeavours = game.entities.get_page(Endeavour, 0, MAX_THREADS_PER_KIND, open=True)
    sentences += [
        f"The Endeavour “{endeavour.name}” stands at {endeavour.points:,} Achievement Points."
        for endeavour in endeavours.items
    ]
    if omitted_count := endeavours.item_count - len(endeavours.items):
        sentences.append(f"Other open Endeavours: {omitted_count}.")
    sites = game.entities.search_by_name(DiscoverySite, (), RECENT_SITE_COUNT, open=False, public=True)
    rumours = [f"The rumour of {site.name} has not been followed up." for site in sites if site.stage == "rumour"]
    return sentences + rumours[:MAX_THREADS_PER_KIND]
