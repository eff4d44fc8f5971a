"""Turning the weapons, armour and gear of an imported sheet into items."""

import re

from rules.armour import parse_armour_text
from rules.crew import Explorer
from rules.game import Game
from rules.search import make_comparison_key
from rules.sheets.entities import SheetBaseline
from rules.sheets.markup import mask_brackets, split_outside_brackets
from rules.sheets.models import SheetValues, get_strength_bonus
from rules.sheets.weapon_lines import shift_melee_damage
from rules.treasure.armoury import add_named_item, build_named_item
from rules.treasure.models import TreasureItem


def list_item_lines(sheet: SheetValues) -> list[str]:
    """Return a line for each item on `sheet`. Melee damage excludes the Strength Bonus, as on any item."""
    profile = sheet.profile
    weapons = [shift_melee_damage(line, -get_strength_bonus(profile)) for line in profile.weapons]
    armour_lines = _list_armour_lines(sheet.texts.get("armour", ""))
    if armour_lines and armour_lines[0].startswith("Armour ("):  # bare points may describe a suit among the gear
        layers = (build_named_item(line).get_armour_layer() for line in profile.gear)
        if any(layer and layer.points == parse_armour_text(profile.armour).points for layer in layers):
            armour_lines = []
    return [*weapons, *armour_lines, *profile.gear]


def _list_armour_lines(text: str) -> list[str]:
    if text.lower().startswith("natural armo"):  # a trait gives it
        return []
    if not re.search(r"\d", mask_brackets(text)):
        return split_outside_brackets(text, r"[,;]| and ")
    name = re.split(r"\b(?:all|head|body|arms?|legs?|ap)\b|\d", text, maxsplit=1, flags=re.IGNORECASE)[0]
    return [f"{name.strip(' ,:-(') or 'Armour'} ({text[len(name) :]})"]


def _get_item_key(item: TreasureItem) -> str:
    name = re.sub(r"^(?:poor|good|best)(?:[ -]craftsmanship)? ", "", item.name.lower())
    return make_comparison_key(name).removesuffix("s")


def find_new_items(game: Game, explorer: Explorer | None, sheet: SheetValues) -> dict[str, str]:
    """Return, by key, the lines of the items on `sheet` that `explorer` does not hold and no earlier import listed.

    So an item that was lost, sold or used up in play does not come back.
    """
    known_keys: set[str] = set()
    if explorer:
        known_keys.update(map(_get_item_key, game.entities.find_all(TreasureItem, parent=explorer.id)))
        known_keys.update(baseline.item_keys if (baseline := game.entities.get(SheetBaseline, explorer.id)) else ())
    return {key: line for key, line in _get_lines_by_key(game, sheet).items() if key not in known_keys}


def _get_lines_by_key(game: Game, sheet: SheetValues) -> dict[str, str]:
    lines_by_key: dict[str, str] = {}
    for line in list_item_lines(sheet):
        game.checkpoint()
        lines_by_key.setdefault(_get_item_key(build_named_item(line)), line)
    return lines_by_key


def add_new_items(game: Game, explorer: Explorer, sheet: SheetValues, baseline: SheetBaseline) -> int:
    """Give `explorer` the result of `find_new_items`, record the sheet's items in `baseline`, and return the count."""
    lines = find_new_items(game, explorer, sheet).values()
    for line in lines:
        add_named_item(game, explorer.id, line)
    baseline.item_keys = list(_get_lines_by_key(game, sheet))
    return len(lines)
