"""Saved voyage state."""

from collections.abc import Iterable
from itertools import count, takewhile
from typing import ClassVar, Literal

from rules.entity import IndexFields, SavedModel
from rules.errors import UserError
from rules.flows import Effect, Effects, Flow
from rules.game import Game
from rules.log_events import RollEvent
from rules.references import WeakExplorerId, WeakSystemId
from rules.ships.models import GAUGES, Ship, ShipGauge
from rules.ships.stats import ShipStat, ShipTrait
from rules.ships.travel import list_warp_navigation_modifiers
from rules.skills import Modifier
from rules.table_overrides import AddedRow
from rules.warp.passage import (
    CHARTED_COURSE_BONUS,
    ESTIMATE_STAGE,
    MAX_PASSAGE_DAYS,
    Passage,
    PassagePlan,
    get_passage_leg_day,
)
from rules.warp.tables import load_warp_tables

MAX_VOYAGE_DAYS, MAX_LEG_MODIFIER = 365, 10
GM_RULING_REASON = "GM's ruling"
HIDDEN_DESTINATION_NAME = "an uncharted star"
DEFAULT_DAEMON_WILLPOWER = 70  # chosen for this project; the house rule gives no value

type GaugeValues = dict[ShipGauge, int]
type PortentTruth = Literal["", "true", "partial", "false"]
type VoyageEnding = Literal["", "arrived", "abandoned", "lost"]
type VoyageBlocker = Literal["", "destroyed", "hulk", "seized", "crewless", "broken", "battle"]


class VoyageCourse(SavedModel):
    """The parameters of a voyage that are fixed before departure."""

    days: int
    destination: str = ""
    navigator: str = "common"
    route: str = "ordinary"
    modifiers: list[Modifier] = []  # to Table 1:1
    navigation: list[Modifier] = []  # to Navigation (Warp): each full 10 is 1 on Table 1:1
    leg_days: int = 5
    whole_legs: bool = False  # a partial leg is not rolled, but every voyage has at least one leg
    doubles: str = ""  # id of the event that replaces the result on doubles on Table 1:2 or 1:3
    on_arrival: Effects = []
    # Ids of the systems on the route, for the map; some may be hidden from players
    path: list[WeakSystemId] = []
    unforeseen: int = 0  # extra days that are revealed only on the planned arrival day
    plan: PassagePlan | None = None  # set if the posted Navigator steers


class RecordedChange(SavedModel):
    """A net change of `amount` to the number `label`, or the new `condition` of the component named `label`."""

    label: str
    amount: int = 0
    condition: str = ""
    who: WeakExplorerId = ""


class ChangeGroup(SavedModel):
    """The changes that one cause made during a voyage."""

    day: int  # day of the course
    changes: GaugeValues = {}
    other_changes: list[RecordedChange] = []

    def add_change(self, change: RecordedChange) -> None:
        """Add `change`, merged with any earlier change to the same number."""
        for earlier in self.other_changes:
            if (earlier.label, earlier.who, earlier.condition) == (change.label, change.who, change.condition):
                earlier.amount += change.amount
                return
        self.other_changes.append(change)


class ExternalChangeGroup(ChangeGroup):
    """Changes whose `cause` is not a warp event, such as a site, a battle, a GM or the time in the warp."""

    cause: str
    incident_count: int = 0  # the length of the chronicle when it was recorded, which orders it among the incidents


class VoyageIncident(ChangeGroup):
    """One entry in a voyage's log: a leg's result, or an event triggered by another event."""

    event: str
    throws: list[RollEvent] = []  # the table rolls that selected it; empty if it was triggered otherwise
    shown: bool = False  # visible to players
    unmasked: bool = False  # players know its true identity
    skipped: bool = False
    truth: PortentTruth = ""  # a portent's accuracy, visible only to GMs
    delay: int = 0  # the days that it added to the voyage
    added_row: AddedRow | None = None  # the GM's own event, if `event` is ADDED_ROW_ID


