"""Test modifiers and Fate Points from the items that an explorer has equipped."""

from heapq import nlargest

from rules.crew import Explorer
from rules.game import Game
from rules.ships.models import get_flagship
from rules.skill_tests import SHIP_TEST_TAG, SkillTestRequest, modifier_provider
from rules.skills import Modifier
from rules.treasure.models import TreasureItem
from rules.treasure.tables import ItemSkillModifier


def list_equipment_modifiers(game: Game, explorer: Explorer, skill: str, *, aboard: bool = False) -> list[Modifier]:
    """Return the modifiers of the explorer's equipped items to a test of `skill`, without duplicates.

    If `aboard` is true (a ship's test), penalties such as those of bulky equipment are omitted.
    """
    equipped_profiles = [
        (item.name, item.get_profile())
        for item in game.entities.find_all(TreasureItem, parent=explorer.id)
        if item.is_equipped
    ]
    terms = [
        Modifier(name, skill_modifier.value)
        for _, profile in equipped_profiles
        for name, skill_modifier in profile.aids
        if skill_modifier.applies_to_skill(skill) and (skill_modifier.value > 0 or not aboard)
    ]
    tools = [
        (name, ItemSkillModifier(value=profile.bonus, skills=profile.uses))
        for name, profile in equipped_profiles
        if profile.bonus > 0
    ]
    suits = [
        (name, ItemSkillModifier(value=item_profile.strength, skills=("Strength-based",)))
        for name, item_profile in equipped_profiles
        if item_profile.strength
    ]
    for exclusive_group in tools, suits:  # only the best tool and the best suit apply
        applicable = (
            Modifier(name, skill_modifier.value)
            for name, skill_modifier in exclusive_group
            if skill_modifier.applies_to_skill(skill)
        )
        terms += nlargest(1, applicable, key=lambda term: term.value)
    return list(dict.fromkeys(terms))


@modifier_provider
def _list_worn_gear_modifiers(game: Game, request: SkillTestRequest) -> list[Modifier]:
    if not isinstance(request.character, Explorer):
        return []
    return list_equipment_modifiers(game, request.character, request.skill, aboard=SHIP_TEST_TAG in request.tags)


def grant_lucky_fate_point(game: Game, item: TreasureItem) -> None:
    """Give the owner of a Lucky `item` one Fate Point, at most once per session even if it changes owner."""
    if item.packed or item.lucky_in == game.calendar.session or "lucky" not in item.get_profile().tags:
        return
    owner = (
        game.captain
        if item.holder == get_flagship(game).id
        else next((explorer for explorer in game.crew if explorer.id == item.holder), None)
    )
    if owner:
        item.lucky_in = game.calendar.session
        owner.fate = game.log_change("Fate Points", owner.fate, owner.fate + 1, explorer_id=owner.id, reason=item.name)


def grant_session_lucky_fate_points(game: Game) -> None:
    for holder in get_flagship(game), *game.crew:
        for item in game.entities.find_all(TreasureItem, parent=holder.id):
            grant_lucky_fate_point(game, item)
