"""A Genestealer's infection and its cure (Stars of Inequity, page 79)."""

from rules.crew import Explorer
from rules.damage.conditions import add_condition, is_dead_or_dying
from rules.decisions import SkillCheck
from rules.errors import UserError
from rules.flows import Flow
from rules.game import Game
from rules.health.healing import DAYS_IN_WEEK
from rules.health.patient_effect import PatientEffect
from rules.teams import get_locations

CURE_DIFFICULTY, ENTHRALMENT_HOURS = -30, "2d10+4"
GENESTEALER_HOST_ID, BROODLORD_HOST_ID, QUARANTINE_ID = "genestealer_host", "broodlord_host", "in_quarantine"
_HOST_IDS = (GENESTEALER_HOST_ID, BROODLORD_HOST_ID)


def infect_explorer(game: Game, explorer: Explorer, *, is_broodlord: bool) -> None:
    add_condition(game, explorer, BROODLORD_HOST_ID if is_broodlord else GENESTEALER_HOST_ID)
    if is_broodlord:
        game.roll_and_log("Hours until the Broodlord has control", ENTHRALMENT_HOURS)


def build_cure_check(game: Game, medic: Explorer | None, patient: Explorer) -> SkillCheck:
    """Return the Medicae test that starts a week's cure of `patient`. Raises UserError if it cannot start."""
    if is_dead_or_dying(patient) or not any(map(patient.find_condition, _HOST_IDS)):
        raise UserError(f"{patient.name} has no Genestealer infection to cure.")
    if patient.find_condition(QUARANTINE_ID):
        raise UserError(f"{patient.name} is already in quarantine. Wait until that week is over.")
    if medic and (medic is patient or not medic.can_act):
        raise UserError(f"{medic.name} cannot give this treatment. Name someone else in the medic option.")
    if not game.is_gm and get_locations(game).keys() & {patient.id, medic and medic.id}:
        raise UserError("The cure needs an advanced medicae facility. The medic and the patient must be on the ship.")
    return SkillCheck(
        prompt="Cure the Genestealer infection, with a week of care",
        only=[medic.id] if medic else [],
        skills=["Medicae"],
        difficulty=CURE_DIFFICULTY,
        then=[_StartQuarantine(who=patient.id)],
    )


class _StartQuarantine(PatientEffect):
    do: str = "health.quarantine"

    def apply_to_explorer(self, game: Game, flow: Flow, explorer: Explorer) -> None:
        if explorer.find_condition(QUARANTINE_ID):  # a second test was posted before the first was rolled
            return
        end_day = game.calendar.day + DAYS_IN_WEEK
        add_condition(game, explorer, QUARANTINE_ID, until_day=end_day)
        for condition in explorer.conditions:
            if flow.passed and condition.id in _HOST_IDS:
                condition.until_day = end_day
        outcome = "The infection ends with that week" if flow.passed else "The cure fails. Try again after that week"
        game.log_note(outcome, explorer_id=explorer.id)
