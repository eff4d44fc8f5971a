"""The saved state of a voyage that a posted Navigator steers."""

from rules.entity import SavedModel
from rules.references import WeakSystemId
from rules.ships.models import DAYS_IN_MONTH
from rules.skills import Modifier
from rules.warp.tables import load_warp_tables

MAX_PASSAGE_DAYS = 3650
MAX_WARP_DAY_RATIO = 30
REGULAR_LEG_DAYS = 4 * DAYS_IN_MONTH  # after this day, each leg is half as long as the voyage so far
ESTIMATED_DAYS_LABEL = "Estimated days"
CHARTED_COURSE_BONUS = Modifier("The Navigator's course", 2)  # to Table 1:1
LOST_BEACON_MODIFIER = -60
ESTIMATE_STAGE, BEACON_STAGE, COURSE_STAGE, STEERING_STAGE, EXIT_STAGE = range(1, 6)


class PassagePlan(SavedModel):
    """What the map says about a course that a posted Navigator will steer."""

    map_days: int = 1  # the duration before System Features, which a newly charted link gets
    is_unknown_route: bool = False
    chart: str = ""  # a row id of the charts table: the worst chart on the route, or blank if a link has none
    nearby: list[WeakSystemId] = []  # the systems at which the ship can arrive off course


class Passage(SavedModel):
    """The results of the five stages. A result is None or blank until it is rolled or the GM sets it."""

    stage: int = 0  # the latest stage that has begun
    route: Modifier  # to Navigation (Warp)
    estimate: int | None = None
    delay_days: int = 0  # the days that events have publicly added to the course
    beacon_modifier: int | None = None
    calendar_drift_days: int = 0  # calendar days in excess of the days aboard

    # Hidden from players:
    base_days: int
    is_course_charted: bool | None = None
    steering: str = ""  # a row id of the steering table
    is_off_course: bool | None = None

    @property
    def expected_days(self) -> int | None:
        """The length of the course as players know it, or None if there is no estimate."""
        return None if self.estimate is None else max(1, self.estimate + self.delay_days)


def compute_duration(base_days: int, steering_id: str) -> int:
    """Return the true duration for the steering row `steering_id`, rounded up. A blank id leaves `base_days`."""
    quarters = load_warp_tables().steering[steering_id].quarters if steering_id else 4
    return min(MAX_PASSAGE_DAYS, (base_days * quarters + 3) // 4)


def get_passage_leg_day(leg_index: int, leg_days: int, *, whole_legs: bool) -> int:
    """Return the day on which the leg `leg_index` is rolled. It does not depend on the duration, which is secret.

    With `whole_legs`, each leg after the first is rolled on its last day.
    """
    regular_index = min(leg_index, max(1, REGULAR_LEG_DAYS // leg_days))
    day = (regular_index + 1) * leg_days if whole_legs and leg_index else regular_index * leg_days + 1
    for _ in range(leg_index - regular_index):
        day += day // 2
    return day