class Voyage(Flow):
    """A warp voyage along a course of `length` days.

    Days `becalmed` or `in_realspace` are additional to `length` and cause no leg rolls. With a `passage`,
    `planned` and `length` are secret, as is everything derived from them.
    """

    kind: ClassVar[str] = "voyage"

    course: VoyageCourse
    passage: Passage | None = None  # set if the posted Navigator steers
    ship_name: str = ""
    planned: int = 0  # the course's days, adjusted for this ship
    length: int = 0  # `planned` plus the days that events have added
    sailed: int = 0
    becalmed: int = 0
    in_realspace: int = 0
    unbroken: int = 0  # consecutive days in the warp
    legs: int = 0  # number of legs rolled so far

    modifiers: list[Modifier] = []  # modifiers to Table 1:1 gained during the voyage
    ruled_modifier: int = 0  # the GM's modifier, added to `modifiers`
    storms: list[tuple[int, int]] = []  # (day after which it began, day on which it ends) for each storm
    watched: bool = False  # a daemon will attack on a low Table 1:1 roll
    hunted: bool = False  # a Daemonship will attack at the end of the course
    daemon_willpower: int = DEFAULT_DAEMON_WILLPOWER
    braved: VoyageBlocker = ""  # the blocker that the GM has ruled to ignore

    chronicle: list[VoyageIncident] = []
    playing: list[int] = []  # stack of indexes into `chronicle`: the active event, then its nested events
    asked_before: int = 0  # `decisions_asked` when the latest event was shown
    at_start: GaugeValues = {}
    booked: GaugeValues = {}  # `at_start` plus every recorded change
    booked_conditions: dict[int, str] | None = None  # by component number; None until the first recording
    component_changes: dict[int, RecordedChange] = {}  # the latest of each component, by its number
    external_changes: list[ExternalChangeGroup] = []
    start_day: int | None = None  # the calendar day of departure; None until the first recording
    other_days: int = 0  # calendar days that passed outside the voyage's own effects, as on an expedition
    ending: VoyageEnding = ""

    def get_index_fields(self) -> IndexFields:
        name = f"Voyage to {self.course.destination}" if self.course.destination else "Warp voyage"
        return IndexFields(name, public=True, open=not self.ending, waiting=bool(self.waiting))

    @property
    def active_incident(self) -> VoyageIncident | None:
        """The innermost active incident, or None."""
        return self.chronicle[self.playing[-1]] if self.playing else None

    @property
    def days_left(self) -> int:
        return self.length - self.sailed

    @property
    def elapsed(self) -> int:
        return self.sailed + self.becalmed + self.in_realspace + self.other_days

    def require_passage(self) -> Passage:
        """Return `passage`. Raises UserError if the voyage has none."""
        if self.passage is None:
            raise UserError("No posted Navigator steers this voyage.")
        return self.passage

    @property
    def visible_length(self) -> int:
        """The length of the course for players. If the ship is overdue, it ends one leg ahead of the ship."""
        if not self.passage or self.ending == "arrived":
            return self.length
        expected_days = (self.passage.expected_days or 0) * (self.passage.stage > ESTIMATE_STAGE)
        return expected_days if expected_days >= max(1, self.sailed) else self.sailed + self.course.leg_days

    def get_leg_day(self, leg_index: int) -> int:
        """Return the day of the course on which the leg `leg_index` is rolled."""
        if self.passage:
            return get_passage_leg_day(leg_index, self.course.leg_days, whole_legs=self.course.whole_legs)
        return leg_index * self.course.leg_days + 1

    def count_legs(self, length: int) -> int:
        """Return the number of legs in a course of `length` days, including any already rolled."""
        if self.passage:
            leg_days = takewhile(lambda day: day <= length, map(self.get_leg_day, count()))
            return max(1, self.legs, len(list(leg_days)))
        full_legs, remaining_days = divmod(length, self.course.leg_days)
        return max(1, self.legs, full_legs + bool(remaining_days and not self.course.whole_legs))

    @property
    def total_leg_count(self) -> int:
        return self.count_legs(self.length)

    @property
    def next_leg_day(self) -> int | None:
        """The day of the course on which the next leg begins, or None if all legs have been rolled."""
        return self.get_leg_day(self.legs) if self.legs < self.total_leg_count else None

    @property
    def storm_end_day(self) -> int:
        return self.storms[-1][1] if self.storms else 0

    @property
    def storm_days_left(self) -> int:
        return max(0, self.storm_end_day - self.sailed)

    def list_leg_modifiers(self, ship: Ship) -> list[Modifier]:
        """Return the non-zero modifiers to Table 1:1 for `ship` that players may see."""
        rows = load_warp_tables().navigators[self.course.navigator], load_warp_tables().routes[self.course.route]
        # A posted Navigator gets these on the Navigation (Warp) tests instead.
        navigation = [] if self.passage else [*list_warp_navigation_modifiers(ship), *self.course.navigation]
        terms = [
            *(Modifier(row.name, row.modifier) for row in rows),
            *self.course.modifiers,
            Modifier(
                " and ".join(term.reason for term in navigation),
                int(sum(modifier.value for modifier in navigation) / 10),
            ),
            *ship.get_stat_breakdown(ShipStat.WARP_ROLL),
            *self.modifiers,
            Modifier(GM_RULING_REASON, self.ruled_modifier),
        ]
        return [term for term in terms if term.value]

    def list_hidden_leg_modifiers(self) -> list[Modifier]:
        """Return the modifiers to Table 1:1 that only GMs may see."""
        return [CHARTED_COURSE_BONUS] if self.passage and self.passage.is_course_charted else []

    def compute_clear_sailing_percent(self, ship: Ship) -> int:
        """Return the chance that a Table 1:1 roll for `ship` leads to no further table."""
        table, modifier = load_warp_tables().basic, sum(term.value for term in self.list_leg_modifiers(ship))
        event_face_count = sum(bool(table.get_row(face + modifier).table) for face in range(1, table.die + 1))
        roll_count = 1 + ship.has_trait(ShipTrait.WARPSBANE)
        return round(100 * (1 - (event_face_count / table.die) ** roll_count))

    def add_leg_modifier(self, reason: str, value: int) -> None:
        """Add `value` to Table 1:1 rolls for the rest of the voyage, keeping one total per `reason`."""
        value += sum(term.value for term in self.modifiers if term.reason == reason)
        self.modifiers = [*(term for term in self.modifiers if term.reason != reason), Modifier(reason, value)]

    def record_delay(self, days: int) -> None:
        if self.active_incident:
            self.active_incident.delay += days


