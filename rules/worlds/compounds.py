"""Raw Curatives and Toxins (pages 30-31)."""

from collections.abc import Sequence

from rules.crew import Explorer, HarmTrack
from rules.decisions import ConcurrentDecisions, SkillCheck
from rules.effects import DamageExplorer
from rules.errors import UserError
from rules.flows import Effect, Flow
from rules.game import Game
from rules.health import medicae
from rules.health.healing import InjuryLevel, get_injury_level
from rules.health.patient_effect import PatientEffect
from rules.health.tracks import change_track
from rules.skills import Modifier
from rules.teams import get_locations
from rules.worlds.models import Deposit
from rules.worlds.repository import PlaceLocation

CURATIVE, TOXIN = "curative", "toxin"
RAW_CURATIVE_MODIFIER, RAW_CURATIVE_HEALING, RAW_TOXIN_DAMAGE = -40, "1d5", "1d10"


def _require_compound(deposit: Deposit, resource: str) -> None:
    if deposit.resource != resource or not deposit.abundance:
        raise UserError(f"That deposit has no {resource.capitalize()} left.")


def build_curative_check(game: Game, world: PlaceLocation, deposit: Deposit, patient: Explorer) -> SkillCheck:
    """Return the Medicae test of a raw Curative, which counts as the day's first aid for `patient`.

    Raises UserError if first aid cannot help, or if a player's `patient` is neither on `world` nor in its orbit.
    """
    _require_compound(deposit, CURATIVE)
    location = get_locations(game).get(patient.id)
    if not game.is_gm and (location.world if location else game.surroundings.location_ref) != world.ref:
        raise UserError(f"{patient.name} must be on {world.place.name}, or on the ship in its orbit.")
    check = medicae.build_first_aid_check(game, None if game.is_gm else game.current_explorer, patient)
    return check.model_copy(
        update={
            "prompt": "Give first aid with the raw Curative",
            "modifiers": [Modifier("raw Curative", RAW_CURATIVE_MODIFIER)],
            "then": [ApplyRawCurative(who=patient.id)],
        }
    )


class ApplyRawCurative(PatientEffect):
    do: str = "worlds.raw_curative"

    def apply_to_explorer(self, game: Game, flow: Flow, explorer: Explorer) -> None:
        if not medicae.can_receive_first_aid(game, explorer):
            game.log_note("First aid can do no more today", explorer_id=explorer.id)
            return
        if flow.passed:
            is_critical = get_injury_level(explorer) is InjuryLevel.CRITICAL
            roll = game.dice.roll_formula(1 if is_critical else RAW_CURATIVE_HEALING)
            change_track(game, explorer, "wounds", -roll.total, roll, reason="a raw Curative")
            if game.dice.roll_optional_rule():
                track: HarmTrack = "corruption" if game.dice.roll_one_in(2) else "insanity"
                change_track(game, explorer, track, 1, reason="the Curative's side effect")
        else:
            game.log_note("The raw Curative does not help", explorer_id=explorer.id)
        explorer.health.first_aid_day, explorer.health.treated_wounds = game.calendar.day, explorer.wounds


def build_toxin_checks(deposit: Deposit, victims: Sequence[Explorer]) -> Effect:
    """Return one Toughness test for each of `victims`, all pending concurrently."""
    _require_compound(deposit, TOXIN)
    return ConcurrentDecisions(
        decisions=[
            SkillCheck(
                prompt="Resist the raw Toxin",
                only=[victim.id],
                skills=["Toughness"],
                tags=["poison"],
                failed=[
                    DamageExplorer(who=victim.id, amount=RAW_TOXIN_DAMAGE, ignores_armour=True, ignores_toughness=True)
                ],
            )
            for victim in victims
        ]
    )
