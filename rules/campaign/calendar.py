"""Calendar advancement and the per-feature handlers that it triggers."""

from collections.abc import Callable, Iterable

from rules.battle.setup import find_active_battle
from rules.campaign.ork_depletion import advance_ork_depletion
from rules.colony.cycle import run_due_cycles
from rules.effects import AdvanceDays
from rules.errors import UserError
from rules.expeditions.phenomena import advance_atmospheric_rot
from rules.flows import Effect
from rules.game import Game
from rules.health.recovery import recover_crew
from rules.operations import Operation
from rules.psychic.messages import deliver_due_messages
from rules.ships.models import get_flagship
from rules.ships.outfitting import expire_component_modes
from rules.ships.recovery_chambers import heal_in_recovery_chambers
from rules.ships.travel import consume_stores
from rules.warp.voyage_effects import AdvanceRealspaceDays

type CalendarHandler = Callable[[Game, int], Iterable[Effect]]
"""Called with the number of elapsed days. The effects it returns run in the current flow."""

CALENDAR_HANDLERS: tuple[CalendarHandler, ...] = (
    heal_in_recovery_chambers,
    recover_crew,
    expire_component_modes,
    advance_atmospheric_rot,
    advance_ork_depletion,
    run_due_cycles,
    deliver_due_messages,
)


def advance_calendar(game: Game, effect: AdvanceDays) -> list[Effect]:
    """Advance the calendar by `effect.days` and return the effects from the calendar handlers."""
    roll = game.dice.roll_formula(effect.days)
    days, calendar = max(0, roll.total), game.calendar
    if not effect.quiet:
        game.log_change("Day", calendar.day, calendar.day + days, roll, reason=effect.why)
    calendar.day += days
    # Stores are consumed last, because a shortage may suspend the flow for a test.
    handlers = CALENDAR_HANDLERS if effect.supplied else (*CALENDAR_HANDLERS, consume_stores)
    if isinstance(effect, AdvanceRealspaceDays):
        handlers = (run_due_cycles,)
    next_effects: list[Effect] = []
    for handler in handlers if days else ():
        with game.scope_cause(game.event_cause):  # one handler's headline is not the cause of the next one's changes
            next_effects += handler(game, days)
    return next_effects


def require_calendar_idle(game: Game) -> None:
    """Raise UserError if a voyage or a battle of the flagship is in progress, since each keeps its own time."""
    ship = get_flagship(game)
    if ship.in_warp:
        raise UserError(
            t"{ship.name} is in the warp, and the voyage moves the calendar. Open it with {Operation.SHOW_VOYAGE}, "
            t"then finish it, or press GM to add days with Adjust voyage or to abort it."
        )
    if find_active_battle(game, ship):
        raise UserError(
            t"{ship.name} is in a battle, so days cannot pass. Finish it, or end it with {Operation.END_BATTLE}."
        )
