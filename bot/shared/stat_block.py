"""The stat block of an explorer, NPC or creature, in lines short enough for a phone screen."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import batched

from bot.ui.markdown import Text, format_progress_bar, join_markdown
from rules.characters.character import Character, Condition
from rules.characters.characteristics import CHARACTERISTIC_NAMES
from rules.characters.movement import Mobility, compute_movement
from rules.characters.profile import Profile, split_skill_entry
from rules.characters.tables import find_ability_row
from rules.damage.injuries import has_halved_movement
from rules.formatting import join_with_commas
from rules.search import make_comparison_key
from rules.worlds.mobility import ExplorerLoad


def format_stat_block(
    profile: Profile, toughness_bonus: int = 0, unnatural_bonuses: Mapping[str, int] = {}
) -> list[Text]:
    """Return the lines of the stat block of `profile`.

    A profile from a rulebook passes its printed `toughness_bonus`, and its `unnatural_bonuses` by characteristic.
    """
    bonus = toughness_bonus or profile.toughness_bonus
    return [
        t"### Profile",
        *format_characteristics(Character(name="", profile=profile), {"T": bonus, **unnatural_bonuses}),
        *format_profile_lines(profile, bonus),
        *([t"**Gear** {', '.join(profile.gear)}"] if profile.gear else []),
        *(t"- {weapon}" for weapon in profile.weapons),
    ]


def format_profile_lines(profile: Profile, toughness_bonus: int) -> list[Text]:
    """Return the lines of a stat block between its characteristics and its weapons."""
    lists_by_label = {"Skills": profile.skills, "Talents": profile.talents, "Traits": profile.traits}
    return [
        t"**Wounds** {profile.wounds} · **TB** {toughness_bonus} · **Armour** {profile.armour}",
        *filter(None, [format_movement(Character(name="", profile=profile))]),
        *(t"**{name}** {', '.join(items)}" for name, items in lists_by_label.items() if items),
    ]


def format_score_bonus(character: Character, abbreviation: str, printed_bonuses: Mapping[str, int]) -> str:
    """Return the bonus and any multiplier of the characteristic `abbreviation`; blank if `character` lacks it."""
    score = character.get_characteristic(abbreviation)
    if not (score or (score == 0 and character.characteristic_damage.get(abbreviation))):
        return ""
    bonus = printed_bonuses.get(abbreviation) or character.get_bonus(abbreviation)
    multiplier = character.profile.get_multiplier(abbreviation)
    return f"{bonus}{f', ×{multiplier}' * (multiplier > 1)}"


def format_characteristics(character: Character, printed_bonuses: Mapping[str, int] = {}) -> list[Text]:
    """Return three lines of scores after damage, each with its bonus. `printed_bonuses` outrank derived ones."""

    def format_score(abbreviation: str) -> Text:
        if bonus := format_score_bonus(character, abbreviation, printed_bonuses):
            return t"**{abbreviation} {character.get_characteristic(abbreviation)}** ({bonus})"
        return t"{abbreviation} –"

    return [join_markdown(" · ", map(format_score, row)) for row in batched(CHARACTERISTIC_NAMES, 3, strict=True)]


def format_movement(character: Character, mobility: Mobility | None = None) -> Text | None:
    """Return the line of the profile's stated movement, or else the derived one; None if there is neither."""
    mobility = mobility or Mobility()
    reasons = join_with_commas(
        f"{mobility.gravity} gravity" * (mobility.gravity != "normal"),
        "encumbered" * mobility.is_encumbered,
        "Poor bionics" * mobility.has_poor_bionics,
    )
    suffix = f" ({reasons})" * bool(reasons) + ", halved by injury" * has_halved_movement(character)
    if character.profile.movement and not reasons:
        return t"**Movement** {character.profile.movement}{suffix}"
    movement = compute_movement(character, mobility)
    return t"**Movement** {'/'.join(map(str, movement))}{suffix}" if movement else None


def format_load(load: ExplorerLoad) -> Text | None:
    """Return the line of the weight limits and the weight carried; None if the limits cannot be derived."""
    if not (limits := load.limits):
        return None
    carried_text = f" · carrying {load.carried_kg:,g}" * bool(load.carried_kg)
    return t"**Carry** {limits.carry:,} kg · lift {limits.lift:,} · push {limits.push:,}{carried_text}"


def format_wounds(character: Character) -> Text | None:
    """Return the line of the remaining Wounds and any Critical Damage; None if Wounds are unknown."""
    if not (maximum := character.profile.wounds):
        return None
    remaining = max(0, maximum - character.wounds)
    critical_text = f", {character.critical_damage} Critical Damage" * bool(character.critical_damage)
    return t"{format_progress_bar(remaining, maximum)} Wounds **{remaining}**/{maximum}{critical_text}"


def format_condition(condition: Condition, current_day: int) -> str:
    """Return the name of `condition`, with its detail and remaining duration in brackets."""
    details = [
        condition.detail,
        "" if condition.rounds is None else f"rounds left: {condition.rounds}",
        "" if condition.until_day is None else f"days left: {max(0, condition.until_day - current_day)}",
    ]
    detail_text = ", ".join(filter(None, details))
    return f"{condition.row.name} ({detail_text})" if detail_text else condition.row.name


def list_known_skills(character: Character) -> list[str]:
    """Return the sorted names of the skills that `character` has training or a typed target number in."""
    names = (*(split_skill_entry(entry)[0] for entry in character.profile.skills), *character.skills)
    names_by_key = {make_comparison_key(name): name for name in names if name not in CHARACTERISTIC_NAMES.values()}
    return sorted(names_by_key.values(), key=str.casefold)


def format_skill_target(character: Character, skill: str) -> str:
    """Return `skill` with its base target number and any training bonus, such as "Dodge 48 (+10)"."""
    target, training = character.get_base_target(skill), character.profile.get_training(skill)
    return skill + f" {target}" * (target is not None) + f" (+{training})" * bool(training)


def is_ability_applied(entry: str) -> bool:
    """Return whether any rule reads the talent or trait `entry`."""
    row = find_ability_row(entry)
    return bool(row and (row.applied or row.modifiers))


def iter_ability_groups(entries: Iterable[str], label: str) -> Iterator[tuple[str, list[str]]]:
    """Yield `label` with the applied `entries`, then a second label with the rest. Empty groups are omitted."""
    groups: dict[str, list[str]] = {label: [], f"{label}, not applied": []}
    for entry in entries:
        groups[label if is_ability_applied(entry) else f"{label}, not applied"].append(entry)
    yield from ((title, group) for title, group in groups.items() if group)
