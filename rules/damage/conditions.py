"""Changes to a character's conditions, Fatigue and characteristics."""

from rules.characters.character import Character, Condition
from rules.characters.characteristics import CHARACTERISTIC_NAMES
from rules.crew import Explorer
from rules.damage.fatigue_factor import get_fatigue_gain_factor
from rules.damage.reporting import log_character_change, log_character_note, roll_resistance_test
from rules.dice import Roll
from rules.formatting import join_with_commas
from rules.game import Game

ROUNDS_PER_MINUTE = 12
_INCAPACITATING_CHARACTERISTICS = ("S", "Ag", "Int", "WP")  # at a score of 0


def get_toughness_bonus(character: Character, *, ignores_daemonic: bool = False) -> int:
    """Return `character`'s Toughness Bonus: printed, derived or stated, with Unnatural Toughness and Daemonic."""
    profile = character.profile
    bonus = character.toughness_bonus if isinstance(character, Explorer) else character.get_bonus("T")
    daemonic_multiplier = 2 if profile.has_ability("Daemonic") else 1
    if "T" not in profile.bonuses:
        return bonus * (1 if ignores_daemonic else daemonic_multiplier)
    # A printed bonus includes Daemonic, and still decreases with characteristic damage.
    lost_bonus = (profile.toughness_bonus - character.get_bonus("T")) * daemonic_multiplier
    return max(0, profile.bonuses["T"] - lost_bonus) // (daemonic_multiplier if ignores_daemonic else 1)


def is_dead_or_dying(character: Character) -> bool:
    return any(condition.id in {"dead", "dying"} for condition in character.conditions)


def _ignores_stun_and_fatigue(character: Character) -> bool:
    return character.profile.has_ability("Duty Unto Death") or character.find_condition("frenzied") is not None


