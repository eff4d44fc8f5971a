"""What a character's injuries prevent, and their modifiers that depend on a score."""

from collections.abc import Iterator

from rules.armour import ArmourLayer, format_location, list_armour_layers
from rules.characters.character import Character
from rules.characters.tables import get_skill_characteristic
from rules.game import Game
from rules.skill_tests import SkillTestRequest, modifier_provider
from rules.skills import Modifier

_UNUSABLE_HAND_IDS = frozenset({"useless_arm", "useless_hand", "broken_arm", "lost_hand", "lost_arm"})
_HALVED_MOVEMENT_IDS = frozenset({"slowed", "broken_leg", "lost_foot", "lost_leg"})
FRACTURE_IDS = frozenset({"broken_arm", "broken_leg", "broken_fingers"})  # they take weeks to mend once treated
TREATABLE_INJURY_IDS = FRACTURE_IDS | {"slowed", "useless_arm", "useless_hand", "broken_ribs", "open_wound"}
"""Injuries that medical treatment ends. Lost body parts need a replacement."""


def is_limited_to_half_actions(character: Character) -> bool:
    return character.find_condition("winded") is not None


def has_halved_movement(character: Character) -> bool:
    return any(condition.id in _HALVED_MOVEMENT_IDS for condition in character.conditions)


def can_dodge(character: Character) -> bool:
    return not (character.find_condition("lost_leg") or character.find_condition("broken_leg"))


def can_shoot(character: Character) -> bool:
    return character.find_condition("blinded") is None


def count_usable_hands(character: Character) -> int:
    """Return the number of hands that can hold a weapon. An open wound occupies one."""
    hand_count = 4 if character.profile.has_ability("Multiple Arms") else 2
    injured_arms = {condition.detail for condition in character.conditions if condition.id in _UNUSABLE_HAND_IDS}
    return max(0, hand_count - len(injured_arms) - bool(character.find_condition("open_wound")))


def list_effective_armour_layers(game: Game, character: Character) -> list[ArmourLayer]:
    """Return `character`'s armour layers, without worn armour at the locations where it has been torn off."""
    layers = list_armour_layers(game, character)
    exposed_names = {condition.detail for condition in character.conditions if condition.id == "armour_removed"}
    if not exposed_names:
        return layers
    return [
        layer
        if layer.stacks or layer.innate
        else layer._replace(
            points={key: value for key, value in layer.points.items() if format_location(key) not in exposed_names}
        )
        for layer in layers
    ]


@modifier_provider
def _iter_weakened_modifiers(game: Game, request: SkillTestRequest) -> Iterator[Modifier]:
    character = request.character
    if character and character.find_condition("weakened") and get_skill_characteristic(request.skill) in {"WS", "BS"}:
        yield Modifier("Weakened", -((request.base_target or character.get_base_target(request.skill) or 0) // 2))
