"""Sorts the public log events of a session into the topics of its recap.

Events are recognised by their saved wording, so that the journals of earlier releases need no migration.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from rules import log_patterns
from rules.battle.turns import OUTCOME_LABELS
from rules.log_events import ChangeEvent, HeadlineEvent, LogEvent, NoteEvent
from rules.warp.legs import ENDING_TITLES

# Each event that matches adds the first group to the topic.
_TOPIC_PATTERNS = {
    topic: re.compile(pattern)
    for topic, pattern in {
        "surveyed": r"Surveyed: (.+)",
        "trek": r"A team lands on (.+)",
        "deposit": r"Found in .+?: (.+), Abundance \d+",
        "settlement": r"The team finds a settlement: (.+)",
        "identified": r"Identified on .+?: (.+)",
        "expedition": r"An expedition sets out: (.+)",
        "rumour": r"A rumour is heard of (.+)",
        "npc": r"Met or heard of: (.+)",
        "danger": r"Danger: (.+)",
        "loot": r"(?:Treasure found|Loot in the hold): (.+)",
        "purchase": r"Acquired, and .+?: (.+)",
        "reward": r"Reward: (.+)",
        "commissioned": r"(.+) is commissioned: .+",
        "endeavour_begun": r"An Endeavour begins: (.+)",
        "objective": r"Objective achieved: (.+)",
        "endeavour_complete": r"Endeavour complete: (.+)",
        "endeavour_abandoned": r"Endeavour abandoned: (.+)",
        "standing_gained": r"The dynasty gains (.+)",
        "standing_lost": r"The dynasty (?:loses|calls in) (.+)",
        "colony_report": r"(.+) reports: cycle .+",
    }.items()
}
_TURNING_POINT_PATTERN = re.compile(r"(.+) is (founded|seized|sold|lost|the dynasty's|cursed: .+)")
_MUTINY_PATTERN = re.compile(r"The mutineers seize (.+)")
_BATTLE_START_PATTERN, _FIGHT_START_PATTERN = re.compile(r"Battle is joined: (.+)"), re.compile(r"A fight begins: (.+)")
_FIGHT_END_PATTERN = re.compile(r"(Victory|Defeat|The explorers escaped|Ended by the GM): (.+)")
_CRITICAL_PATTERN = re.compile(r"Critical Damage(?: \d+)? to the ([^.]+)\..*", re.DOTALL)
_DEATH_PATTERN = re.compile(r"(Dead|Dying)(?: \(.*\))?")


@dataclass(slots=True)
class Trip:
    """A warp voyage or a move within a system. `ending` is a voyage's last headline, or "" while it is under way."""

    is_warp: bool
    destination: str = ""
    ending: str = ""
    incidents: list[str] = field(default_factory=list)


@dataclass(slots=True)
class Combat:
    """A void battle or a personal fight. `outcome` is its last headline, or "" while it is under way."""

    is_void_battle: bool
    name: str
    outcome: str = ""


