"""The talents and gear that shorten a fall."""

from rules.characters.character import Character
from rules.crew import Explorer
from rules.damage.reporting import log_character_note
from rules.game import Game
from rules.skill_tests import SkillTestRequest, resolve_test
from rules.treasure.models import TreasureItem

JUMP_PACK_ID, JUMP_PACK_SKILL = "jump-pack", "Pilot (Personal)"


def reduce_fall(game: Game, character: Character, metres: int) -> int:
    """Return the part of a fall of `metres` that causes damage. A fall of 0 metres causes none."""
    items = game.entities.find_all(TreasureItem, parent=character.id) if isinstance(character, Explorer) else []
    for item in items:
        is_usable = item.is_equipped and (item.design.base != JUMP_PACK_ID or character.is_trained(JUMP_PACK_SKILL))
        if is_usable and "safe-falls" in item.get_profile().tags:
            log_character_note(game, character, f"{item.name} makes the fall safe")
            return 0
    if not (character.profile.has_ability("Catfall") and character.get_characteristic("Ag")):
        return metres
    request = SkillTestRequest("Agility", character, secret=not isinstance(character, Explorer), reason="Catfall")
    result = resolve_test(game, request)
    return max(0, metres - character.get_bonus("Ag") * (1 + result.degrees)) if result.passed else metres
