"""Resolving a typed advance to the characteristic, skill or talent that it buys."""

from cogs.crew.sheet_parsing import parse_skill_entry, require_correct_spelling
from rules.campaign import experience
from rules.characters.characteristics import find_characteristic
from rules.characters.tables import find_ability_row, find_skill_row, load_talent_table
from rules.crew import Explorer
from rules.errors import UserError
from rules.game import Game
from rules.search import find_misspelled_name
from rules.text import validate_name

MAX_ADVANCE_LENGTH = 80


def buy_advance(game: Game, explorer: Explorer, text: str, cost: int | None) -> None:
    """Buy the characteristic, skill or talent that `text` names. Anything unknown is kept as a talent."""
    text = validate_name(text, MAX_ADVANCE_LENGTH)
    if characteristic := find_characteristic(text.removesuffix("+5")):
        experience.buy_characteristic(game, explorer, characteristic, cost)
        return
    if cost is None:
        raise UserError("Give the cost too. The bot knows the costs of characteristics only.")
    if row := find_ability_row(text):
        _, bracket, argument = text.partition("(")
        experience.buy_talent(game, explorer, f"{row.name} ({argument}" if bracket else row.name, cost)
        return
    skill, training, target = parse_skill_entry(text)
    if find_skill_row(skill) or training or explorer.profile.get_training(skill) is not None:
        if target or find_characteristic(skill):
            raise UserError("Name one advance, such as WS, Dodge or Dodge +10.")
        require_correct_spelling(skill)
        experience.buy_skill(game, explorer, skill, cost, training)
        return
    require_correct_spelling(skill)
    if similar_talent := find_misspelled_name(text, [talent.name for talent in load_talent_table().rows]):
        raise UserError(f"There is no talent called “{text}”. Did you mean {similar_talent}? Nothing was changed.")
    experience.buy_talent(game, explorer, "Psy Rating" if skill.casefold() == "psy rating" else text, cost)
