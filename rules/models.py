"""Singleton entities of a campaign. Each has its own row, so each can be undone independently."""

from typing import ClassVar

from rules.books import Book, BookSet
from rules.entity import Entity, IndexFields, SavedModel
from rules.references import ColonyId, ExplorerId, SystemId, SystemPlaceId

DAYS_IN_YEAR = 365
MAX_WAIT_HOURS = 720
LOCAL_MODIFIER_REASON = "this system"  # label for a `Surroundings` modifier, whose real cause may be secret


class Campaign(Entity):
    """Campaign settings and role assignments."""

    kind: ClassVar[str] = "campaign"

    name: str = "The Dynasty"
    gms: list[int] = []  # Discord user ids
    provisional_gm: bool = False  # the creator lacks Manage Server, so is GM only until one is appointed
    captain: ExplorerId = ""  # an explorer's id
    seating: list[ExplorerId] = []  # explorers' ids, in order around the table
    stations: dict[ExplorerId, list[str]] = {}  # values of `rules.stations.Station`, by their officer
    joining_open: bool = True
    preview_events: bool = False  # the GM reviews each warp event before the players see it
    reminder_hours: int = 24  # of waiting, until those awaited are reminded; 0 for never
    deadline_hours: int = 0  # of waiting, until the default answer is given; 0 for never
    warp_day_ratio: int = 1  # calendar days for each warp day of a posted Navigator's passage
    ban_key: str = ""  # the random key of `ban_hashes`
    ban_hashes: list[str] = []  # of the ids of removed players who have since had their data erased
    books: list[Book] = []  # the enabled supplements

    @property
    def enabled_books(self) -> BookSet:
        """`books` as a set. Pass it to every generator, including nested ones."""
        return frozenset(self.books)

    def get_index_fields(self) -> IndexFields:
        """Index the campaign by name, as public and preloaded."""
        return IndexFields(self.name, public=True, resident=True)


class Calendar(Entity):
    """The campaign's current day and game session number."""

    kind: ClassVar[str] = "calendar"

    day: int = 0  # since the campaign began
    session: int = 1
    first_year: int = 40_816

    def get_index_fields(self) -> IndexFields:
        """Index the calendar as preloaded."""
        return IndexFields(resident=True)

    def format_date(self, day: int | None = None) -> str:
        """Return the Imperial date of `day` (default: the current day), such as "033.816.M41".

        The parts are thousandths of the year, year and millennium.
        """
        years, days = divmod(self.day if day is None else day, DAYS_IN_YEAR)
        year = self.first_year + years
        return f"{days * 1000 // DAYS_IN_YEAR + 1:03}.{year % 1000:03}.M{(year - 1) // 1000 + 1}"


class Surroundings(Entity):
    """The flagship's realspace location and its modifiers. Only `rules.worlds.surroundings` updates it."""

    kind: ClassVar[str] = "surroundings"

    system: SystemId = ""  # the system id; empty in the warp or at an uncharted location
    place: SystemPlaceId = ""  # the id of a location in the system; empty at the jump point or in transit
    zone: str = ""
    in_transit: bool = False  # a trip within the system has started and not arrived
    swept: bool = False  # the explorers have made this visit's long range scan
    modifiers: dict[str, int] = {}  # to tests, by skill or tag
    halves_detection: bool = False
    detection: int = 0  # after any halving
    morale_loss: int = 0  # added to each Morale loss
    corruption_gain: int = 0
    doubles_insanity: bool = False
    fickle_fate: bool = False  # a spent Fate Point is wasted on a d10 of 9
    # Incremented on entering and leaving the warp, so that every move writes this row and moves are undone in order
    warp_transition_count: int = 0

    @property
    def location_ref(self) -> str:
        """The location as "system.place", the reference format of `rules.worlds.repository`."""
        return f"{self.system}.{self.place}"

    def get_index_fields(self) -> IndexFields:
        """Index the surroundings as preloaded."""
        return IndexFields(resident=True)


class Holding(SavedModel):
    """A named asset that contributes `value` to the Profit Factor."""

    name: str
    value: int


class Dynasty(Entity):
    """The dynasty's finances: base `wealth` and income from `holdings`."""

    kind: ClassVar[str] = "dynasty"

    wealth: int = 40  # Profit Factor that does not come from a holding
    holdings: dict[ColonyId, Holding] = {}  # keyed by the id of the entity that provides the income

    def get_index_fields(self) -> IndexFields:
        """Index the dynasty as preloaded."""
        return IndexFields(resident=True)

    @property
    def profit_factor(self) -> int:
        """`wealth` plus the value of all holdings."""
        return self.wealth + sum(holding.value for holding in self.holdings.values())
