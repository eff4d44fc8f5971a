"""First aid and extended care (core rulebook, chapter III)."""

from collections.abc import Sequence

from rules.characters.character import Condition
from rules.crew import Explorer, ExtendedCare
from rules.damage.conditions import is_dead_or_dying, remove_condition
from rules.damage.injuries import FRACTURE_IDS, TREATABLE_INJURY_IDS
from rules.damage.ongoing_harm import STAUNCH_DIFFICULTY
from rules.decisions import SkillCheck
from rules.errors import UserError
from rules.flows import Flow
from rules.game import Game
from rules.health.healing import DAYS_IN_WEEK, InjuryLevel, format_healing_rate, get_healing_level, get_injury_level
from rules.health.patient_effect import PatientEffect
from rules.health.tracks import change_track
from rules.log_events import RollEvent
from rules.skills import Modifier
from rules.teams import is_same_location, list_explorers_with

ASSUMED_INTELLIGENCE_BONUS = 3
MODIFIER_PER_EXTRA_PATIENT = -10
MIN_DEGREES_FOR_HARM, MIN_DEGREES_FOR_SEVERE_HARM = 2, 4
MENDING_WEEKS = "1d5+1"


def can_receive_first_aid(game: Game, patient: Explorer) -> bool:
    """Return whether `patient` has a treatable injury, or has damage that first aid has not been tried on today."""
    treated_wounds = patient.health.treated_wounds if patient.health.first_aid_day == game.calendar.day else 0
    return not is_dead_or_dying(patient) and (patient.wounds > treated_wounds or _has_treatable_injury(patient))


def _has_treatable_injury(patient: Explorer) -> bool:
    return bool(_list_treatable_injuries(patient))


def _list_treatable_injuries(patient: Explorer) -> list[Condition]:
    """An injury with a duration ends by itself, so only Blood Loss is treatable whatever its duration."""
    return [
        condition
        for condition in patient.conditions
        if condition.id == "blood_loss"
        or (condition.id in TREATABLE_INJURY_IDS and condition.rounds is None and condition.until_day is None)
    ]


def _treat_injury(game: Game, patient: Explorer, injury: Condition) -> None:
    if injury.id not in FRACTURE_IDS:
        remove_condition(game, patient, injury.id, detail=injury.detail)
        return
    roll = game.dice.roll_formula(MENDING_WEEKS)
    injury.until_day = game.calendar.day + roll.total * DAYS_IN_WEEK
    game.log_events(RollEvent(what=f"{injury.row.name}: weeks to mend", roll=roll, who=patient.id))


def can_receive_extended_care(patient: Explorer) -> bool:
    return bool(patient.wounds) and patient.health.care is None and not is_dead_or_dying(patient)


def list_care_candidates(game: Game, medic: Explorer | None) -> list[Explorer]:
    """Return the explorers who need extended care and are with `medic`, or aboard if `medic` is None."""
    return [patient for patient in list_explorers_with(game, medic) if can_receive_extended_care(patient)]


def build_first_aid_check(game: Game, medic: Explorer | None, patient: Explorer) -> SkillCheck:
    """Return the Medicae test of first aid. With no `medic`, anyone can take it. Raises UserError if it cannot help."""
    _require_treatable(game, medic, patient)
    if not can_receive_first_aid(game, patient):
        raise UserError(f"{patient.name} has had first aid today. Try again after new damage or on another day.")
    return SkillCheck(
        prompt="Give first aid",
        only=[medic.id] if medic else [],
        skills=["Medicae"],
        modifiers=[Modifier("Blood Loss", STAUNCH_DIFFICULTY)] if patient.find_condition("blood_loss") else [],
        then=[_ApplyFirstAid(who=patient.id)],
    )


