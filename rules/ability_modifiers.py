"""What a character's talents, traits and conditions do to a test."""

from collections.abc import Sequence
from typing import Literal

from rules.characters.character import Character
from rules.characters.movement import parse_size_step
from rules.characters.profile import split_entry
from rules.characters.tables import ModifierRule, has_any_tag
from rules.skills import Modifier, includes_skill, normalize_skill_name

type AbilityEffect = Literal["rerolls", "immunity", "bonus_degree", "fate_passes"]

CONCEALMENT_PER_SIZE_STEP = -10


def list_ability_modifiers(character: Character, skill: str, tags: Sequence[str]) -> list[Modifier]:
    """Return the modifiers of talents and traits to a test of `skill`. One that is listed twice counts once."""
    modifiers = [
        Modifier(row.name, rule.value)
        for entry, row in character.list_abilities()
        for rule in row.modifiers
        if rule.applies_to(skill, tags)
        and _matches_argument(rule, entry, skill, tags)
        and (not rule.trained_only or character.is_trained(skill))
    ]
    if skill == "Concealment" and (size_step := parse_size_step(character.profile)):
        modifiers.append(Modifier("Size", CONCEALMENT_PER_SIZE_STEP * size_step))
    return list(dict.fromkeys(modifiers))


def _matches_argument(rule: ModifierRule, entry: str, skill: str, tags: Sequence[str]) -> bool:
    arguments = [argument.strip() for argument in split_entry(entry)[1].split(",")]
    if rule.argument == "skill":
        return any(includes_skill(normalize_skill_name(argument, [skill]), skill) for argument in arguments)
    return not rule.argument or has_any_tag(tags, arguments)


def list_condition_modifiers(character: Character, skill: str, tags: Sequence[str]) -> list[Modifier]:
    """Return the modifiers of conditions to a test of `skill`. A condition that is in force twice counts once."""
    rows = {condition.id: condition.row for condition in character.conditions}.values()
    return [Modifier(row.name, rule.value) for row in rows for rule in row.modifiers if rule.applies_to(skill, tags)]


def find_ability(character: Character, effect: AbilityEffect, skill: str, tags: Sequence[str] = ()) -> str | None:
    """Return the name of a talent or trait of `character` that has `effect` on a test of `skill`, or None."""
    rows = (row for _, row in character.list_abilities())
    return next((row.name for row in rows if (rule := getattr(row, effect)) and rule.applies_to(skill, tags)), None)


def list_situation_tags(character: Character) -> list[str]:
    """Return the tags, such as "Fear" or a Peer group, with which a talent or trait of `character` changes a test."""
    tags: list[str] = []
    for entry, row in character.list_abilities():
        for rule in filter(None, (*row.modifiers, row.rerolls, row.immunity)):
            tags += [tag.replace("_", " ").capitalize() for tag in (*rule.requires, *rule.unless)]
        if any(rule.argument == "tag" for rule in row.modifiers):
            tags += [argument.strip() for argument in split_entry(entry)[1].split(",")]
    return list(dict.fromkeys(filter(None, tags)))
