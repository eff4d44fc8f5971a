"""The Null Bay and the Warp Disruptor (Hostile Acquisitions, pages 73 and 75)."""

from collections.abc import Iterator

from rules.crew import Explorer
from rules.damage.conditions import add_condition, remove_condition
from rules.decisions import Choice, ChoiceOption
from rules.effects import DamageExplorer, ExplorerEffect
from rules.errors import UserError
from rules.flows import Effect, Effects, Flow
from rules.game import Game
from rules.psychic import focus
from rules.psychic.area import Area, CharacterReference
from rules.ships.component_actions import find_working_component
from rules.ships.models import get_flagship
from rules.ships.outfitting import apply_component_mode
from rules.ships.stats import ShipTestTag, ShipTrait
from rules.skill_tests import SkillTestRequest, modifier_provider
from rules.skills import Modifier
from rules.teams import get_locations, list_explorers_aboard

RECEPTION_TAG = "astropathic_reception"
CONFINED_CONDITION_ID, NULL_BAY_ID, DISRUPTOR_ID = "in_null_bay", "null_bay", "warp_disruptor"
NULL_BAY_MODIFIER, DISRUPTION_PER_DEGREE, DISRUPTOR_DIFFICULTY, DISRUPTOR_DAMAGE = -60, -10, -10, "2d5"


@modifier_provider
def _iter_component_modifiers(game: Game, request: SkillTestRequest) -> Iterator[Modifier]:
    if focus.FOCUS_TAG not in request.tags and request.skill != "Psyniscience":
        return
    ship = get_flagship(game)
    is_confined = request.character and request.character.find_condition(CONFINED_CONDITION_ID)
    if is_confined and ship.has_trait(ShipTrait.CONFINES_PSYKERS) and request.explorer_id not in get_locations(game):
        yield Modifier("Null Bay", NULL_BAY_MODIFIER)
    is_astropathy = ShipTestTag.ASTROTELEPATHY in request.tags or RECEPTION_TAG in request.tags
    if is_astropathy and (disruptor := find_working_component(ship, DISRUPTOR_ID)) and disruptor.mode:
        yield Modifier("Warp Disruptor", DISRUPTION_PER_DEGREE * disruptor.disruption_degrees)


def _require_psykers_aboard(game: Game) -> list[Explorer]:
    if not (psykers := [explorer for explorer in list_explorers_aboard(game) if explorer.profile.psy_rating]):
        raise UserError("No explorer aboard has a Psy Rating.")
    return psykers


class ChooseConfinement(Effect):
    do: str = "psychic.choose_confinement"

    def apply(self, game: Game, flow: Flow) -> Effects:
        options = [
            ChoiceOption(
                label="Release" if psyker.find_condition(CONFINED_CONDITION_ID) else "Confine",
                who=psyker.id,
                then=[ToggleConfinement(who=psyker.id)],
            )
            for psyker in _require_psykers_aboard(game)
        ]
        return [Choice(prompt="Who enters or leaves the Null Bay?", options=[*options, ChoiceOption(label="Nobody")])]


class ToggleConfinement(ExplorerEffect):
    """Effect that confines or releases a psyker. The bay is in use while any explorer is confined."""

    do: str = "psychic.toggle_confinement"

    def apply(self, game: Game, flow: Flow) -> None:
        for psyker in self.iter_targets(game, flow):
            if not remove_condition(game, psyker, CONFINED_CONDITION_ID):
                add_condition(game, psyker, CONFINED_CONDITION_ID)
        ship = get_flagship(game)
        mode_number = int(any(explorer.find_condition(CONFINED_CONDITION_ID) for explorer in game.crew))
        if (bay := find_working_component(ship, NULL_BAY_ID)) and bay.mode_number != mode_number:
            apply_component_mode(game, ship, bay, mode_number)


class ChooseDisruptorPsyker(Effect):
    do: str = "psychic.choose_disruptor"

    def apply(self, game: Game, flow: Flow) -> Effects:
        options = [
            ChoiceOption(label="Connect", who=psyker.id, then=[PowerDisruptor(who=psyker.id)])
            for psyker in _require_psykers_aboard(game)
        ]
        prompt = f"Who takes {DISRUPTOR_DAMAGE} damage to power the Warp Disruptor?"
        return [Choice(prompt=prompt, options=[*options, ChoiceOption(label="Nobody")])]


class PowerDisruptor(ExplorerEffect):
    do: str = "psychic.power_disruptor"

    def apply(self, game: Game, flow: Flow) -> Iterator[Effect]:
        for psyker in self.iter_targets(game, flow):
            use = focus.PowerUse(
                psyker=CharacterReference(explorer=psyker.id), entry="Warp Disruptor", modifier=DISRUPTOR_DIFFICULTY
            )
            try:
                focus.require_usable(Area(game), psyker, use)
            except UserError:  # its message has the psyker's name, which the journal must not save
                game.log_note("Cannot use a psychic power now", explorer_id=psyker.id)
                continue
            yield focus.FocusPower(use=use, passed=[StartDisruption()])
            yield DamageExplorer(
                who=psyker.id, amount=DISRUPTOR_DAMAGE, ignores_armour=True, ignores_toughness=True, damage_type="E"
            )


class StartDisruption(Effect):
    do: str = "psychic.start_disruption"

    def apply(self, game: Game, flow: Flow) -> None:
        ship = get_flagship(game)
        if disruptor := find_working_component(ship, DISRUPTOR_ID):
            disruptor.disruption_degrees = max(1, flow.degrees)
            apply_component_mode(game, ship, disruptor, 1)
            penalty = DISRUPTION_PER_DEGREE * disruptor.disruption_degrees
            game.log_note(f"Astropathy near {ship.name} takes {penalty} until tomorrow")
