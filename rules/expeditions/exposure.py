"""Protection from the elements (pages 21 and 23), and the Territory Traits that slow travel (pages 25 and 26)."""

from collections.abc import Iterable

from rules.crew import Explorer
from rules.effects import AdvanceDays
from rules.errors import UserError
from rules.expeditions.environment import ExpeditionEnvironment
from rules.expeditions.models import Expedition, ExpeditionSetting, Protection
from rules.game import Game
from rules.treasure.models import TreasureItem

PROTECTION_NAMES: dict[Protection, str] = {  # in ascending order
    "none": "No protection",
    "weatherproofed": "Weatherproofed armour",
    "enclosed": "Enclosed weatherproofed armour",
    "sealed": "Sealed suits",
}
PROTECTION_BONUSES: dict[Protection, int] = {"weatherproofed": 10, "enclosed": 20}  # against heat and cold
MARCH_DAYS = "1d5"  # from the landing ground to the site; a house rule
_SEALED_KEYWORDS = ("void suit", "power armour", "exploration suit", "lifter armour", "sealed")
_SLOWING_TRAITS = ("broken-ground", "stagnant")


def get_protection(game: Game, explorer: Explorer, setting: ExpeditionSetting) -> Protection:
    """Return the better of the protection issued in `setting` and that of `explorer`'s armour, gear and worn items."""
    items = game.entities.find_all(TreasureItem, parent=explorer.id)
    entries = [
        entry.casefold().replace("-", " ").replace("unsealed", "")
        for entry in (
            explorer.profile.armour,
            *explorer.profile.gear,
            *(item.design.base for item in items if item.is_equipped),
        )
    ]
    levels = [setting.protection, *map(_parse_protection, entries)]
    return max(levels, key=list(PROTECTION_NAMES).index)


def issue_protection(game: Game, setting: ExpeditionSetting, protection: str, *, secret: bool = False) -> None:
    """Issue `protection` to the whole team in `setting`. Raises UserError unless it is a key of `PROTECTION_NAMES`."""
    level = next((level for level in PROTECTION_NAMES if level == protection), None)
    if level is None:
        raise UserError("Choose the protection from the list.")
    setting.protection = level
    game.log_note(f"Issued to the team: {PROTECTION_NAMES[level]}", secret=secret)


def list_unsealed_ids(game: Game, explorers: Iterable[Explorer], setting: ExpeditionSetting) -> list[str]:
    """Return the ids of those of `explorers` who have no environmental seal in `setting`."""
    return [explorer.id for explorer in explorers if get_protection(game, explorer, setting) != "sealed"]


def _parse_protection(entry: str) -> Protection:
    if any(keyword in entry for keyword in _SEALED_KEYWORDS):
        return "sealed"
    if "weatherproof" in entry:
        return "enclosed" if "enclosed" in entry else "weatherproofed"
    return "none"


def get_travel_multiplier(traits: Iterable[str]) -> int:
    """Return the factor on travel times in a territory with `traits`. Each Broken Ground or Stagnant doubles it."""
    return 1 << sum(trait in _SLOWING_TRAITS for trait in traits)


def roll_march(game: Game, expedition: Expedition) -> AdvanceDays:
    """Roll the days from the landing ground to the site of `expedition`. Raises UserError unless it is open."""
    if expedition.stage != "open":
        raise UserError("That expedition is not under way.")
    territory = ExpeditionEnvironment.from_setting(game, expedition.setting).territory
    multiplier = get_travel_multiplier(territory.traits if territory else ())
    days = game.roll_and_log("Days of marching", MARCH_DAYS) * multiplier
    return AdvanceDays(days=days, why="the march to the site" + f", × {multiplier} for the ground" * (multiplier > 1))
