"""Stat blocks for exported documents."""

from collections.abc import Iterable, Mapping

from bot.export.document import Score, StatBlock
from bot.export.screen_blocks import parse_spans
from bot.shared.stat_block import format_profile_lines, format_score_bonus
from bot.ui import Text
from rules.characters.character import Character
from rules.characters.characteristics import CHARACTERISTIC_NAMES
from rules.characters.profile import Profile


def build_character_block(
    character: Character, lines: Iterable[Text | None] = (), printed_bonuses: Mapping[str, int] = {}
) -> StatBlock:
    """Return the characteristics of `character` after damage, followed by the non-blank `lines`."""
    scores = [
        Score(name, str(character.get_characteristic(name)), bonus)
        if (bonus := format_score_bonus(character, name, printed_bonuses))
        else Score(name, "–")
        for name in CHARACTERISTIC_NAMES
    ]
    return StatBlock(scores, [spans for line in lines if line and (spans := parse_spans(line))])


def build_profile_block(
    profile: Profile, toughness_bonus: int = 0, unnatural_bonuses: Mapping[str, int] = {}
) -> StatBlock:
    """Return the stat block of `profile`. The parameters are those of `format_stat_block`."""
    bonus = toughness_bonus or profile.toughness_bonus
    lines = [*format_profile_lines(profile, bonus), *(t"**Weapon** {weapon}" for weapon in profile.weapons)]
    return build_character_block(Character(name="", profile=profile), lines, {"T": bonus, **unnatural_bonuses})
