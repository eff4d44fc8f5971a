"""The passage of combat rounds for one character: durations, fire and the conditions that can kill."""

from rules.characters.character import Character
from rules.damage.conditions import (
    add_fatigue,
    apply_fatigue_collapse,
    apply_lethal_result,
    is_dead_or_dying,
    remove_condition,
)
from rules.damage.hits import add_wounds, compute_wounds
from rules.damage.injuries import count_usable_hands
from rules.damage.models import DamageResult, Hit
from rules.damage.reporting import log_character_roll
from rules.damage.rolls import roll_damage
from rules.game import Game

BLOOD_LOSS_DEATH_PERCENT, INJURY_WORSENING_PERCENT = 10, 20
_POSTURE_AND_EQUIPMENT_IDS = frozenset({"prone", "pinned", "armour_removed"})


def advance_round(
    game: Game, character: Character, *, is_minor_foe: bool = False, is_active: bool = True, in_fight: bool = True
) -> DamageResult:
    """Apply one round of `character`'s conditions and decrement their durations. Call it at the end of their turn.

    `is_active` is whether they acted in the round, which broken ribs make dangerous.
    """
    result = DamageResult(location="body")
    if is_dead_or_dying(character):
        return result
    is_active = is_active and character.can_act
    for condition in list(character.conditions):
        if condition.rounds is not None:
            condition.rounds -= 1
            if condition.rounds <= 0:
                remove_condition(game, character, condition.id, detail=condition.detail)
    if character.find_condition("on_fire"):
        fire = Hit(
            damage=roll_damage(game.dice, "1d10"), is_fire=True, damage_type="E",
            ignores_armour=True, is_minor_foe=is_minor_foe, in_fight=in_fight, source="on fire",
        )  # fmt: skip
        add_wounds(game, character, compute_wounds(game, character, fire, result), fire, result)
        if not is_dead_or_dying(character):
            add_fatigue(game, character, 1, reason="on fire", in_fight=in_fight)
    if _roll_condition_risk(game, character, "blood_loss", BLOOD_LOSS_DEATH_PERCENT) and (
        not character.profile.has_ability("Die Hard")
        or _roll_condition_risk(game, character, "blood_loss", BLOOD_LOSS_DEATH_PERCENT, ", again for Die Hard")
    ):
        apply_lethal_result(game, character)
    if is_active and _roll_condition_risk(game, character, "broken_ribs", INJURY_WORSENING_PERCENT):
        apply_lethal_result(game, character)
    if not (character.can_act and count_usable_hands(character)) and _roll_condition_risk(
        game, character, "open_wound", INJURY_WORSENING_PERCENT
    ):
        roll = game.dice.roll_formula("2d10")
        hit = Hit(damage=roll.total, damage_type="R", is_minor_foe=is_minor_foe, in_fight=in_fight, source="open wound")
        add_wounds(game, character, roll.total, hit, result, roll)
    result.is_lethal = is_dead_or_dying(character)
    return result


def _roll_condition_risk(game: Game, character: Character, condition_id: str, percent: int, suffix: str = "") -> bool:
    """Return whether a d100 is at most `percent`; False without a roll if `character` lacks the condition."""
    if is_dead_or_dying(character) or not (condition := character.find_condition(condition_id)):
        return False
    roll = game.dice.roll_formula("1d100")
    outcome = "worsens" if roll.total <= percent else "no change"
    log_character_roll(game, character, f"{condition.row.name} ({percent}% risk{suffix})", roll, outcome)
    return roll.total <= percent


def end_rounds(game: Game, character: Character) -> None:
    """End the conditions that are counted in rounds, when a fight or hazard is over and rounds are no longer counted.

    Fire and Blood Loss remain: `rules.damage.ongoing_harm.ResolveOngoingHarm` asks for the tests that end them.
    """
    apply_fatigue_collapse(game, character)
    character.conditions = [
        condition
        for condition in character.conditions
        if condition.rounds is None and condition.id not in _POSTURE_AND_EQUIPMENT_IDS
    ]