def build_extended_care_check(game: Game, medic: Explorer | None, patients: Sequence[Explorer]) -> SkillCheck:
    """Return one Medicae test of extended care for all `patients`. Raises UserError if it cannot help."""
    if not patients:
        raise UserError("Nobody with the medic is hurt and not yet under care.")
    for patient in patients:
        _require_treatable(game, medic, patient)
        if not can_receive_extended_care(patient):
            raise UserError(f"{patient.name} cannot start extended care. {format_healing_rate(patient)}.")
    current_patients = [
        other for other in game.crew if medic and other.health.care and other.health.care.medic == medic.id
    ]
    extra_count = max(0, len(patients) + len(current_patients) - _get_intelligence_bonus(game, medic))
    return SkillCheck(
        prompt="Give extended care",
        only=[medic.id] if medic else [],
        skills=["Medicae"],
        modifiers=[Modifier("too many patients", MODIFIER_PER_EXTRA_PATIENT * extra_count)] * bool(extra_count),
        then=[_ApplyExtendedCare(who=patient.id) for patient in patients],
    )


def _require_treatable(game: Game, medic: Explorer | None, patient: Explorer) -> None:
    if is_dead_or_dying(patient):
        raise UserError(f"Medicae cannot help {patient.name}. A death waits for a burnt Fate Point or the GM's ruling.")
    if not (patient.wounds or _has_treatable_injury(patient)):
        raise UserError(f"{patient.name} is not hurt.")
    if medic and not medic.can_act:
        raise UserError(f"{medic.name} cannot act, so cannot treat anyone.")
    if medic and not game.is_gm and not is_same_location(game, medic, patient):
        raise UserError(f"{medic.name} and {patient.name} are in different places. One must join the other first.")


def _get_intelligence_bonus(game: Game, medic: Explorer | None) -> int:
    """An unknown bonus is assumed, and logged as assumed."""
    if medic and medic.get_characteristic("Int") is not None:
        return medic.get_bonus("Int")
    game.log_note(f"The medic's Intelligence is not recorded, so a bonus of {ASSUMED_INTELLIGENCE_BONUS} is assumed")
    return ASSUMED_INTELLIGENCE_BONUS


def _find_medic(game: Game, flow: Flow) -> Explorer | None:
    return game.entities.get(Explorer, flow.last.who) if flow.last and flow.last.who else None


class _ApplyFirstAid(PatientEffect):
    do: str = "health.first_aid"

    def apply_to_explorer(self, game: Game, flow: Flow, explorer: Explorer) -> None:
        health = explorer.health
        if not can_receive_first_aid(game, explorer):
            game.log_note("First aid can do no more today", explorer_id=explorer.id)
            return
        if flow.passed:
            for injury in _list_treatable_injuries(explorer):
                _treat_injury(game, explorer, injury)
            medic = _find_medic(game, flow)
            if get_healing_level(explorer) is InjuryLevel.LIGHT:
                amount = _get_intelligence_bonus(game, medic)
            else:
                amount = 2 if medic and medic.profile.has_ability("Master Chirurgeon") else 1
            change_track(game, explorer, "wounds", -amount, reason="first aid")
        else:
            game.log_note("The first aid does not help", explorer_id=explorer.id)
        health.first_aid_day, health.treated_wounds = game.calendar.day, explorer.wounds


class _ApplyExtendedCare(PatientEffect):
    do: str = "health.extended_care"

    def apply_to_explorer(self, game: Game, flow: Flow, explorer: Explorer) -> None:
        if not can_receive_extended_care(explorer):
            return
        medic = _find_medic(game, flow)
        care = ExtendedCare(medic=medic.id if medic else "", outcome="attended")
        if flow.passed:
            care.outcome, care.degrees = "passed", flow.degrees
        elif flow.degrees >= MIN_DEGREES_FOR_HARM:
            care.outcome = "botched"
            if flow.degrees >= MIN_DEGREES_FOR_SEVERE_HARM:
                roll = game.dice.roll_formula("1d10")
                change_track(game, explorer, "wounds", roll.total, roll, reason="botched care")
            elif get_injury_level(explorer) is not InjuryLevel.CRITICAL:
                change_track(game, explorer, "wounds", 1, reason="botched care")
        explorer.health.care = care
        game.log_note(format_healing_rate(explorer), explorer_id=explorer.id)
