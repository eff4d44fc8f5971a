"""Vacuum and suffocation, for any character (core rulebook, chapter IX)."""

from typing import Literal

from rules.characters.character import Character
from rules.characters.weapons import DamageType
from rules.damage.conditions import add_condition, add_fatigue, get_toughness_bonus, is_dead_or_dying
from rules.damage.hits import apply_damage
from rules.damage.models import Hit
from rules.damage.reporting import ASSUMED_CHARACTERISTIC, log_character_note, roll_resistance_test
from rules.damage.rolls import roll_damage
from rules.game import Game
from rules.skill_tests import find_immunity
from rules.skills import Modifier

MAX_EXPOSURE_ROUNDS = 30
LEAK_MODIFIER_PER_ROUND = -10

type ExposureKind = Literal["vacuum", "space", "slow_leak", "suffocation"]


def expose_character(game: Game, character: Character, kind: ExposureKind, round_count: int) -> None:
    """Apply one unbroken exposure of `round_count` rounds. It stops at a lethal result."""
    if immunity := find_immunity(character, ["suffocation" if kind == "suffocation" else "vacuum"], "Toughness"):
        log_character_note(game, character, f"{immunity}: unharmed by the lack of air")
        return
    bonus = get_toughness_bonus(character)
    if not bonus and character.get_characteristic("T") is None:
        bonus = ASSUMED_CHARACTERISTIC // 10
        log_character_note(game, character, f"Toughness is not on the sheet, so a bonus of {bonus} is assumed")
    safe_round_count = bonus if kind in ("vacuum", "space") else 2 * bonus
    log_character_note(game, character, f"Rounds without air: {round_count}. Damage starts after {safe_round_count}")
    for round_number in range(1, round_count + 1):
        if not is_dead_or_dying(character):
            _apply_round(game, character, kind, round_number - safe_round_count)


def _apply_round(game: Game, character: Character, kind: ExposureKind, unsafe_round_number: int) -> None:
    """`unsafe_round_number` is 1 in the first round that causes damage, and 0 or less before it."""
    if unsafe_round_number <= 0:
        if kind == "suffocation" and not roll_resistance_test(game, character, "Toughness"):
            add_fatigue(game, character, 1, reason="holding breath")
    elif kind == "suffocation":
        add_condition(game, character, "unconscious", until_day=game.calendar.day + 1, rounds=1)
        _inflict_damage(game, character, "1d10", "I", "suffocation", ignores_toughness=True)
    elif kind == "slow_leak":
        modifier = Modifier("thinning air", LEAK_MODIFIER_PER_ROUND * (unsafe_round_number - 1))
        has_passed = roll_resistance_test(game, character, "Toughness", [modifier])
        _inflict_damage(game, character, "1d5" if has_passed else "1d10", "X", "a slow leak")
    else:
        _inflict_damage(game, character, "1d10+3", "X", "vacuum")
        if (
            kind == "space"
            and not is_dead_or_dying(character)
            and not roll_resistance_test(game, character, "Toughness", tags=["cold"])
        ):
            _inflict_damage(game, character, "1d10", "E", "the cold of space")


def _inflict_damage(
    game: Game, victim: Character, dice: str, damage_type: DamageType, source: str, *, ignores_toughness: bool = False
) -> None:
    hit = Hit(
        damage=roll_damage(game.dice, dice, is_attack=False),
        damage_type=damage_type,
        ignores_armour=True,
        ignores_toughness=ignores_toughness,
        in_fight=False,
        source=source,
    )
    apply_damage(game, victim, hit)
