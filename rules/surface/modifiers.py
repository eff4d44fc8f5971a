"""The modifiers of an open trek's world, territory and hazards to any test by its team."""

from rules import teams
from rules.expeditions.modifiers import list_setting_modifiers
from rules.game import Game
from rules.ships.checks import is_shipboard_test
from rules.skill_tests import SkillTestRequest, modifier_provider
from rules.skills import Modifier
from rules.surface.models import Trek


@modifier_provider
def _list_trek_modifiers(game: Game, request: SkillTestRequest) -> list[Modifier]:
    if not request.explorer_id or is_shipboard_test(request):
        return []
    hosts = [host for host in teams.list_open_hosts(game) if request.explorer_id in host.get_team_ids()]
    trek = next((host for host in hosts if isinstance(host, Trek)), None)
    if not trek or any(host.kind == "expedition" for host in hosts):  # an expedition has its own setting
        return []
    return list_setting_modifiers(game, trek.setting, request)
