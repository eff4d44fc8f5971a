"""Who may assist a test (Rogue Trader core rulebook, chapter IX)."""

from collections.abc import Sequence

from rules import teams
from rules.characters.characteristics import find_characteristic
from rules.characters.tables import has_any_tag
from rules.crew import Explorer
from rules.errors import UserError
from rules.game import Game
from rules.skills import Modifier

EXCEPTIONAL_LEADER, LEADERSHIP_BONUS = "Exceptional Leader", 10
_REACTION_SKILLS = ("Dodge",)
_RESISTANCE_TAGS = ("fear", "poison", "disease")


def can_be_assisted(skill: str, tags: Sequence[str]) -> bool:
    """Return whether a test of `skill` with `tags` is neither a Reaction nor resistance to Fear, poison or disease."""
    return skill not in _REACTION_SKILLS and not has_any_tag(tags, _RESISTANCE_TAGS)


def find_assistance_problem(game: Game, helper: Explorer, taker: Explorer | None, skill: str) -> str | None:
    """Return why `helper` cannot assist a test of `skill` by `taker`, or None if they can.

    `taker` is None while it is not known who will roll.
    """
    if helper is taker:
        return f"{helper.name} takes this test, so cannot also assist it."
    if not helper.can_act:
        return f"{helper.name} cannot act, so cannot assist."
    if not (find_characteristic(skill) or helper.is_trained(skill)):
        return f"A helper must be trained, and {helper.name}'s sheet does not have {skill}."
    if taker and not teams.is_same_location(game, helper, taker):
        return f"{helper.name} is not in the same place as {taker.name}, so cannot assist."
    return None


def build_leadership_modifier(game: Game, taker: Explorer | None) -> Modifier:
    """Return the Exceptional Leader bonus for `taker`. Raises UserError if no ally beside them can grant it."""
    for ally in teams.list_explorers_with(game, taker) if taker else game.crew:
        if (
            ally is not taker
            and ally.can_act
            and any(row.name == EXCEPTIONAL_LEADER for _, row in ally.list_abilities())
        ):
            return Modifier(EXCEPTIONAL_LEADER, LEADERSHIP_BONUS)
    raise UserError("Exceptional Leader needs another explorer in the same place whose career is Rogue Trader.")
