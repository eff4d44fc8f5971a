"""Healing characteristic damage, and the test modifiers of a characteristic of 0."""

from collections.abc import Iterator

from rules.characters.character import Character, Condition
from rules.characters.characteristics import CHARACTERISTIC_NAMES
from rules.characters.tables import get_skill_characteristic
from rules.damage.conditions import remove_condition
from rules.damage.reporting import log_character_change
from rules.game import Game
from rules.health.tracks import add_insanity
from rules.skill_tests import FATIGUE_PENALTY, SkillTestRequest, modifier_provider
from rules.skills import MAX_TOTAL_MODIFIER, Modifier

ZERO_PERCEPTION_PENALTY = -30
_UNTESTABLE_AT_ZERO = ("WS", "BS", "Fel")


def heal_characteristic(game: Game, character: Character, characteristic: str, amount: int) -> None:
    """Remove up to `amount` temporary damage from `characteristic`. One that rises from 0 wakes `character`."""
    name, score = CHARACTERISTIC_NAMES[characteristic], character.get_characteristic(characteristic)
    damage = character.characteristic_damage.pop(characteristic, 0)
    if remaining_damage := max(0, damage - amount):
        character.characteristic_damage[characteristic] = remaining_damage
    if score is None:
        log_character_change(game, character, f"{name} damage", damage, remaining_damage)
        return
    healed_score = log_character_change(game, character, name, score, character.get_characteristic(characteristic) or 0)
    has_woken = healed_score > 0 and remove_condition(game, character, "unconscious", detail=f"{name} 0")
    if has_woken and characteristic == "WP":
        add_insanity(game, character, 1, reason="waking from Willpower 0")


def is_zero_score_condition(character: Character, condition: Condition) -> bool:
    """Return whether `condition` comes from a characteristic of `character` that is still 0."""
    return any(
        condition.detail == f"{name} 0" and character.get_characteristic(characteristic) == 0
        for characteristic, name in CHARACTERISTIC_NAMES.items()
    )


@modifier_provider
def _iter_health_modifiers(game: Game, request: SkillTestRequest) -> Iterator[Modifier]:
    if not (character := request.character):
        return
    characteristic = get_skill_characteristic(request.skill)
    if character.get_characteristic("Per") == 0 and characteristic != "T":
        yield Modifier("Perception 0", ZERO_PERCEPTION_PENALTY)
    if characteristic in _UNTESTABLE_AT_ZERO and character.get_characteristic(characteristic) == 0:
        yield Modifier(f"{CHARACTERISTIC_NAMES[characteristic]} 0", -MAX_TOTAL_MODIFIER)
    if character.fatigue and character.find_condition("malignancy_ashen_taste"):
        yield Modifier("Ashen Taste", FATIGUE_PENALTY)
