"""The modifiers of an open expedition's world, territory and hazards to any test by its team."""

from collections.abc import Iterator

from rules import teams
from rules.expeditions.environment import ExpeditionEnvironment
from rules.expeditions.models import Expedition, ExpeditionSetting
from rules.game import Game
from rules.ships.checks import is_shipboard_test
from rules.skill_tests import SkillTestRequest, modifier_provider
from rules.skills import Modifier


@modifier_provider
def _iter_expedition_modifiers(game: Game, request: SkillTestRequest) -> Iterator[Modifier]:
    if not request.explorer_id or is_shipboard_test(request):
        return
    for expedition in game.entities.find_all(Expedition, open=True):
        location = teams.get_locations(game).get(request.explorer_id)
        if request.explorer_id in expedition.team or (location and location.host_key == expedition.key):
            yield from list_setting_modifiers(game, expedition.setting, request)


def list_setting_modifiers(game: Game, setting: ExpeditionSetting, request: SkillTestRequest) -> list[Modifier]:
    """Return the modifiers of `setting` to `request`, except the terrain's if `request` already has them."""
    environment = ExpeditionEnvironment.from_setting(game, setting)
    # A terrain's modifiers are renamed when it is revealed or hidden, and a check may hold the other name.
    terrain_reasons = environment.list_terrain_reasons()
    is_terrain_counted = any(modifier.reason in terrain_reasons for modifier in request.modifiers)
    modifiers = environment.list_skill_modifiers(request.skill)
    return [modifier for modifier in modifiers if not (is_terrain_counted and modifier.reason in terrain_reasons)]
