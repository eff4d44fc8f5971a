"""`/campaign overview`: the GM's private summary. Every query has a limit, so its cost is bounded."""

from collections.abc import Iterator
from heapq import nsmallest

from bot.ui import Accent, PrivateScreen, ScreenPart, Text, format_count, format_subtext, truncate_text
from rules.colony.models import COLLAPSE_ALERT, SHRUNK_ALERT, Colony, ColonySchedule
from rules.colony.tables import load_colony_tables
from rules.entity import ENTITY_TYPES
from rules.game import Game
from rules.recaps.threads import list_open_threads
from rules.ships.models import get_flagship

MAX_CHECKED_COLONIES, MAX_SECTION_LINES, MAX_NAMES_PER_KIND, MAX_LISTED_NAME_LENGTH = 40, 8, 3, 40
_PREPARATION_LABELS_BY_KIND = {
    "npc": "NPCs",
    "site": "Discovery sites",
    "expedition": "Expeditions",
    "encounter": "Dangers",
    "system": "Systems",
    "planet": "Planets",
    "creature": "Creatures",
    "colony": "Rival colonies",
    "item": "Treasure",
    "recap": "Drafts",
    "table": "Tables",
}
_SIZE_ALERT_LABELS = {SHRUNK_ALERT: "shrunk to Size 1", COLLAPSE_ALERT: "about to be abandoned"}


def _format_section(heading: str, lines: list[Text], empty_text: str) -> ScreenPart:
    omitted_count = len(lines) - MAX_SECTION_LINES
    return [
        t"### {heading}",
        [t"- {line}" for line in lines[:MAX_SECTION_LINES]] or empty_text,
        format_subtext(f"And {omitted_count} more.") if omitted_count > 0 else None,
    ]


def _load_checked_colonies(game: Game, due_days: dict[str, int]) -> list[Colony]:
    """Return the colonies that await an answer, then those whose reports are due first."""
    waiting_ids = game.entities.get_names(Colony, limit=MAX_CHECKED_COLONIES, waiting=True)
    colony_ids = dict.fromkeys([*waiting_ids, *nsmallest(MAX_CHECKED_COLONIES, due_days, key=due_days.__getitem__)])
    game.entities.prefetch_keys((Colony.kind, colony_id) for colony_id in colony_ids)
    return [colony for colony_id in colony_ids if (colony := game.entities.get(Colony, colony_id))]


def _iter_risk_lines(colonies: list[Colony]) -> Iterator[Text]:
    states = load_colony_tables().states
    for colony in colonies:
        risks = [_SIZE_ALERT_LABELS.get(alert) or states[alert].name for alert in colony.list_alerts()]
        risks += [affliction.name for affliction in colony.afflictions if colony.is_running]
        if risks:
            yield t"**{colony.name}**: {truncate_text(', '.join(risks), 80)}"


def _iter_preparation_lines(game: Game) -> Iterator[Text]:
    for kind, label in _PREPARATION_LABELS_BY_KIND.items():
        names = game.entities.get_names(ENTITY_TYPES[kind], limit=MAX_NAMES_PER_KIND + 1, public=False).values()
        if short_names := [truncate_text(name, MAX_LISTED_NAME_LENGTH) for name in names]:
            suffix = " and more" * (len(short_names) > MAX_NAMES_PER_KIND)
            yield t"- **{label}**: {', '.join(short_names[:MAX_NAMES_PER_KIND])}{suffix}"


def _list_due_lines(game: Game, colonies: list[Colony]) -> list[Text]:
    running_colonies = [colony for colony in colonies if colony.is_running]
    due_events = [(colony.due, f"{colony.name} reports") for colony in running_colonies]
    due_events += [
        (explorer_condition.until_day, f"a condition of {explorer.name} ends")
        for explorer in game.crew
        for explorer_condition in explorer.conditions
        if explorer_condition.until_day is not None
    ]
    if stores_days := get_flagship(game).stores_days:
        due_events.append((game.calendar.day + stores_days, "the stores run out, unless the ship is supplied"))
    lines: list[Text] = []
    for day, text in nsmallest(MAX_SECTION_LINES - 3, due_events):
        day_count = day - game.calendar.day
        lines.append(t"**{f'In {format_count(day_count, "day")}' if day_count > 0 else 'Now'}**: {text}")
    return lines


def build_overview_screen(game: Game) -> PrivateScreen:
    due_days = game.entities.get_singleton(ColonySchedule).due
    colonies = _load_checked_colonies(game, due_days)
    unchecked_count = len(due_days.keys() - {colony.id for colony in colonies})
    return PrivateScreen(
        t"## The GM's overview",
        format_subtext(f"Session {game.calendar.session} · {game.calendar.format_date()}"),
        _format_section("Open threads", [*list_open_threads(game)], "None."),
        _format_section("Colonies at risk", [*_iter_risk_lines(colonies)], "None."),
        format_subtext(f"{unchecked_count} that report later were not checked: see /colony list.")
        if unchecked_count
        else None,
        _format_section("Due next", _list_due_lines(game, colonies), "Nothing."),
        t"### Not yet revealed",
        [*_iter_preparation_lines(game)] or "Nothing.",
        accent=Accent.SECRET,
    )
