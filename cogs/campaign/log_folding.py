"""Folds runs of routine journal entries, such as set-up and plain dice rolls, into one item of the log."""

from collections import Counter
from dataclasses import dataclass
from functools import cache
from itertools import groupby

from bot.core.journal_titles import load_action_titles, upgrade_title
from bot.db.records import JournalEntry
from bot.ui import ScreenPart, format_count, format_subtext, truncate_text
from rules.game import Game

MIN_RUN_LENGTH = 3
_SETUP_ACTION_PREFIXES = (
    "/crew set", "/crew join", "/crew captain", "/crew seating", "/crew post", "crew.import", "/campaign settings",
    "campaign.figures", "/treasure add", "/colony add", "/shipyard new", "shipyard.draft.", "/npc add", "npc.edit",
    "/campaign recap", "recap.edit",
)  # fmt: skip
_ROLL_TITLES = ("Dice rolled", "Test rolled")  # without a subject, so outside any voyage, site or scene


@dataclass(frozen=True, slots=True)
class LogItem:
    """One entry, or a run of them under `run_label`. `entries` is newest first."""

    entries: list[JournalEntry]
    run_label: str = ""

    @property
    def run_title(self) -> str:
        return f"{self.run_label}: {format_count(len(self.entries), 'entry', 'entries')}"


@cache
def _get_setup_titles() -> frozenset[str]:
    return frozenset(title for name, title in load_action_titles().items() if name.startswith(_SETUP_ACTION_PREFIXES))


def _get_description(entry: JournalEntry) -> str:
    return upgrade_title(entry.title).partition(": ")[0]


def get_run_label(entry: JournalEntry) -> str:
    """Return the label of the runs that `entry` can be part of, or "" if it is always listed."""
    if upgrade_title(entry.title) in _ROLL_TITLES:
        return "Dice rolls"
    return "Sheets and set-up" if _get_description(entry) in _get_setup_titles() else ""


def fold_entries(entries: list[JournalEntry]) -> list[LogItem]:
    items = []
    for label, group in groupby(entries, get_run_label):
        run = list(group)
        items += [LogItem(run, label)] if label and len(run) >= MIN_RUN_LENGTH else [LogItem([entry]) for entry in run]
    return items


def format_run(game: Game, item: LogItem) -> ScreenPart:
    latest_entry, counts = item.entries[0], Counter(map(_get_description, reversed(item.entries)))
    summary = ", ".join(description + f" ×{count}" * (count > 1) for description, count in counts.items())
    return [
        t"**{item.run_title}**",
        format_subtext(t"{game.calendar.format_date(latest_entry.day)} · <t:{latest_entry.time}:R>"),
        truncate_text(summary, 200),
    ]