@dataclass(slots=True)
class SessionDigest:
    """Call `add_entry` for each journal entry that was not undone, oldest first."""

    trips: list[Trip] = field(default_factory=list)
    combats: list[Combat] = field(default_factory=list)
    topics: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    explorer_topics: defaultdict[str, list[tuple[str, str]]] = field(default_factory=lambda: defaultdict(list))
    cards_by_site: Counter[str] = field(default_factory=Counter)
    changes: defaultdict[str, list[ChangeEvent]] = field(default_factory=lambda: defaultdict(list))  # by label

    def add_entry(self, title: str, events: Iterable[LogEvent]) -> None:
        """Record the public ones of `events`. `title` is that of their journal entry."""
        subject = title.partition(": ")[2] or title  # release 1.0.0 saved only the subject
        for event in events:
            match event:
                case _ if event.secret:
                    pass
                case NoteEvent() if title == log_patterns.NOTE_TITLE:
                    self.topics["note"].append(event.text)
                case ChangeEvent():
                    self.changes[event.what].append(event)
                case NoteEvent() if not self._add_common_text(event.text):
                    self._add_note(event, subject)
                case HeadlineEvent() if not self._add_common_text(event.title):
                    self._add_headline(event, subject)

    def _get_open_voyage(self) -> Trip | None:
        return self.trips[-1] if self.trips and self.trips[-1].is_warp and not self.trips[-1].ending else None

    def _add_common_text(self, text: str) -> bool:
        """Record `text` if it has a topic or moves the ship, and return whether it did."""
        if log_patterns.WARP_ENTRY_PATTERN.fullmatch(text):
            self.trips.append(Trip(is_warp=True))
        elif match := log_patterns.SYSTEM_ARRIVAL_PATTERN.fullmatch(text):
            if self.trips and self.trips[-1].is_warp and not self.trips[-1].destination:
                self.trips[-1].destination = match[1]
            elif not self.trips or self.trips[-1].destination != match[1]:
                self.trips.append(Trip(is_warp=False, destination=match[1]))
        elif match := log_patterns.PLACE_ARRIVAL_PATTERN.fullmatch(text):
            self.trips.append(Trip(is_warp=False, destination=match[1]))
        else:
            for topic, pattern in _TOPIC_PATTERNS.items():
                if match := pattern.fullmatch(text):
                    self.topics[topic].append(match[1])
                    return True
            return False
        return True

    def _add_note(self, event: NoteEvent, subject: str) -> None:
        if event.text.startswith("The deck is shuffled"):
            self.cards_by_site[subject] += 0
        elif not event.who:
            return
        elif event.text == "Joins the crew":
            self.explorer_topics["joined"].append((event.who, ""))
        elif match := _CRITICAL_PATTERN.fullmatch(event.text):
            self.explorer_topics["critical"].append((event.who, match[1].lower()))
        elif match := _DEATH_PATTERN.fullmatch(event.text):
            self.explorer_topics["death" if match[1] == "Dead" else "near_death"].append((event.who, ""))

    def _add_headline(self, event: HeadlineEvent, subject: str) -> None:
        title, voyage = event.title, self._get_open_voyage()
        if event.emblem.startswith("card:"):
            self.cards_by_site[subject] += 1
        elif title in ENDING_TITLES.values():
            if voyage is None:  # it began in an earlier session
                self.trips.append(voyage := Trip(is_warp=True))
            voyage.ending = title
            if subject.startswith("Voyage to "):
                voyage.destination = subject.removeprefix("Voyage to ")
        elif match := _BATTLE_START_PATTERN.fullmatch(title):
            self.combats.append(Combat(is_void_battle=True, name=match[1]))
        elif match := _FIGHT_START_PATTERN.fullmatch(title):
            self.combats.append(Combat(is_void_battle=False, name=match[1]))
        elif title in OUTCOME_LABELS.values():
            self._end_combat(event.summary.rpartition(" ends in round ")[0], title, is_void_battle=True)
        elif match := _FIGHT_END_PATTERN.fullmatch(title):
            self._end_combat(match[2], match[1], is_void_battle=False)
        elif match := _TURNING_POINT_PATTERN.fullmatch(title):
            predicate = "became the dynasty's" if match[2] == "the dynasty's" else f"was {match[2]}"
            self.topics["turning_point"].append(f"{match[1]} {predicate}.")
        elif match := _MUTINY_PATTERN.fullmatch(title):
            self.topics["turning_point"].append(f"Mutineers seized {match[1]}.")
        elif voyage and event.source:
            voyage.incidents.append(title)

    def _end_combat(self, name: str, outcome: str, *, is_void_battle: bool) -> None:
        combat = next((combat for combat in self.combats if combat == Combat(is_void_battle, name)), None)
        if combat is None:  # it began in an earlier session
            self.combats.append(combat := Combat(is_void_battle, name))
        combat.outcome = outcome
