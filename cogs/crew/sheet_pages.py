"""The lines of the detail pages of an explorer's sheet."""

from collections.abc import Iterable, Iterator
from enum import StrEnum

from bot.shared import sheet, stat_block
from bot.ui import Text, format_subtext, truncate_text
from bot.ui.markdown import get_utf16_length, render_markdown
from rules.characters.careers import RANK_THRESHOLDS
from rules.characters.tables import find_ability_row, get_skill_characteristic, load_skill_table
from rules.crew import MAX_ENTRY_LENGTH, Explorer
from rules.game import Game
from rules.pagination import Page

MAX_PAGE_LENGTH, MAX_PAGE_LINES = 3_000, 30


class SheetSection(StrEnum):
    """A view of the sheet. Posted selects hold the values."""

    OVERVIEW = "overview"
    SKILLS = "skills"
    UNTRAINED = "untrained"
    TALENTS = "talents"
    GEAR = "gear"
    STATUS = "status"
    XP = "xp"


SECTION_LABELS = {
    SheetSection.OVERVIEW: "Overview",
    SheetSection.SKILLS: "Skills",
    SheetSection.UNTRAINED: "Untrained skills",
    SheetSection.TALENTS: "Talents and traits",
    SheetSection.GEAR: "Weapons and gear",
    SheetSection.STATUS: "Conditions, cards and notes",
    SheetSection.XP: "XP and advances",
}


def get_section_page(game: Game, explorer: Explorer, section: SheetSection, page_index: int) -> Page[Text]:
    """Return the page of `section` at `page_index`, or the nearest one. Each fits in a message."""
    pages: list[list[Text]] = [[]]
    page_length = line_count = 0
    for line in _iter_section_lines(game, explorer, section):
        game.checkpoint()
        line_length = get_utf16_length(render_markdown(line)) + 1
        if pages[-1] and (page_length + line_length > MAX_PAGE_LENGTH or len(pages[-1]) == MAX_PAGE_LINES):
            pages.append([])
            page_length = 0
        pages[-1].append(line)
        page_length += line_length
        line_count += 1
    page_index = max(0, min(page_index, len(pages) - 1))
    return Page(pages[page_index], page_index, len(pages), line_count)


def _iter_section_lines(game: Game, explorer: Explorer, section: SheetSection) -> Iterator[Text]:
    profile = explorer.profile
    match section:
        case SheetSection.SKILLS:
            yield from (_format_skill(explorer, skill) for skill in stat_block.list_known_skills(explorer))
            yield from _iter_list_lines("Skill advances earned", sheet.list_free_advances(explorer))
        case SheetSection.UNTRAINED:
            yield format_subtext("An untrained Basic skill uses half its characteristic. Others cannot be tested.")
            for row in sorted(load_skill_table().rows, key=lambda row: row.name):
                if explorer.is_basic_skill(row.name) and not explorer.is_trained(row.name):
                    yield _format_skill(explorer, row.name)
        case SheetSection.TALENTS:
            for label, entries in ("Talents", profile.talents), ("Traits", profile.traits):
                for title, group in stat_block.iter_ability_groups(entries, label):
                    yield from _iter_list_lines(title, map(_describe_ability, group))
            if not all(map(stat_block.is_ability_applied, (*profile.talents, *profile.traits))):
                yield format_subtext("What is not applied changes no roll. Add its modifier yourself.")
        case SheetSection.GEAR:
            yield from _iter_list_lines("Weapons", profile.weapons)
            yield from _iter_list_lines("Wears", [profile.armour] * (profile.armour not in ("", "None")))
            yield from _iter_list_lines("Gear", profile.gear)
        case SheetSection.STATUS:
            yield from _iter_list_lines("Conditions", sheet.list_conditions(game, explorer))
            yield from _iter_list_lines("Insight cards", sheet.list_insight_cards(explorer))
            yield from _iter_list_lines("Notes", explorer.notes)
        case SheetSection.XP:
            yield t"**{explorer.xp_unspent:,} XP** to spend · {explorer.xp_spent:,} spent of {explorer.xp_total:,}"
            next_threshold = next((xp for xp in RANK_THRESHOLDS if xp > explorer.xp_spent), None)
            yield f"Rank {explorer.rank}" + (f" · the next is at {next_threshold:,} spent" if next_threshold else "")
            purchases = (f"{purchase.name}: {purchase.cost:,} XP" for purchase in reversed(explorer.purchases))
            yield from _iter_list_lines("Latest purchases", purchases)


def _iter_list_lines(title: str, entries: Iterable[str]) -> Iterator[Text]:
    for index, entry in enumerate(entries):
        if not index:
            yield t"**{title}**"
        yield t"- {truncate_text(entry, 3 * MAX_ENTRY_LENGTH)}"


def _describe_ability(entry: str) -> str:
    row = find_ability_row(entry)
    return f"{entry}: {row.summary}" if row and row.summary else entry


def _format_skill(explorer: Explorer, skill: str) -> Text:
    target, training = explorer.get_base_target(skill), explorer.profile.get_training(skill)
    characteristic = get_skill_characteristic(skill)
    if skill in explorer.skills:
        source = "as typed"
    elif target is None:
        source = f"needs {characteristic}" if characteristic else "asked for at its first test"
    elif training is None:
        source = f"half {characteristic}"
    else:
        source = f"{characteristic} +{training}" if training else f"{characteristic}, trained"
    return t"**{truncate_text(skill, MAX_ENTRY_LENGTH)}{f' {target}' * (target is not None)}** · {source}"
