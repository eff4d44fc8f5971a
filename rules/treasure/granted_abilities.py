"""Keeps `Profile.item_abilities` equal to the talents and traits that an explorer's equipped items grant."""

from rules.crew import Explorer
from rules.game import Game
from rules.treasure.models import TreasureItem


def update_item_abilities(game: Game, explorer: Explorer) -> None:
    items = game.entities.find_all(TreasureItem, parent=explorer.id)
    granted = {entry for item in items if item.is_equipped for entry in item.get_profile().grants}
    explorer.profile.item_abilities = sorted(granted - {*explorer.profile.talents, *explorer.profile.traits})


def review_item_abilities(game: Game) -> None:
    """Update the explorers whose items the action may have changed. An action with no log event changed none."""
    entities = [*game.entities.list_loaded(), *game.entities.list_removed()] if game.events else []
    items = [entity for entity in entities if isinstance(entity, TreasureItem)]
    for explorer in game.crew if items else ():
        held_items = (item for item in items if item.holder == explorer.id)
        if explorer.profile.item_abilities or any(item.get_profile().grants for item in held_items):
            update_item_abilities(game, explorer)
