"""The modifiers of a dynasty's colony to tests made at it."""

from collections.abc import Iterator

from rules import teams
from rules.colony.models import Colony
from rules.game import Game
from rules.ships.acquisition import ACQUISITION_SKILL
from rules.skill_tests import SkillTestRequest, modifier_provider
from rules.skills import Modifier
from rules.worlds.models import get_ref_entity_id

SATRAP_ID, SATRAP_ACQUISITION_BONUS = "satrap", 5


@modifier_provider
def _iter_colony_modifiers(game: Game, request: SkillTestRequest) -> Iterator[Modifier]:
    if request.skill != ACQUISITION_SKILL:
        return
    buyer = game.current_explorer
    location = teams.get_locations(game).get(buyer.id) if buyer else None
    world = location.world if location else game.surroundings.location_ref
    colonies = game.entities.find_all(Colony, parent=get_ref_entity_id(world), open=True) if world else []
    if any(
        colony.world == world and colony.is_dynasty_owned and colony.leader and colony.leader.type == SATRAP_ID
        for colony in colonies
    ):
        yield Modifier("the colony's Satrap", SATRAP_ACQUISITION_BONUS)
