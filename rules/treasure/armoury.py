"""Items from one line of a character sheet or stat block, such as "3 frag grenades"."""

import re
from dataclasses import replace

from rules.entity import MAX_NAME_LENGTH
from rules.errors import UserError
from rules.game import Game
from rules.text import sanitize_line
from rules.treasure import inventory
from rules.treasure.catalogue import ArmouryEntry, find_armoury_design, find_armoury_entry, split_craftsmanship
from rules.treasure.generator import ItemDesign
from rules.treasure.manual_entry import ProfileInput, build_item
from rules.treasure.models import TreasureItem
from rules.treasure.stats import CraftsmanshipGrade, ItemBaseStats

__all__ = ["ArmouryEntry", "add_named_item", "build_named_item", "find_armoury_entry"]

_COUNTS_BY_WORD = {"a": 1, "an": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "ten": 10}
_COUNT = rf"(?P<count>[1-9][0-9]{{0,4}}|{'|'.join(_COUNTS_BY_WORD)})"
_QUANTITY_REGEXES = (
    re.compile(rf"^{_COUNT}(?: ?[x×] | ?×| (?!(?:m|kg|metres?|meters?)\b))", re.IGNORECASE),
    re.compile(r"(?: x| ?×) ?(?P<count>[1-9][0-9]{0,4})$", re.IGNORECASE),
    re.compile(r" ?\([x×]? ?(?P<count>[1-9][0-9]{0,4})\)$", re.IGNORECASE),
)
_SPARE_CLIPS_REGEX = re.compile(
    r"(?:,| with| and| \+)? \(?(?P<count>[0-9]{1,2}|one|two|three|four|five|six) (?:spare |extra )?"
    r"(?:clips?|reloads?|magazines?|charge packs?)\)?$",
    re.IGNORECASE,
)
_DICE_REGEX = re.compile(r"[0-9]d(?:5|10)\b", re.IGNORECASE)
_ARMOUR_REGEX = re.compile(r"\b(?:aps?|all|head|body|arms|legs)\b", re.IGNORECASE)
_STAT_LINE_REGEXES = (
    re.compile(r"(?P<name>.+?) ?\((?P<stats>(?:[^()]|\([^()]*\))*)\)\.?"),
    re.compile(r"(?P<name>.+?)(?::|;|,| [-–—]) (?P<stats>.+)"),
    re.compile(
        r"(?P<name>.+?) (?P<stats>(?:(?:melee|thrown|pistol|basic|heavy) (?=[-0-9])|AP |[0-9]).+)", re.IGNORECASE
    ),
)


def build_named_item(text: str) -> TreasureItem:
    """Return the item that `text` describes, without adding it to the campaign.

    `text` may state a quantity, craftsmanship, upgrades, spare clips and a stat line, whose values are final. An
    unknown name gives gear with no profile, and unparsable numbers are kept as its note. Raises UserError if `text`
    is blank.
    """
    text = sanitize_line(text)[: inventory.MAX_NOTE_LENGTH]
    if not text:
        raise UserError("Give the item a name.")
    quantity, text = _split_count(text, *_QUANTITY_REGEXES)
    spare_clip_count, weapon_text = _split_count(text, _SPARE_CLIPS_REGEX)
    item = _build_profiled_item(weapon_text) or _build_unknown_item(text)
    item.quantity = quantity or 1
    if spare_clip_count is not None:
        item.spare_clips = spare_clip_count
    return item


def add_named_item(game: Game, holder_id: str, text: str) -> TreasureItem:
    """Add the result of `build_named_item` for `holder_id`. The caller checks permissions and logs the change."""
    item = build_named_item(text)
    inventory.require_item_capacity(game)
    item.holder = holder_id
    return game.entities.add(item)


def _split_count(text: str, *regexes: re.Pattern[str]) -> tuple[int | None, str]:
    for regex in regexes:
        if (match := regex.search(text)) and (remainder := (text[: match.start()] + text[match.end() :]).strip()):
            return _COUNTS_BY_WORD.get(match["count"].lower()) or int(match["count"]), remainder
    return None, text


def _build_profiled_item(text: str) -> TreasureItem | None:
    if design := find_armoury_design(text):
        return TreasureItem(design=design)
    grade, text = split_craftsmanship(text)
    for regex in _STAT_LINE_REGEXES:
        if (match := regex.fullmatch(text)) and (item := _parse_item(match["name"], match["stats"], grade or "common")):
            return item
    # A known name with a remark, such as "Sword (my father's)"
    match = re.fullmatch(r"(?P<name>.+?) ?\((?P<stats>(?!.*[Pp]attern)[^0-9()]+)\)", text)
    if match and (design := find_armoury_design(match["name"])):
        return TreasureItem(design=replace(design, craftsmanship=grade or "common"), note=match["stats"])
    return None


def _parse_item(name: str, stats: str, grade: CraftsmanshipGrade) -> TreasureItem | None:
    if _DICE_REGEX.search(stats):
        profile_input = ProfileInput(damage=stats)
    elif _ARMOUR_REGEX.search(stats):
        profile_input = ProfileInput(armour=stats)
    else:
        return None
    try:
        return build_item(name, grade=grade, profile_input=profile_input)
    except UserError:
        return None


def _build_unknown_item(text: str) -> TreasureItem:
    name = text if len(text) <= MAX_NAME_LENGTH else (text.partition(" (")[0] or text)[:MAX_NAME_LENGTH].strip()
    return TreasureItem(
        design=ItemDesign("gear"), given_name=name, custom=ItemBaseStats(), note="" if name == text else text
    )
