"""The GM's overrides of a Navigator's passage. A change to a hidden value is logged in secret."""

from rules.errors import UserError
from rules.game import Game
from rules.skills import Modifier
from rules.warp.models import GM_RULING_REASON, Voyage
from rules.warp.navigation import announce_estimate, update_duration
from rules.warp.passage import ESTIMATE_STAGE, EXIT_STAGE
from rules.warp.services import require_gm_and_open_voyage
from rules.warp.tables import load_warp_tables


def set_passage_terms(game: Game, voyage: Voyage, *, base_days: int, route_modifier: int, warp_day_ratio: int) -> None:
    """Set the base duration and route modifier of `voyage`, and the campaign's calendar days per warp day."""
    require_gm_and_open_voyage(game, voyage)
    passage, campaign = voyage.require_passage(), game.campaign
    if base_days != passage.base_days:
        _require_before_exit(voyage)
        passage.base_days = game.log_change("Base days", passage.base_days, base_days, secret=True)
        update_duration(game, voyage)
    if route_modifier != passage.route.value:
        passage.route = Modifier("route", route_modifier)
        game.log_note(f"{GM_RULING_REASON}: the route is {route_modifier:+} to Navigation (Warp)")
    campaign.warp_day_ratio = game.log_change("Calendar days per warp day", campaign.warp_day_ratio, warp_day_ratio)


def overrule_stages(
    game: Game,
    voyage: Voyage,
    *,
    estimate: int | None = None,
    beacon_modifier: int | None = None,
    is_course_charted: bool | None = None,
    steering: str = "",
    is_off_course: bool | None = None,
) -> None:
    """Set the given results of stages 1 to 4, before or after their rolls. None or a blank changes nothing."""
    require_gm_and_open_voyage(game, voyage)
    _require_before_exit(voyage)
    passage = voyage.require_passage()
    if estimate not in (None, passage.estimate):
        passage.estimate = estimate
        if passage.stage > ESTIMATE_STAGE:
            announce_estimate(game, passage.expected_days or 1)
        else:
            game.log_note(f"{GM_RULING_REASON}: the estimate will be {estimate}", secret=True)
    if beacon_modifier not in (None, passage.beacon_modifier):
        passage.beacon_modifier = beacon_modifier
        game.log_note(f"{GM_RULING_REASON}: the Astronomican gives {beacon_modifier:+} to steer")
    if is_course_charted not in (None, passage.is_course_charted):
        passage.is_course_charted = is_course_charted
        game.log_note(f"{GM_RULING_REASON}: stage 3 is {'passed' if is_course_charted else 'failed'}", secret=True)
    if steering not in ("", passage.steering):
        passage.steering = steering
        game.log_note(f"{GM_RULING_REASON} on steering: {load_warp_tables().steering[steering].name}", secret=True)
        update_duration(game, voyage)
    if is_off_course not in (None, passage.is_off_course):
        passage.is_off_course = is_off_course
        game.log_note(f"{GM_RULING_REASON}: the ship is {'off' if is_off_course else 'on'} course", secret=True)


def _require_before_exit(voyage: Voyage) -> None:
    if voyage.require_passage().stage >= EXIT_STAGE:
        raise UserError("The ship is already leaving the warp, so the earlier stages can no longer change.")
