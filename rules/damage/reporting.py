"""Log events and tests for any character. Numbers are public for an explorer, and secret for anyone else."""

from collections.abc import Sequence

from rules.characters.character import Character
from rules.crew import Explorer
from rules.dice import Roll
from rules.game import Game
from rules.log_events import RollEvent
from rules.skill_tests import SkillTestRequest, resolve_test
from rules.skills import Modifier, SkillResult

ASSUMED_CHARACTERISTIC = 30


def log_character_note(game: Game, character: Character, text: str) -> None:
    """Log the public `text` about `character`."""
    if isinstance(character, Explorer):
        game.log_note(text, explorer_id=character.id)
    else:
        game.log_note(f"{character.name}: {text}")


def log_character_roll(game: Game, character: Character, label: str, roll: Roll, result: str = "") -> None:
    """Log `roll` and its `result` under `label`."""
    if isinstance(character, Explorer):
        game.log_events(RollEvent(what=label, roll=roll, result=result, who=character.id))
    else:
        game.log_events(RollEvent(what=f"{character.name}: {label}", roll=roll, result=result, secret=True))


def log_character_change(
    game: Game, character: Character, label: str, before: int, after: int, *, roll: Roll | None = None, reason: str = ""
) -> int:
    """Log that `character`'s value `label` went from `before` to `after`, and return `after`."""
    if isinstance(character, Explorer):
        return game.log_change(label, before, after, roll, explorer_id=character.id, reason=reason)
    return game.log_change(f"{character.name}: {label}", before, after, roll, reason=reason, secret=True)


def roll_resistance_test(
    game: Game, character: Character, skill: str, modifiers: Sequence[Modifier] = (), tags: Sequence[str] = ()
) -> bool:
    """Return whether `resolve_resistance_test` passes."""
    return resolve_resistance_test(game, character, skill, modifiers, tags).passed


def resolve_resistance_test(
    game: Game, character: Character, skill: str, modifiers: Sequence[Modifier] = (), tags: Sequence[str] = ()
) -> SkillResult:
    """Roll and log `character`'s test of the characteristic `skill`.

    An unknown characteristic is assumed, and logged as assumed: Toughness from a stated bonus, otherwise 30.
    """
    is_explorer, base_target = isinstance(character, Explorer), None
    if character.get_base_target(skill) is None:
        stated_bonus = character.stated_toughness_bonus if isinstance(character, Explorer) else 0
        base_target = stated_bonus * 10 + 5 if stated_bonus and skill == "Toughness" else ASSUMED_CHARACTERISTIC
        if is_explorer:
            log_character_note(game, character, f"{skill} is not on the sheet, so {base_target} is assumed")
    request = SkillTestRequest(
        skill=skill,
        character=character,
        base_target=base_target,
        modifiers=modifiers,
        tags=tags,
        secret=not is_explorer,
    )
    return resolve_test(game, request)