def add_condition(
    game: Game,
    character: Character,
    condition_id: str,
    *,
    rounds: int | None = None,
    until_day: int | None = None,
    detail: str = "",
) -> Condition | None:
    """Give `character` the condition and return it, or return None if a talent prevents it.

    With neither `rounds` nor `until_day` it lasts until removed. If it is already in force with the same `detail`,
    the longer duration applies.
    """
    if condition_id == "stunned" and _resist_stun(game, character):
        return None
    condition = Condition(id=condition_id, rounds=rounds, until_day=until_day, detail=detail)
    existing = next((old for old in character.conditions if (old.id, old.detail) == (condition_id, detail)), None)
    if existing and _get_duration_sort_key(existing) >= _get_duration_sort_key(condition):
        return existing
    character.conditions = [*(old for old in character.conditions if old is not existing), condition]
    duration = ""
    if rounds is not None:
        count, unit = (rounds // ROUNDS_PER_MINUTE, "minute") if rounds % ROUNDS_PER_MINUTE == 0 else (rounds, "round")
        # A foe's duration can depend on its Toughness Bonus.
        duration = f" for {count} {unit}{'s' * (count != 1)}" if isinstance(character, Explorer) else ""
    elif until_day is not None:
        day_count = until_day - game.calendar.day
        duration = " for the rest of the day" if day_count <= 1 else f" for {day_count} days"
    log_character_note(game, character, _format_condition(character, condition) + duration)
    return condition


def _format_condition(character: Character, condition: Condition) -> str:
    is_detail_secret = condition.id == "sustaining" and not isinstance(character, Explorer)  # it has the Psy Rating
    return condition.row.name + f" ({condition.detail})" * bool(condition.detail and not is_detail_secret)


def _get_duration_sort_key(condition: Condition) -> tuple[int, int]:
    if condition.rounds is not None:
        return 0, condition.rounds
    return (2, 0) if condition.until_day is None else (1, condition.until_day)


def _resist_stun(game: Game, character: Character) -> bool:
    if _ignores_stun_and_fatigue(character):
        log_character_note(game, character, "Ignores being Stunned")
        return True
    if character.profile.has_ability("Iron Jaw") and roll_resistance_test(game, character, "Toughness"):
        log_character_note(game, character, "Iron Jaw: not Stunned")
        return True
    return False


def remove_condition(game: Game, character: Character, condition_id: str, *, detail: str | None = None) -> bool:
    """Remove each condition `condition_id`, or only the one with `detail`, and return whether there was any."""
    matches = [old for old in character.conditions if old.id == condition_id and detail in {None, old.detail}]
    character.conditions = [old for old in character.conditions if old not in matches]
    for condition in matches:
        log_character_note(game, character, f"Ended: {_format_condition(character, condition)}")
    return bool(matches)


def apply_lethal_result(game: Game, character: Character) -> None:
    """Make an explorer `dying`, which waits for a burnt Fate Point or the GM, and make anyone else `dead`."""
    if is_dead_or_dying(character):
        return
    if isinstance(character, Explorer):
        add_condition(game, character, "dying")
    else:
        character.conditions = []
        add_condition(game, character, "dead")


def add_fatigue(
    game: Game, character: Character, amount: int, *, roll: Roll | None = None, reason: str = "", in_fight: bool = False
) -> None:
    """Add `amount` levels of Fatigue, and collapse `character` if the total exceeds their Toughness Bonus.

    If `in_fight`, Duty Unto Death and Frenzy defer the collapse to `rounds.end_rounds`.
    """
    if amount > 0 and isinstance(character, Explorer) and (factor := get_fatigue_gain_factor(game, character.id)) > 1:
        amount, reason = amount * factor, join_with_commas(reason, f"×{factor} in endless night or day")
    after = max(0, character.fatigue + amount)
    character.fatigue = log_character_change(
        game, character, "Fatigue", character.fatigue, after, roll=roll, reason=reason
    )
    if amount > 0 and not (in_fight and _ignores_stun_and_fatigue(character)):
        apply_fatigue_collapse(game, character)


def apply_fatigue_collapse(game: Game, character: Character) -> None:
    """If Fatigue exceeds a known Toughness Bonus, lower it to the bonus and add 10 - TB minutes of unconsciousness."""
    bonus = get_toughness_bonus(character)
    is_known = bonus > 0 or character.get_characteristic("T") is not None
    if is_known and character.fatigue > bonus:
        character.fatigue = log_character_change(
            game, character, "Fatigue", character.fatigue, bonus, reason="collapse"
        )
        if not is_dead_or_dying(character):
            rounds = max(1, 10 - bonus) * ROUNDS_PER_MINUTE
            add_condition(game, character, "unconscious", rounds=rounds, until_day=game.calendar.day + 1)


def damage_characteristic(
    game: Game,
    character: Character,
    characteristic: str,
    amount: int,
    *,
    permanent: bool = False,
    roll: Roll | None = None,
    reason: str = "",
) -> None:
    """Lower `characteristic`, an abbreviation, by `amount`, to a minimum of 0.

    Toughness 0 is lethal, and Strength, Agility, Intelligence or Willpower 0 incapacitates. If the score is unknown, a
    temporary loss is still recorded, and a permanent loss is only logged.
    """
    name, before = CHARACTERISTIC_NAMES[characteristic], character.get_characteristic(characteristic)
    if amount <= 0:
        return
    if not permanent:
        total = character.characteristic_damage.get(characteristic, 0) + min(
            amount, amount if before is None else before
        )
        character.characteristic_damage = character.characteristic_damage | {characteristic: total}
    if before is None:
        log_character_note(game, character, f"Loses {amount} {name}{' permanently' * permanent}")
        return
    if permanent:
        scores, key = character.profile.characteristics, characteristic
        scores, key = (scores, key) if key in scores else (character.skills, name)
        scores[key] = max(0, scores[key] - amount)
    reason = ", ".join(filter(None, (reason, "permanent" * permanent)))
    after = log_character_change(game, character, name, before, max(0, before - amount), roll=roll, reason=reason)
    if after == 0 and characteristic == "T":
        apply_lethal_result(game, character)
    elif after == 0 and characteristic in _INCAPACITATING_CHARACTERISTICS:
        until_day = None if permanent else game.calendar.day + 1
        add_condition(game, character, "unconscious", until_day=until_day, detail=f"{name} 0")
