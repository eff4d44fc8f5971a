"""Recovery Chambers (Hostile Acquisitions, page 74): extended care that passes without a test."""

from rules.damage.conditions import is_dead_or_dying
from rules.flows import Effect
from rules.game import Game
from rules.health.healing import InjuryLevel, get_healing_level, get_healing_rate
from rules.health.tracks import change_track
from rules.ships.models import get_flagship
from rules.ships.stats import ShipTrait
from rules.teams import list_explorers_aboard

CRITICAL_DAILY_HEALING = 2


def heal_in_recovery_chambers(game: Game, days: int) -> list[Effect]:
    """Calendar handler. Each day heals all of a Lightly Damaged explorer, or else a week of passed care."""
    if not get_flagship(game).has_trait(ShipTrait.HEALS_EXPLORERS):
        return []
    for explorer in list_explorers_aboard(game):
        if not explorer.wounds or is_dead_or_dying(explorer):
            continue
        patient = explorer.model_copy(deep=True)  # simulated first, so that the log has one change
        patient.health.care = None
        for _ in range(min(days, explorer.wounds)):
            match get_healing_level(patient):
                case InjuryLevel.CRITICAL:
                    amount = CRITICAL_DAILY_HEALING
                case InjuryLevel.HEAVY:
                    amount = 2 * get_healing_rate(patient, is_resting=True)[0]
                case _:
                    amount = patient.wounds
            patient.wounds = max(0, patient.wounds - amount)
        change_track(game, explorer, "wounds", patient.wounds - explorer.wounds, reason="Recovery Chambers")
    return []