def get_max_days(course: VoyageCourse) -> int:
    return MAX_PASSAGE_DAYS if course.plan else MAX_VOYAGE_DAYS


def read_gauges(ship: Ship) -> GaugeValues:
    return {gauge: getattr(ship, gauge) for gauge in GAUGES}


def get_ship_blocker(ship: Ship) -> VoyageBlocker:
    return ship.fate or (
        "crewless" if not ship.population else "broken" if not ship.morale else "battle" if ship.battle else ""
    )


def get_active_blocker(voyage: Voyage, ship: Ship) -> VoyageBlocker:
    """Return the condition that stops `ship` from sailing, or "" if there is none or the GM waived it."""
    return "" if get_ship_blocker(ship) == voyage.braved else get_ship_blocker(ship)


def find_open_voyage(game: Game) -> Voyage | None:
    return next(iter(game.entities.find_all(Voyage, open=True)), None)


class VoyageEffect(Effect):
    """Base class for an effect that can run only in a voyage's flow."""

    def apply(self, game: Game, flow: Flow) -> Iterable[Effect] | None:
        assert isinstance(flow, Voyage)
        return self.apply_to_voyage(game, flow)

    def apply_to_voyage(self, game: Game, voyage: Voyage) -> Iterable[Effect] | None:
        raise NotImplementedError
