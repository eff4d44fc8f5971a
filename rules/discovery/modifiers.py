"""The modifiers of open sites to any test by their teams, or on a ship in orbit."""

from collections.abc import Iterator

from rules.characters.tables import get_skill_characteristic
from rules.discovery.models import DiscoverySite
from rules.game import Game
from rules.ships.checks import is_shipboard_test, is_taken_aboard
from rules.skill_tests import SkillTestRequest, modifier_provider
from rules.skills import Modifier


@modifier_provider
def _iter_site_modifiers(game: Game, request: SkillTestRequest) -> Iterator[Modifier]:
    is_shipboard = is_shipboard_test(request)
    if not (request.explorer_id or is_shipboard):
        return
    for site in game.entities.find_all(DiscoverySite, open=True):
        if request.explorer_id in site.team and not is_shipboard:
            yield from site.list_phenomenon_modifiers(request.skill)
            if get_skill_characteristic(request.skill) == "Ag":
                yield Modifier("Agility damage", -site.agility_damage.get(request.explorer_id, 0))
        elif site.world and site.world == game.surroundings.location_ref and is_taken_aboard(game, request):
            yield from site.list_phenomenon_modifiers(request.skill, aboard=True)
