"""The text of an explorer's sheet, for its screen, previews and exports."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from bot.shared import stat_block
from bot.ui import Text, format_count, format_subtext, join_with_dots, truncate_text
from rules.characters.characteristics import CHARACTERISTIC_NAMES
from rules.crew import HARM_TRACK_LABELS, Explorer
from rules.discovery.cards import format_card
from rules.game import Game
from rules.stations import list_explorer_stations
from rules.worlds.mobility import compute_load


def format_list(
    title: str, entries: Sequence[str], max_length: int | None = None, format_entry: Callable[[str], str] = str
) -> Text | None:
    """Return one line of `entries`, or None if there is none. Those past `max_length` characters are only counted."""
    if not entries:
        return None
    visible_entries, length = [], 0
    for entry in map(format_entry, entries):  # lazily, because deriving a target is slow on a long sheet
        length += len(entry) + 3
        if max_length is not None and length > max_length:
            break
        visible_entries.append(entry)
    omitted_count = len(entries) - len(visible_entries)
    omitted_text = f"and {omitted_count} more" if visible_entries else f"{omitted_count} not shown"
    return t"**{title}** {join_with_dots(*visible_entries, omitted_text if omitted_count else None)}"


def format_identity(game: Game, explorer: Explorer) -> Iterator[Text | None]:
    """Yield the lines of the career, rank, home world, XP and stations of `explorer`."""
    rank_text = f"Rank {explorer.rank}" if explorer.career or explorer.xp_total else None
    yield join_with_dots(explorer.career, rank_text, explorer.home_world)
    if explorer.xp_total:
        yield t"XP **{explorer.xp_total:,}** · {explorer.xp_unspent:,} to spend"
    yield format_list("Stations", [station.label for station in list_explorer_stations(game, explorer)])


def format_scores(explorer: Explorer) -> Iterator[Text]:
    """Yield the lines of the characteristics of `explorer`, if any is known."""
    if any(explorer.get_characteristic(name) is not None for name in CHARACTERISTIC_NAMES):
        yield from stat_block.format_characteristics(explorer)
        has_unnatural = any(explorer.profile.get_multiplier(name) > 1 for name in CHARACTERISTIC_NAMES)
        yield format_subtext("Bonuses are in brackets." + " × marks an Unnatural one." * has_unnatural)
    if explorer.stated_toughness_bonus and explorer.get_characteristic("T") is None:
        yield t"**Toughness Bonus {explorer.stated_toughness_bonus}**"


def format_status(game: Game, explorer: Explorer, max_length: int | None = None) -> Iterator[Text | None]:
    """Yield the lines of the Wounds, Fate Points, harm, conditions, movement and carrying limits of `explorer`."""
    yield stat_block.format_wounds(explorer)
    armour_text = t" · Armour **{explorer.armour}**" if explorer.armour else ""
    psy_text = t" · Psy Rating **{explorer.profile.psy_rating}**" if explorer.profile.psy_rating else ""
    yield t"Fate Points **{explorer.fate}**/{explorer.fate_max}{armour_text}{psy_text}"
    yield join_with_dots(
        *(
            f"{label} {getattr(explorer, track)}"
            for track, label in HARM_TRACK_LABELS.items()
            if getattr(explorer, track) and not (track == "wounds" and explorer.wounds_max)
        )
    )
    losses = [f"{name} -{loss}" for name, loss in explorer.characteristic_damage.items() if loss]
    yield format_list("Characteristic damage", losses, max_length)
    yield format_list("Conditions", list_conditions(game, explorer), max_length)
    load = compute_load(game, explorer)
    yield stat_block.format_movement(explorer, load.mobility)
    yield stat_block.format_load(load)


def format_abilities(explorer: Explorer, max_length: int | None = None) -> Iterator[Text | None]:
    """Yield a line for each list on the sheet, such as skills and gear, of at most about `max_length` characters."""
    profile = explorer.profile
    format_skill = partial(stat_block.format_skill_target, explorer)
    yield format_list("Skills", stat_block.list_known_skills(explorer), max_length and 2 * max_length, format_skill)
    yield format_list("Skill advances earned", list_free_advances(explorer), max_length)
    for label, entries in ("Talents", profile.talents), ("Traits", profile.traits):
        for title, group in stat_block.iter_ability_groups(entries, label):
            yield format_list(title, group, max_length)
    yield format_list("Insight cards", list_insight_cards(explorer), max_length)
    yield format_list("Weapons", profile.weapons, max_length)
    if profile.armour not in ("", "None"):
        yield t"**Wears** {truncate_text(profile.armour, max(20, max_length or len(profile.armour)))}"
    yield format_list("Gear", profile.gear, max_length)


def list_conditions(game: Game, explorer: Explorer) -> list[str]:
    """Return a description of each condition of `explorer`."""
    return [stat_block.format_condition(condition, game.calendar.day) for condition in explorer.conditions]


def list_free_advances(explorer: Explorer) -> list[str]:
    """Return a description of each skill in which `explorer` won advances in play."""
    return [f"{skill} ×{advance_count}" for skill, advance_count in explorer.training.items()]


def list_insight_cards(explorer: Explorer) -> list[str]:
    """Return a description of each Insight card of `explorer`."""
    return [
        f"{format_card(card.card)}: {' or '.join(card.skills)}, {format_count(card.degrees, 'degree')}"
        for card in explorer.insights
    ]
